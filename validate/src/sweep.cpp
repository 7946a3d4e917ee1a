#include "knightwalk/validate/sweep.hpp"

#include "chunks.hpp"
#include "knightwalk/model/limits.hpp"
#include "knightwalk/sim/cost.hpp"

namespace knightwalk {

void solve_grid(const Grid& grid, ExactMethod method,
                const std::function<void(const SolvedCase&)>& take, const Progress& progress) {
  const auto seconds = [&](const Batch& batch) { return estimated_seconds(batch, method); };
  // Each chunk of a board repeats the pass over it, so these chunks are large.
  const Chunks chunks(grid, {.cases = 1U << 22U, .starts = 1U << 20U}, seconds);
  require_time(chunks.seconds(), "this grid", "ask for fewer boards, starts or steps");

  const auto solve_chunk = [&](std::span<const Batch> chunk, const Progress& chunk_progress) {
    Stages stages(chunk_progress, sum_over_batches(chunk, seconds));
    for (const Batch& batch : chunk) {
      const auto curves = solve(batch, method, stages.next(seconds(batch)));
      for (std::size_t start = 0; start < curves.size(); ++start) {
        for (std::size_t step = 0; step < batch.steps.size(); ++step) {
          take({batch.problem(start, step), chosen(method), curves[start].values[step]});
        }
      }
    }
  };
  chunks.for_each(solve_chunk, progress);
}

void simulate_grid(const Grid& grid, const EstimateOptions& options,
                   const std::function<void(const SimulatedCase&)>& take,
                   const Progress& progress) {
  const std::uint64_t starts = count_cases(grid) / grid.steps.size();
  const Chunks chunks(grid, {.cases = 1U << 17U}, [&](const Batch& batch) {
    return sum_over_starts(
        batch, [&](const Problem& problem) { return estimate_seconds(problem, options, starts); });
  });
  require_simulation_time(chunks.seconds(), options.method, options.machine);

  const auto simulate_chunk = [&](std::span<const Batch> chunk, const Progress& chunk_progress) {
    const std::vector<SimJob> jobs = jobs_of(chunk);
    const auto curves = estimate(jobs, options, chunk_progress, starts);
    for (std::size_t i = 0; i < jobs.size(); ++i) {
      const SimJob& job = jobs[i];
      for (std::size_t step = 0; step < job.steps.size(); ++step) {
        take({{job.board, job.moves, job.start, job.steps[step]}, curves[i].values[step]});
      }
    }
  };
  chunks.for_each(simulate_chunk, progress);
}

}  // namespace knightwalk
