#include "validate/src/reference_data.hpp"

#include <algorithm>
#include <iterator>

#include <cmath>
#include "knightwalk/base/limits.hpp"
#include "model/src/chunks.hpp"
#include "sim/src/cost.hpp"
#include "validate/src/budget.hpp"

namespace knightwalk::validate_detail {

using namespace model_detail;
using namespace sim_detail;

namespace {

/// What walks that are chosen for the user may cost, by the estimate for one core.
constexpr double kChosenBudgetSeconds = 60;

double table_seconds(const Batch& batch) { return 2 * solve_seconds(batch, ExactMethod::table); }

double method_seconds(const Batch& batch, PlannedMethod method, const Machine& machine,
                      const Executor& executor) {
  const std::uint64_t walks =
      method.walks.value_or(method.estimator->goes_by_cells ? kMaxWalks : kDefaultWalks);
  const auto seconds = [&](const Problem& problem) {
    return SimulationCost(problem).seconds(*method.estimator, walks);
  };
  return wall_seconds(sum_over_starts(batch, seconds), machine, executor);
}

}  // namespace

double ReferenceData::seconds(const Batch& batch, const std::vector<PlannedMethod>& methods,
                              const Machine& machine, const Executor& executor) {
  double seconds = table_seconds(batch);
  for (const PlannedMethod method : methods)
    seconds += method_seconds(batch, method, machine, executor);
  return seconds;
}

ReferenceData::ReferenceData(std::span<const Batch> chunk,
                             const std::vector<PlannedMethod>& methods,
                             const ValidateOptions& options, std::uint64_t all_starts, Judge& judge,
                             const Progress& progress)
    : jobs_(jobs_of(chunk)), cost_model_(executor_of(options.dispatcher).cost_model()) {
  Executor& executor = executor_of(options.dispatcher);
  Stages stages(progress, sum_over_batches(chunk, [&](const Batch& batch) {
                  return seconds(batch, methods, options.machine, executor);
                }));
  const bool with_variance = std::any_of(methods.begin(), methods.end(), [](PlannedMethod method) {
    return method.estimator->noise->needs_variance_table();
  });
  for (const Batch& batch : chunk)
    consult_table(batch, with_variance, stages.next(table_seconds(batch)));
  for (const PlannedMethod method : methods) {
    WorkRequest work{method.estimator, {}, options.seed, options.machine};
    for (std::size_t i = 0; i < jobs_.size(); ++i) {
      work.items.push_back({jobs_[i], options.replicate});
      work.items.back().job.walks =
          method.walks ? *method.walks : chosen_walks(i, *method.estimator, all_starts, judge);
    }
    const Progress part = stages.next(sum_over_batches(chunk, [&](const Batch& batch) {
      return method_seconds(batch, method, options.machine, executor);
    }));
    methods_.push_back(method.estimator->method());
    samples_.push_back(run_work(std::move(work), executor, part));
  }
}

void ReferenceData::consult_table(const Batch& batch, bool with_variance,
                                  const Progress& progress) {
  std::vector<Curve<Prospects>> curves;
  if (with_variance) {
    curves = prospects(batch, progress);
  } else {
    for (const Curve<Probability>& curve : solve(batch, ExactMethod::table, progress)) {
      curves.push_back({curve.steps, {}});
      for (const Probability value : curve.values) curves.back().values.push_back({value});
    }
  }
  std::move(curves.begin(), curves.end(), std::back_inserter(table_));
  std::vector<Curve<Certainty>> certain = certainties(batch);
  std::move(certain.begin(), certain.end(), std::back_inserter(certainties_));
}

// Goes by the table and never by the walks, for a test that chose its own end would not be exact.
std::uint64_t ReferenceData::chosen_walks(std::size_t start, const Estimator& estimator,
                                          std::uint64_t all_starts, Judge& judge) const {
  const Problem longest = jobs_[start].longest();
  std::uint64_t walks = std::max(kDefaultWalks, estimator.noise->least_walks(longest));
  std::uint64_t most = kMaxWalks;
  if (!estimator.goes_by_cells) {
    most = std::max(walks,
                    round_budget(kChosenBudgetSeconds / static_cast<double>(all_starts) /
                                 SimulationCost(longest, cost_model_).seconds_per_walk(estimator)));
  }
  for (std::size_t step = 0; step < jobs_[start].steps.size(); ++step) {
    walks =
        judge.walks_to_resolve(truth(start, step), estimator.method(), walks, most).value_or(most);
  }
  return walks;
}

Truth ReferenceData::truth(std::size_t start, std::size_t step) const {
  const SimJob& job = jobs_[start];
  const Prospects& table = table_[start].values[step];
  Truth truth{
      {{job.board, job.moves, job.start, job.steps[step]}, table.survival, 0, table.unevenness},
      certainties_[start].values[step]};
  truth.rounding = table_rounding(truth.problem);
  return truth;
}

Evidence ReferenceData::evidence(std::size_t method, std::size_t start, std::size_t step) const {
  const std::optional<JobSamples>& samples = samples_[method][start];
  if (!samples) return {methods_[method], {}, std::nan("")};
  const Sample sample = (*samples)[step];
  return {methods_[method], {sample.walks, sample.survivors.value_or(0)}, sample.estimate};
}

}  // namespace knightwalk::validate_detail
