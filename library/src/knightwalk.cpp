#include "knightwalk/knightwalk.hpp"

#include <fmt/format.h>

#include <stdexcept>

namespace knightwalk {

double probability(int n, std::int64_t k, int row, int col) {
  const Probability value = solve(n, k, row, col);
  if (value.fits_double()) return value.to_double();
  throw std::underflow_error(
      fmt::format("the probability is {}, too small for a double; knightwalk::solve() returns it",
                  to_string(value, 4)));
}

double probability(std::int64_t steps, int x, int y) { return probability(8, steps, x, y); }

Probability solve(int n, std::int64_t k, int row, int col) {
  return solve(Problem{.board = Board(n), .start = {row, col}, .steps = k});
}

Tally simulate(int n, std::int64_t k, int row, int col, const SimOptions& options) {
  return simulate(Problem{.board = Board(n), .start = {row, col}, .steps = k}, options);
}

Estimate estimate(int n, std::int64_t k, int row, int col, const EstimateOptions& options) {
  return estimate(Problem{.board = Board(n), .start = {row, col}, .steps = k}, options);
}

}  // namespace knightwalk
