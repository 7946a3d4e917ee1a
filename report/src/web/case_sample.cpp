#include "report/src/web/case_sample.hpp"

#include <fmt/format.h>
#include <algorithm>
#include <set>

namespace knightwalk {
namespace {

constexpr std::uint64_t kMostTraces = 4;

/// From the corner towards the middle, since the far side of a board often mirrors the near one.
std::set<std::uint64_t> start_picks(const Board& board, std::uint64_t starts) {
  if (starts > kMostTraces) {
    const bool is_whole = std::cmp_greater_equal(starts, board.cells());
    return {0, 1, is_whole ? board.rows() / 2 * board.cols() + board.cols() / 2 : starts / 2};
  }
  std::set<std::uint64_t> picks;
  while (picks.size() < starts) picks.insert(picks.size());
  return picks;
}

}  // namespace

CaseSample::CaseSample(const Grid& grid)
    : steps_(grid.steps), starts_(count_cases(grid) / grid.steps.size()), problem_fields_(grid) {
  const std::size_t boards = std::min(grid.boards.size(), kMostTraces);
  for (std::size_t pick = 1; pick <= boards; ++pick) {
    const Board& board = grid.boards[grid.boards.size() * pick / boards - 1];
    const StartList starts(board, grid.starts);
    for (const std::uint64_t index :
         start_picks(board, starts_ > kMostTraces && boards > 1 ? 1 : starts.size())) {
      const Start start = starts.part(index, 1).front();
      traces_.push_back({{board, grid.moves, start, grid.steps.last()},
                         to_string(board) + " from " + to_string(start)});
    }
  }
}

void CaseSample::add_row(const Problem& problem, const std::function<Fields()>& fields) {
  constexpr std::uint64_t kMostRows = 100;
  if (cases_++ < kMostRows) rows_.push_back(problem_fields_(problem, fields()));
}

void CaseSample::add_point(const Problem& problem, Point point) {
  for (Trace& trace : traces_) {
    if (trace.problem.start != problem.start || trace.problem.board != problem.board) continue;
    point.x = static_cast<double>(problem.steps);
    if (is_drawn(steps_.index_of(problem.steps), steps_.size())) trace.points.push_back(point);
  }
}

std::string CaseSample::selection_text() const {
  if (traces_.size() == starts_) return {};
  return fmt::format(" It shows {} of the {}.", traces_.size(), counted(starts_, "start"));
}

Section CaseSample::table() const {
  return {Topic::results, "Cases",
          rows_.size() == cases_ ? "All of them."
                                 : fmt::format("The first {} of {}; --format csv writes them all.",
                                               rows_.size(), grouped(cases_)),
          rows_};
}

}  // namespace knightwalk
