/// A run, as a store describes it.
#pragma once

#include <string>
#include <string_view>

#include "knightwalk/store/store.hpp"
#include "store/src/store_file.hpp"

namespace knightwalk::store_detail {

/// The field of the settings that may differ between the machines of one run, such as files' names.
inline constexpr auto kLocalSettings = "local";

/// What can never change in a store. Throws BadInput for a model or an estimator that exists only
/// in this process. A validation's budgets must be planned.
[[nodiscard]] Json header_of(const Run& run);

/// What may change from one start of the run to the next.
[[nodiscard]] Json settings_of(const Run& run);

/// Sets the fields that the options which choose a solver decide.
void add_solver_options(Json& settings, Settings options);
[[nodiscard]] Json settings_json(const Settings& settings);

/// From a validation's setting "walks".
[[nodiscard]] std::vector<MethodBudget> budgets_in(const Json& list);
[[nodiscard]] SimMethod method_in(const Json& name);
/// Throws BadInput for a user's estimator, which no other process could find by its name.
void require_built_in(const Estimator& estimator);

/// An outside solver gets its name and options, but cannot be asked.
[[nodiscard]] Run run_of(const Json& header, const Json& settings, const Machine& machine);

/// "seed is '1' in A, but '2' in B"; empty if nothing that matters does.
[[nodiscard]] std::string difference(const Json& a, std::string_view a_name, const Json& b,
                                     std::string_view b_name);

}  // namespace knightwalk::store_detail
