#include "knightwalk/sim/cost.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <stdexcept>

#include "knightwalk/model/limits.hpp"

namespace knightwalk {
namespace {

/// How long a walk stays between two edges, taken as diffusion with drift.
double steps_on_axis(const Problem& problem, int side, int Cell::*place, int Move::*offset) {
  double drift = 0;
  double spread = 0;
  for (const Move& move : problem.moves.list()) {
    const double share = move.weight / static_cast<double>(problem.moves.total_weight());
    drift += share * (move.*offset);
    spread += share * (move.*offset) * (move.*offset);
  }
  if (spread == 0) return kMaxStepsOneByOne;
  // A walk from a random cell lasts about as long as one from a fifth of the way across.
  const double at = problem.start.is_uniform() ? (side - 1) / 5.0 : problem.start.cell().*place;
  const double steps = (at + 1) * (side - at) / spread;
  if (drift == 0) return steps;
  return std::min(steps, drift > 0 ? (side - at) / drift : (at + 1) / -drift);
}

double mean_steps(const Problem& problem) {
  const Board& board = problem.board;
  const auto holes = static_cast<double>(board.cells() - board.open_cells());
  const double losses_per_step = 1 / steps_on_axis(problem, board.rows(), &Cell::row, &Move::rows) +
                                 1 / steps_on_axis(problem, board.cols(), &Cell::col, &Move::cols) +
                                 holes / static_cast<double>(board.cells());
  return 1 + std::min(static_cast<double>(problem.steps), 1 / losses_per_step);
}

double seconds_per_step(const Problem& problem, SimMethod method) {
  if (chosen(method) == SimMethod::reference) return 1e-8;
  return problem.moves.is_knight() && !problem.board.has_holes() ? 4e-11 : 4e-10;
}

}  // namespace

double seconds_per_walk(const Problem& problem, SimMethod method) {
  require_open(problem.board, problem.start);
  require_steps_one_by_one(problem.steps, "a simulation");
  return mean_steps(problem) * seconds_per_step(problem, method);
}

void require_walks(std::uint64_t walks) {
  if (walks >= 1 && walks <= kMaxWalks) return;
  throw std::invalid_argument(fmt::format("cannot take {} walks; ask for 1 to 1e18", walks));
}

void require_simulation_time(double seconds_on_one_core, const Machine& machine) {
  require_time(seconds_on_one_core / machine.thread_count(), "this simulation",
               "ask for fewer walks, or solve it exactly");
}

}  // namespace knightwalk
