package puzzles

import (
	"fmt"
)

func knightProbability(n int, k int, row int, column int) float64 {
	memo := map[[3]int]float64{}
	var stay func(r, c, left int) float64
	stay = func(r, c, left int) float64 {
		if !(r >= 0 && r < n && c >= 0 && c < n) {
			return 0
		}
		sum, known := memo[[3]int{r, c, left}]
		if known || left == 0 {
			return math.Max(sum, float64(1-left))
		}
		for _, a := range []int{-2, -1, 1, 2} {
			sum += (stay(r+a, c+2/a, left-1) + stay(r+a, c-2/a, left-1)) / 8
		}
		memo[[3]int{r, c, left}] = sum
		return sum
	}
	return stay(row, column, k)
}

func main() {
	fmt.Println(knightProbability(3, 2, 0, 0))
}
