// A Monte Carlo knight on OpenMP's threads, for `knightwalk audit --simulator`. It reads lines of
// "n k row col walks seed", and prints how many walks survive.
//
// With the argument "shared" it makes the commonest mistake, and gives all threads the same seed.
#include <array>
#include <cstdint>
#include <iostream>
#include <random>
#include <string_view>

namespace {

bool survives(int n, int steps, int row, int col, std::mt19937& engine) {
  constexpr std::array kRows{1, 2, 2, 1, -1, -2, -2, -1};
  constexpr std::array kCols{2, 1, -1, -2, -2, -1, 1, 2};
  for (int step = 0; step < steps; ++step) {
    const std::size_t move = engine() % kRows.size();
    row += kRows[move];
    col += kCols[move];
    if (row < 0 || row >= n || col < 0 || col >= n) return false;
  }
  return true;
}

}  // namespace

int main(int argc, char** argv) {
  // The walks are cut into a fixed number of parts, so the count is the same on any machine.
  constexpr std::uint32_t kParts = 4;
  const bool shares_its_seed = argc > 1 && std::string_view(argv[1]) == "shared";
  int n = 0;
  int steps = 0;
  int row = 0;
  int col = 0;
  std::uint64_t walks = 0;
  std::uint32_t seed = 0;
  while (std::cin >> n >> steps >> row >> col >> walks >> seed) {
    std::uint64_t survivors = 0;
#pragma omp parallel for reduction(+ : survivors)
    for (std::uint32_t part = 0; part < kParts; ++part) {
      // Not seed + part, which would give the next seed three of these four streams.
      std::seed_seq words{seed, shares_its_seed ? 0 : part};
      std::mt19937 engine(words);
      for (std::uint64_t walk = part; walk < walks; walk += kParts)
        survivors += survives(n, steps, row, col, engine) ? 1 : 0;
    }
    std::cout << survivors << '\n' << std::flush;
  }
}
