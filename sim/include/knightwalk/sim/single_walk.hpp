/// Walks that are taken one at a time, with the caller's own random numbers.
#pragma once

#include <cstdint>
#include <functional>

#include "knightwalk/model/problem.hpp"
#include "knightwalk/stats/tally.hpp"

namespace knightwalk {

/// Draws from 0 to `count` - 1, each with the same chance. `count` is at most 2^53.
using DrawBelow = std::function<std::int64_t(std::int64_t count)>;

/// The method `reference`, on any model, with all its randomness from `below`. On a plain board it
/// draws once for a uniform start, and once for each step.
[[nodiscard]] Tally count_single_walks(const Case& problem, std::uint64_t walks,
                                       const DrawBelow& below);

}  // namespace knightwalk
