// Asks the solution each case, with the packages that judges supply.
package main

import (
	"bufio"
	"fmt"
	"math"
	"os"
	knightwalkReflect "reflect"
	"sort"
	"strconv"
	"strings"
)

//line solution.go:1
/* SOURCE */

//line driver.go:1
var _ = []interface{}{math.Abs, sort.Ints, strconv.Itoa, strings.Join}

func main() {
	cases, answers := bufio.NewScanner(os.NewFile(5, "cases")), os.NewFile(4, "answers")
	// Go converts no argument by itself, and a seed may be an int64.
	function := knightwalkReflect.ValueOf(knightProbability)
	for cases.Scan() {
		var arguments []knightwalkReflect.Value
		for i, word := range strings.Fields(cases.Text()) {
			number, _ := strconv.ParseFloat(word, 64)
			arguments = append(arguments, knightwalkReflect.ValueOf(number).Convert(function.Type().In(i)))
		}
		fmt.Fprintln(answers, function.Call(arguments)[0].Convert(knightwalkReflect.TypeOf(0.0)))
	}
}
