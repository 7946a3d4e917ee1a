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

/// Traps only shorten walks, so its values bound those of every layout.
[[nodiscard]] Batch without_traps(Batch batch);

/// Of exact values, none of which is above `most`. Only a case on which the layout has no bearing
/// gets an interval without width.
[[nodiscard]] LayoutInterval exact_interval(const LayoutMean& found, const Problem& problem,
                                            double confidence, Probability most = 1.0);

using LayoutSolver =
    std::function<std::vector<Curve<Probability>>(const Batch&, const Progress&, const Machine&)>;

/// `solve_one` takes a single layout, at about the cost of `method`.
[[nodiscard]] LayoutMeans solve_layouts(const Batch& batch, ExactMethod method,
                                        const LayoutSolver& solve_one, const Machine& machine,
                                        const Progress& progress);

}  // namespace knightwalk::experiments_detail
