#pragma once

#include <cstdint>
#include <vector>

#include "knightwalk/model/problem.hpp"
#include "sim/src/counts/random_words.hpp"
#include "sim/src/counts/reach.hpp"

namespace knightwalk::sim_detail {

/// The rectangle that a problem's walks can reach, with a closed margin around it. Its places are
/// numbered so that each move adds a constant.
class Window {
 public:
  explicit Window(const Problem& problem);

  /// The start for which a window is made. It is the uniform one if much of the board is reached
  /// anyway, so that other starts can use the same window. No result depends on that.
  [[nodiscard]] static Start scope_of(const Problem& problem);
  /// About how many places the window of that problem has.
  [[nodiscard]] static double places_for(const Problem& problem);

  /// Whether it is the window of that problem, on the same board with the same piece.
  [[nodiscard]] bool serves(const Problem& problem) const {
    return problem.steps == problem_.steps && scope_of(problem) == problem_.start;
  }
  /// The problem that it was made for, from its scope.
  [[nodiscard]] const Problem& problem() const { return problem_; }

  [[nodiscard]] std::uint32_t place(Cell cell) const {
    return (cell.row - rows_.first + row_margin_) * stride_ + cell.col - cols_.first + col_margin_;
  }
  [[nodiscard]] std::uint32_t any_open_place(RandomWords& random) const {
    const Board& board = problem_.board;
    return place(board.open_cell(static_cast<std::int64_t>(random.below(board.open_cells()))));
  }
  /// For each place, 1 if it is an open cell, and otherwise 0.
  [[nodiscard]] std::span<const std::uint8_t> open() const { return open_; }
  /// What each move adds to a place, modulo 2^32.
  [[nodiscard]] std::span<const std::uint32_t> offsets() const { return offsets_; }

 private:
  Problem problem_;
  Span rows_;
  Span cols_;
  int row_margin_ = 0;
  int col_margin_ = 0;
  int stride_ = 0;
  std::vector<std::uint8_t> open_;
  std::vector<std::uint32_t> offsets_;
};

}  // namespace knightwalk::sim_detail
