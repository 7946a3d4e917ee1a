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

/// The methods that reduce variance, each as a plain loop on one thread with a Mersenne Twister.
[[nodiscard]] double textbook_antithetic(Square problem, std::int64_t walks);
[[nodiscard]] double textbook_rosenbluth(Square problem, std::int64_t walks);
/// Its guide is a product of sines, which costs next to nothing to make.
[[nodiscard]] double textbook_importance(Square problem, std::int64_t walks);
[[nodiscard]] double textbook_fleming_viot(Square problem, std::int64_t walks);

/// Two layers of doubles, with a bounds test for each move.
[[nodiscard]] double textbook_table(Square problem);

}  // namespace knightwalk::bench
