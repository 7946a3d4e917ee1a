/// Weighted walks on a plain board, which draw each move from an alias table.
#pragma once

#include <array>
#include <memory>
#include <vector>

#include "sim/src/random/random_words.hpp"
#include "sim/src/steppers/stepper.hpp"

namespace knightwalk::sim_detail {

class BoardStepper;
class Proposal;

/// RowWeightedCrowd documents the functions.
class BoardWeightedCrowd {
 public:
  static constexpr std::uint64_t kMostWalks = 256;

  BoardWeightedCrowd(const BoardStepper& stepper, Steering steering)
      : stepper_(&stepper), steering_(steering) {}

  void begin(const Block& block, std::uint64_t group, std::size_t walks, std::int64_t horizon);
  bool step(std::int64_t steps_left);

  void for_each_weight(const auto& take) const {
    for (std::size_t i = 0; i < walks_; ++i) {
      if (recent_[i] != 0) take(earlier_.empty() ? recent_[i] : earlier_[i] * recent_[i]);
    }
  }

  static Cost cost(const Workload& work, Steering steering);

 private:
  /// Makes room in the doubles. Returns whether any weight is above 0.
  bool fold();

  const BoardStepper* stepper_;
  Steering steering_;
  /// Made by the first block, so copies of an unused crowd do not share it.
  std::shared_ptr<Proposal> proposal_;
  RandomWords random_{{}};
  std::size_t walks_ = 0;
  std::int64_t steps_in_recent_ = 0;
  std::array<std::uint32_t, kMostWalks> places_{};
  /// Each weight is a double, which steps multiply, times a part whose range has no limit.
  std::array<double, kMostWalks> recent_{};
  std::vector<Probability> earlier_;
};

}  // namespace knightwalk::sim_detail
