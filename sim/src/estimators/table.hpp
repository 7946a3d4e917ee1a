/// What every file in this folder includes. sim/CMakeLists.txt lists them, and so makes table().
#pragma once

#include <vector>

#include "knightwalk/base/limits.hpp"
#include "knightwalk/sim/estimator.hpp"

namespace knightwalk::sim_detail {

[[nodiscard]] const std::vector<Estimator>& table();

/// The runs of a method that shares its walks among them. Round budgets divide evenly.
inline constexpr std::uint64_t kEvenRuns = 20;

/// For walks that depend on each other, whose count is not binomial: reports it as an estimate.
[[nodiscard]] inline Kernel as_shares(Kernel count) {
  return [count = std::move(count)](const Block& block, BlockResult& found) {
    BlockResult counted;
    count(block, counted);
    for (const std::uint64_t survivors : counted.survivors)
      found.estimates.emplace_back(Tally{block.walks, survivors}.estimate());
  };
}

}  // namespace knightwalk::sim_detail
