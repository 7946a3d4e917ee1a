#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "knightwalk/base/limits.hpp"
#include "knightwalk/base/parse_number.hpp"
#include "knightwalk/experiments/compare.hpp"
#include "knightwalk/stats/quantiles.hpp"

namespace knightwalk {
namespace {

using SavedQuantity = SavedResult::Quantity;
using Scatter = SavedQuantity::Scatter;
using SavedFields = SavedResult::Fields;

/// A solver's answer may be any word, which reads as NaN.
Probability number_in(const SavedFields& fields, std::string_view name) {
  if (fields(name) == "inf") return HUGE_VAL;
  return parse_probability(fields(name)).value_or(std::nan(""));
}

std::uint64_t count_in(const SavedFields& fields, std::string_view name) {
  return parse_count(fields(name), fmt::format("the field {}", name), 0, kMaxWalks);
}

SavedQuantity of_count(std::string_view name, std::uint64_t hits, std::uint64_t trials) {
  if (trials == 0 || hits > trials)
    throw BadInput("a count is above its total; save the run again");
  return {name, Tally{trials, hits}.estimate(), Scatter::count, {trials, hits}};
}

/// Runs without a survivor have the upper bound of so many independent walks without one.
SavedQuantity of_no_survivor(std::string_view name, double high, double confidence) {
  const double walks = std::log((1 - confidence) / 2) / std::log1p(-high);
  if (!(walks > 0.5)) return {name, 0.0, Scatter::unknown};
  return of_count(name, 0, std::llround(std::min(walks, static_cast<double>(kMaxWalks))));
}

/// It finds the standard error from the interval that was saved.
SavedQuantity of_mean(const SavedFields& fields, std::string_view name, std::uint64_t runs) {
  SavedQuantity mean{name, number_in(fields, name), Scatter::unknown};
  const double confidence = number_in(fields, "confidence").to_double();
  if (fields("interval") == "none") mean.scatter = Scatter::none;
  // Student's t does not hold over layouts, whatever was saved. A mean lifetime has no bound
  // either.
  if (!fields("layouts").empty() && mean.scatter != Scatter::none)
    return name == "mean" || runs == 0
               ? mean
               : SavedQuantity{name, mean.value, Scatter::bounded, {runs, 0}};
  if (fields("vouched") == "false" || runs < 2 || !(confidence > 0 && confidence < 1)) return mean;
  if (name == "estimate" && mean.value.is_zero())
    return of_no_survivor(name, number_in(fields, "high").to_double(), confidence);
  if (fields("interval") != "student-t") return mean;
  const auto gap = [&](std::string_view end) {
    return mean.value.is_zero() ? 0
                                : std::abs((number_in(fields, end) / mean.value).to_double() - 1);
  };
  mean.scatter = Scatter::student;
  mean.degrees_of_freedom = runs - 1;
  mean.standard_error =
      std::max(gap("low"), gap("high")) / student_deviate((1 - confidence) / 2, runs - 1);
  return mean;
}

void add_exact(const SavedFields& fields, std::initializer_list<std::string_view> names,
               std::vector<SavedQuantity>& quantities) {
  for (const std::string_view name : names) {
    if (fields(name).empty()) continue;
    const bool is_a_mean =
        !fields("low").empty() && !fields("layouts").empty() && name != "variance";
    quantities.push_back(is_a_mean ? of_mean(fields, name, count_in(fields, "layouts"))
                                   : SavedQuantity{name, number_in(fields, name)});
    quantities.back().is_exact = true;
  }
}

/// Of one budget of converge.
std::vector<SavedQuantity> errors_of(const SavedFields& fields) {
  const std::uint64_t replicates = count_in(fields, "replicates");
  std::vector<SavedQuantity> quantities;
  if (const double coverage = number_in(fields, "coverage").to_double();
      coverage >= 0 && coverage <= 1)
    quantities.push_back(
        of_count("coverage", std::llround(coverage * static_cast<double>(replicates)), replicates));
  // An error that is left out of the fit of the slope has too heavy a tail to be judged.
  if (fields("unfit").empty() && !fields("relative_rmse_error").empty()) {
    const Probability error = number_in(fields, "relative_rmse");
    // A mean of squares is skewed, which fewer degrees of freedom allow for.
    quantities.push_back({"relative_rmse",
                          error,
                          Scatter::student,
                          {},
                          (number_in(fields, "relative_rmse_error") / error).to_double(),
                          std::max<std::uint64_t>(1, replicates / 8)});
  }
  return quantities;
}

std::vector<SavedQuantity> quantities_of(const std::string& command, const SavedFields& fields) {
  // An audit has judged its estimates itself, so its verdicts are compared instead.
  if (command == "audit" || !fields("name").empty()) return {};
  if (command == "converge") return errors_of(fields);
  if (command == "simulate") {
    return {fields("survivors").empty()
                ? of_mean(fields, "estimate", count_in(fields, "replicates"))
                : of_count("estimate", count_in(fields, "survivors"), count_in(fields, "walks"))};
  }
  std::vector<SavedQuantity> quantities;
  if (command == "power") {
    quantities.push_back(
        of_count("caught", count_in(fields, "caught"), count_in(fields, "replicates")));
    quantities.push_back({"shows", fields("shows") == "true" ? 1.0 : 0.0});
  } else {
    add_exact(fields,
              {"probability", "chance", "mean", "variance", "median", "decay", "exact", "got"},
              quantities);
  }
  return quantities;
}

SavedResult::Judgement judgement_in(const std::string& command, const SavedFields& fields) {
  SavedResult::Judgement found;
  if (!fields("verdict").empty())
    found.outcome = value_named(kOutcomes, fields("verdict"), "verdict");
  if (!fields("cases").empty()) found.cases = count_in(fields, "cases");
  if (command == "check" && !fields("rejected").empty())
    found.rejected = count_in(fields, "rejected");
  return found;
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
    add("steps", ", ", fields("steps") == "1" ? " step" : " steps");
    add("moves", ", ");
    for (const std::string_view name :
         {"cell", "blocked", "edges", "walls", "hazard", "traps", "trap_chance"})
      add(name, fmt::format(", {} ", name));
    // A chain's fingerprint covers its targets, however they were typed.
    if (fields("states").empty()) add("target", ", target ");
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
  Case found{quantities_of(command, fields), judgement_in(command, fields)};
  if (!fields("layouts").empty()) found.layouts = fields("chain");
  std::string description = description_of(command, fields);
  // Several solvers may be checked on one case.
  while (cases.contains(description)) description += ", again";
  found.position = cases.size();
  cases.emplace(std::move(description), std::move(found));
}

std::string SavedResult::description(std::size_t position) const {
  return std::ranges::find(cases, position, [](const auto& entry) { return entry.second.position; })
      ->first;
}

void SavedResult::conclude(const Fields& fields) {
  judgement = judgement_in(command, fields);
  grid = fields("grid");
  is_incomplete = !fields("missing").empty() ||
                  (!fields("solver_error").empty() && judgement.outcome != Outcome::fail);
}

}  // namespace knightwalk
