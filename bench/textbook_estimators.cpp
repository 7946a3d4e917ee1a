#include <boost/random/mersenne_twister.hpp>
#include <boost/random/uniform_01.hpp>
#include <boost/random/uniform_int_distribution.hpp>
#include <cmath>
#include <numbers>
#include <vector>

#include "textbook.hpp"
#include "textbook_knight.hpp"

namespace knightwalk::bench {
namespace {

using Twister = boost::random::mt19937_64;

struct Knight {
  int row;
  int col;

  [[nodiscard]] Knight after(int move) const { return {row + kDown[move], col + kRight[move]}; }
  [[nodiscard]] bool is_on(int side) const { return on_board(side, row, col); }
};

int below(int count, Twister& twister) {
  return boost::random::uniform_int_distribution<int>(0, count - 1)(twister);
}

}  // namespace

double textbook_antithetic(Square problem, std::int64_t walks) {
  Twister twister(1);
  std::int64_t survivors = 0;
  for (std::int64_t pair = 0; pair < walks / 2; ++pair) {
    Knight first{problem.row, problem.col};
    Knight second = first;
    bool first_lives = true;
    bool second_lives = true;
    for (int step = 0; step < problem.steps && (first_lives || second_lives); ++step) {
      const int move = below(8, twister);
      first = first.after(move);
      second = second.after(7 - move);
      first_lives = first_lives && first.is_on(problem.side);
      second_lives = second_lives && second.is_on(problem.side);
    }
    survivors += (first_lives ? 1 : 0) + (second_lives ? 1 : 0);
  }
  return static_cast<double>(survivors) / static_cast<double>(walks);
}

double textbook_rosenbluth(Square problem, std::int64_t walks) {
  Twister twister(1);
  double sum = 0;
  for (std::int64_t walk = 0; walk < walks; ++walk) {
    Knight knight{problem.row, problem.col};
    double weight = 1;
    for (int step = 0; step < problem.steps && weight > 0; ++step) {
      std::array<int, 8> legal{};
      int count = 0;
      for (int move = 0; move < 8; ++move) {
        if (knight.after(move).is_on(problem.side)) legal[count++] = move;
      }
      weight *= count / 8.0;
      if (count > 0) knight = knight.after(legal[below(count, twister)]);
    }
    sum += weight;
  }
  return sum / static_cast<double>(walks);
}

double textbook_importance(Square problem, std::int64_t walks) {
  std::vector<double> sines(problem.side);
  for (int place = 0; place < problem.side; ++place)
    sines[place] = std::sin(std::numbers::pi * (place + 1.15) / (problem.side + 1.3));
  const auto guide = [&](Knight at, int steps_left) {
    if (!at.is_on(problem.side)) return 0.0;
    return steps_left == 0 ? 1 : sines[at.row] * sines[at.col];
  };
  Twister twister(1);
  double sum = 0;
  for (std::int64_t walk = 0; walk < walks; ++walk) {
    Knight knight{problem.row, problem.col};
    double weight = 1;
    for (int left = problem.steps - 1; left >= 0; --left) {
      std::array<double, 8> guides{};
      double total = 0;
      for (int move = 0; move < 8; ++move) total += guides[move] = guide(knight.after(move), left);
      double draw = total * boost::random::uniform_01<double>()(twister);
      int move = 0;
      for (; move < 7 && draw >= guides[move]; ++move) draw -= guides[move];
      weight *= total / 8 / guides[move];
      knight = knight.after(move);
    }
    sum += weight;
  }
  return sum / static_cast<double>(walks);
}

double textbook_fleming_viot(Square problem, std::int64_t walks) {
  Twister twister(1);
  std::vector<Knight> knights(walks, {problem.row, problem.col});
  double estimate = 1;
  for (int step = 0; step < problem.steps; ++step) {
    std::int64_t kept = 0;
    for (const Knight& knight : knights) {
      const Knight moved = knight.after(below(8, twister));
      if (moved.is_on(problem.side)) knights[kept++] = moved;
    }
    if (kept == 0) return 0;
    estimate *= static_cast<double>(kept) / static_cast<double>(walks);
    std::int64_t copied = below(static_cast<int>(kept), twister);
    for (std::int64_t lost = kept; lost < walks; ++lost) {
      knights[lost] = knights[copied];
      if (++copied == kept) copied = 0;
    }
  }
  return estimate;
}

}  // namespace knightwalk::bench
