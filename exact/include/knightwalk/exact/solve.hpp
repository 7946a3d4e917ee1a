/// The survival probability, computed without sampling.
#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "knightwalk/model/curve.hpp"
#include "knightwalk/model/named.hpp"
#include "knightwalk/model/probability.hpp"
#include "knightwalk/model/problem.hpp"
#include "knightwalk/model/progress.hpp"

namespace knightwalk {

enum class ExactMethod {
  automatic,
  /// Bottom-up over every cell within reach, one step at a time. Each step rounds once for each
  /// move, and no value underflows.
  table,
};

inline constexpr std::array<Named<ExactMethod>, 2> kExactMethods{
    {{"auto", ExactMethod::automatic}, {"table", ExactMethod::table}}};

/// The method that `method` stands for: never `automatic`.
[[nodiscard]] ExactMethod chosen(ExactMethod method);

/// One curve for each start of the batch. Throws std::invalid_argument for a start that is not an
/// open cell, or a job that is too large.
[[nodiscard]] std::vector<Curve<Probability>> solve(const Batch& batch,
                                                    ExactMethod method = ExactMethod::automatic,
                                                    const Progress& progress = {});

[[nodiscard]] Probability solve(const Problem& problem,
                                ExactMethod method = ExactMethod::automatic);

/// A rough figure for solve(), the same on every machine. Throws what solve() would throw, so it
/// also checks a job before any of it is done.
[[nodiscard]] double estimated_seconds(const Batch& batch, ExactMethod method);

}  // namespace knightwalk
