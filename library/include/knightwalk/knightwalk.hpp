/// All of knightwalk, and one-line calls for a knight on a square board.
///
/// Bad arguments throw BadInput. Nothing prints, exits or keeps global state, and any
/// function may be called from several threads at once, but an outside solver or a Coordinator
/// serves one run at a time.
#pragma once

#include <cstdint>

#include "knightwalk/base/errors.hpp"
#include "knightwalk/base/limits.hpp"
#include "knightwalk/base/version.hpp"
#include "knightwalk/exact/certainty.hpp"
#include "knightwalk/exact/solve.hpp"
#include "knightwalk/exact/totals.hpp"
#include "knightwalk/experiments/power.hpp"
#include "knightwalk/experiments/sweep.hpp"
#include "knightwalk/library/commands.hpp"
#include "knightwalk/library/request.hpp"
#include "knightwalk/library/saved_result.hpp"
#include "knightwalk/model/board_file.hpp"
#include "knightwalk/model/chain_file.hpp"
#include "knightwalk/model/conductance_file.hpp"
#include "knightwalk/model/generator.hpp"
#include "knightwalk/model/hazard_file.hpp"
#include "knightwalk/model/parse.hpp"
#include "knightwalk/model/reward_file.hpp"
#include "knightwalk/report/verdict_text.hpp"
#include "knightwalk/sim/estimate.hpp"
#include "knightwalk/sim/prism.hpp"
#include "knightwalk/sim/simulate.hpp"
#include "knightwalk/sim/splitting.hpp"
#include "knightwalk/stats/coverage.hpp"
#include "knightwalk/store/coordinator.hpp"
#include "knightwalk/subjects/answers.hpp"
#include "knightwalk/subjects/engines.hpp"
#include "knightwalk/subjects/outside.hpp"
#include "knightwalk/subjects/planted.hpp"
#include "knightwalk/subjects/solution.hpp"
#include "knightwalk/validate/audit.hpp"
#include "knightwalk/validate/check.hpp"
#include "knightwalk/validate/families.hpp"
#include "knightwalk/validate/suites.hpp"
#include "knightwalk/validate/validate.hpp"

namespace knightwalk {

/// The chance that a knight from (row, col) is still on the n x n board after k steps.
///
/// Throws std::underflow_error if it is positive, but too small for a double to hold in full.
[[nodiscard]] double probability(int n, std::int64_t k, int row, int col);

/// The same on the 8 x 8 board, from row x and column y.
[[nodiscard]] double probability(std::int64_t steps, int x, int y);

/// The same, however small.
[[nodiscard]] Probability solve(int n, std::int64_t k, int row, int col);

/// How many random walks survive.
[[nodiscard]] Tally simulate(int n, std::int64_t k, int row, int col,
                             const SimOptions& options = {});

/// What simulation makes of it, with an interval, however small it is.
[[nodiscard]] Estimate estimate(int n, std::int64_t k, int row, int col,
                                const EstimateOptions& options = {});

}  // namespace knightwalk
