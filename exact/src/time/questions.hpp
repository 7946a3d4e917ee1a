/// Each question about a time, as a flow. The batch has only times, and none of these takes a
/// mixture of starts unless it says so.
#pragma once

#include <vector>

#include "exact/src/time/flow.hpp"
#include "knightwalk/exact/certainty.hpp"
#include "knightwalk/exact/totals.hpp"

namespace knightwalk::exact_detail {

/// The probability, or the mean of a total.
[[nodiscard]] Curves solve_in_time(const Batch& batch, ExactMethod method, const Effort& effort);
/// The spreads have only their variance.
[[nodiscard]] std::vector<Curve<Total>> totals_in_time(const Batch& batch, ExactMethod method,
                                                       const Effort& effort);
[[nodiscard]] std::vector<Curve<Certainty>> certainties_in_time(const Batch& batch);

/// The chance of each state. Any visits follow, as many values again. Its first values are 0.
[[nodiscard]] Flow forward_flow(const Listing& listing, bool has_visits);

/// These take any batch with a time. The events are those of the fastest state by the last time.
[[nodiscard]] double events_in(const Batch& batch);
[[nodiscard]] FlowSize flow_size(const Batch& batch, double values_per_state);
[[nodiscard]] Cost cost_in_time(const Batch& batch, ExactMethod method);
[[nodiscard]] double rounding_in_time(const Case& problem);

}  // namespace knightwalk::exact_detail
