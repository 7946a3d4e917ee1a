#include "knightwalk/exact/solve.hpp"

#include <tuple>

#include "table.hpp"

namespace knightwalk {

ExactMethod chosen(ExactMethod method) {
  return method == ExactMethod::automatic ? ExactMethod::table : method;
}

std::vector<Curve<Probability>> solve(const Batch& batch, ExactMethod method,
                                      const Progress& progress) {
  std::ignore = estimated_seconds(batch, method);
  return solve_by_table(batch, progress);
}

Probability solve(const Problem& problem, ExactMethod method) {
  return solve(batch_of(problem), method).front().values.front();
}

double estimated_seconds(const Batch& batch, ExactMethod /*method*/) {
  return table_seconds(batch);
}

}  // namespace knightwalk
