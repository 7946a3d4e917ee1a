/// All of knightwalk, and one-line calls for a knight on a square board.
///
/// Bad arguments throw std::invalid_argument. Nothing prints, exits or keeps global state, and any
/// function may be called from several threads at once.
#pragma once

#include <cstdint>

#include "knightwalk/exact/certainty.hpp"
#include "knightwalk/exact/solve.hpp"
#include "knightwalk/model/board_file.hpp"
#include "knightwalk/model/limits.hpp"
#include "knightwalk/model/parse.hpp"
#include "knightwalk/report/report.hpp"
#include "knightwalk/report/verdict_text.hpp"
#include "knightwalk/sim/interval.hpp"
#include "knightwalk/sim/simulate.hpp"
#include "knightwalk/validate/planted.hpp"
#include "knightwalk/validate/sweep.hpp"
#include "knightwalk/validate/validate.hpp"

namespace knightwalk {

/// The chance that a knight from (row, col) is still on the n x n board after k steps.
///
/// Throws std::underflow_error if it is positive, but too small for a double to hold in full.
[[nodiscard]] double probability(int n, std::int64_t k, int row, int col);

/// The same on the 8 x 8 board.
[[nodiscard]] double probability(std::int64_t steps, int x, int y);

/// The same, however small.
[[nodiscard]] Probability solve(int n, std::int64_t k, int row, int col);

/// What random walks make of it.
[[nodiscard]] Tally simulate(int n, std::int64_t k, int row, int col,
                             const SimOptions& options = {});

}  // namespace knightwalk
