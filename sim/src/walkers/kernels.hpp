/// The loops that are compiled once for each instruction set.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "knightwalk/base/machine.hpp"
#include "sim/src/walkers/plan.hpp"
#include "sim/src/walkers/random_planes.hpp"
#include "sim/src/walkers/walker_block.hpp"

namespace knightwalk::sim_detail {

/// The most steps that a pack takes while it is in the cache.
inline constexpr std::size_t kLongestRun = 16;

/// What a thread's kernels work on.
struct Workspace {
  explicit Workspace(const Plan& plan) : walkers(plan.position_bits()), wires(PlaneMap::kWires) {
    wires[1] = filled(true);
  }

  RandomPlanes random{};
  WalkerBlock walkers;
  std::vector<Plane> wires;
  /// Whether the lost draw moves too, so that the bits that are used do not depend on who is lost.
  bool draws_for_all = false;
};

struct Kernels {
  /// Takes one step for each entry of `alive`, of which there are a power of two. For each step
  /// whose bit is set in `counted`, it writes there how many walkers are left.
  void (*advance)(const Plan& plan, Workspace& work, std::span<std::uint64_t> alive,
                  unsigned counted);
  /// Puts every walker at one position.
  void (*place)(std::uint32_t position, WalkerBlock& walkers);
  /// Puts each walker at the position that it draws.
  void (*scatter)(const MoveSampler& positions, Workspace& work);
  /// Moves the living, in order, towards the front. A few gaps are left between them.
  void (*compact)(WalkerBlock& walkers);
  /// Makes the first `walks` the living: the survivors in order, and then copies of them, from the
  /// one numbered `first` on and round again. There must be more than `first` survivors.
  void (*restart)(WalkerBlock& walkers, std::size_t walks, std::size_t first);
  /// The others call this themselves. It is here to be timed and tested.
  void (*refill)(RandomPlanes& random);
};

[[nodiscard]] Kernels kernels_for(const Plan& plan, InstructionSet set);

}  // namespace knightwalk::sim_detail
