#pragma once

#include <algorithm>
#include <optional>
#include <span>
#include <vector>

#include "knightwalk/stats/binomial_p_value.hpp"
#include "validate/src/audit/run_sample.hpp"

namespace knightwalk::validate_detail {

/// One of the tests that can pool its cases.
template <class Statistic>
struct Pooled {
  /// Cases that are not independent are tested one by one, and share `alpha`.
  template <class... Settings>
  Pooled(AuditTest test, std::span<const RunSample> samples, bool are_independent, double alpha,
         Settings... settings) {
    bool has_power = false;
    double tested = 0;
    for (const RunSample& sample : samples) {
      each.emplace_back(sample, settings...);
      p_values.push_back(each.back().applies() ? each.back().p_value() : 1);
      if (!each.back().applies()) continue;
      if (tested++ == 0 || p_values.back() < p_values[worst]) worst = each.size() - 1;
      judged += each.back();
    }
    if (tested == 0) return;
    for (const Statistic& one : each)
      has_power = has_power || (!are_independent && one.applies() && one.has_power(alpha / tested));
    if (are_independent) {
      has_power = judged.has_power(alpha);
    } else {
      judged = each[worst];
    }
    case_alpha = alpha / tested;
    const double p_value =
        std::clamp(judged.p_value() * (are_independent ? 1 : tested), kSmallestPValue, 1.0);
    const Outcome unrejected = has_power ? Outcome::pass : Outcome::inconclusive;
    result = {test, p_value <= alpha ? Outcome::fail : unrejected, p_value,
              (are_independent || tested == 1 ? "" : "in the worst case, ") + judged.finding()};
  }

  [[nodiscard]] bool fails() const { return result && result->outcome == Outcome::fail; }
  [[nodiscard]] bool rejects(std::size_t index) const {
    return fails() && (index == worst || p_values[index] <= case_alpha);
  }

  std::vector<Statistic> each;
  std::vector<double> p_values;
  std::size_t worst = 0;
  double case_alpha = 0;
  /// The sum, or the worst case's.
  Statistic judged;
  /// Nothing if the test applies to no case.
  std::optional<TestResult> result;
};

}  // namespace knightwalk::validate_detail
