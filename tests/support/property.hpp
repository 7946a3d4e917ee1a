/// Seeded property tests, and random problems for them.
#pragma once

#include <cstdint>
#include <functional>

#include "knightwalk/model/problem.hpp"

namespace knightwalk::test {

/// Runs `holds` on a hundred random inputs, and fails the test with the smallest that breaks it.
void for_all(const std::function<bool()>& holds);

/// These may be called only within for_all(). Both ends are included.
[[nodiscard]] std::int64_t any_between(std::int64_t least, std::int64_t most);
/// Spread evenly over the decades.
[[nodiscard]] double any_magnitude(double least, double most);
/// A rectangle, with holes half of the time.
[[nodiscard]] Board any_board(int longest_side);
/// A named piece, or lopsided moves with weights.
[[nodiscard]] Moves any_moves();
[[nodiscard]] Problem any_problem(int longest_side, int most_steps);

}  // namespace knightwalk::test
