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
  Start(int row, int col, int layer) : coordinates_(3), cell_{row, col, layer} {}

  /// With as many coordinates as the board has.
  [[nodiscard]] static Start on(const Board& board, Cell cell) {
    Start start(cell);
    start.coordinates_ = static_cast<std::uint8_t>(board.dimensions());
    return start;
  }

  [[nodiscard]] static Start uniform() {
    Start start;
    start.uniform_ = true;
    return start;
  }

  /// On a chain. Its cell is the state's row.
  [[nodiscard]] static Start state(State number) {
    Start start(static_cast<int>(number), 0);
    start.coordinates_ = 1;
    return start;
  }

  [[nodiscard]] int coordinates() const { return coordinates_; }
  [[nodiscard]] bool is_uniform() const { return uniform_; }
  /// Meaningless for the uniform start.
  [[nodiscard]] Cell cell() const { return cell_; }
  [[nodiscard]] std::optional<Cell> fixed_cell() const {
    return uniform_ ? std::nullopt : std::optional(cell_);
  }

  friend auto operator<=>(const Start&, const Start&) = default;

 private:
  bool uniform_ = false;
  std::uint8_t coordinates_ = 2;
  Cell cell_;
};

/// "3,4", "3,4,5", "17" or "uniform".
[[nodiscard]] std::string to_string(Start start);

/// Throws std::invalid_argument if the start is off the board or blocked. A lost state is a start
/// like any other.
void require_open(const Board& board, Start start);

}  // namespace knightwalk
