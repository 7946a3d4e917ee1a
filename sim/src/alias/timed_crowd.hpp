/// Gillespie's method for thousands of walkers at once: each event is an exponential holding time,
/// and a draw from an alias table.
#pragma once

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
class TimedCrowd {
 public:
  /// How many of the block's walks count at each of its times.
  [[nodiscard]] std::vector<std::uint64_t> count(const TimedRows& rows, const ListedStarts& starts,
                                                 const Block& block);
  [[nodiscard]] static Cost cost(const Workload& work);

 private:
  struct Walker {
    double clock;
    std::uint64_t random;
    AliasRows::Walker at;
  };

  /// Gives each an event, and keeps those that go on by that time. The times at which walks reach
  /// `deciding` are added to the list.
  void advance(const TimedRows& rows, double until, AliasRows::Walker deciding);

  std::vector<Walker> walkers_;
  std::size_t going_ = 0;
  std::vector<double> decided_at_;
  std::size_t decided_ = 0;
  std::uint32_t since_poll_ = 0;
};

}  // namespace knightwalk::sim_detail
