/// --method and --walks, for the commands that run several methods.
#pragma once

#include "cli/command.hpp"

namespace knightwalk::cli {

/// `usual` are the methods that are run if none is named. Not every method can judge a solver.
[[nodiscard]] Option methods_option(std::string_view usual, bool must_judge = true);

[[nodiscard]] bool asks_for_auto(const Arguments& arguments);

/// One budget for each method. A plain --walks does not reach a slow method beside a sharp one. If
/// `is_automatic`, the usual budgets stand for --method auto, and hold unless --walks reaches them.
[[nodiscard]] std::vector<MethodBudget> budgets_from(const Arguments& arguments,
                                                     const std::vector<MethodBudget>& usual,
                                                     bool is_automatic = false);

/// A list for each method. A slow method beside a sharp one stops at the last of `budgets_of` it.
[[nodiscard]] std::vector<MethodBudget> budget_lists_from(
    const Arguments& arguments, const std::vector<MethodBudget>& usual,
    std::vector<MethodBudget> (*budgets_of)(SimMethod));

}  // namespace knightwalk::cli
