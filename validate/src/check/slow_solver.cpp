#include "validate/src/check/slow_solver.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "knightwalk/base/limits.hpp"
#include "knightwalk/base/stopwatch.hpp"

namespace knightwalk::validate_detail {
namespace {

/// The most steps below `too_many` at which a case takes a moment; nothing if even none take
/// longer.
std::optional<std::int64_t> quick_steps(const Cases& cases, const Solver& solver,
                                        std::int64_t too_many) {
  constexpr double kMomentSeconds = 0.25;
  const Grid& grid = cases.grids().back();
  const auto is_smaller_board = [](const Board& a, const Board& b) {
    return a.cells() < b.cells();
  };
  const Board& board = *std::max_element(grid.boards.begin(), grid.boards.end(), is_smaller_board);
  // Walks from the middle last longest.
  const Cell centre{board.rows() / 2, board.cols() / 2};
  const StartList starts(board, grid.starts);
  const Start start = starts.size() > 1 && board.dimensions() == 2 && !board.is_blocked(centre)
                          ? centre
                          : starts.part(0, 1).front();
  std::optional<std::int64_t> most;
  double start_up = HUGE_VAL;
  try {
    for (std::int64_t steps = 0; steps < std::min(too_many, kMaxStepsOneByOne);
         steps += 1 + (steps >= 12 ? steps / 2 : 0)) {
      const Stopwatch stopwatch;
      std::ignore = solver({board, grid.moves, {start}, {steps}});
      start_up = std::min(start_up, stopwatch.seconds());
      if (stopwatch.seconds() > start_up + kMomentSeconds) break;
      most = steps;
    }
  } catch (const SolverError&) {
    return most;
  }
  return most;
}

}  // namespace

SolverError with_reach(const SolverError& time_out, const Cases& cases, const Solver& solver,
                       const CheckVerdict& so_far) {
  std::string text = time_out.what();
  if (so_far.cases > 0 && so_far.rejected == 0)
    text += fmt::format("; it was right in the {} before that", counted(so_far.cases, "case"));
  if (const auto steps = quick_steps(cases, solver, time_out.problem().steps); steps > 0)
    text += fmt::format("; it can manage `steps` 0..{}", *steps);
  return {text, time_out.problem(), time_out.standard_error(), time_out.cause()};
}

}  // namespace knightwalk::validate_detail
