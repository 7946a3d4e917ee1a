// Two values differ if their intervals do not meet. Each of the intervals misses with a chance of
// alpha over their number, so the bound holds however the values depend on each other.
#include "knightwalk/experiments/compare.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "knightwalk/stats/interval.hpp"
#include "knightwalk/stats/layout_mean.hpp"
#include "stats/src/quantiles.hpp"

namespace knightwalk {
namespace {

using SavedQuantity = SavedResult::Quantity;

bool is_worse(std::optional<Outcome> before, std::optional<Outcome> after) {
  return before && after && before != after && (before == Outcome::pass || after == Outcome::fail);
}

bool lists_passed(const SavedResult& result) {
  return !result.outcome ||
         std::any_of(result.cases.begin(), result.cases.end(),
                     [](const auto& entry) { return entry.second.outcome == Outcome::pass; });
}

class Comparer {
 public:
  Comparer(const CompareOptions& options, std::size_t cases)
      : tolerance_(options.tolerance),
        // No case has more than one value that scatters.
        miss_(std::max(1e-15,
                       options.alpha / 2 / static_cast<double>(std::max<std::size_t>(cases, 1)))) {}

  void add(const std::string& what, const SavedResult::Case& before, const SavedResult::Case& after,
           Changes& found) {
    ++found.shared_cases;
    if (after.outcome == Outcome::fail) add_verdict(what, before.outcome, after.outcome, found);
    for (SavedQuantity old : before.quantities) {
      const auto match =
          std::find_if(after.quantities.begin(), after.quantities.end(),
                       [&](const SavedQuantity& one) { return one.name == old.name; });
      if (match == after.quantities.end()) continue;
      SavedQuantity now = *match;
      const bool is_exact =
          old.name != "estimate" && old.name != "relative_rmse" && old.name != "caught";
      if (is_exact && before.layouts == after.layouts) {
        old.scatter = now.scatter = SavedQuantity::Scatter::none;
      } else if (is_exact && old.scatter == SavedQuantity::Scatter::none) {
        continue;  // It is exact only for its own layouts.
      }
      add_value(what, old, now, found);
    }
  }

  static void add_verdict(const std::string& what, std::optional<Outcome> before,
                          std::optional<Outcome> after, Changes& found) {
    if (!is_worse(before, after)) return;
    found.changes.push_back({Change::Kind::verdict, what, "verdict",
                             std::string(name_in(kOutcomes, before.value_or(Outcome::pass))),
                             std::string(name_in(kOutcomes, after.value_or(Outcome::pass)))});
  }

 private:
  /// How far its interval reaches upwards or downwards, as a share of `unit`.
  double reach_of(const SavedQuantity& one, bool is_upwards, Probability unit) {
    if (one.scatter == SavedQuantity::Scatter::none) return 0;
    const double value = (one.value / unit).to_double();
    if (one.scatter == SavedQuantity::Scatter::bounded) {
      const LayoutInterval ends = distribution_free_interval(one.value, one.tally.walks, 1 - miss_);
      return std::abs(((is_upwards ? ends.high : ends.low) / unit).to_double() - value);
    }
    if (one.scatter == SavedQuantity::Scatter::count) {
      const Interval ends = confidence_interval(one.tally, 1 - miss_);
      return std::abs((is_upwards ? ends.high : ends.low) / unit.to_double() - value);
    }
    const auto [deviate, is_new] = deviates_.try_emplace(one.degrees_of_freedom);
    if (is_new) deviate->second = stats_detail::student_deviate(miss_ / 2, one.degrees_of_freedom);
    return value * one.standard_error * deviate->second;
  }

  void add_value(const std::string& what, const SavedQuantity& old, const SavedQuantity& now,
                 Changes& found) {
    const auto is_finite = [](Probability value) { return std::isfinite(value.mantissa()); };
    double difference = to_string(old.value) == to_string(now.value) ? 0 : 1;
    double allowed = tolerance_;
    if (old.scatter == SavedQuantity::Scatter::unknown ||
        now.scatter == SavedQuantity::Scatter::unknown) {
      if (difference > 0) ++found.unjudged;
      return;
    }
    const Probability unit = std::max(old.value, now.value);
    if (is_finite(old.value) && is_finite(now.value) && unit > 0.0) {
      const bool has_risen = now.value > old.value;
      difference = 1 - (std::min(old.value, now.value) / unit).to_double();
      allowed += reach_of(old, has_risen, unit) + reach_of(now, !has_risen, unit);
    }
    found.widest_allowed = std::max(found.widest_allowed, allowed);
    found.shares.push_back(
        static_cast<float>(std::min(difference / std::max(allowed, 1e-30), 1e30)));
    if (difference <= allowed) return;
    found.changes.push_back({Change::Kind::value, what, old.name, to_string(old.value),
                             to_string(now.value), difference, allowed});
  }

  double tolerance_;
  double miss_;
  std::map<std::uint64_t, double> deviates_;
};

}  // namespace

Changes compare(const SavedResult& before, const SavedResult& after,
                const CompareOptions& options) {
  if (!(options.alpha > 0 && options.alpha < 1) ||
      !(options.tolerance >= 0 && options.tolerance < 1))
    throw BadInput("alpha must lie between 0 and 1, and the tolerance below 1; try 1e-3 and 1e-9");
  if (before.command != after.command) {
    throw BadInput(
        fmt::format("{} is a result of {}, and {} of {}; compare two runs of one command",
                    in_quotes(before.name), before.command, in_quotes(after.name), after.command));
  }
  Changes found;
  Comparer::add_verdict("", before.outcome, after.outcome, found);
  if (after.cases_judged < before.cases_judged) {
    found.changes.push_back({Change::Kind::missing, "", "cases",
                             std::to_string(before.cases_judged.value_or(0)),
                             std::to_string(after.cases_judged.value_or(0))});
  }
  Comparer comparer(options, before.cases.size());
  // A run with a verdict lists only its failures, unless it is asked for all.
  const bool lists_all = lists_passed(after);
  for (const auto& entry : before.cases) {
    const auto match = after.cases.find(entry.first);
    if (match != after.cases.end()) comparer.add(entry.first, entry.second, match->second, found);
    if (match == after.cases.end() && lists_all)
      found.changes.push_back({Change::Kind::missing, entry.first});
  }
  const bool listed_only_failures = !before.cases.empty() && !lists_passed(before);
  for (const auto& entry : after.cases) {
    if (before.cases.contains(entry.first)) continue;
    ++found.new_cases;
    if (listed_only_failures && entry.second.outcome == Outcome::fail)
      found.changes.push_back(
          {Change::Kind::verdict, entry.first, "verdict", "not listed", "fail"});
  }
  found.has_unknown_overlap = !before.grid.empty() && !after.grid.empty() &&
                              before.grid != after.grid && !(lists_all && lists_passed(before));
  const bool has_judged = found.unjudged == 0 && !found.has_unknown_overlap &&
                          (found.shared_cases > 0 || before.outcome);
  found.outcome = has_judged ? Outcome::pass : Outcome::inconclusive;
  if (!found.changes.empty()) found.outcome = Outcome::fail;
  return found;
}

}  // namespace knightwalk
