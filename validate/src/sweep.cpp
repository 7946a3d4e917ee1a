#include "knightwalk/validate/sweep.hpp"

#include <utility>

#include "chunks.hpp"
#include "knightwalk/model/limits.hpp"
#include "knightwalk/sim/cost.hpp"

namespace knightwalk {
namespace {

SimulatedCase summarised(Problem problem, SimMethod method, Tally tally, IntervalOptions options) {
  const bool all_alike = tally.survivors == 0 || tally.survivors == tally.walks;
  if (all_alike && options.method == IntervalMethod::wald) {
    options.method = IntervalMethod::clopper_pearson;
  }
  return {std::move(problem), chosen(method), tally,
          confidence_interval(tally, options.confidence, options.method), options};
}

}  // namespace

void solve_grid(const Grid& grid, ExactMethod method,
                const std::function<void(const SolvedCase&)>& take, const Progress& progress) {
  // Each chunk of a board repeats the pass over it, so these chunks are large.
  const Chunks chunks(grid, {.cases = 1U << 22U, .starts = 1U << 20U},
                      [&](const Batch& batch) { return estimated_seconds(batch, method); });
  require_time(chunks.seconds(), "this grid", "ask for fewer boards, starts or steps");

  const auto solve_chunk = [&](std::span<const Batch> chunk, const Progress& chunk_progress) {
    double seconds = 0;
    for (const Batch& batch : chunk) seconds += estimated_seconds(batch, method);
    Stages stages(chunk_progress, seconds);
    for (const Batch& batch : chunk) {
      const auto curves = solve(batch, method, stages.next(estimated_seconds(batch, method)));
      for (std::size_t start = 0; start < curves.size(); ++start) {
        for (std::size_t step = 0; step < batch.steps.size(); ++step) {
          take({batch.problem(start, step), chosen(method), curves[start].values[step]});
        }
      }
    }
  };
  chunks.for_each(solve_chunk, progress);
}

void simulate_grid(const Grid& grid, const SimOptions& options, IntervalOptions intervals,
                   const std::function<void(const SimulatedCase&)>& take,
                   const Progress& progress) {
  require_confidence(intervals.confidence);
  const Chunks chunks(grid, {}, [&](const Batch& batch) {
    return simulation_seconds(batch, options.method, options.walks);
  });
  require_simulation_time(chunks.seconds(), options.machine);

  const auto simulate_chunk = [&](std::span<const Batch> chunk, const Progress& chunk_progress) {
    const std::vector<SimJob> jobs = jobs_of(chunk);
    const auto curves = simulate(jobs, options, chunk_progress);
    for (std::size_t i = 0; i < jobs.size(); ++i) {
      const SimJob& job = jobs[i];
      for (std::size_t step = 0; step < job.steps.size(); ++step) {
        take(summarised({job.board, job.moves, job.start, job.steps[step]}, options.method,
                        curves[i].values[step], intervals));
      }
    }
  };
  chunks.for_each(simulate_chunk, progress);
}

}  // namespace knightwalk
