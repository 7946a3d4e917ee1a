/// What the scheduler and the methods agree on.
#pragma once

#include <cstdint>
#include <functional>
#include <vector>

#include "knightwalk/sim/simulate.hpp"
#include "sim/src/stream.hpp"

namespace knightwalk {

/// The walks that share one random stream.
struct Block {
  StreamKey key;
  Start start;
  std::uint64_t walks = 0;
  const Steps* steps = nullptr;
  /// Throws if the work is to stop. A block can take minutes, so long walks call it as they go.
  std::function<void()> poll = [] {};
};

inline constexpr std::int64_t kStepsBetweenPolls = 256;

/// Survivors at each listed step, up to the last that any walk reached. A block that is lost early
/// then costs nothing for the steps that follow.
class SurvivorCounts {
 public:
  void add(std::size_t listed, std::uint64_t survivors) {
    if (listed >= counts_.size()) counts_.resize(listed + 1);
    counts_[listed] += survivors;
  }

  /// Leaves this empty.
  void move_into(Curve<Tally>& curve) {
    for (std::size_t i = 0; i < counts_.size(); ++i) curve.values[i].survivors += counts_[i];
    counts_.clear();
  }

 private:
  std::vector<std::uint64_t> counts_;
};

/// Walks blocks for one board and piece. Each thread has its own, so it may keep scratch space.
using BlockWalker = std::function<void(const Block&, SurvivorCounts&)>;

}  // namespace knightwalk
