/// Walkers that step by alias tables, and sit out a long stay.
#pragma once

#include <array>
#include <vector>

#include "sim/src/alias/rows.hpp"

namespace knightwalk::sim_detail {

class AliasCrowdCore {
 public:
  explicit AliasCrowdCore(const Machine& machine) : kernel_(alias_kernel_for(machine.simd)) {}

  /// Puts each walker on any of `starts`. Each group of a block has random numbers of its own.
  Census begin(const AliasRows& rows, const auto& starts, const StreamKey& key, std::uint64_t group,
               std::size_t walks) {
    clear(rows, key, group, walks);
    for (std::size_t i = 0; i < walks; ++i)
      walkers_.add(rows, rows.walkers[starts.any(walkers_.words)]);
    return take_events();
  }

  Census step();

  /// Replaces the settled by copies of those that go on, from the one numbered `first` on. The rows
  /// must have no stays.
  void restart(std::size_t first);

 private:
  struct Sleeper {
    /// The number of the step in which it leaves.
    std::uint64_t until;
    AliasRows::Walker walker;
  };

  void clear(const AliasRows& rows, const StreamKey& key, std::uint64_t group, std::size_t walks);
  Census take_events();
  void file(Sleeper sleeper);
  double log_of_a_fraction();

  AliasKernel kernel_;
  const AliasRows* rows_ = nullptr;
  AliasWalkers walkers_;
  std::size_t walks_ = 0;
  std::uint64_t steps_ = 0;
  /// A radix heap: by the highest bit in which `until` differs from `steps_`.
  std::array<std::vector<Sleeper>, 64> sleepers_;
  std::size_t sleeping_ = 0;
  std::vector<double> logs_;
};

}  // namespace knightwalk::sim_detail
