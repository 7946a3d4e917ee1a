// The library in one page: solve, simulate, and put a solver of your own on trial.
#include <iostream>
#include <knightwalk/knightwalk.hpp>

namespace kw = knightwalk;

namespace {

double by_recursion(int side, std::int64_t steps, kw::Cell at) {
  if (at.row < 0 || at.row >= side || at.col < 0 || at.col >= side) return 0;
  if (steps == 0) return 1;
  const kw::Moves knight;
  double sum = 0;
  for (const kw::Move& move : knight.list()) {
    sum += by_recursion(side, steps - 1, {at.row + move.rows, at.col + move.cols});
  }
  return sum / 8;
}

}  // namespace

int main() {
  std::cout << kw::probability(3, 2, 0, 0) << '\n';  // Board, steps, row, column.
  std::cout << kw::probability(3, 0, 0) << '\n';     // On 8x8.
  std::cout << kw::solve(8, 5000, 0, 0) << '\n';     // Far below any double.

  std::cout << kw::solve_as_fraction({.board = kw::Board(3), .steps = 2}).text() << '\n';
  std::cout << kw::lifetime(kw::Board(8), {}, {0, 0}).mean << " moves on average\n";

  const kw::Tally tally = kw::simulate(8, 10, 0, 0, {.walks = 10'000'000, .seed = 7});
  const kw::Interval interval = kw::confidence_interval(tally, 0.99);
  std::cout << tally.estimate() << " in [" << interval.low << ", " << interval.high << "]\n";

  const kw::Estimate rare = kw::estimate(8, 5000, 0, 0);
  std::cout << rare.value << " in [" << rare.low << ", " << rare.high << "]\n";

  const kw::Problem keypad{.board = kw::parse_board_drawing("...\n...\n...\n#.#"),
                           .moves = kw::parse_moves("king"),
                           .start = kw::Start::uniform(),
                           .steps = 4};
  std::cout << kw::solve(keypad) << " against " << kw::simulate(keypad).estimate() << '\n';

  // This solver takes every board for a square, which only a rectangle can expose.
  const auto mine = [](const kw::Problem& problem) {
    return by_recursion(problem.board.rows(), problem.steps, problem.start.cell());
  };
  std::cout << kw::validate({.boards = kw::parse_boards("3..6"), .steps = {1, 2, 3}}, mine);
  std::cout << kw::validate({.boards = {kw::Board(4, 6)}, .steps = {1, 2, 3}}, mine);
}
