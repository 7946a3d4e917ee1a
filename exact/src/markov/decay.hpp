#pragma once

#include <vector>

#include "exact/src/markov/chain.hpp"

namespace knightwalk::exact_detail {

/// For each state, the largest eigenvalue among the classes that it reaches, to 14 digits.
[[nodiscard]] std::vector<double> decay_rates(const MoveGraph& chain);

}  // namespace knightwalk::exact_detail
