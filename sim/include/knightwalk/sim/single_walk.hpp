/// Walks that are taken one at a time, with the caller's own random numbers.
#pragma once

#include <cstdint>
#include <functional>
#include <string>

#include "knightwalk/sim/estimator.hpp"

namespace knightwalk {

/// Draws from 0 to `count` - 1, each with the same chance. `count` is at most 2^53.
using DrawBelow = std::function<std::int64_t(std::int64_t count)>;

/// The method `reference`, on any model and for any question, with all its randomness from `below`.
/// On a plain board it draws once for a uniform start, and once for each step.
[[nodiscard]] Sample sample_single_walks(const Case& problem, std::uint64_t walks,
                                         const DrawBelow& below);

/// The same for a probability. Throws TooExpensive if a walk was cut off.
[[nodiscard]] Tally count_single_walks(const Case& problem, std::uint64_t walks,
                                       const DrawBelow& below);

/// An estimator with the noise models of `reference`, whose `run` returns what
/// sample_single_walks() does.
[[nodiscard]] Estimator plain_walks(
    std::string name,
    std::function<Sample(const Case& problem, std::uint64_t walks, Stream& random)> run,
    std::uint64_t block_walks);

}  // namespace knightwalk
