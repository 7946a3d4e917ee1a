/// How often an interval really holds the truth, for up to kMaxWalks.
#pragma once

#include <cstdint>

#include "knightwalk/base/probability.hpp"
#include "knightwalk/stats/interval.hpp"

namespace knightwalk {

/// The chance that the interval from `walks` holds `truth`, summed from the binomial distribution
/// and not simulated. Good to about four digits.
[[nodiscard]] double exact_coverage(std::uint64_t walks, Probability truth, double confidence,
                                    IntervalMethod method);

}  // namespace knightwalk
