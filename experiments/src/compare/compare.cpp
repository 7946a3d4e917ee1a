// Two values differ if their intervals do not meet. Each of the intervals misses with a chance of
// alpha over their number, so the bound holds however the values depend on each other.
#include "knightwalk/experiments/compare.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "knightwalk/stats/interval.hpp"
#include "knightwalk/stats/layout_mean.hpp"
#include "knightwalk/stats/quantiles.hpp"

namespace knightwalk {
namespace {

using SavedQuantity = SavedResult::Quantity;

bool is_worse(std::optional<Outcome> before, std::optional<Outcome> after) {
  return before && after && before != after && (before == Outcome::pass || after == Outcome::fail);
}

bool lists_passed(const SavedResult& result) {
  return !result.judgement.outcome ||
         std::any_of(result.cases.begin(), result.cases.end(), [](const auto& entry) {
           return entry.second.judgement.outcome == Outcome::pass;
         });
}

std::size_t random_values(const SavedResult& result) {
  std::size_t count = 0;
  for (const auto& entry : result.cases) {
    for (const SavedQuantity& one : entry.second.quantities)
      count += one.scatter != SavedQuantity::Scatter::none ? 1 : 0;
  }
  return count;
}

using SavedEntry = decltype(SavedResult::cases)::value_type;

/// Commands save small cases first, and a change is easiest to understand in those.
std::vector<std::reference_wrapper<const SavedEntry>> in_saved_order(const SavedResult& result) {
  std::vector<std::reference_wrapper<const SavedEntry>> entries(result.cases.begin(),
                                                                result.cases.end());
  std::stable_sort(entries.begin(), entries.end(), [](const SavedEntry& a, const SavedEntry& b) {
    return a.second.position < b.second.position;
  });
  return entries;
}

/// `what` is empty for the whole run.
void compare_judgements(const std::string& what, const SavedResult::Judgement& before,
                        const SavedResult::Judgement& after, Changes& found) {
  // Chance alone can make one case inconclusive.
  if (is_worse(before.outcome, after.outcome) && (what.empty() || after.outcome == Outcome::fail)) {
    found.changes.push_back(
        {Change::Kind::verdict, what, "verdict",
         std::string(name_in(kOutcomes, before.outcome.value_or(Outcome::pass))),
         std::string(name_in(kOutcomes, after.outcome.value_or(Outcome::pass)))});
  } else if (before.rejected && after.rejected > before.rejected) {
    found.changes.push_back({Change::Kind::verdict, what, "rejected",
                             std::to_string(before.rejected.value_or(0)),
                             std::to_string(after.rejected.value_or(0))});
  }
  if (after.cases < before.cases) {
    found.changes.push_back({Change::Kind::missing, what, "cases",
                             std::to_string(before.cases.value_or(0)),
                             std::to_string(after.cases.value_or(0))});
    found.missing_cases += before.cases.value_or(0) - after.cases.value_or(0);
  }
  if (after.outcome == Outcome::pass || (after.rejected && after.rejected < after.cases))
    ++found.verdicts;
}

class Comparer {
 public:
  Comparer(const CompareOptions& options, std::size_t intervals)
      : tolerance_(options.tolerance),
        miss_(std::max(1e-15,
                       options.alpha / static_cast<double>(std::max<std::size_t>(intervals, 1)))) {}

  void add(const std::string& what, const SavedResult::Case& before, const SavedResult::Case& after,
           Changes& found) {
    ++found.shared_cases;
    compare_judgements(what, before.judgement, after.judgement, found);
    for (SavedQuantity old : before.quantities) {
      const auto match =
          std::find_if(after.quantities.begin(), after.quantities.end(),
                       [&](const SavedQuantity& one) { return one.name == old.name; });
      if (match == after.quantities.end()) {
        ++found.vanished;
        // Chance alone can leave an error out of an experiment's fit.
        if (old.name != "relative_rmse")
          found.changes.push_back({Change::Kind::missing, what, old.name, to_string(old.value)});
        continue;
      }
      SavedQuantity now = *match;
      if (old.is_exact && before.layouts == after.layouts) {
        old.scatter = now.scatter = SavedQuantity::Scatter::none;
      } else if (old.is_exact && old.scatter == SavedQuantity::Scatter::none) {
        continue;  // It is exact only for its own layouts.
      }
      add_value(what, before.position, old, now, found);
    }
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
    if (is_new) deviate->second = student_deviate(miss_ / 2, one.degrees_of_freedom);
    return value * one.standard_error * deviate->second;
  }

  void add_value(const std::string& what, std::size_t position, const SavedQuantity& old,
                 const SavedQuantity& now, Changes& found) {
    const auto is_finite = [](Probability value) { return std::isfinite(value.mantissa()); };
    double difference = to_string(old.value) == to_string(now.value) ? 0 : 1;
    double allowed = tolerance_;
    const auto either_is = [&](SavedQuantity::Scatter scatter) {
      return old.scatter == scatter || now.scatter == scatter;
    };
    const Probability unit = std::max(old.value, now.value);
    if (either_is(SavedQuantity::Scatter::unknown)) {
      found.unjudged += difference > 0 ? 1 : 0;
      if (difference > 0) return;
    } else if (is_finite(old.value) && is_finite(now.value) && unit > 0.0) {
      const bool has_risen = now.value > old.value;
      difference = 1 - (std::min(old.value, now.value) / unit).to_double();
      allowed += reach_of(old, has_risen, unit) + reach_of(now, !has_risen, unit);
    } else if (unit.is_zero() && either_is(SavedQuantity::Scatter::count)) {
      allowed = HUGE_VAL;
    }
    if (allowed >= 1) {
      const bool was_clear =
          now.value.is_zero() && old.value > 0.0 && reach_of(old, false, unit) < 0.5;
      ++found.too_noisy;
      found.vanished += was_clear ? 1 : 0;
      return;
    }
    found.widest_allowed = std::max(found.widest_allowed, allowed);
    found.differences.push_back({position, old.name, difference / std::max(allowed, 1e-30)});
    if (difference <= allowed) return;
    found.changes.push_back({Change::Kind::value, what, old.name, to_string(old.value),
                             to_string(now.value), difference, allowed});
  }

  double tolerance_;
  double miss_;
  std::map<std::uint64_t, double> deviates_;
};

Outcome outcome_of_changes(const Changes& found, bool is_incomplete) {
  if (!found.changes.empty()) return Outcome::fail;
  const bool has_judged = found.unjudged == 0 && found.vanished == 0 &&
                          !found.has_unknown_overlap && !is_incomplete &&
                          (found.verdicts > 0 || !found.differences.empty());
  return has_judged ? Outcome::pass : Outcome::inconclusive;
}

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
  compare_judgements("", before.judgement, after.judgement, found);
  const bool has_counted_missing = found.missing_cases > 0;
  Comparer comparer(options, random_values(before) + random_values(after));
  // A run with a verdict lists only its failures, unless it is asked for all.
  const bool lists_all = lists_passed(after);
  for (const SavedEntry& entry : in_saved_order(before)) {
    const auto match = after.cases.find(entry.first);
    if (match != after.cases.end()) {
      comparer.add(entry.first, entry.second, match->second, found);
    } else if (lists_all) {
      found.changes.push_back({Change::Kind::missing, entry.first});
      if (!has_counted_missing) ++found.missing_cases;
    } else if (before.judgement.outcome == Outcome::pass) {
      found.vanished += entry.second.quantities.size();
    }
  }
  const bool listed_only_failures = !before.cases.empty() && !lists_passed(before);
  for (const SavedEntry& entry : in_saved_order(after)) {
    if (before.cases.contains(entry.first)) continue;
    ++found.new_cases;
    if (listed_only_failures && entry.second.judgement.outcome == Outcome::fail)
      found.changes.push_back(
          {Change::Kind::verdict, entry.first, "verdict", "not listed", "fail"});
  }
  found.has_unknown_overlap = !before.grid.empty() && !after.grid.empty() &&
                              before.grid != after.grid && !(lists_all && lists_passed(before));
  found.outcome = outcome_of_changes(found, before.is_incomplete || after.is_incomplete);
  return found;
}

}  // namespace knightwalk
