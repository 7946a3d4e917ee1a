/// How much to simulate, and by what method.
#pragma once

#include <cstdint>

#include "knightwalk/sim/simulate.hpp"

namespace knightwalk {

struct MethodBudget {
  SimMethod method = SimMethod::walkers;
  /// For each start, up to kMaxWalks. 0 leaves the choice to a validation; an experiment refuses
  /// it.
  std::uint64_t walks = 0;
};

}  // namespace knightwalk
