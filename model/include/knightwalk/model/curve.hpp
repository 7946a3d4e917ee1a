/// The results from one start, for up to kMaxListedSteps step counts.
#pragma once

#include <cstdint>
#include <vector>

#include "knightwalk/model/question.hpp"

namespace knightwalk {

/// A value for each step count asked for, from one start. One pass yields them all.
template <class Value>
struct Curve {
  Steps steps;
  /// values[i] belongs to steps[i].
  std::vector<Value> values = std::vector<Value>(steps.size());

  /// Throws std::out_of_range if that horizon was not asked for.
  [[nodiscard]] const Value& after(Horizon horizon) const {
    return values[steps.index_of(horizon)];
  }

  friend bool operator==(const Curve&, const Curve&) = default;
};

}  // namespace knightwalk
