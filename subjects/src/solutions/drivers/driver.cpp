// Asks the solution each case, with the headers and the namespace that judges supply.
#if __has_include(<bits/stdc++.h>)
#include <bits/stdc++.h>
#endif
#include <algorithm>
#include <array>
#include <cmath>
#include <cstdio>
#include <cstring>
#include <functional>
#include <map>
#include <memory>
#include <numeric>
#include <queue>
#include <string>
#include <unordered_map>
#include <vector>

static double knightwalk_answer(const double* a);

// main() comes first, out of the reach of the solution's macros.
int main() {
  FILE* cases = fdopen(5, "r");
  char after = 0;
  double a[16];
  for (int count = 0; fscanf(cases, "%lf%c", a + count++, &after) == 2;) {
    if (after != '\n') continue;
    dprintf(4, "%.17g\n", knightwalk_answer(a));
    count = 0;
  }
}

using namespace std;
// Two names that the maths library has taken.
#define y0 solution_y0
#define y1 solution_y1
#define main solution_main
#include "solution.cpp"
#undef int
#undef double

static double knightwalk_answer(const double* a) { return knightProbability(/* ARGUMENTS */); }
