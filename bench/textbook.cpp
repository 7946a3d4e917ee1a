#include "textbook.hpp"

#include <omp.h>

#include <boost/random/mersenne_twister.hpp>
#include <boost/random/uniform_int_distribution.hpp>
#include <vector>

#include "textbook_knight.hpp"

namespace knightwalk::bench {
namespace {

bool survives(Square walk, boost::random::mt19937_64& twister) {
  const boost::random::uniform_int_distribution<int> any_move(0, 7);
  for (int left = walk.steps; left > 0; --left) {
    const int move = any_move(twister);
    walk.row += kDown[move];
    walk.col += kRight[move];
    if (!on_board(walk.side, walk.row, walk.col)) return false;
  }
  return true;
}

}  // namespace

double textbook_walker(Square problem, std::int64_t walks, int threads) {
  std::int64_t survivors = 0;
#pragma omp parallel num_threads(threads) reduction(+ : survivors)
  {
    boost::random::mt19937_64 twister(omp_get_thread_num() + 1);
#pragma omp for
    for (std::int64_t walk = 0; walk < walks; ++walk)
      survivors += survives(problem, twister) ? 1 : 0;
  }
  return static_cast<double>(survivors) / static_cast<double>(walks);
}

double textbook_table(Square problem) {
  const int side = problem.side;
  std::vector<double> before(static_cast<std::size_t>(side) * side, 1);
  std::vector<double> after = before;
  for (int left = problem.steps; left > 0; --left) {
    for (int row = 0; row < side; ++row) {
      for (int col = 0; col < side; ++col) {
        double total = 0;
        for (int move = 0; move < 8; ++move) {
          const int to_row = row + kDown[move];
          const int to_col = col + kRight[move];
          if (on_board(side, to_row, to_col)) total += before[to_row * side + to_col];
        }
        after[row * side + col] = total / 8;
      }
    }
    before.swap(after);
  }
  return before[problem.row * side + problem.col];
}

}  // namespace knightwalk::bench
