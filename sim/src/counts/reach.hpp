/// Where the walks of some starts can be. The exact solvers work this out by code of their own.
#pragma once

#include <algorithm>
#include <cstdint>
#include <span>

#include "knightwalk/model/problem.hpp"

namespace knightwalk::sim_detail {

/// Rows or columns, from `first` up to but not including `end`.
struct Span {
  int first = 0;
  int end = 0;

  [[nodiscard]] int size() const { return end - first; }
  [[nodiscard]] bool holds(int place) const {
    return static_cast<unsigned>(place - first) < static_cast<unsigned>(size());
  }
};

/// On one axis, which `place` and `offset` choose.
class Reach {
 public:
  Reach(int side, std::span<const Start> starts, int Cell::*place, const Moves& moves,
        int Move::*offset)
      : side_(side), lowest_(side) {
    for (const Start start : starts) {
      lowest_ = std::min(lowest_, start.is_uniform() ? 0 : start.cell().*place);
      highest_ = std::max(highest_, start.is_uniform() ? side - 1 : start.cell().*place);
    }
    for (const Move& move : moves.list()) {
      back_ = std::max(back_, -(move.*offset));
      forth_ = std::max(forth_, move.*offset);
    }
  }

  /// Holds every walk that is still on the board, for up to `steps`.
  [[nodiscard]] Span within(std::int64_t steps) const {
    return {static_cast<int>(std::max<std::int64_t>(0, lowest_ - steps * back_)),
            static_cast<int>(std::min<std::int64_t>(side_, highest_ + 1 + steps * forth_))};
  }

 private:
  int side_;
  int lowest_;
  int highest_ = 0;
  int back_ = 0;
  int forth_ = 0;
};

struct BoardReach {
  BoardReach(const Board& board, const Moves& moves, std::span<const Start> starts)
      : rows(board.rows(), starts, &Cell::row, moves, &Move::rows),
        cols(board.cols(), starts, &Cell::col, moves, &Move::cols) {}

  [[nodiscard]] double cells_within(std::int64_t steps) const {
    return static_cast<double>(rows.within(steps).size()) * cols.within(steps).size();
  }

  Reach rows;
  Reach cols;
};

}  // namespace knightwalk::sim_detail
