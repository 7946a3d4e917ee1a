/// Boards, steps, cells and moves as people type them. Bad text throws std::invalid_argument.
#pragma once

#include <string_view>
#include <vector>

#include "knightwalk/base/text.hpp"
#include "knightwalk/model/board.hpp"
#include "knightwalk/model/moves.hpp"
#include "knightwalk/model/question.hpp"
#include "knightwalk/model/start.hpp"

namespace knightwalk {

/// "8", "5x8" (rows by columns) or "4x5x6" (by layers).
[[nodiscard]] Board parse_board(std::string_view text);

/// "8", "5x8", "1..25" or "3,8,5x8".
[[nodiscard]] std::vector<Board> parse_boards(std::string_view text);

/// "10", "0..100", "0..1000:50" with a stride, "1,10,100", "1e6", or "inf".
[[nodiscard]] Steps parse_steps(std::string_view text);

/// The same for a model with rates, in real numbers: "0.5", "0..100:0.5", "1e-3,1,8760" or "inf".
[[nodiscard]] Steps parse_times(std::string_view text);
/// Numbers of walks, ascending and distinct: "1e4,1e6", or "1e3..1e9" for each decade and the end.
[[nodiscard]] std::vector<std::uint64_t> parse_budgets(std::string_view text,
                                                       std::string_view what);

/// "3,4" or "3,4,5": row, then column, then layer.
[[nodiscard]] Start parse_start(std::string_view text);

/// "3,0 3,2", where a coordinate may be a range, as in "10..20,5..9".
[[nodiscard]] std::vector<Cell> parse_cells(std::string_view text);
/// The same with as many coordinates as the board has. A range leaves out blocked cells, unless it
/// has no others. `what` names a cell that is off the board in the message.
[[nodiscard]] std::vector<Cell> parse_cells(std::string_view text, const Board& board,
                                            std::string_view what = "cell");

/// "wrap" for all axes, or a rule for each: "wrap,wrap,lose".
[[nodiscard]] Edges parse_edges(std::string_view text, const Board& board);

/// A piece's name, or offsets with optional weights: "1:2 -1:0*3 0:0*0.25 0:1*1/3", or "1:0:-1".
[[nodiscard]] Moves parse_moves(std::string_view text);
/// The same, but a name stands for the piece of as many dimensions as the board.
[[nodiscard]] Moves parse_moves(std::string_view text, const Board& board);

}  // namespace knightwalk
