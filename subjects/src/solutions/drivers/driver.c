// Asks the solution each case, with the headers that judges supply.
#define _GNU_SOURCE
#include <assert.h>
#include <ctype.h>
#include <float.h>
#include <limits.h>
#include <math.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static double knightwalk_answer(const double* a);

// It comes first, out of the reach of the solution's macros.
int main(void) {
  FILE* cases = fdopen(5, "r");
  char after = 0;
  double a[16];
  for (int count = 0; fscanf(cases, "%lf%c", a + count++, &after) == 2;) {
    if (after != '\n') continue;
    dprintf(4, "%.17g\n", knightwalk_answer(a));
    count = 0;
  }
  return 0;
}

// Two names that the maths library has taken.
#define y0 solution_y0
#define y1 solution_y1
#define main solution_main
#include "solution.c"
#undef int
#undef double

static double knightwalk_answer(const double* a) { return knightProbability(/* ARGUMENTS */); }
