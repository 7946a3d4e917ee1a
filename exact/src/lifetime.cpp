#include "knightwalk/exact/lifetime.hpp"

#include <tuple>

#include "exact/src/lattice/mean_over_layouts.hpp"
#include "exact/src/lattice/stencil_table.hpp"
#include "exact/src/sparse/methods.hpp"
#include "knightwalk/base/resources.hpp"

namespace knightwalk {

using namespace exact_detail;

namespace {

Cost ending_cost(const Batch& batch) {
  return batch.board.chain() != nullptr ? sparse_table_cost(batch) : stencil_cost(batch);
}

}  // namespace

double lifetime_seconds(const Batch& batch) {
  if (batch.board.is_plain()) return plain_lifetime_seconds(batch);
  const Cost cost = endless_cost(batch, false);
  require_memory(1.5 * cost.bytes, "the lifetime", "choose a smaller board or chain");
  return seconds_over_layouts(batch, 3 * cost.seconds);
}

std::vector<Lifetime> lifetimes(const Batch& batch, const Progress& progress) {
  std::ignore = lifetime_seconds(batch);
  if (batch.board.has_layouts()) return lifetimes_over_layouts(batch, progress, {});
  return (batch.board.is_plain() ? plain_lifetimes : sparse_lifetimes)(batch, progress);
}

Lifetime lifetime(const Board& board, const Moves& moves, Start start) {
  return lifetimes({board, moves, {start}}).front();
}

double ending_seconds(const Batch& batch) {
  constexpr std::string_view kJob = "the distribution of the lifetime";
  constexpr std::string_view kRemedy = "ask for fewer steps or a smaller board or chain";
  if (batch.steps[0] == 0) throw BadInput("no walk ends in step 0; list steps from 1");
  require_steps_one_by_one(batch.steps.last(), kJob);
  const Cost cost = ending_cost(batch);
  const double seconds = seconds_over_layouts(batch, cost.seconds);
  require_memory(cost.bytes, kJob, kRemedy);
  require_time(seconds, kJob, kRemedy);
  return seconds;
}

std::vector<Curve<Probability>> ending_chances(const Batch& batch, const Progress& progress,
                                               const Machine& machine) {
  std::ignore = ending_seconds(batch);
  if (batch.board.has_layouts())
    return mean_over_layouts(batch, progress, machine, ending_cost(batch), ending_chances);
  std::vector<std::int64_t> steps_before;
  for (const std::int64_t step : batch.steps.list()) steps_before.push_back(step - 1);
  Curves curves =
      solve_by_sparse_table({batch.board, batch.moves, batch.starts, Steps(steps_before)}, progress,
                            machine, Question::ending);
  for (Curve<Probability>& curve : curves) curve.steps = batch.steps;
  return curves;
}

}  // namespace knightwalk
