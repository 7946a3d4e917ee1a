#include "sim/src/walk_length.hpp"

#include <algorithm>
#include <cmath>
#include <vector>

#include "knightwalk/base/limits.hpp"
#include "sim/src/single_step.hpp"

namespace knightwalk::sim_detail {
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

double mean_lifetime(const Problem& problem) {
  const Board& board = problem.board;
  const auto holes = static_cast<double>(board.cells() - board.open_cells());
  return 1 / (1 / steps_on_axis(problem, board.rows(), &Cell::row, &Move::rows) +
              1 / steps_on_axis(problem, board.cols(), &Cell::col, &Move::cols) +
              holes / static_cast<double>(board.cells()));
}

/// The same, but no move counts as longer than half the side, and a walk overshoots the edge by a
/// typical move.
double steps_with_jumps(const Problem& problem, int side, int Cell::*place, int Move::*offset) {
  double moving = 0;
  double drift = 0;
  double spread = 0;
  for (const Move& move : problem.moves.list()) {
    const double share = move.weight / static_cast<double>(problem.moves.total_weight());
    const double length = std::clamp<double>(move.*offset, -side / 2.0, side / 2.0);
    if (length != 0) moving += share;
    drift += share * length;
    spread += share * length * length;
  }
  if (spread == 0) return kMaxSteps;
  const double overshoot = std::sqrt(spread / moving);
  const double at = problem.start.is_uniform() ? (side - 1) / 5.0 : problem.start.cell().*place;
  const double behind = at + overshoot;
  const double ahead = side - 1 - at + overshoot;
  const double steps = behind * ahead / spread;
  return drift == 0 ? steps : std::min(steps, drift > 0 ? ahead / drift : behind / -drift);
}

double open_lifetime(const Problem& problem) {
  return 1 / (1 / steps_with_jumps(problem, problem.board.rows(), &Cell::row, &Move::rows) +
              1 / steps_with_jumps(problem, problem.board.cols(), &Cell::col, &Move::cols));
}

Problem from_anywhere(Problem problem) {
  problem.start = Start::uniform();
  return problem;
}

/// A few walkers, each copied when half are lost, so that the rare ones that last are seen too.
class PilotWalkers {
 public:
  static constexpr std::size_t kCount = 64;

  PilotWalkers(const Board& board, const Moves& moves, Start start)
      : board_(&board), moves_(&moves) {
    for (Cell& cell : cells_) cell = draw_start(board, start, stream_);
  }

  /// Returns how many were lost.
  std::size_t step() {
    const std::size_t before = cells_.size();
    std::size_t kept = 0;
    for (Cell cell : cells_) {
      if (take_step(*board_, *moves_, cell, stream_)) cells_[kept++] = cell;
    }
    cells_.resize(kept);
    survival_ *= static_cast<double>(kept) / static_cast<double>(before);
    for (std::size_t i = 0; 2 * kept <= kCount && i < kept; ++i) cells_.push_back(cells_[i]);
    return before - kept;
  }

  [[nodiscard]] std::size_t count() const { return cells_.size(); }
  [[nodiscard]] double survival() const { return survival_; }

 private:
  const Board* board_;
  const Moves* moves_;
  Stream stream_{StreamKey()};
  std::vector<Cell> cells_ = std::vector<Cell>(kCount);
  double survival_ = 1;
};

}  // namespace

WalkLength nominal_walk_length(const Problem& problem) {
  return {mean_lifetime(problem), mean_lifetime(from_anywhere(problem))};
}

WalkLength open_walk_length(const Problem& problem) {
  return {open_lifetime(problem), open_lifetime(from_anywhere(problem))};
}

WalkLength piloted_walk_length(const Problem& problem) {
  constexpr int kMostMoves = 4096;
  constexpr double kNegligible = 1e-9;
  const WalkLength open = open_walk_length(problem);
  // Steps in which the piece stays are skipped, so that a lazy piece is seen to move.
  std::vector<Move> moving(problem.moves.list().begin(), problem.moves.list().end());
  std::erase_if(moving, [](const Move& move) { return move.rows == 0 && move.cols == 0; });
  if (moving.empty()) return open;
  double weight = 0;
  for (const Move& move : moving) weight += move.weight;
  const double steps_per_move = static_cast<double>(problem.moves.total_weight()) / weight;
  const Moves moves(moving);

  PilotWalkers walkers(problem.board, moves, problem.start);
  double mean = 0;
  // The recent past counts most, since those that are left may have found more room.
  double exposure = 0;
  double lost = 0;
  for (int move = 0; move < kMostMoves && walkers.survival() > kNegligible &&
                     move * steps_per_move < static_cast<double>(problem.steps);
       ++move) {
    const double kept = move / (move + 2.0);
    mean += walkers.survival();
    exposure = kept * exposure + static_cast<double>(walkers.count());
    lost = kept * lost + static_cast<double>(walkers.step());
  }
  const double decay = std::min(steps_per_move * exposure / (lost + 0.5), 2 * open.decay);
  return {std::min(steps_per_move * mean + walkers.survival() * decay, 2 * open.mean), decay};
}

}  // namespace knightwalk::sim_detail
