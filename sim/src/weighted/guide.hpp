/// What steers weighted walks: for each place, roughly the chance to survive the steps that are
/// left.
#pragma once

#include <cstdint>
#include <vector>

#include "knightwalk/sim/estimator.hpp"
#include "sim/src/weighted/window.hpp"

namespace knightwalk::sim_detail {

/// Any guide gives an unbiased estimate if it is above 0 wherever a walk can survive. A better one
/// only gives less variance.
class Guide {
 public:
  /// A chance, as a biased binary exponent above kMantissaBits of mantissa. 0 stands for 0.
  using Code = std::uint32_t;
  static constexpr unsigned kMantissaBits = 7;

  /// It has one level, on which every open cell is alike. That is Rosenbluth's method.
  [[nodiscard]] static Guide flat(const Window& window);
  /// From a mesh with a small population and a fixed seed.
  [[nodiscard]] static Guide by_mesh(const Window& window, const Progress& progress);
  /// What by_mesh() takes for that problem.
  [[nodiscard]] static PassCost cost_by_mesh(const Problem& problem);

  [[nodiscard]] std::size_t levels() const { return levels_.size(); }
  /// The level that serves when that many steps are left after the move.
  [[nodiscard]] std::size_t level_for(std::int64_t steps_left) const;
  [[nodiscard]] Code at(std::size_t level, std::uint32_t place) const {
    return levels_[level][place];
  }

 private:
  std::vector<std::vector<Code>> levels_;
  int level_bits_ = 1;
};

}  // namespace knightwalk::sim_detail
