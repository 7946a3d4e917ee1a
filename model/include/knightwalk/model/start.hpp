/// Where a walk begins. Only a solver or a simulation checks that the cell is open.
#pragma once

#include <compare>
#include <string>

#include "knightwalk/model/board.hpp"

namespace knightwalk {

/// Where the piece begins: on a given cell or state, or on one that is picked at random from those
/// that are not blocked or lost.
///
/// Ordered by row, then column, with the uniform start last.
class Start {
 public:
  Start() = default;
  Start(Cell cell) : cell_(cell) {}  // NOLINT(*-explicit-*)
  Start(int row, int col) : cell_{row, col} {}

  [[nodiscard]] static Start uniform() {
    Start start;
    start.uniform_ = true;
    return start;
  }

  /// On a chain. Its cell is the state's row.
  [[nodiscard]] static Start state(State number) {
    Start start(static_cast<int>(number), 0);
    start.is_state_ = true;
    return start;
  }

  [[nodiscard]] bool is_state() const { return is_state_; }
  [[nodiscard]] bool is_uniform() const { return uniform_; }
  /// Meaningless for the uniform start.
  [[nodiscard]] Cell cell() const { return cell_; }

  friend auto operator<=>(const Start&, const Start&) = default;

 private:
  bool uniform_ = false;
  bool is_state_ = false;
  Cell cell_;
};

/// "3,4", "17" or "uniform".
[[nodiscard]] std::string to_string(Start start);

/// Throws std::invalid_argument if the start is off the board or blocked. A lost state is a start
/// like any other.
void require_open(const Board& board, Start start);

}  // namespace knightwalk
