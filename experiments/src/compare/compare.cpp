// Two values differ if their intervals do not meet. Each of the intervals misses with a chance of
// alpha over their number, so the bound holds however the values depend on each other.
#include "knightwalk/experiments/compare.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "knightwalk/stats/distributions.hpp"
#include "knightwalk/stats/interval.hpp"
#include "knightwalk/stats/layout_mean.hpp"

namespace knightwalk {
namespace {

using SavedQuantity = SavedResult::Quantity;
using Scatter = SavedResult::Noise::Scatter;
using SavedPlace = Change::Place;

bool is_worse(std::optional<Outcome> before, std::optional<Outcome> after) {
  return before && after && before != after && (before == Outcome::pass || after == Outcome::fail);
}

bool lists_passed(const SavedResult& result) {
  return !result.judgement.outcome ||
         std::ranges::any_of(result.cases, [](const SavedResult::Case& one) {
           return one.outcome == Outcome::pass;
         });
}

void compare_judgements(std::optional<SavedPlace> place, const SavedResult::Judgement& before,
                        const SavedResult::Judgement& after, Changes& found) {
  // Chance alone can make one case inconclusive.
  if (is_worse(before.outcome, after.outcome) && (after.outcome == Outcome::fail || !place)) {
    found.changes.push_back({Change::Kind::verdict, place, "verdict",
                             name_in(kOutcomes, before.outcome.value_or(Outcome::pass)),
                             name_in(kOutcomes, after.outcome.value_or(Outcome::pass))});
  } else if (before.rejected && after.rejected > before.rejected) {
    found.changes.push_back({Change::Kind::verdict, place, "rejected", before.rejected.value_or(0),
                             after.rejected.value_or(0)});
  }
  if (after.cases < before.cases) {
    found.changes.push_back(
        {Change::Kind::missing, place, "cases", before.cases.value_or(0), after.cases.value_or(0)});
    found.missing_cases += before.cases.value_or(0) - after.cases.value_or(0);
  }
  if (after.outcome == Outcome::pass || (after.rejected && after.rejected < after.cases))
    ++found.verdicts;
}

class Comparer {
 public:
  Comparer(const SavedResult& before, const SavedResult& after, const CompareOptions& options)
      : before_(&before),
        after_(&after),
        tolerance_(options.tolerance),
        miss_(std::max(1e-15,
                       options.alpha / static_cast<double>(std::max<std::size_t>(
                                           before.random_values() + after.random_values(), 1)))) {}

  /// Takes the positions of one case in the two results.
  void add(std::uint32_t position, std::size_t position_after, Changes& found) {
    const SavedPlace place{position};
    ++found.shared_cases;
    compare_judgements(place, before_->judgement_at(position), after_->judgement_at(position_after),
                       found);
    const std::vector<SavedQuantity> later = after_->quantities(position_after);
    for (SavedQuantity old : before_->quantities(position)) {
      const auto match = std::ranges::find(later, old.name, &SavedQuantity::name);
      if (match == later.end()) {
        ++found.vanished;
        // Chance alone can leave an error out of an experiment's fit.
        if (old.name != "relative_rmse")
          found.changes.push_back({Change::Kind::missing, place, old.name, old.value});
        continue;
      }
      SavedQuantity now = *match;
      if (old.is_exact && before_->layouts(position) == after_->layouts(position_after)) {
        old.noise.scatter = now.noise.scatter = Scatter::none;
      } else if (old.is_exact && old.noise.scatter == Scatter::none) {
        continue;  // It is exact only for its own layouts.
      }
      add_value(position, old, now, found);
    }
  }

 private:
  /// How far its interval reaches upwards or downwards, as a share of `unit`.
  double reach_of(const SavedQuantity& one, bool is_upwards, Probability unit) {
    if (one.noise.scatter == Scatter::none) return 0;
    const double value = (one.value / unit).to_double();
    if (one.noise.scatter == Scatter::bounded) {
      const LayoutInterval ends =
          distribution_free_interval(one.value, one.noise.tally.walks, 1 - miss_);
      return std::abs(((is_upwards ? ends.high : ends.low) / unit).to_double() - value);
    }
    if (one.noise.scatter == Scatter::count) {
      const Interval ends = confidence_interval(one.noise.tally, 1 - miss_);
      return std::abs((is_upwards ? ends.high : ends.low) / unit.to_double() - value);
    }
    const double spread = (one.noise.spread / unit).to_double();
    if (one.noise.scatter == Scatter::bernstein)
      return spread * SavedResult::Noise::bernstein_growth(miss_);
    const auto [deviate, is_new] = deviates_.try_emplace(one.noise.degrees_of_freedom);
    if (is_new) deviate->second = student_deviate(miss_ / 2, one.noise.degrees_of_freedom);
    return spread * deviate->second;
  }

  void add_value(std::uint32_t position, const SavedQuantity& old, const SavedQuantity& now,
                 Changes& found) {
    const bool are_both_nan = std::isnan(old.value.mantissa()) && std::isnan(now.value.mantissa());
    double difference = old.value == now.value || are_both_nan ? 0 : 1;
    double allowed = tolerance_;
    const auto either_is = [&](Scatter scatter) {
      return old.noise.scatter == scatter || now.noise.scatter == scatter;
    };
    const double scale = std::max(old.noise.scale, now.noise.scale);
    const double slack = old.noise.slack + now.noise.slack;
    const Probability unit = std::max({abs(old.value), abs(now.value), Probability(scale)});
    if (either_is(Scatter::unknown) || std::isinf(slack)) {
      found.unjudged += difference > 0 ? 1 : 0;
      if (difference > 0) return;
    } else if (old.value.is_finite() && now.value.is_finite() && unit > 0.0) {
      const bool has_risen = now.value > old.value;
      difference = (abs(now.value - old.value) / unit).to_double();
      allowed += reach_of(old, has_risen, unit) + reach_of(now, !has_risen, unit) +
                 (slack / unit).to_double();
    } else if (unit.is_zero() &&
               (either_is(Scatter::count) || old.noise.spread + now.noise.spread > 0.0)) {
      allowed = HUGE_VAL;
    }
    // A mean of either sign may really be 0, so that no number of walks would tell it from that.
    if (allowed >= 1 && difference <= allowed && scale == 0) {
      const bool was_clear =
          now.value.is_zero() && !old.value.is_zero() && reach_of(old, false, unit) < 0.5;
      ++found.too_noisy;
      found.vanished += was_clear ? 1 : 0;
      return;
    }
    found.widest_allowed = std::max(found.widest_allowed, allowed);
    found.differences.push_back({position, old.name, difference / std::max(allowed, 1e-30)});
    if (difference <= allowed) return;
    found.changes.push_back({Change::Kind::value, SavedPlace{position}, old.name, old.value,
                             now.value, difference, allowed});
  }

  const SavedResult* before_;
  const SavedResult* after_;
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

std::string case_text(const Change& change, const SavedResult& before, const SavedResult& after) {
  if (!change.place) return "the whole run";
  return (change.place->is_new ? after : before).description(change.place->position);
}

std::string value_text(const Change::Value& value) {
  if (const auto* const number = std::get_if<Probability>(&value)) return to_string(*number);
  if (const auto* const count = std::get_if<std::uint64_t>(&value)) return std::to_string(*count);
  return std::string(std::get<std::string_view>(value));
}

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
  found.differences.reserve(before.cases.size());
  compare_judgements(std::nullopt, before.judgement, after.judgement, found);
  const bool has_counted_missing = found.missing_cases > 0;
  Comparer comparer(before, after, options);
  // A run with a verdict lists only its failures, unless it is asked for all.
  const bool lists_all = lists_passed(after);
  const std::vector<std::optional<std::uint32_t>> matches = before.matches_in(after);
  std::vector<bool> is_shared(after.cases.size());
  // Commands save small cases first, and a change is easiest to understand in those.
  for (std::uint32_t position = 0; position < matches.size(); ++position) {
    if (const std::optional<std::uint32_t> match = matches[position]) {
      is_shared[*match] = true;
      comparer.add(position, *match, found);
    } else if (lists_all) {
      found.changes.push_back({Change::Kind::missing, SavedPlace{position}});
      if (!has_counted_missing) ++found.missing_cases;
    } else if (before.judgement.outcome == Outcome::pass) {
      found.vanished += before.quantities(position).size();
    }
  }
  const bool listed_only_failures = !before.cases.empty() && !lists_passed(before);
  for (std::uint32_t position = 0; position < is_shared.size(); ++position) {
    if (is_shared[position]) continue;
    ++found.new_cases;
    if (listed_only_failures && after.cases[position].outcome == Outcome::fail)
      found.changes.push_back(
          {Change::Kind::verdict, SavedPlace{position, true}, "verdict", "not listed", "fail"});
  }
  found.has_unknown_overlap = !before.grid.empty() && !after.grid.empty() &&
                              before.grid != after.grid && !(lists_all && lists_passed(before));
  found.outcome = outcome_of_changes(found, before.is_incomplete || after.is_incomplete);
  return found;
}

}  // namespace knightwalk
