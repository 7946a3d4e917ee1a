/// A wazir on a torus with traps, as a textbook would program it.
#pragma once

#include <cstdint>
#include <vector>

namespace knightwalk::bench {

/// A cube with a flag for each cell. The result is from the centre, and the mean over all cells.
struct TorusValues {
  double from_centre;
  double mean;
};
[[nodiscard]] TorusValues textbook_torus_table(const std::vector<char>& is_trap, int side,
                                               int steps);

/// A square. It returns the share of the walks from the centre that survive.
[[nodiscard]] double textbook_torus_walks(const std::vector<char>& is_trap, int side, int steps,
                                          std::int64_t walks);

}  // namespace knightwalk::bench
