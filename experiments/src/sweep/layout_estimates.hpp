/// A simulation of each layout of random traps, and the mean over them.
#pragma once

#include "knightwalk/experiments/sweep.hpp"

namespace knightwalk::experiments_detail {

/// The options for each layout of the grid, which name a method. Throws BadInput for those that
/// cannot be kept to.
[[nodiscard]] EstimateOptions layout_options(const Grid& grid, EstimateOptions options);

/// Of estimate_layouts().
[[nodiscard]] double layouts_seconds(const Batch& batch, const EstimateOptions& options,
                                     std::uint64_t all_starts);

/// `all_starts` counts those of the whole run, once for each layout.
void estimate_layouts(const Batch& batch, const EstimateOptions& options, std::uint64_t all_starts,
                      const std::function<void(const EstimatedCase&)>& take,
                      const Progress& progress);

}  // namespace knightwalk::experiments_detail
