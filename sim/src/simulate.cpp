#include "knightwalk/sim/simulate.hpp"

#include "knightwalk/base/errors.hpp"
#include "knightwalk/sim/dispatcher.hpp"
#include "sim/src/counts/population.hpp"
#include "sim/src/reference.hpp"
#include "sim/src/scheduler.hpp"
#include "sim/src/walkers/walkers.hpp"

namespace knightwalk {

SimMethod chosen_method(SimMethod method) {
  return method == SimMethod::automatic ? SimMethod::walkers : method;
}

std::uint64_t block_walks(SimMethod method) {
  return method == SimMethod::reference ? kReferenceBlockWalks : kWalkersBlockWalks;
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
  if (options.method == SimMethod::splitting) {
    throw BadInput("splitting counts no survivors; call estimate() or simulate_by_splitting()");
  }
  for (const SimJob& job : jobs) {
    if (job.first == 0 ||
        (!goes_by_cells(options.method) && job.first % block_walks(options.method) == 0))
      continue;
    throw BadInput("a part of a job must begin at a whole block of walkers or reference");
  }
  if (options.dispatcher != nullptr) return options.dispatcher->count(jobs, options, progress);
  return options.method == SimMethod::population ? simulate_population(jobs, options, progress)
                                                 : simulate_in_blocks(jobs, options, progress);
}

std::vector<Curve<Tally>> simulate(const Batch& batch, const SimOptions& options,
                                   const Progress& progress) {
  return simulate(jobs_of(batch), options, progress);
}

Tally simulate(const Problem& problem, const SimOptions& options) {
  return simulate(batch_of(problem), options).front().values.front();
}

}  // namespace knightwalk
