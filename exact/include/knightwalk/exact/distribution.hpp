/// Where the piece stands after some steps.
#pragma once

#include <functional>
#include <vector>

#include "knightwalk/base/probability.hpp"
#include "knightwalk/base/progress.hpp"
#include "knightwalk/model/problem.hpp"

namespace knightwalk {

struct Distribution {
  struct Place {
    Cell cell;
    /// That the piece survives, and stands here.
    Probability chance;
  };

  Case problem;
  Probability survival;
  /// The cells that it can stand on, in reading order.
  std::vector<Place> places;
};

/// Hands over each case of the batch, by start and then by steps. Each start takes a forward pass,
/// with the cost, the limits and the rounding of the table. Throws BadInput unless the model is a
/// board without targets or random traps.
void distributions(const Batch& batch, const std::function<void(const Distribution&)>& take,
                   const Progress& progress = {});

[[nodiscard]] Distribution distribution(const Case& problem);
[[nodiscard]] Distribution distribution(const Problem& problem);

/// A rough figure for distributions(). Throws what that would throw.
[[nodiscard]] double distribution_seconds(const Batch& batch);

}  // namespace knightwalk
