/// The results from one start, for up to kMaxListedSteps step counts.
#pragma once

#include <vector>

#include "knightwalk/base/threads.hpp"
#include "knightwalk/model/problem.hpp"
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

/// A curve for each start. The threads share the work, for touching this much new memory takes
/// longer than a fast method.
template <class Value>
[[nodiscard]] std::vector<Curve<Value>> blank_curves(const Batch& batch, int threads) {
  std::vector<Curve<Value>> curves(batch.starts.size(), {batch.steps, {}});
  parallel_for(curves.size(), 1 + 16'384 / batch.steps.size(), threads,
               [&](std::size_t first, std::size_t end) {
                 for (std::size_t i = first; i < end; ++i)
                   curves[i].values.resize(batch.steps.size());
               });
  return curves;
}

/// Sets the listed step with that index to `value_from(start)`, on every curve.
template <class Value, class ValueFrom>
void record_step(std::vector<Curve<Value>>& curves, const Batch& batch, std::size_t listed,
                 int threads, ValueFrom value_from) {
  parallel_for(curves.size(), 512, threads, [&](std::size_t first, std::size_t end) {
    for (std::size_t i = first; i < end; ++i)
      curves[i].values[listed] = value_from(batch.starts[i]);
  });
}

}  // namespace knightwalk
