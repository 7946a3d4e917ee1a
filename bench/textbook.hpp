/// The programs that anyone would write first: the baseline of every speed ratio.
#pragma once

#include <cstdint>

namespace knightwalk::bench {

struct Square {
  int side;
  int steps;
  int row;
  int col;
};

/// A Mersenne Twister for each thread, and one walk at a time.
[[nodiscard]] double textbook_walker(Square problem, std::int64_t walks, int threads);

/// Two layers of doubles, with a bounds test for each move.
[[nodiscard]] double textbook_table(Square problem);

}  // namespace knightwalk::bench
