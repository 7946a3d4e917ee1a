// Writes the walkers' random bits to standard output without end, for scripts/check-random.
#include <cstdio>
#include <exception>
#include <iostream>

#include "sim/src/sliced/kernels.hpp"

int main() try {
  using namespace knightwalk;
  using namespace sim_detail;
  // As many as a short block takes, so that the seeding of neighbouring blocks is on trial too.
  constexpr int kRefillsOfABlock = 8;
  const Kernels kernels = kernels_for(BoardPlan(Board(), Moves()), InstructionSet());
  RandomPlanes random;
  for (StreamKey key{.seed = 1};; ++key.block) {
    random.seed(key);
    for (int refill = 0; refill < kRefillsOfABlock; ++refill) {
      kernels.refill(random);
      if (std::fwrite(random.planes.data(), sizeof(random.planes), 1, stdout) != 1) return 0;
    }
  }
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 2;
}
