/// How many walks it takes to resolve a case. Budgets are round: 1, 2 or 5 times a power of ten.
#pragma once

#include <cstdint>
#include <optional>

#include "judge.hpp"

namespace knightwalk {

/// The first round budget from `least` to `most` that resolves the case.
[[nodiscard]] std::optional<std::uint64_t> walks_to_resolve(Judge& judge, Truth truth,
                                                            std::uint64_t least,
                                                            std::uint64_t most);

/// The largest round budget that is not above `walks`, from kDefaultWalks to kMaxWalks.
[[nodiscard]] std::uint64_t round_budget(double walks);

}  // namespace knightwalk
