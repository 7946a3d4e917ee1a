#include "knightwalk/sim/simulate.hpp"

#include <algorithm>
#include <cmath>

#include "knightwalk/sim/dispatcher.hpp"
#include "knightwalk/sim/splitting.hpp"

namespace knightwalk {

namespace {

/// A job that the dispatcher left to others has empty values.
template <class Value>
std::vector<Curve<Value>> curves_by(const Estimator& estimator, std::span<const SimJob> jobs,
                                    const SimOptions& options, const Progress& progress) {
  WorkRequest work{.estimator = &estimator, .seed = options.seed, .machine = options.machine};
  for (SimJob job : jobs) {
    job.walks = walks_of(job, options);
    work.items.push_back({std::move(job), options.replicate});
  }
  std::vector<Curve<Value>> curves;
  for (std::optional<JobSamples>& found :
       run_work(std::move(work), executor_of(options.dispatcher), progress)) {
    const Steps& steps = jobs[curves.size()].steps;
    Curve<Value>& curve = curves.emplace_back(Curve<Value>{steps});
    if (!found) continue;
    // Sweeps leave a share of at most 1e-3 of a run's own noise, so only more than that is refused.
    const Sample last = (*found)[steps.size() - 1];
    const double allowed = last.survivors ? 0 : 0.01 / std::sqrt(static_cast<double>(last.walks));
    if (last.undecided.width() > std::max(abs(last.estimate), last.scale) * allowed &&
        last.estimate.is_finite())
      throw TooExpensive("some walks last too long to follow", "estimate() allows for those");
    if (!estimator.counts_survivors()) as_replicates(found->values);
    curve.values = std::get<std::vector<Value>>(std::move(found->values));
    curve.values.resize(steps.size());
  }
  return curves;
}

}  // namespace

std::vector<SimJob> jobs_of(std::span<const Batch> batches) {
  std::vector<SimJob> jobs;
  for (const Batch& batch : batches) {
    for (const Start& start : batch.starts)
      jobs.push_back({batch.model, start, batch.steps, 0, 1, batch.quantity});
  }
  return jobs;
}

std::vector<SimJob> jobs_of(const Batch& batch) { return jobs_of({&batch, 1}); }

std::vector<Curve<Tally>> simulate(std::span<const SimJob> jobs, const SimOptions& options,
                                   const Progress& progress) {
  const Estimator& estimator = estimator_of(options.method);
  if (!estimator.counts_survivors())
    throw BadInput(estimator.name + " counts no survivors; call estimate()");
  if (std::ranges::any_of(jobs, &Quantity::is_total, &SimJob::quantity))
    throw BadInput("a total is no count of survivors; call estimate()");
  return curves_by<Tally>(estimator, jobs, options, progress);
}

std::vector<Curve<Replicates>> simulate_by_splitting(std::span<const SimJob> jobs,
                                                     const SimOptions& options,
                                                     const Progress& progress) {
  return curves_by<Replicates>(estimator_of(SimMethod::splitting), jobs, options, progress);
}

std::vector<Curve<Tally>> simulate(const Batch& batch, const SimOptions& options,
                                   const Progress& progress) {
  return simulate(jobs_of(batch), options, progress);
}

Tally simulate(const Case& problem, const SimOptions& options) {
  return simulate(batch_of(problem), options).front().values.front();
}

}  // namespace knightwalk
