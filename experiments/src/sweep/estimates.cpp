// The sweep of the simulators.
#include <fmt/format.h>

#include <tuple>

#include "experiments/src/sweep/layout_estimates.hpp"
#include "knightwalk/experiments/sweep.hpp"
#include "knightwalk/model/chunks.hpp"
#include "knightwalk/model/layouts.hpp"
#include "sim/src/estimate_cost.hpp"
#include "sim/src/sampling_plan.hpp"

namespace knightwalk {

using namespace experiments_detail;
using namespace sim_detail;

namespace {

/// Each counts once for each layout, for that is how the time is shared.
std::uint64_t starts_in(const Grid& grid) {
  return count_cases(grid) / grid.steps.size() * layouts_of(grid.boards.front());
}

/// `options` must outlive the result.
Chunks estimation_chunks(const Grid& grid, const EstimateOptions& options) {
  const std::uint64_t cases = count_cases(grid);
  const std::uint64_t starts = starts_in(grid);
  // Each chunk repeats the passes over its board, so such a method gets more starts at once.
  const Estimator* const named = named_estimator(options);
  const Chunks::Limits limits = named != nullptr && named->pass
                                    ? Chunks::Limits{1U << 20U, 1U << 18U, true}
                                    : Chunks::Limits{1U << 17U};
  Chunks chunks(grid, limits, [&options, starts](const Batch& batch) {
    return batch.board.has_layouts() ? layouts_seconds(batch, options, starts)
                                     : estimate_seconds(batch, options, starts);
  });
  require_affordable(chunks.seconds(), cases, options);
  return chunks;
}

/// The same, but a refusal names another method if one would be accepted.
Chunks affordable_chunks(const Grid& grid, const EstimateOptions& options) {
  try {
    return estimation_chunks(grid, options);
  } catch (const TooExpensive& refusal) {
    // What a precision takes is known only after its pilots.
    if (options.precision || options.estimator) throw;
    for (const SimMethod method : {SimMethod::population, SimMethod::walkers}) {
      EstimateOptions other = options;
      other.method = method;
      try {
        std::ignore = estimation_chunks(grid, other);
      } catch (const std::invalid_argument&) {
        continue;
      }
      throw refusal.with_remedy(fmt::format("the method {} can do it", estimator_of(method).name));
    }
    throw;
  }
}

}  // namespace

void estimate_grid(const Grid& grid, const EstimateOptions& options,
                   const std::function<void(const EstimatedCase&)>& take,
                   const Progress& progress) {
  const std::uint64_t starts = starts_in(grid);
  const auto has_layouts = [](const auto& board) { return board.has_layouts(); };
  const bool any_traps = std::any_of(grid.boards.begin(), grid.boards.end(), has_layouts);
  if (any_traps && !std::all_of(grid.boards.begin(), grid.boards.end(), has_layouts))
    throw BadInput("only some boards have random traps; give the others a density of 0");
  const EstimateOptions own = any_traps ? layout_options(grid, options) : options;
  const Chunks chunks = affordable_chunks(grid, own);
  const auto simulate_chunk = [&](std::span<const Batch> chunk, const Progress& chunk_progress) {
    if (any_traps) {
      Stages stages(chunk_progress, static_cast<double>(chunk.size()));
      for (const Batch& batch : chunk) estimate_layouts(batch, own, starts, take, stages.next(1));
      return;
    }
    const std::vector<SimJob> jobs = jobs_of(chunk);
    const auto curves = estimate(jobs, options, chunk_progress, starts);
    for (std::size_t i = 0; i < jobs.size(); ++i) {
      const SimJob& job = jobs[i];
      for (std::size_t step = 0; step < job.steps.size(); ++step) {
        if (curves[i].values[step].is_missing()) continue;
        take({{job.board, job.moves, job.start, job.steps[step]}, curves[i].values[step]});
      }
    }
  };
  chunks.for_each(simulate_chunk, progress);
}

}  // namespace knightwalk
