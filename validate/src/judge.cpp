#include "judge.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <stdexcept>

#include "knightwalk/validate/binomial_test.hpp"

namespace knightwalk {
namespace {

constexpr double kSmallestTestAlpha = 1e-50;

double checked_test_alpha(const ValidateOptions& options, std::uint64_t cases) {
  const double share =
      options.alpha / static_cast<double>(cases) / static_cast<double>(options.methods.size());
  if (share >= kSmallestTestAlpha && options.alpha < 1) return share;
  throw std::invalid_argument(
      fmt::format("alpha must lie below 1 and leave each case at least {}, which {} does not; the "
                  "usual value is 0.001",
                  kSmallestTestAlpha, options.alpha));
}

double checked_resolve(double resolve) {
  if (resolve > 0 && resolve < 1) return resolve;
  throw std::invalid_argument(fmt::format(
      "the error to resolve must lie between 0 and 1, not {}; write it as 0.01 or 1%", resolve));
}

double checked_tolerance(double tolerance) {
  if (tolerance >= 0 && tolerance < 1) return tolerance;
  throw std::invalid_argument(fmt::format(
      "the tolerance is a relative error from 0 to below 1, such as 1e-12, not {}", tolerance));
}

}  // namespace

Judge::Judge(const ValidateOptions& options, std::uint64_t cases)
    : test_alpha_(checked_test_alpha(options, cases)),
      resolve_(checked_resolve(options.resolve.value_or(kDefaultResolve))),
      tolerance_(checked_tolerance(options.tolerance)),
      sensitivity_(test_alpha_, tolerance_) {}

double Judge::p_value(Probability answer, Certainty certainty, Tally tally) const {
  if (!(answer >= -tolerance_ && answer <= 1 + tolerance_)) return 0;
  answer = std::clamp<Probability>(answer, 0.0, 1.0);
  const Probability low = answer * (1 - tolerance_);
  const Probability high = std::min<Probability>(answer * (1 + tolerance_), 1.0);
  if (certainty == Certainty::always_lost) return low.is_zero() && tally.survivors == 0 ? 1 : 0;
  if (certainty == Certainty::always_survives) {
    return high == 1.0 && tally.survivors == tally.walks ? 1 : 0;
  }
  return binomial_p_value(tally, low, high);
}

Probability Judge::detectable(Truth truth, std::uint64_t walks) {
  if (truth.certainty == Certainty::always_lost) return 0.0;
  if (truth.certainty == Certainty::always_survives) return tolerance_;
  if (truth.table.is_zero()) throw std::logic_error("the table gives 0 where a walk can survive");
  return sensitivity_.detectable(truth.table, walks);
}

bool Judge::resolves(Truth truth, std::uint64_t walks) {
  return detectable(truth, walks) <= resolve_;
}

Evidence Judge::weigh(Probability answer, Truth truth, SimMethod method, Tally tally) {
  Evidence evidence{.method = method,
                    .tally = tally,
                    .p_value = p_value(answer, truth.certainty, tally),
                    .detectable = detectable(truth, tally.walks)};
  if (evidence.p_value <= test_alpha_) {
    evidence.outcome = Outcome::fail;
  } else if (evidence.detectable <= resolve_) {
    evidence.outcome = Outcome::pass;
  }
  return evidence;
}

bool Judge::is_within_tolerance(Probability answer, Probability of) const {
  return answer >= of * (1 - tolerance_) && answer <= of * (1 + tolerance_);
}

Interval Judge::accepted(Tally tally) const { return interval_with_tails(tally, test_alpha_ / 2); }

}  // namespace knightwalk
