#include "validate/src/judge.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <stdexcept>

#include "knightwalk/base/errors.hpp"
#include "sim/src/cost.hpp"

namespace knightwalk::validate_detail {

using namespace sim_detail;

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

Sample sample_in(const Evidence& evidence) {
  if (estimator_of(evidence.method).counts_survivors()) return Sample::of(evidence.tally);
  return {evidence.tally.walks, evidence.estimate};
}

/// Whether the answer and the simulation both give what a certain case must.
bool is_as_certain(Band answer, const Sample& sample, Certainty certainty) {
  if (certainty == Certainty::always_lost) return answer.low.is_zero() && sample.estimate.is_zero();
  // A share of 1e18 walks can round to 1.
  return answer.high == 1.0 && sample.estimate == 1.0 &&
         sample.survivors.value_or(sample.walks) == sample.walks;
}

}  // namespace

Judge::Judge(const ValidateOptions& options, const std::vector<PlannedMethod>& methods,
             std::uint64_t cases)
    : test_alpha_(checked_test_alpha(options, cases)),
      resolve_(checked_resolve(planned_resolve(options))),
      tolerance_(options.tolerance, options.abs_tolerance) {
  for (const PlannedMethod& method : methods) {
    const Estimator& estimator = *method.estimator;
    if ((tests_[estimator.method()] = estimator.noise->test(test_alpha_, options.tolerance)))
      continue;
    throw BadInput(
        fmt::format("the variance of {} is not known beforehand, so it cannot judge a solver; "
                    "choose another method",
                    estimator.name));
  }
}

std::optional<Band> Judge::band_of(Probability answer) const {
  const double beyond = tolerance_.relative() + tolerance_.absolute();
  if (!(answer >= -beyond && answer <= 1 + beyond)) return std::nullopt;
  const Band band = tolerance_.around(std::clamp<Probability>(answer, 0.0, 1.0));
  return Band{std::max<Probability>(band.low, 0.0), std::min<Probability>(band.high, 1.0)};
}

double Judge::p_value(Probability answer, const Truth& truth, const Evidence& evidence) const {
  const std::optional<Band> band = band_of(answer);
  if (!band) return 0;
  if (truth.certainty != Certainty::uncertain)
    return is_as_certain(*band, sample_in(evidence), truth.certainty) ? 1 : 0;
  return tests_.at(evidence.method)->p_value(sample_in(evidence), *band, truth);
}

bool Judge::surely_accepts(const Band& answer, const Truth& truth, SimMethod method,
                           const Sample& sample) const {
  if (truth.certainty != Certainty::uncertain)
    return is_as_certain(answer, sample, truth.certainty);
  return tests_.at(method)->surely_accepts(sample, answer, truth);
}

Probability Judge::detectable(const Truth& truth, SimMethod method, std::uint64_t walks) {
  if (truth.certainty == Certainty::always_lost) return 0.0;
  if (truth.certainty == Certainty::always_survives) return tolerance() + tolerance_.absolute();
  if (truth.survival.is_zero()) {
    throw std::logic_error("the table gives 0 where a walk can survive");
  }
  const Probability error = tests_.at(method)->detectable(walks, truth);
  if (tolerance_.absolute() == 0) return error;
  return error + Probability(tolerance_.absolute() / (1 - tolerance())) / truth.survival;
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
  return tests_.at(evidence.method)->accepted(sample_in(evidence), truth);
}

}  // namespace knightwalk::validate_detail
