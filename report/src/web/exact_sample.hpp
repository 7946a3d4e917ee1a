#pragma once

#include <cstdint>
#include <vector>

#include "knightwalk/exact/solve.hpp"

namespace knightwalk {

/// Up to `most` numbers from 0 to `last`, evenly spaced, with both ends.
[[nodiscard]] std::vector<std::int64_t> spread_to(std::int64_t last, std::int64_t most);

/// Exact values for a picture, which must not take long. If the batch would, its later steps are
/// left out. Empty if even its first would.
[[nodiscard]] std::vector<Curve<Probability>> affordable_curves(Batch batch,
                                                                const Machine& machine);

}  // namespace knightwalk
