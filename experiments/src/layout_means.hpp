/// Results on a board with random traps, with what each layout gave.
#pragma once

#include <vector>

#include "knightwalk/experiments/sweep.hpp"

namespace knightwalk::experiments_detail {

/// For each start and listed step.
class LayoutMeans {
 public:
  explicit LayoutMeans(const Batch& batch);

  /// A curve for each start, of one layout.
  void add(const std::vector<Curve<Probability>>& curves);
  void add(std::size_t start, std::size_t listed, Probability value) {
    means_[start * steps_ + listed].add(value);
  }
  [[nodiscard]] const LayoutMean& at(std::size_t start, std::size_t listed) const {
    return means_[start * steps_ + listed];
  }

 private:
  std::size_t steps_;
  std::vector<LayoutMean> means_;
};

/// Of exact values. Only a case on which the layout has no bearing gets an interval without width.
[[nodiscard]] LayoutInterval exact_interval(const LayoutMean& found, const Problem& problem,
                                            double confidence, bool are_chances = true);

[[nodiscard]] LayoutMeans solve_layouts(const Batch& batch, ExactMethod method,
                                        const Machine& machine, const Progress& progress);
[[nodiscard]] LayoutMeans ending_layouts(const Batch& batch, const Machine& machine,
                                         const Progress& progress);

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
