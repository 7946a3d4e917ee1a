#include "report/src/fields.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <iterator>
#include <utility>

#include "knightwalk/base/errors.hpp"
#include "report/src/csv_writer.hpp"
#include "report/src/json_writer.hpp"

namespace knightwalk {

Field text_field(std::string_view name, std::string_view text) { return {name, std::string(text)}; }

Field count_field(std::string_view name, std::uint64_t count) {
  return {name, std::to_string(count), Field::Kind::wide_number};
}

Field survivors_field(SimMethod method, Tally tally) {
  return method == SimMethod::splitting ? Field{"survivors", ""}
                                        : count_field("survivors", tally.survivors);
}

Field probability_field(std::string_view name, Probability value, int digits) {
  return {name, digits > 0 ? to_string(value, digits) : to_string(value), Field::Kind::wide_number};
}

Field literal_field(std::string_view name, std::string json) {
  return {name, std::move(json), Field::Kind::literal};
}

ProblemFields::ProblemFields(const Grid& grid)
    : moves_(grid.moves),
      moves_text_(to_string(grid.moves)),
      any_holes_(std::any_of(grid.boards.begin(), grid.boards.end(),
                             [](const Board& board) { return board.has_blocked_cells(); })) {}

Fields ProblemFields::operator()(const Problem& problem, Fields more) const {
  const Board& board = problem.board;
  Fields fields;
  fields.reserve(6 + more.size());
  fields.push_back(literal_field("rows", std::to_string(board.rows())));
  fields.push_back(literal_field("cols", std::to_string(board.cols())));
  fields.push_back(literal_field("steps", std::to_string(problem.steps)));
  fields.push_back({"start", to_string(problem.start)});
  fields.push_back({"moves", problem.moves == moves_ ? moves_text_ : to_string(problem.moves)});
  if (any_holes_) {
    // The letter keeps a spreadsheet from reading hexadecimal digits as a number.
    fields.push_back({"blocked", board.has_blocked_cells()
                                     ? fmt::format("h{:016x}", board.blocked_fingerprint())
                                     : ""});
  }
  std::move(more.begin(), more.end(), std::back_inserter(fields));
  return fields;
}

std::unique_ptr<CaseWriter> case_writer(const Output& output, std::string_view command,
                                        const Fields& settings, const Fields& example) {
  if (output.format == Format::junit) {
    throw BadInput(
        "only validate and check have a verdict to write as junit; choose text, json or csv");
  }
  return output.format == Format::json ? json_writer(output.results, command, settings)
                                       : csv_writer(output.results, settings, example);
}

}  // namespace knightwalk
