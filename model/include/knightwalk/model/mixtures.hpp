/// Work on mixtures of starts, one part at a time. It works out no move, so the solvers and the
/// simulators may both use it.
#pragma once

#include <algorithm>
#include <span>
#include <vector>

#include "knightwalk/model/problem.hpp"

namespace knightwalk {

[[nodiscard]] inline bool has_mixture(std::span<const Start> starts) {
  return std::ranges::any_of(starts, &Start::is_mixture);
}

/// The starts with each mixture replaced by its parts: ascending and distinct.
[[nodiscard]] inline std::vector<Start> unmixed(std::span<const Start> starts) {
  std::vector<Start> all;
  for (const Start& start : starts) {
    if (!start.is_mixture()) all.push_back(start);
    for (const Start::Part& part : start.parts()) all.push_back(part.start);
  }
  std::ranges::sort(all);
  all.erase(std::unique(all.begin(), all.end()), all.end());
  return all;
}

[[nodiscard]] inline Batch unmixed(const Batch& batch) {
  return {batch.model, unmixed(batch.starts), batch.steps, batch.quantity};
}

/// The place of a start among those that unmixed() gave.
[[nodiscard]] inline std::size_t index_among(std::span<const Start> starts, const Start& start) {
  return std::ranges::lower_bound(starts, start) - starts.begin();
}

}  // namespace knightwalk
