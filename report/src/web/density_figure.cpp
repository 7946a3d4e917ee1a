#include "report/src/web/density_figure.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace knightwalk::report_detail {

DensityFigure::DensityFigure(const Grid& grid)
    : names_pieces_(!grid.more_pieces.empty()),
      names_boards_(to_string(grid.boards.front()) != to_string(grid.boards.back())) {
  const std::size_t picks = names_pieces_ || names_boards_ ? 1 : 4;
  for (std::size_t pick = 1; pick <= picks; ++pick)
    steps_.push_back(grid.steps[(grid.steps.size() - 1) * pick / picks]);
}

void DensityFigure::add(const Problem& problem, Point point) {
  const std::optional<Traps>& traps = problem.board.lattice().traps;
  if (!traps || std::count(steps_.begin(), steps_.end(), problem.steps) == 0) return;
  auto trace = std::find_if(traces_.begin(), traces_.end(), [&](const Trace& known) {
    return known.problem.steps == problem.steps && known.problem.moves == problem.moves &&
           to_string(known.problem.board) == to_string(problem.board);
  });
  if (trace == traces_.end()) {
    if (traces_.size() == kPaletteSize) return;
    std::string name = "after " + steps_text(problem.steps) + " steps";
    if (names_boards_) name = to_string(problem.board) + " " + name;
    if (names_pieces_) name = to_string(problem.moves).substr(0, 30) + " " + name;
    trace = traces_.insert(traces_.end(), {problem, name});
  }
  point.x = traps->density;
  if (trace->problem.start == problem.start) trace->points.push_back(point);
}

std::optional<Section> DensityFigure::section() const {
  if (traces_.empty() || traces_.front().points.size() < 2) return std::nullopt;
  const Problem& first = traces_.front().problem;
  const std::vector<Point>& points = traces_.front().points;
  const bool spans_decades =
      !points.front().x.is_zero() && points.back().x >= points.front().x * 30.0;
  Section section{"density", "By the density of traps",
                  fmt::format("From {}: the mean over the layouts, with its interval.",
                              to_string(first.start))};
  Plot plot{"density of traps", spans_decades ? Scale::logarithmic : Scale::linear,
            wording_for(first.board).chance, Scale::logarithmic};
  for (const Trace& trace : traces_) {
    plot.series.push_back(
        {trace.name, Series::Style::dots, static_cast<int>(plot.series.size()), trace.points});
    for (const Point& point : trace.points) {
      section.data.push_back({{"board", to_string(trace.problem.board)},
                              {"moves", to_string(trace.problem.moves)},
                              {"steps", steps_text(trace.problem.steps)},
                              {"traps", point.x},
                              {"value", point.y},
                              {"low", point.low},
                              {"high", point.high},
                              {"log10", log10_of(point.y), kLog10}});
    }
  }
  section.svg = plot.svg();
  return section;
}

}  // namespace knightwalk::report_detail
