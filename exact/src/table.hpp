#pragma once

#include <vector>

#include "knightwalk/model/curve.hpp"
#include "knightwalk/model/probability.hpp"
#include "knightwalk/model/problem.hpp"
#include "knightwalk/model/progress.hpp"

namespace knightwalk {

[[nodiscard]] std::vector<Curve<Probability>> solve_by_table(const Batch& batch,
                                                             const Progress& progress);

/// Throws std::invalid_argument if the batch is past the table's limits.
[[nodiscard]] double table_seconds(const Batch& batch);

}  // namespace knightwalk
