#include "knightwalk/sim/simulate.hpp"

#include <stdexcept>

#include "counts/population.hpp"
#include "knightwalk/sim/dispatcher.hpp"
#include "reference.hpp"
#include "scheduler.hpp"
#include "walkers/walkers.hpp"

namespace knightwalk {

SimMethod chosen_method(SimMethod method) {
  return method == SimMethod::automatic ? SimMethod::walkers : method;
}

std::uint64_t block_walks(SimMethod method) {
  return method == SimMethod::reference ? kReferenceBlockWalks : kWalkersBlockWalks;
}

std::vector<SimJob> jobs_of(const Batch& batch) {
  std::vector<SimJob> jobs;
  jobs.reserve(batch.starts.size());
  for (const Start start : batch.starts) {
    jobs.push_back({batch.board, batch.moves, start, batch.steps});
  }
  return jobs;
}

std::vector<Curve<Tally>> simulate(std::span<const SimJob> jobs, const SimOptions& options,
                                   const Progress& progress) {
  if (options.method == SimMethod::splitting) {
    throw std::invalid_argument(
        "splitting counts no survivors; call estimate() or simulate_by_splitting()");
  }
  for (const SimJob& job : jobs) {
    if (job.first == 0 ||
        (!goes_by_cells(options.method) && job.first % block_walks(options.method) == 0))
      continue;
    throw std::invalid_argument(
        "a part of a job must begin at a whole block of walkers or reference");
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
