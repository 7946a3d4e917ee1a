/// A picture of a small chain.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "knightwalk/model/model.hpp"
#include "report/src/web/page.hpp"

namespace knightwalk::report_detail {

/// The states stand in a column, which leaves room for long names. Arrows go down on its right and
/// up on its left, as arcs that nest.
struct StateDiagram {
  /// Nothing for a board, or for a chain with too many states to draw.
  [[nodiscard]] static std::optional<StateDiagram> of(const Model& model);

  [[nodiscard]] Section section() const;

  /// Leaks are arrows too, to a last node of their own.
  Diagram graph;
  /// For each node.
  std::vector<std::string> names{};
  bool has_rates = false;
};

}  // namespace knightwalk::report_detail
