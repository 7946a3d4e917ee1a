/// For a sampler that answers all starts. Each of its runs, called a pass, answers many items.
#pragma once

#include <functional>
#include <span>
#include <vector>

#include "knightwalk/sim/executor.hpp"
#include "knightwalk/sim/threads.hpp"

namespace knightwalk {

/// The end of the items, from `first` on, that the same passes answer. For any other estimator
/// that is `first` + 1.
[[nodiscard]] std::size_t group_end(const WorkRequest& work, std::size_t first);

/// Gives each item an equal share of the seconds of its passes. Returns the most bytes of any.
double share_pass_costs(WorkRequest& work);

[[nodiscard]] SteppedTask task_of(const WorkRequest& work, std::span<const WorkPiece> pass);

/// Hands `visit` the pieces of each pass: one and the same run of each item that it answers.
void for_each_pass(const WorkRequest& work, std::span<const WorkPiece> pieces,
                   const std::function<void(std::vector<WorkPiece>)>& visit);

}  // namespace knightwalk
