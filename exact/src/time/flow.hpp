/// Values that flow in continuous time: x' = A x, where only the diagonal of A is negative. No sum
/// has terms of both signs, so each value has a small relative error, however small it is itself.
#pragma once

#include <span>
#include <string_view>
#include <vector>

#include "exact/src/chain/powers.hpp"

namespace knightwalk::exact_detail {

/// The values may feed each other in up to three tiers, as a constant feeds a mean and that a mean
/// square. Within a tier, they must not grow.
struct Flow {
  explicit Flow(std::size_t size) : inflows(size), outflows(size), first(size) {}

  PreciseMap inflows;
  /// Each value loses this rate times itself.
  LongVector outflows;
  LongVector first;
};

/// The wanted values at each of the times, which ascend. The method is table or markov.
[[nodiscard]] std::vector<LongVector> follow_flow(Flow flow, std::span<const std::size_t> wanted,
                                                  std::span<const double> times, ExactMethod method,
                                                  const Effort& effort);

/// The size of a flow. `events` is its fastest outflow times the last time.
struct FlowSize {
  double values = 0;
  double terms = 0;
  double events = 0;
  double times = 0;
  double wanted = 0;
};

/// The time is infinite past the method's limit on the events.
[[nodiscard]] Cost flow_cost(const FlowSize& size, ExactMethod method);
/// A bound on the relative error of `table`, where no value has more than that many terms.
[[nodiscard]] double flow_rounding(const FlowSize& size, double longest_row);

inline constexpr double kMostEventsOneByOne = 1e8;
inline constexpr double kMostEventsBySquaring = 1e15;
inline constexpr std::string_view kFewerEvents = "ask for a shorter time, or for `until inf`";
/// Throws TooExpensive past the method's limit.
void require_events(double events, ExactMethod method, std::string_view remedy);

/// The choice of `auto`, from the seconds of each.
[[nodiscard]] inline ExactMethod quicker_in_time(double table, double markov) {
  return 2 * table + 0.1 < markov ? ExactMethod::table : ExactMethod::markov;
}

}  // namespace knightwalk::exact_detail
