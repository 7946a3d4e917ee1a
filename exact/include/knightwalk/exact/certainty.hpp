/// Which cases are exactly 0 or 1, decided by where a piece can go and never by a computed value:
/// 1 - 1e-17 rounds to 1, yet walks do get lost.
#pragma once

#include <cstdint>
#include <vector>

#include "knightwalk/base/machine.hpp"
#include "knightwalk/model/curve.hpp"
#include "knightwalk/model/problem.hpp"

namespace knightwalk {

enum class Certainty : std::uint8_t { always_survives = 1, always_lost = 2, uncertain = 3 };

/// One curve for each start of the batch. It is about the probability, whatever the
/// quantity. Costs less than solve(), and has its limits.
[[nodiscard]] std::vector<Curve<Certainty>> certainties(const Batch& batch,
                                                        const Machine& machine = {});

}  // namespace knightwalk
