#pragma once

#include <cstdint>
#include <vector>

#include "counts/binomial.hpp"
#include "knightwalk/model/board.hpp"
#include "knightwalk/model/moves.hpp"

namespace knightwalk {

/// Takes one step with all the walkers of a cell. They are interchangeable, so it is enough to draw
/// how many take each move.
class Fan {
 public:
  Fan(Board board, Moves moves);

  /// Calls `land(cell, count)` for each open cell that some reach. Returns how many are lost.
  template <class Land>
  std::uint64_t step(Cell from, std::uint64_t walkers, Binomial& binomial, Land land) {
    takers_[0] = walkers;
    for (const Fork& fork : forks_) {
      const std::uint64_t both = takers_[fork.first];
      takers_[fork.first] = binomial(both, fork.first_weight, fork.weight);
      takers_[fork.second] = both - takers_[fork.first];
    }
    std::uint64_t lost = 0;
    const std::uint64_t* count = takers_.data();
    for (const Move& move : moves_.list()) {
      const Cell to{from.row + move.rows, from.col + move.cols};
      if (!is_open(to)) {
        lost += *count;
      } else if (*count > 0) {
        land(to, *count);
      }
      ++count;
    }
    return lost;
  }

 private:
  /// Shares the walkers of a run of moves between its two halves, each named by its first move.
  struct Fork {
    std::size_t first;
    std::size_t second;
    std::uint64_t first_weight;
    std::uint64_t weight;
  };

  [[nodiscard]] bool is_open(Cell cell) const {
    return static_cast<unsigned>(cell.row) < static_cast<unsigned>(board_.rows()) &&
           static_cast<unsigned>(cell.col) < static_cast<unsigned>(board_.cols()) &&
           !board_.is_blocked(cell);
  }

  Board board_;
  Moves moves_;
  std::vector<Fork> forks_;
  std::vector<std::uint64_t> takers_;
};

}  // namespace knightwalk
