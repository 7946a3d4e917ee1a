// Every start in one pass; counts/mesh.hpp has the method.
#include "sim/src/counts/mesh.hpp"

#include <utility>

#include "knightwalk/model/batch_curves.hpp"
#include "sim/src/chains/methods.hpp"
#include "sim/src/estimators/table.hpp"

namespace knightwalk::sim_detail {
namespace {

/// Of a mesh for each start, if they lie so far apart that this is cheaper than one for all.
std::optional<PassCost> cost_apart(const Batch& batch) {
  const double together = mesh_cost(batch, batch.starts).seconds;
  PassCost apart;
  for (const Start& start : batch.starts) {
    const PassCost alone = mesh_cost(batch, {&start, 1});
    apart = {apart.seconds + alone.seconds, std::max(apart.bytes, alone.bytes)};
    if (apart.seconds >= together) return std::nullopt;
  }
  return apart;
}

std::vector<Curve<Probability>> run_mesh(const Pass& pass, const Batch& batch,
                                         const Progress& progress) {
  const int threads = pass.machine.thread_count();
  Mesh mesh(batch, pass.key, pass.walks);
  auto curves = blank_curves<Probability>(batch, threads);
  std::int64_t step = 0;
  for (std::size_t listed = 0; listed < batch.steps.size(); ++listed) {
    while (step < batch.steps[listed]) mesh.advance_to(++step, threads, progress);
    record_step(curves, batch, listed, threads, [&](Start start) { return mesh.from(start); });
  }
  return curves;
}

std::vector<Curve<Probability>> mesh_pass(const Pass& pass) {
  const Batch& batch = *pass.batch;
  if (!batch.board.is_plain()) return mesh_pass_on_chain(pass);
  if (!cost_apart(batch)) return run_mesh(pass, batch, pass.progress);
  std::vector<Curve<Probability>> curves;
  Stages stages(pass.progress, static_cast<double>(batch.starts.size()));
  for (const Start start : batch.starts) {
    const Batch alone{batch.board, batch.moves, {start}, batch.steps};
    curves.push_back(std::move(run_mesh(pass, alone, stages.next(1)).front()));
  }
  return curves;
}

}  // namespace

Estimator mesh_entry() {
  const auto cost = [](const Batch& batch) {
    if (!batch.board.is_plain()) return mesh_cost_on_chain(batch);
    return cost_apart(batch).value_or(mesh_cost(batch, batch.starts));
  };
  return {.name = "mesh",
          .noise = &splitting_noise(),
          .stream = kMeshMethod,
          .pass = mesh_pass,
          .pass_cost = cost,
          .goes_by_cells = true,
          .walks_are_per_run = true,
          .largest_trial_budget = kMaxWalks,
          .trial_budget_factor = 1'000,
          .on_chains = OnChains()};
}

}  // namespace knightwalk::sim_detail
