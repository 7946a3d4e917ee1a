// Asks the solution each case, with the packages that judges supply.
package main

import (
	"bufio"
	"fmt"
	"math"
	"os"
	"sort"
	"strconv"
	"strings"
)

//line solution.go:1
/* SOURCE */

//line driver.go:1
var _ = []interface{}{math.Abs, sort.Ints, strconv.Itoa, strings.Join}

func main() {
	cases, answers := bufio.NewReader(os.NewFile(5, "cases")), os.NewFile(4, "answers")
	for {
		var a, b, c, d int
		if count, _ := fmt.Fscan(cases, &a, &b, &c, &d); count < 4 {
			return
		}
		fmt.Fprintln(answers, float64(knightProbability(a, b, c, d)))
	}
}
