#include "validate/src/bug_variants.hpp"

#include <algorithm>
#include <cmath>

#include "knightwalk/base/limits.hpp"

namespace knightwalk::validate_detail {
namespace {

/// Any move may be the one, and the sum may still be divided by the right number.
std::vector<Faulty> wrong_moves(Bug bug, const Moves& piece) {
  constexpr std::size_t kMostMoves = 8;
  const std::vector<Move> right(piece.list().begin(), piece.list().end());
  std::vector<Faulty> variants;
  for (std::size_t i = 0; i < right.size() && right.size() <= kMostMoves; ++i) {
    std::vector<Move> moves = right;
    if (bug == Bug::missing_move) {
      moves[i].rows = kMaxOffset;
      variants.push_back(with_moves(moves));
      moves.erase(moves.begin() + static_cast<std::ptrdiff_t>(i));
    } else {
      for (std::size_t other = 0; other < right.size(); ++other) {
        std::vector<Move> mistyped = right;
        mistyped[other] = right[i];
        variants.push_back(with_moves(mistyped));
      }
      moves.push_back(right[i]);
    }
    variants.push_back(with_moves(moves));
  }
  return variants;
}

/// The board is one larger or smaller on some sides. `shift` is what is added at the top and left.
Faulty wrong_edges(Cell shift, Cell growth) {
  return [=](const Problem& problem) -> Probability {
    if (problem.start.is_uniform() || problem.board.has_blocked_cells()) return std::nan("");
    const Cell start{problem.start.cell().row + shift.row, problem.start.cell().col + shift.col};
    const Cell size{problem.board.rows() + growth.row, problem.board.cols() + growth.col};
    if (std::min(start.row, start.col) < 0 || start.row >= size.row || start.col >= size.col)
      return 0.0;
    return solve(Problem{Board(size.row, size.col), problem.moves, start, problem.steps});
  };
}

/// The sides are swapped wherever the piece lands, but its start is not tested.
Probability swapped_after_the_start(const Problem& problem) {
  if (problem.start.is_uniform() || problem.board.has_blocked_cells()) return std::nan("");
  if (problem.steps == 0) return 1.0;
  const Board swapped(problem.board.cols(), problem.board.rows());
  Probability sum;
  for (const Move& move : problem.moves.list()) {
    const Cell to{problem.start.cell().row + move.rows, problem.start.cell().col + move.cols};
    if (std::min(to.row, to.col) < 0 || to.row >= swapped.rows() || to.col >= swapped.cols())
      continue;
    sum += solve(Problem{swapped, problem.moves, to, problem.steps - 1}) * move.weight;
  }
  return sum / static_cast<double>(problem.moves.total_weight());
}

}  // namespace

Faulty with_moves(const std::vector<Move>& moves) {
  return [moves](Problem problem) {
    problem.moves = Moves(moves);
    return solve(problem);
  };
}

std::vector<Faulty> variants_of(Bug bug, const Moves& piece) {
  std::vector<Faulty> variants;
  if (bug == Bug::missing_move || bug == Bug::doubled_move) variants = wrong_moves(bug, piece);
  if (bug == Bug::swapped_axes) variants.emplace_back(swapped_after_the_start);
  if (bug == Bug::edge_off_by_one) {
    for (const Cell side : {Cell{1, 1}, {1, 0}, {0, 1}, {-1, -1}, {-1, 0}, {0, -1}}) {
      variants.insert(variants.end(), {wrong_edges({0, 0}, side), wrong_edges(side, side)});
    }
  }
  variants.emplace_back([solver = planted(bug)](const Problem& problem) {
    return solver(batch_of(problem))[0].values[0];
  });
  return variants;
}

bool is_quick_to_redo(const Board& board, std::int64_t steps) {
  return steps <= 1'000 && board.cells() * (steps + 1) <= 70'000;
}

}  // namespace knightwalk::validate_detail
