/// A job as a store keeps it.
#pragma once

#include <variant>

#include "knightwalk/experiments/converge.hpp"
#include "knightwalk/sim/estimate.hpp"
#include "knightwalk/validate/validate.hpp"

namespace knightwalk {

/// All that decides the result of a simulation, a validation or an experiment. Only a validation
/// may have several grids, or a filter.
struct Run {
  Cases cases;
  std::variant<EstimateOptions, ValidateOptions, ConvergeOptions> options;
  /// For a validation.
  Solver solver{};
};

}  // namespace knightwalk
