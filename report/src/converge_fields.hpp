/// An experiment as JSON and CSV show it.
#pragma once

#include <optional>
#include <string_view>

#include "knightwalk/experiments/converge.hpp"
#include "report/src/fields.hpp"

namespace knightwalk {

/// To five digits, for the system's log has a part in them, and may differ between machines.
[[nodiscard]] Field statistic_field(std::string_view name, std::optional<double> value);

[[nodiscard]] Fields budget_fields(const BudgetResult& budget, Probability exact);

/// `absent` stands for a slope that was not fitted.
[[nodiscard]] Fields convergence_fields(const Convergence& found, const ConvergeOptions& options,
                                        std::string_view absent);

}  // namespace knightwalk
