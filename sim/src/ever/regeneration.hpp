/// Follows weight to its end, along the shares that each state's walkers have drawn.
///
/// A walk is cut at its returns to a state. What it comes to is then the worth of one cycle, over
/// the chance that a cycle does not return. That chance is summed and never subtracted, so it keeps
/// its digits however long the walks last.
#pragma once

#include <algorithm>
#include <vector>

#include "knightwalk/base/probability.hpp"
#include "knightwalk/base/progress.hpp"
#include "knightwalk/model/chain.hpp"

namespace knightwalk::sim_detail {

/// What has become of a unit of weight. No part is negative.
template <class Number>
struct WorthIn {
  /// What it has earned, by sign. For a probability, the gain is the weight that counts.
  Number gain{};
  Number loss{};
  /// The weight that is followed no further, and the part of that which left the known states.
  Number ended{};
  Number beyond{};
  /// The weight that was still going when the work stopped, and that which is back at the hub.
  Number going{};
  Number home{};

  template <class Other>
  void add(const WorthIn<Other>& other, Number share) {
    gain += share * other.gain;
    loss += share * other.loss;
    ended += share * other.ended;
    beyond += share * other.beyond;
    going += share * other.going;
    home += share * other.home;
  }
};
using Worth = WorthIn<Probability>;

/// Where the weight goes that leaves a state. What stays is left out, and the scale is free.
struct Departures {
  struct Share {
    State to = 0;
    Probability weight{};
  };

  /// To the other states that are followed, ascending.
  std::vector<Share> shares{};
  /// What the step earns, with the worth of the states that are not followed.
  Worth own{};
};

/// The most transitions that are followed, for a network of that many: a few seconds' work. Where
/// little has settled after this part of it, the rest is not spent.
[[nodiscard]] inline double most_followed(double transitions) {
  return std::max(2e9, 400 * transitions);
}
inline constexpr double kTrialShare = 1.0 / 16;

/// The worth of each state. It stops when what is still going could add no more than the share
/// `tolerance` to any, or when most_followed() is spent. From each state some weight must end.
[[nodiscard]] std::vector<Worth> follow_to_the_end(std::vector<Departures> states, double tolerance,
                                                   const Progress& progress);

}  // namespace knightwalk::sim_detail
