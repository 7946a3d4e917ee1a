#include "knightwalk/stats/coverage.hpp"

#include <algorithm>
#include <cmath>

#include "knightwalk/stats/binomial_p_value.hpp"

namespace knightwalk {
namespace {

/// The first count from `first` for which `holds`, or else `end`.
template <class Holds>
std::uint64_t first_count(std::uint64_t first, std::uint64_t end, Holds holds) {
  while (first < end) {
    const std::uint64_t middle = first + (end - first) / 2;
    if (holds(middle)) {
      end = middle;
    } else {
      first = middle + 1;
    }
  }
  return first;
}

}  // namespace

double exact_coverage(std::uint64_t walks, Probability truth, double confidence,
                      IntervalMethod method) {
  const double p = truth.to_double();
  const double mean = p * static_cast<double>(walks);
  const double margin = 10 * std::sqrt(mean * (1 - p)) + 50 + 1e-15 * mean;
  const auto first = static_cast<std::uint64_t>(std::max(0.0, mean - margin));
  const std::uint64_t end = std::min(walks, static_cast<std::uint64_t>(mean + margin)) + 1;
  // Both ends rise with the survivors, so the counts that cover are a range.
  const auto interval = [&](std::uint64_t survivors) {
    return confidence_interval({walks, survivors}, confidence, method);
  };
  const std::uint64_t fewest =
      first_count(first, end, [&](std::uint64_t count) { return interval(count).high >= truth; });
  const std::uint64_t too_many =
      first_count(fewest, end, [&](std::uint64_t count) { return interval(count).low > truth; });
  return fewest < too_many ? binomial_mass(walks, fewest, too_many - 1, p) : 0;
}

}  // namespace knightwalk
