#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "knightwalk/base/limits.hpp"
#include "knightwalk/base/parse_number.hpp"
#include "knightwalk/experiments/compare.hpp"
#include "stats/src/quantiles.hpp"

namespace knightwalk {
namespace {

using Quantity = SavedResult::Quantity;
using Scatter = Quantity::Scatter;
using SavedFields = SavedResult::Fields;

/// A solver's answer may be any word, which reads as NaN.
Probability number_in(const SavedFields& fields, std::string_view name) {
  if (fields(name) == "inf") return HUGE_VAL;
  return parse_probability(fields(name)).value_or(std::nan(""));
}

std::uint64_t count_in(const SavedFields& fields, std::string_view name) {
  return parse_count(fields(name), fmt::format("the field {}", name), 0, kMaxWalks);
}

Quantity of_count(std::string_view name, std::uint64_t hits, std::uint64_t trials) {
  if (trials == 0 || hits > trials)
    throw BadInput("a count is above its total; save the run again");
  return {name, Tally{trials, hits}.estimate(), Scatter::count, {trials, hits}};
}

/// It finds the standard error from the interval that was saved.
Quantity of_mean(const SavedFields& fields, std::string_view name, std::uint64_t runs) {
  Quantity mean{name, number_in(fields, name), Scatter::unknown};
  const double confidence = number_in(fields, "confidence").to_double();
  if (fields("interval") == "none") mean.scatter = Scatter::none;
  if (fields("interval") == "distribution-free" && name != "mean" && runs > 0)
    return {name, mean.value, Scatter::bounded, {runs, 0}};
  if (fields("interval") != "student-t" || fields("vouched") == "false" || runs < 2 ||
      !(confidence > 0 && confidence < 1))
    return mean;
  const auto gap = [&](std::string_view end) {
    return mean.value.is_zero() ? 0
                                : std::abs((number_in(fields, end) / mean.value).to_double() - 1);
  };
  mean.scatter = Scatter::student;
  mean.degrees_of_freedom = runs - 1;
  mean.standard_error = std::max(gap("low"), gap("high")) /
                        stats_detail::student_deviate((1 - confidence) / 2, runs - 1);
  return mean;
}

void add_exact(const SavedFields& fields, std::initializer_list<std::string_view> names,
               std::vector<Quantity>& quantities) {
  for (const std::string_view name : names) {
    if (fields(name).empty()) continue;
    const bool is_a_mean =
        !fields("low").empty() && !fields("layouts").empty() && name != "variance";
    quantities.push_back(is_a_mean ? of_mean(fields, name, count_in(fields, "layouts"))
                                   : Quantity{name, number_in(fields, name)});
  }
}

std::vector<Quantity> quantities_of(const std::string& command, const SavedFields& fields) {
  std::vector<Quantity> quantities;
  if (command == "simulate") {
    return {fields("survivors").empty()
                ? of_mean(fields, "estimate", count_in(fields, "replicates"))
                : of_count("estimate", count_in(fields, "survivors"), count_in(fields, "walks"))};
  }
  if (command == "power")
    return {of_count("caught", count_in(fields, "caught"), count_in(fields, "replicates"))};
  add_exact(fields,
            {"probability", "chance", "mean", "variance", "median", "decay", "exact", "got"},
            quantities);
  // An error that is left out of the fit of the slope has too heavy a tail to be judged.
  if (command == "converge" && fields("unfit").empty() && !fields("relative_rmse_error").empty()) {
    const Probability error = number_in(fields, "relative_rmse");
    // A mean of squares is skewed, which fewer degrees of freedom allow for.
    quantities.push_back({"relative_rmse",
                          error,
                          Scatter::student,
                          {},
                          (number_in(fields, "relative_rmse_error") / error).to_double(),
                          std::max<std::uint64_t>(1, count_in(fields, "replicates") / 8)});
  }
  return quantities;
}

std::string description_of(const std::string& command, const SavedFields& fields) {
  std::string text;
  const auto add = [&](std::string_view name, std::string_view before,
                       std::string_view after = "") {
    if (!fields(name).empty()) text.append(before).append(fields(name)).append(after);
  };
  add("name", "");
  add("bug", "");
  // The problem in a row of these is the smallest failure, which may well change.
  if (text.empty()) {
    add("states", "", " states");
    add("rows", "");
    add("cols", "x");
    add("layers", "x");
    add("start", " from ");
    add("steps", ", ", " steps");
    add("moves", ", ");
    for (const std::string_view name :
         {"cell", "blocked", "edges", "walls", "traps", "trap_chance", "target"})
      add(name, fmt::format(", {} ", name));
    // With traps, the fingerprint also depends on the seed.
    if (fields("layouts").empty()) add("chain", ", ");
  }
  // Values by different methods are to be held against each other, but not their evidence.
  if (command != "exact" && command != "simulate") add("method", ", by ");
  if (command == "converge" || command == "power") add("walks", " at ");
  return text;
}

}  // namespace

SavedResult::SavedResult(std::string saved_as, std::string by_command)
    : name(std::move(saved_as)), command(std::move(by_command)) {
  constexpr std::array kCommands{"exact", "lifetime", "simulate", "validate",
                                 "check", "audit",    "converge", "power"};
  if (std::count(kCommands.begin(), kCommands.end(), command) == 0) {
    throw BadInput(fmt::format("{} is no result that can be compared; save one with --format json",
                               in_quotes(name)));
  }
}

void SavedResult::add(const Fields& fields) {
  Case found{fields("name").empty() ? quantities_of(command, fields) : std::vector<Quantity>()};
  if (!fields("verdict").empty())
    found.outcome = value_named(kOutcomes, fields("verdict"), "verdict");
  if (!fields("layouts").empty()) found.layouts = fields("chain");
  std::string description = description_of(command, fields);
  // Several solvers may be checked on one case.
  while (cases.contains(description)) description += ", again";
  cases.emplace(std::move(description), std::move(found));
}

}  // namespace knightwalk
