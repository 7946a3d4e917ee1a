#include "exact/src/confinement.hpp"

#include <algorithm>
#include <functional>
#include <numeric>

#include "knightwalk/base/limits.hpp"

namespace knightwalk::exact_detail {
namespace {

/// The least and the most that a move advances in a direction.
struct Advance {
  std::int64_t least = kMaxSteps;
  std::int64_t most = 0;
};

/// Visits the short directions, and those along and across each move, in which no move goes back.
void for_each_way(const Moves& moves, const std::function<void(Cell, Advance)>& visit) {
  const auto try_way = [&](Cell way) {
    Advance advance;
    for (const Move& move : moves.list()) {
      const std::int64_t gain = way.row * move.rows + way.col * move.cols;
      if (gain < 0) return;
      advance = {std::min(advance.least, gain), std::max(advance.most, gain)};
    }
    visit(way, advance);
  };
  for (int row = -2; row <= 2; ++row) {
    for (int col = -2; col <= 2; ++col) try_way({row, col});
  }
  for (const Move& move : moves.list()) {
    try_way({move.rows, move.cols});
    try_way({move.cols, -move.rows});
    try_way({-move.cols, move.rows});
  }
}

}  // namespace

std::int64_t longest_walk(const Board& board, const Moves& moves) {
  std::int64_t longest = kMaxSteps;
  for_each_way(moves, [&](Cell way, Advance advance) {
    const std::int64_t room =
        std::abs(way.row) * (board.rows() - 1) + std::abs(way.col) * (board.cols() - 1);
    if (advance.least > 0) longest = std::min(longest, room / advance.least);
  });
  return longest;
}

bool is_one_way(const Moves& moves) {
  bool found = false;
  for_each_way(moves, [&](Cell /*way*/, Advance advance) { found |= advance.most > 0; });
  return found;
}

double reachable_share(const Batch& batch, double rows, double cols) {
  if (std::any_of(batch.starts.begin(), batch.starts.end(), std::mem_fn(&Start::is_uniform))) {
    return 1;
  }
  // The area of a cell of the lattice that the moves span; 0 if they lie on one line.
  int area = 0;
  for (const Move& a : batch.moves.list()) {
    for (const Move& b : batch.moves.list())
      area = std::gcd(area, a.rows * b.cols - a.cols * b.rows);
    if (area == 1) return 1;
  }
  const double of_one = (area > 0 ? 1.0 / area : 0) + (rows + cols) / (rows * cols);
  return std::min(1.0, of_one * static_cast<double>(batch.starts.size()));
}

}  // namespace knightwalk::exact_detail
