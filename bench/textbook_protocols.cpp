#include "textbook_protocols.hpp"

#include <random>

namespace knightwalk::bench {
namespace {

class Dice {
 public:
  double fraction() { return uniform_(twister_); }
  int toss(double chance) { return fraction() < chance ? 1 : 0; }

 private:
  std::mt19937_64 twister_{1};  // NOLINT(cert-msc*,*-seed): a fixed seed.
  std::uniform_real_distribution<double> uniform_;
};

/// The number of outputs that are 1, where each bundle of inputs has that many; or -1 for the
/// first stage.
int stage(Dice& dice, int gates, int ones) {
  int outputs = 0;
  for (int gate = 0, left = ones; gate < gates; ++gate) {
    const int x = ones < 0 ? dice.toss(0.9) : static_cast<int>(gate < ones);
    const int y = dice.toss(ones < 0 ? 0.9 : static_cast<double>(left) / (gates - gate));
    left -= y;
    outputs += (1 - x * y) ^ dice.toss(0.02);
  }
  return outputs;
}

}  // namespace

double textbook_crowds(int runs, int size, std::int64_t walks) {
  Dice dice;
  std::int64_t reached = 0;
  for (std::int64_t walk = 0; walk < walks; ++walk) {
    int seen = 0;
    for (int run = 0; run < runs && seen < 2; ++run) {
      for (int last = 0;;) {
        if (dice.toss(0.091) == 1) {
          seen += last == 0 ? 1 : 0;
          break;
        }
        last = static_cast<int>(dice.fraction() * size);
        if (dice.toss(0.8) == 0) break;
      }
    }
    reached += seen / 2;
  }
  return static_cast<double>(reached) / static_cast<double>(walks);
}

double textbook_nand(int gates, int restoring_stages, std::int64_t walks) {
  Dice dice;
  std::int64_t reached = 0;
  for (std::int64_t walk = 0; walk < walks; ++walk) {
    int ones = -1;
    for (int i = 0; i <= 2 * restoring_stages; ++i) ones = stage(dice, gates, ones);
    reached += 10 * ones < gates ? 1 : 0;
  }
  return static_cast<double>(reached) / static_cast<double>(walks);
}

}  // namespace knightwalk::bench
