#include "report/src/web/case_sample.hpp"

#include <fmt/format.h>
#include <algorithm>
#include <set>

#include "knightwalk/base/limits.hpp"

namespace knightwalk::report_detail {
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
    : steps_(grid.steps), starts_(count_cases(grid) / grid.steps.size()) {
  const std::size_t boards = std::min(grid.boards.size(), kMostTraces);
  for (std::size_t pick = 1; pick <= boards; ++pick) {
    const Board& board = grid.boards[grid.boards.size() * pick / boards - 1];
    const StartList starts(board, grid.starts);
    for (const std::uint64_t index :
         start_picks(board, starts_ > kMostTraces && boards > 1 ? 1 : starts.size())) {
      const Start start = starts.part(index, 1).front();
      traces_.push_back(
          {{board, grid.moves, start, last_finite_step(grid.steps)},
           (board.chain() != nullptr ? "" : to_string(board) + " ") + "from " + to_string(start)});
    }
  }
}

void CaseSample::add_point(const Problem& problem, Point point) {
  for (Trace& trace : traces_) {
    if (problem.steps == kEndless || trace.problem.start != problem.start ||
        trace.problem.board != problem.board)
      continue;
    point.x = static_cast<double>(problem.steps);
    const std::size_t index = steps_.index_of(problem.steps);
    if (index % (1 + steps_.size() / kMostPoints) == 0 || index + 1 == steps_.size())
      trace.points.push_back(point);
  }
}

void CaseSample::add_value(Probability value) {
  least_ = std::min(least_.value_or(value), value);
  most_ = std::max(most_, value);
}

std::string CaseSample::range_text(int digits) const {
  if (least_ == most_) return "is " + to_string(most_, digits);
  return fmt::format("runs from {} to {}", to_string(least_.value_or(0.0), 3), to_string(most_, 3));
}

std::string CaseSample::subject() const {
  Problem only = traces_.front().problem;
  only.steps = steps_.last();
  if (starts_ * steps_.size() == 1) return "For the " + to_string(only);
  return "Over " + counted(cases_, "case");
}

void CaseSample::add_sections(Page& page, std::string caption, const FigureSources& sources,
                              const std::optional<Section>& extra) const {
  if (traces_.size() != starts_)
    caption += fmt::format(" It shows {} of the {}.", traces_.size(), counted(starts_, "start"));
  add_survival_figure(page, traces_, caption, sources);
  if (extra) page.sections.push_back(*extra);
  add_survival_map(page, traces_.back().problem, sources);
  const std::string first = fmt::format("The first {} of {}; --format csv writes them all.",
                                        rows_.size(), grouped(cases_));
  page.sections.push_back(
      {"cases", "Cases", rows_.size() == cases_ ? "All of them." : first, rows_});
}

}  // namespace knightwalk::report_detail
