#include "knightwalk/sim/simulate.hpp"

#include "knightwalk/sim/splitting.hpp"
#include "sim/src/work.hpp"

namespace knightwalk {

using namespace sim_detail;

SimMethod chosen_method(SimMethod method) {
  return method == SimMethod::automatic ? SimMethod::walkers : method;
}

std::vector<SimJob> jobs_of(std::span<const Batch> batches) {
  std::vector<SimJob> jobs;
  for (const Batch& batch : batches) {
    for (const Start start : batch.starts)
      jobs.push_back({batch.board, batch.moves, start, batch.steps});
  }
  return jobs;
}

std::vector<SimJob> jobs_of(const Batch& batch) { return jobs_of({&batch, 1}); }

std::vector<Curve<Tally>> simulate(std::span<const SimJob> jobs, const SimOptions& options,
                                   const Progress& progress) {
  return count_on(executor_of(options.dispatcher), jobs, options, progress);
}

std::vector<Curve<Replicates>> simulate_by_splitting(std::span<const SimJob> jobs,
                                                     const SimOptions& options,
                                                     const Progress& progress) {
  return split_on(executor_of(options.dispatcher), jobs, options, progress);
}

std::vector<Curve<Tally>> simulate(const Batch& batch, const SimOptions& options,
                                   const Progress& progress) {
  return simulate(jobs_of(batch), options, progress);
}

Tally simulate(const Problem& problem, const SimOptions& options) {
  return simulate(batch_of(problem), options).front().values.front();
}

}  // namespace knightwalk
