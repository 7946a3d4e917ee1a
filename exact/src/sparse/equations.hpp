/// The equations x = b + A x of a chain's transient states, where nothing is negative.
#pragma once

#include <gmpxx.h>

#include <vector>

#include "knightwalk/base/probability.hpp"
#include "knightwalk/base/progress.hpp"
#include "knightwalk/model/problem.hpp"

namespace knightwalk::exact_detail {

/// Which states can reach which. A walk goes on only from open states.
class Reachability {
 public:
  explicit Reachability(const Chain& chain);

  /// Those of `goals`, and those from which a walk can come to one.
  [[nodiscard]] std::vector<bool> reaching(std::vector<bool> goals) const;

 private:
  std::vector<std::uint32_t> first_;
  std::vector<State> from_;
};

struct Equations {
  /// The unknowns are the `wanted` states that the batch's starts reach through wanted states. From
  /// each of them a walk must be able to leave them all.
  Equations(const Chain& given, const Batch& batch, const std::vector<bool>& wanted);

  static constexpr State kKnown = ~State{0};

  const Chain* chain;
  /// The state of each unknown.
  std::vector<State> states;
  /// For each state, its place among the unknowns, or kKnown.
  std::vector<State> places;
};

[[nodiscard]] inline mpf_class long_float(double value = 0) { return {value, 192}; }
using LongVector = std::vector<mpf_class>;

/// To the nearest.
[[nodiscard]] Probability nearest(const mpf_class& value);

}  // namespace knightwalk::exact_detail
