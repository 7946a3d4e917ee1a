#include "sim/src/weighted/window.hpp"

#include <algorithm>
#include <cstdlib>

namespace knightwalk::sim_detail {
namespace {

double cells_within(const Problem& problem, Start start, std::int64_t steps) {
  return BoardReach(problem.board, problem.moves, {&start, 1}).cells_within(steps);
}

}  // namespace

Window::Window(const Problem& problem)
    : problem_{problem.board, problem.moves, scope_of(problem), problem.steps} {
  const BoardReach reach(problem.board, problem.moves, {&problem_.start, 1});
  rows_ = reach.rows.within(problem.steps);
  cols_ = reach.cols.within(problem.steps);
  // A move that is longer than the window leaves it from anywhere, as one of just that length does.
  for (const Move& move : problem.moves.list()) {
    row_margin_ = std::clamp(std::abs(move.rows), row_margin_, rows_.size());
    col_margin_ = std::clamp(std::abs(move.cols), col_margin_, cols_.size());
  }
  // NOLINTNEXTLINE(*-prefer-member-initializer): it needs the margin that the loop finds.
  stride_ = cols_.size() + 2 * col_margin_;
  for (const Move& move : problem.moves.list()) {
    offsets_.push_back(std::clamp(move.rows, -row_margin_, row_margin_) * stride_ +
                       std::clamp(move.cols, -col_margin_, col_margin_));
  }
  open_.resize(static_cast<std::size_t>(rows_.size() + 2 * row_margin_) * stride_);
  for (int row = rows_.first; row < rows_.end; ++row) {
    for (int col = cols_.first; col < cols_.end; ++col)
      open_[place({row, col})] = problem.board.is_blocked({row, col}) ? 0 : 1;
  }
}

Start Window::scope_of(const Problem& problem) {
  const double midway = cells_within(problem, problem.start, problem.steps / 2);
  return 2 * midway >= static_cast<double>(problem.board.cells()) ? Start::uniform()
                                                                  : problem.start;
}

double Window::places_for(const Problem& problem) {
  return cells_within(problem, scope_of(problem), problem.steps);
}

}  // namespace knightwalk::sim_detail
