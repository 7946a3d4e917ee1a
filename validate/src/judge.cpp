#include "validate/src/judge.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <stdexcept>

#include "knightwalk/base/errors.hpp"
#include "knightwalk/stats/binomial_p_value.hpp"
#include "knightwalk/stats/interval.hpp"
#include "sim/src/cost.hpp"
#include "validate/src/splitting_p_value.hpp"

namespace knightwalk {
namespace {

constexpr double kSmallestTestAlpha = 1e-50;

double checked_test_alpha(const ValidateOptions& options, std::uint64_t cases) {
  const double share =
      options.alpha / static_cast<double>(cases) / static_cast<double>(options.budgets.size());
  if (share >= kSmallestTestAlpha && options.alpha < 1) return share;
  throw BadInput(
      fmt::format("alpha must lie below 1 and leave each case at least {}, which {} does not; the "
                  "usual value is 0.001",
                  kSmallestTestAlpha, options.alpha));
}

double checked_resolve(double resolve) {
  if (resolve > 0 && resolve < 1) return resolve;
  throw BadInput(fmt::format(
      "the error to resolve must lie between 0 and 1, not {}; write it as 0.01 or 1%", resolve));
}

/// Whether the simulation saw what a certain case must give.
bool is_as_certain(const Evidence& evidence, Certainty certainty) {
  if (certainty == Certainty::always_lost) return evidence.estimate.is_zero();
  return evidence.method == SimMethod::splitting ? evidence.estimate == 1.0
                                                 : evidence.tally.survivors == evidence.tally.walks;
}

}  // namespace

Judge::Judge(const ValidateOptions& options, double resolve, std::uint64_t cases)
    : test_alpha_(checked_test_alpha(options, cases)),
      z_(normal_deviate(test_alpha_ / 2)),
      resolve_(checked_resolve(resolve)),
      tolerance_(options.tolerance, options.abs_tolerance),
      sensitivity_(test_alpha_, options.tolerance) {}

double Judge::p_value(Probability answer, const Truth& truth, const Evidence& evidence) const {
  const double beyond = tolerance_.relative() + tolerance_.absolute();
  if (!(answer >= -beyond && answer <= 1 + beyond)) return 0;
  const Band band = tolerance_.around(std::clamp<Probability>(answer, 0.0, 1.0));
  const Probability low = std::max<Probability>(band.low, 0.0);
  const Probability high = std::min<Probability>(band.high, 1.0);
  if (truth.certainty != Certainty::uncertain) {
    const bool right = truth.certainty == Certainty::always_lost ? low.is_zero() : high == 1.0;
    return right && is_as_certain(evidence, truth.certainty) ? 1 : 0;
  }
  if (evidence.method != SimMethod::splitting) {
    // Enough walks can see the rounding of a correct solver.
    const double rounding = table_rounding(truth.problem);
    return binomial_p_value(evidence.tally, low * (1 - rounding),
                            std::min<Probability>(high * (1 + rounding), 1.0));
  }
  return SplittingNoise(truth.problem, truth.table, evidence.tally.walks)
      .p_value(evidence.estimate, low, high);
}

Probability Judge::detectable(const Truth& truth, SimMethod method, std::uint64_t walks) {
  if (truth.certainty == Certainty::always_lost) return 0.0;
  if (truth.certainty == Certainty::always_survives) return tolerance() + tolerance_.absolute();
  if (truth.table.survival.is_zero()) {
    throw std::logic_error("the table gives 0 where a walk can survive");
  }
  const Probability allowed =
      Probability(tolerance_.absolute() / (1 - tolerance())) / truth.table.survival;
  if (method != SimMethod::splitting) {
    // The answer's band is wider by the rounding, and the table may be off by as much.
    const double rounding = 2 * table_rounding(truth.problem);
    return sensitivity_.detectable(truth.table.survival, walks) * (1 + rounding) + rounding +
           allowed;
  }
  const SplittingNoise noise(truth.problem, truth.table, walks);
  return (noise.reach(test_alpha_, z_) + noise.reach(0.1, kNineInTenDeviate) + tolerance()) /
             (1 - tolerance()) +
         allowed;
}

void Judge::weigh(Probability answer, const Truth& truth, Evidence& evidence) const {
  if (evidence.is_missing()) return;
  evidence.p_value = p_value(answer, truth, evidence);
  if (evidence.p_value <= test_alpha_) {
    evidence.outcome = Outcome::fail;
  } else {
    evidence.outcome = evidence.detectable <= resolve_ ? Outcome::pass : Outcome::inconclusive;
  }
}

std::optional<std::uint64_t> Judge::walks_to_resolve(const Truth& truth, SimMethod method,
                                                     std::uint64_t least, std::uint64_t most) {
  std::uint64_t walks = least;
  while (detectable(truth, method, walks) > resolve_) {
    if (walks >= most) return std::nullopt;
    walks = round_budget(2.6 * static_cast<double>(walks));  // 1, 2, 5, 10.
  }
  return walks;
}

bool Judge::is_within_tolerance(Probability answer, Probability of) const {
  return tolerance_.around(of).contains(answer);
}

Band Judge::accepted(const Truth& truth, const Evidence& evidence) const {
  if (truth.certainty == Certainty::always_lost) return {0.0, 0.0};
  if (truth.certainty == Certainty::always_survives) return {1.0, 1.0};
  if (evidence.method != SimMethod::splitting) {
    const Interval ends = interval_with_tails(evidence.tally, test_alpha_ / 2);
    return {ends.low, ends.high};
  }
  const Probability reach =
      truth.table.survival *
      SplittingNoise(truth.problem, truth.table, evidence.tally.walks).reach(test_alpha_, z_);
  const Probability estimate = evidence.estimate;
  return {reach < estimate ? estimate * (1 - (reach / estimate).to_double()) : 0.0,
          std::min<Probability>(estimate + reach, 1.0)};
}

}  // namespace knightwalk
