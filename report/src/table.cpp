#include "report/src/table.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace knightwalk::report_detail {

Value literal(std::string json) { return {std::move(json), Value::Kind::literal}; }

Value number(double value) { return literal(fmt::format("{}", value)); }

Value significant(Probability value, std::optional<int> digits) {
  return digits ? Value(to_string(value, *digits), Value::Kind::wide_number) : Value(value);
}

Fields joined(Fields first, const Fields& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

Table<Problem> problem_columns(const Grid& grid, bool has_steps) {
  std::size_t width = 0;
  bool any_holes = false;
  for (const Board& board : grid.boards) {
    width = std::max(width, to_string(board).size());
    any_holes |= board.has_blocked_cells();
  }
  const auto start = [](const Problem& problem) { return to_string(problem.start); };
  // Spelling a piece is slow, and nearly every row has the grid's.
  const auto moves = [usual = grid.moves, text = to_string(grid.moves)](const Problem& problem) {
    return problem.moves == usual ? text : to_string(problem.moves);
  };
  const auto blocked = [](const Problem& problem) {
    // The letter keeps a spreadsheet from reading hexadecimal digits as a number.
    const Board& board = problem.board;
    return board.has_blocked_cells() ? fmt::format("h{:016x}", board.blocked_fingerprint()) : "";
  };
  constexpr Formats kFull = kData | kPage;
  const Style steps{has_steps ? kFull | kText : 0, std::to_string(grid.steps.last()).size(),
                    Align::right};
  return {{"board", {kText, width}, [](auto& p) { return to_string(p.board); }},
          {"start", {kText, std::max(width, to_string(Start::uniform()).size())}, start},
          {"rows", {kFull}, [](auto& p) { return literal(std::to_string(p.board.rows())); }},
          {"cols", {kFull}, [](auto& p) { return literal(std::to_string(p.board.cols())); }},
          {"steps", steps, [](auto& p) { return literal(std::to_string(p.steps)); }},
          {"start", {kFull}, start},
          {"moves", {kFull}, moves},
          {"blocked", {any_holes ? kFull : 0}, blocked}};
}

}  // namespace knightwalk::report_detail
