/// Gillespie's method for thousands of walkers at once: each event is an exponential holding time,
/// and a draw from an alias table.
#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "sim/src/steppers/listed.hpp"

namespace knightwalk::sim_detail {

/// A chain's rows without their loops, which change no probability.
struct TimedRows {
  explicit TimedRows(const ChainStepper& stepper);

  bool has_targets;
  /// By half of a walker's address.
  std::vector<double> mean_stays;
  AliasRows alias;
};

/// Each walker carries its own generator, so it is the same whichever times are listed.
struct TimedWalkers {
  /// So many leave room in the first cache for the tables.
  static constexpr std::size_t kMost = 512;

  /// The time at which a walker is dropped, and the fate whose times are listed.
  double until = 0;
  AliasRows::Walker deciding = 0;

  std::size_t going = 0;
  std::size_t decided = 0;
  alignas(Plane) std::array<double, kMost> clock{};
  std::array<std::uint64_t, kMost> random{};
  /// Addresses, as wide as the other fields so that they share lanes.
  std::array<std::uint64_t, kMost> at{};
  std::array<double, kMost> decided_at{};
};

/// Gives each walker an event, keeps those that go on, and lists the times of the decided anew.
using TimedKernel = void (*)(const TimedRows& rows, TimedWalkers& walkers);
[[nodiscard]] TimedKernel timed_kernel_for(InstructionSet set);

class TimedCrowd {
 public:
  explicit TimedCrowd(const Machine& machine) : advance_(timed_kernel_for(machine.simd)) {}

  /// How many of the block's walks count at each of its times.
  [[nodiscard]] std::vector<std::uint64_t> count(const TimedRows& rows, const ListedStarts& starts,
                                                 const Block& block);
  [[nodiscard]] static Cost cost(const Workload& work);

 private:
  TimedKernel advance_;
  std::uint32_t since_poll_ = 0;
};

}  // namespace knightwalk::sim_detail
