/// Many cases at once, up to kMaxCases, described without listing them.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "knightwalk/model/problem.hpp"
#include "knightwalk/model/start_rule.hpp"

namespace knightwalk {

/// Every piece with every board, every start and every step count. Cases come in that order.
struct Grid {
  std::vector<Board> boards{Board(8)};
  Moves moves{};
  std::vector<StartRule> starts{StartRule::all()};
  Steps steps{10};
  /// Where the board was read from, if it was. Replay commands name it for a board of many holes.
  std::string board_file{};
  /// The characters that are blocked in that file, if they are not the usual ones.
  std::optional<std::string> blocked_by{};
  /// The pieces that follow `moves`.
  std::vector<Moves> more_pieces{};
};

/// A grid for each of its pieces.
[[nodiscard]] std::vector<Grid> by_piece(const Grid& grid);

/// The knight on 1x1 to 25x25, from every cell, for 0 to 100 steps: 558,025 cases.
[[nodiscard]] Grid classic_grid();

/// A grid of that one case.
[[nodiscard]] Grid grid_of(const Problem& problem);

/// Throws std::invalid_argument if there are none, more than kMaxCases, or a start is not an open
/// cell of every board.
[[nodiscard]] std::uint64_t count_cases(const Grid& grid);

}  // namespace knightwalk
