/// Starts that lie far apart are solved apart, so that the cells between them cost nothing.
#pragma once

#include <cstddef>
#include <utility>
#include <vector>

#include "knightwalk/base/machine.hpp"
#include "knightwalk/base/progress.hpp"
#include "knightwalk/model/problem.hpp"

namespace knightwalk::exact_detail {

/// Some starts of a batch, by their indices, and the cells of the window that holds their walks.
struct Region {
  std::vector<std::size_t> starts;
  double cells = 0;
};

/// Throws std::invalid_argument for a start that is not an open cell.
[[nodiscard]] std::vector<Region> regions_of(const Batch& batch);
[[nodiscard]] double cells_in(const std::vector<Region>& regions);

/// A curve for each start, from `solve` on the batch of each region. It is for the methods whose
/// results do not depend on their window.
template <class Solve>
[[nodiscard]] auto by_region(const Batch& batch, const Progress& progress, const Machine& machine,
                             Solve solve) {
  const int threads = machine.thread_count();
  const std::vector<Region> regions = regions_of(batch);
  if (regions.size() == 1) return solve(batch, progress, threads);
  decltype(solve(batch, progress, threads)) curves(batch.starts.size(), {batch.steps, {}});
  Stages stages(progress, cells_in(regions));
  for (const Region& region : regions) {
    Batch part{batch.board, batch.moves, {}, batch.steps};
    for (const std::size_t start : region.starts) part.starts.push_back(batch.starts[start]);
    auto found = solve(part, stages.next(region.cells), threads);
    for (std::size_t i = 0; i < found.size(); ++i) curves[region.starts[i]] = std::move(found[i]);
  }
  return curves;
}

}  // namespace knightwalk::exact_detail
