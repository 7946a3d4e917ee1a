#pragma once

#include <vector>

namespace knightwalk::test {

/// The p-value of Pearson's test. Neighbours are merged until each bin expects 20.
[[nodiscard]] double fit_p_value(const std::vector<double>& seen,
                                 const std::vector<double>& expected);

/// The same for two samples of equal size, on whether they share a distribution.
[[nodiscard]] double two_sample_p_value(const std::vector<double>& a, const std::vector<double>& b);

}  // namespace knightwalk::test
