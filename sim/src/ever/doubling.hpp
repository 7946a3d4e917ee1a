/// Follows weight until given times, along the rates that each state's walkers have drawn.
///
/// A slice of time is so short that it holds one event at most. Two slices make one that is twice
/// as long, so the work grows only with the logarithm of the events. Each row is scaled back to a
/// sum of 1 every time, which keeps a rare way out from drowning in the rounding of the rest.
#pragma once

#include <functional>
#include <span>
#include <vector>

#include "sim/src/ever/regeneration.hpp"

namespace knightwalk::sim_detail {

/// For each of the ascending times, the worth of each state. The departures are rates, and `going`
/// is the weight that has not ended by then. The part of a worth that `size_of` gives must be above
/// 0 at any time that is, and keeps its digits however small it is.
[[nodiscard]] std::vector<std::vector<Worth>> follow_until(
    std::span<const Departures> states, std::span<const double> times, const Progress& progress,
    const std::function<Probability(const Worth&)>& size_of);

/// About how often the slice doubles, where no state is left at a greater rate than `fastest`.
[[nodiscard]] double doublings(std::span<const double> times, double fastest);

}  // namespace knightwalk::sim_detail
