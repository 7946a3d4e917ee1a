/// What a validation's options leave open: each method's walks, and the resolution.
#pragma once

#include <vector>

#include "knightwalk/validate/validate.hpp"

namespace knightwalk {

/// Leaves `walks` at 0 only for the methods whose budgets follow from the resolution.
/// Throws std::invalid_argument unless there is a method, and each is listed once.
[[nodiscard]] std::vector<MethodBudget> settled_methods(const ValidateOptions& options);

[[nodiscard]] double settled_resolve(const ValidateOptions& options);

/// The listed method that gets furthest with more walks.
[[nodiscard]] SimMethod sharpest_method(const std::vector<MethodBudget>& methods);

}  // namespace knightwalk
