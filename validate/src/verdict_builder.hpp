/// Sums judged cases up into a verdict, in constant memory.
#pragma once

#include "validate/src/judge.hpp"

namespace knightwalk::validate_detail {

/// Counts a case. A shortfall is told in the walks of `sharpest`.
void add_case(Verdict& verdict, const JudgedCase& judged, const Truth& truth, Judge& judge,
              SimMethod sharpest);

/// Adds the cases of `later`, which follow those of `verdict` in the grid, and sets the outcome.
void merge(Verdict& verdict, const Verdict& later);

}  // namespace knightwalk::validate_detail
