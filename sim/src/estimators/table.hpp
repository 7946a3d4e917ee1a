/// What every file in this folder includes. sim/CMakeLists.txt lists them, and so makes table().
#pragma once

#include <vector>

#include "knightwalk/base/limits.hpp"
#include "knightwalk/sim/estimator.hpp"

namespace knightwalk::sim_detail {

[[nodiscard]] const std::vector<Estimator>& table();

}  // namespace knightwalk::sim_detail
