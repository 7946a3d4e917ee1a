#pragma once

#include <optional>
#include <string>
#include <vector>

#include "report/src/web/page.hpp"
#include "report/src/web/plot.hpp"

namespace knightwalk {

/// What a run found from one start. Each point's x is its steps.
struct Trace {
  /// At the last step to draw.
  Problem problem;
  std::string name;
  std::vector<Point> points{};
};

/// Whether the step with this place among `count` is drawn, which a few hundred are at most.
[[nodiscard]] bool is_drawn(std::size_t index, std::size_t count);

/// The traces on a logarithmic axis, each against its exact curve. `caption` says what they are.
[[nodiscard]] Section survival_figure(const std::vector<Trace>& traces, const std::string& caption,
                                      const Machine& machine);

/// Their differences from the exact values, which are too small to see on that axis. Nothing if
/// those values cannot be had.
[[nodiscard]] std::optional<Section> deviation_figure(const std::vector<Trace>& traces,
                                                      const Machine& machine);

}  // namespace knightwalk
