#include "cli/budgets.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "cli/shared_options.hpp"
#include "knightwalk/base/parse_number.hpp"

namespace knightwalk::cli {
namespace {

SimMethod parse_listed_method(std::string_view name) {
  require(
      folded(name) != sim_methods().front().name,
      "the method auto stands alone, and serves only simulate and validate; list others, such as "
      "walkers,splitting");
  return value_named(std::span(sim_methods()).subspan(1), name, "simulation method");
}

/// A listed method, and the text of --walks that is meant for it.
struct MethodWalks {
  SimMethod method;
  std::optional<std::string> walks{};
  /// Whether the text is a plain --walks that was meant for a sharper method beside this one.
  bool outpaced = false;
};

std::vector<MethodWalks> methods_from(const Arguments& arguments,
                                      const std::vector<MethodBudget>& usual,
                                      bool outpaced_take_walks, bool is_automatic = false) {
  std::vector<MethodWalks> methods;
  if (const auto names = arguments.text("--method"); names && !is_automatic) {
    for (const std::string& name : split(*names, ","))
      methods.push_back({parse_listed_method(name)});
    require(!methods.empty(), "--method names no method; give one, such as walkers");
  } else {
    for (const MethodBudget budget : usual) {
      if (methods.empty() || methods.back().method != budget.method)
        methods.push_back({budget.method});
    }
  }
  std::optional<std::string> plain;
  for (const std::string& text : arguments.all("--walks")) {
    const std::size_t equals = text.find('=');
    std::optional<std::string>* walks = &plain;
    if (equals != std::string::npos) {
      const SimMethod method = parse_listed_method(text.substr(0, equals));
      const auto listed = std::find_if(methods.begin(), methods.end(),
                                       [&](const auto& entry) { return entry.method == method; });
      require(listed != methods.end(),
              "--walks names a method that is not run; add it to --method");
      walks = &listed->walks;
    }
    require(!*walks, "--walks is given twice; give it once, or once for each METHOD=N");
    *walks = equals == std::string::npos ? text : text.substr(equals + 1);
  }
  const bool any_sharp = std::any_of(methods.begin(), methods.end(), [](const auto& entry) {
    return estimator_of(entry.method).goes_by_cells;
  });
  bool plain_is_used = false;
  for (MethodWalks& entry : methods) {
    if (entry.walks) continue;
    entry.walks = plain;
    entry.outpaced = any_sharp && !estimator_of(entry.method).goes_by_cells;
    plain_is_used |= !entry.outpaced || outpaced_take_walks;
  }
  require(!plain || plain_is_used,
          "a --walks without a method reaches none here; write it as METHOD=N");
  return methods;
}

}  // namespace

Option methods_option(std::string_view usual, bool must_judge) {
  std::vector<std::string_view> names;
  for (const Estimator& estimator : estimators()) {
    if (!must_judge || estimator.noise->test(1e-3, 0)) names.push_back(estimator.name);
  }
  return {"--method", "NAMES", fmt::format("One or more of {}\n[{}]", alternatives(names), usual)};
}

bool asks_for_auto(const Arguments& arguments) {
  return folded(arguments.text("--method").value_or("")) == sim_methods().front().name;
}

std::vector<MethodBudget> budgets_from(const Arguments& arguments,
                                       const std::vector<MethodBudget>& usual, bool is_automatic) {
  std::vector<MethodBudget> budgets;
  for (const MethodWalks& entry : methods_from(arguments, usual, false, is_automatic)) {
    const std::uint64_t walks =
        entry.walks ? parse_count(*entry.walks, "--walks", 1, kMaxWalks) : 0;
    budgets.push_back({entry.method, entry.outpaced ? 0 : walks});
    if (is_automatic && budgets.back().walks == 0) budgets.back() = usual[budgets.size() - 1];
  }
  return budgets;
}

std::vector<MethodBudget> budget_lists_from(const Arguments& arguments,
                                            const std::vector<MethodBudget>& usual,
                                            std::vector<MethodBudget> (*budgets_of)(SimMethod)) {
  std::vector<MethodBudget> budgets;
  for (const MethodWalks& entry : methods_from(arguments, usual, true)) {
    const std::vector<MethodBudget> own = budgets_of(entry.method);
    std::vector<std::uint64_t> list;
    if (entry.walks) list = parse_budgets(*entry.walks, "--walks");
    if (entry.outpaced) std::erase_if(list, [&](auto walks) { return walks > own.back().walks; });
    for (const std::uint64_t walks : list) budgets.push_back({entry.method, walks});
    if (list.empty()) budgets.insert(budgets.end(), own.begin(), own.end());
  }
  return budgets;
}

}  // namespace knightwalk::cli
