/// The fewest steps after which at most half of the walks go on.
#pragma once

#include <span>
#include <vector>

#include "exact/src/operator.hpp"
#include "knightwalk/exact/lifetime.hpp"

namespace knightwalk::exact_detail {

/// Adds a median to each start's lifetime, or says that it lacks one. Targets count as lost in
/// `ending`, and `longest` is the greatest finite mean from any state that the starts reach.
void add_medians(const Operator& model, const Listing& ending, const std::vector<Start>& starts,
                 double longest, std::vector<Lifetime>& found, const Effort& effort);

}  // namespace knightwalk::exact_detail
