/// Figures of survival: against the steps, and over a board.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "knightwalk/exact/distribution.hpp"
#include "report/src/web/page.hpp"
#include "report/src/web/plot.hpp"

namespace knightwalk::report_detail {

/// What a run found from one start. Each point's x is its steps.
struct Trace {
  /// At the last step to draw.
  Problem problem;
  std::string name;
  std::vector<Point> points{};
};

/// A curve is thinned to about this many points.
inline constexpr std::size_t kMostPoints = 200;

/// Up to `most` numbers from 0 to `last`, evenly spaced, with both ends.
[[nodiscard]] std::vector<std::int64_t> evenly_spaced(std::int64_t last, std::int64_t most);

/// Where a figure's steps end. It is 100 if the only count is kEndless.
[[nodiscard]] std::int64_t last_finite_step(const Steps& steps);

/// The traces on a logarithmic axis, each against its exact curve. `caption` says what they are.
void add_survival_figure(Page& page, const std::vector<Trace>& traces, const std::string& caption,
                         const FigureSources& sources);

/// Their relative differences from the exact values, which are too small to see on that axis.
[[nodiscard]] std::optional<Section> deviation_figure(const std::vector<Trace>& traces,
                                                      const FigureSources& sources);

/// The traces hold the chances that the walk ends in exactly each step.
[[nodiscard]] std::optional<Section> first_passage_figure(const std::vector<Trace>& traces);

/// The walls, hazards and targets in the layer of the start. The board must not have layouts.
[[nodiscard]] Section lattice_map(const Problem& problem);

/// A heat map of the exact survival from each cell, with a frame for each step up to the problem's.
/// Before it comes a map of any walls, hazards and targets. A box shows the layer of the start, and
/// random traps their first layout. A large board is pooled. A chain has no map.
void add_survival_map(Page& page, const Problem& problem, const FigureSources& sources);

/// A heat map of where the piece stands, over the part of the board that it reaches.
[[nodiscard]] Section distribution_map(const Distribution& found);

}  // namespace knightwalk::report_detail
