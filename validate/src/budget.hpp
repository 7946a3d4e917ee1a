/// What a validation's options leave open: each method's walks, and the resolution.
#pragma once

#include <optional>
#include <vector>

#include "knightwalk/base/limits.hpp"
#include "knightwalk/sim/estimator.hpp"
#include "knightwalk/validate/validate.hpp"

namespace knightwalk::validate_detail {

struct PlannedMethod {
  const Estimator* estimator = nullptr;
  /// For each start. Nothing if they follow from the resolution.
  std::optional<std::uint64_t> walks{};

  /// For estimates of cost.
  [[nodiscard]] std::uint64_t likely_walks() const {
    return walks.value_or(estimator->goes_by_cells ? kMaxWalks : kDefaultWalks);
  }
};

/// Throws BadInput unless there is a method, and each is listed once.
[[nodiscard]] std::vector<PlannedMethod> planned_methods(const ValidateOptions& options);

[[nodiscard]] double planned_resolve(const ValidateOptions& options);

/// The listed method that gets furthest with more walks.
[[nodiscard]] const Estimator& sharpest_of(const std::vector<PlannedMethod>& methods);

}  // namespace knightwalk::validate_detail
