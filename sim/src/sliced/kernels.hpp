/// The loops that are compiled once for each instruction set, and the data that they work on.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "knightwalk/base/machine.hpp"
#include "knightwalk/sim/stream.hpp"
#include "sim/src/sliced/plan.hpp"

namespace knightwalk::sim_detail {

/// A supply of random bits, which the kernels draw on.
struct RandomPlanes {
  /// The state of an SFC64 generator for each word of a plane, but for its counter.
  using Generators = std::array<Plane, 3>;

  static constexpr std::size_t kPlanes = 96;

  /// A block may hold several groups of walks.
  void seed(const StreamKey& key, std::uint64_t group = 0);

  /// They take turns, and so can share one counter.
  std::array<Generators, 3> generators{};
  Plane counter{};
  /// Bits that were drawn in bulk.
  std::array<Plane, kPlanes> planes{};
  std::size_t used = kPlanes;
};

/// The walkers of one block. Plane 0 of each pack says who is alive; the rest hold the position,
/// which is meaningless for the lost.
///
/// The same plane of all packs lies together, so that compaction can treat it as one string of
/// bits.
class WalkerBlock {
 public:
  static constexpr std::size_t kMostWalks = 65'536;
  /// One plane of padding, so that a pack's planes do not map to the same cache set.
  static constexpr std::size_t kStride = kMostWalks / kPackWalks + 1;

  /// The planes of a pack, from some plane on.
  struct Pack {
    Plane* first;

    [[nodiscard]] Plane& operator[](std::size_t plane) const { return first[plane * kStride]; }
    [[nodiscard]] Pack from(std::size_t plane) const { return {first + plane * kStride}; }
  };

  explicit WalkerBlock(int position_bits) : planes_((1 + position_bits) * kStride) {}

  [[nodiscard]] std::size_t packs() const { return packs_; }
  [[nodiscard]] std::size_t planes_per_pack() const { return planes_.size() / kStride; }
  [[nodiscard]] Pack pack(std::size_t index) { return {&planes_[index]}; }
  /// The padding, which is free for scratch work.
  [[nodiscard]] Pack spare_pack() { return pack(kStride - 1); }

  /// Makes the first `walks` walkers the living ones, wherever they stand.
  void keep_first(std::size_t walks);
  /// Forgets all but the first `bytes` of each plane's string.
  void cut_to(std::size_t bytes);

 private:
  std::size_t packs_ = 0;
  std::vector<Plane> planes_;
};

/// The most steps that a pack takes while it is in the cache.
inline constexpr std::size_t kLongestRun = 16;

/// What a thread's kernels work on.
struct Workspace {
  explicit Workspace(const BoardPlan& plan)
      : walkers(plan.position_bits()), wires(PlaneMap::kWires) {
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
  void (*advance)(const BoardPlan& plan, Workspace& work, std::span<std::uint64_t> alive,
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

[[nodiscard]] Kernels kernels_for(const BoardPlan& plan, InstructionSet set);

}  // namespace knightwalk::sim_detail
