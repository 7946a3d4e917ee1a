#include "report/src/web/exact_sample.hpp"

#include <algorithm>
#include <stdexcept>

#include "knightwalk/base/errors.hpp"

namespace knightwalk {

std::vector<std::int64_t> spread_to(std::int64_t last, std::int64_t most) {
  const std::int64_t gaps = std::min(last, most - 1);
  std::vector<std::int64_t> numbers{0};
  for (std::int64_t i = 1; i <= gaps; ++i) numbers.push_back(last * i / gaps);
  return numbers;
}

std::vector<Curve<Probability>> affordable_curves(Batch batch, const Machine& machine) {
  constexpr double kMostSeconds = 3;
  std::vector<std::int64_t> steps(batch.steps.list().begin(), batch.steps.list().end());
  for (; !steps.empty(); steps.resize(steps.size() * 3 / 4)) {
    batch.steps = Steps(steps);
    try {
      if (solve_seconds(batch, ExactMethod::automatic) <= kMostSeconds) {
        return solve(batch, ExactMethod::automatic, {}, machine);
      }
    } catch (const TooExpensive&) {
      continue;  // Too large for any method, but fewer steps may not be.
    }
  }
  return {};
}

}  // namespace knightwalk
