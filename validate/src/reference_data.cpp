#include "validate/src/reference_data.hpp"

#include <algorithm>
#include <iterator>

#include "knightwalk/base/limits.hpp"
#include "knightwalk/sim/cost.hpp"
#include "knightwalk/sim/threads.hpp"

namespace knightwalk::validate_detail {

namespace {

/// What walks that are chosen for the user may cost, by the estimate for one core.
constexpr double kChosenBudgetSeconds = 60;

std::vector<Curve<SurvivalAndVariance>> survival_alone(const Batch& batch, const Progress& progress,
                                                       const Machine& machine) {
  std::vector<Curve<SurvivalAndVariance>> curves;
  for (Curve<Probability>& curve : solve(batch, ExactMethod::table, progress, machine)) {
    std::vector<SurvivalAndVariance>& values =
        curves.emplace_back(Curve<SurvivalAndVariance>{curve.steps}).values;
    for (std::size_t step = 0; step < values.size(); ++step)
      values[step].survival = curve.values[step];
    curve.values = std::vector<Probability>();
  }
  return curves;
}

}  // namespace

ReferenceData::ReferenceData(const Stretch& stretch, const std::vector<PlannedMethod>& methods,
                             const ValidateOptions& options, const Progress& progress)
    : methods_(&methods), options_(&options), samples_(methods.size()) {
  Stages stages(progress, stretch.cost.judging + stretch.cost.passes);
  consult_table(stretch.batches, stages.next(stretch.cost.judging));
  for (std::size_t method = 0; method < methods.size(); ++method) {
    if (!methods[method].is_pass) continue;
    samples_[method].of_starts =
        run_work(work_for(methods[method], stretch.batches), executor_of(options.dispatcher),
                 stages.next(stretch.cost.passes));
  }
}

void ReferenceData::consult_table(std::span<const Batch> batches, const Progress& progress) {
  const bool with_variance = std::any_of(
      methods_->begin(), methods_->end(),
      [](const PlannedMethod& method) { return method.estimator->noise->needs_variance_table(); });
  std::vector<SteppedTask> tasks;
  for (const Batch& batch : batches)
    tasks.push_back({2 * solve_seconds(batch, ExactMethod::table), batch.steps.last()});
  std::vector<std::vector<Curve<SurvivalAndVariance>>> tables(batches.size());
  std::vector<std::vector<Curve<Certainty>>> certain(batches.size());
  run_stepped_tasks(tasks, options_->machine, progress,
                    [&](std::size_t batch, const Machine& machine, const Progress& part) {
                      tables[batch] = (with_variance ? survival_and_variance : survival_alone)(
                          batches[batch], part, machine);
                      certain[batch] = certainties(batches[batch], machine);
                    });
  for (std::size_t batch = 0; batch < batches.size(); ++batch) {
    std::move(tables[batch].begin(), tables[batch].end(), std::back_inserter(table_));
    std::move(certain[batch].begin(), certain[batch].end(), std::back_inserter(certainties_));
  }
}

WorkRequest ReferenceData::work_for(const PlannedMethod& method,
                                    std::span<const Batch> batches) const {
  WorkRequest work{method.estimator, {}, options_->seed, options_->machine};
  for (SimJob& job : jobs_of(batches)) {
    job.replicates = method.runs;
    job.walks = method.estimator->walks_of_a_run(method.walks.value_or(0), job.replicates);
    work.items.push_back({std::move(job), options_->replicate});
  }
  return work;
}

void ReferenceData::walk(const Chunk& chunk, std::size_t first, std::uint64_t all_starts,
                         Judge& judge, const Progress& progress) {
  const auto seconds_of = [&](const PlannedMethod& method) {
    return method.is_pass || !progress ? 0 : method.seconds(chunk.batches.back());
  };
  double seconds = 0;
  for (const PlannedMethod& method : *methods_) seconds += seconds_of(method);
  Stages stages(progress, seconds);
  for (std::size_t index = 0; index < methods_->size(); ++index) {
    const PlannedMethod& method = (*methods_)[index];
    if (method.is_pass) continue;
    WorkRequest work = work_for(method, chunk.batches);
    for (std::size_t item = 0; !method.walks && item < work.items.size(); ++item) {
      SimJob& job = work.items[item].job;
      const auto choose = [&] {
        return JobPlan{method.method, chosen_walks(job, first + item, index, all_starts, judge)};
      };
      job.walks = planned(plan_of(options_->dispatcher),
                          {method.estimator->name, fingerprint_of(job)}, choose)
                      .walks;
    }
    samples_[index] = {first};
    samples_[index].of_starts = run_work(std::move(work), executor_of(options_->dispatcher),
                                         stages.next(seconds_of(method)));
  }
}

// Goes by the table and never by the walks, for a test that chose its own end would not be exact.
std::uint64_t ReferenceData::chosen_walks(const SimJob& job, std::size_t start, std::size_t method,
                                          std::uint64_t all_starts, Judge& judge) const {
  const Estimator& estimator = *(*methods_)[method].estimator;
  Truth truth{{job.longest(), {}}};
  std::uint64_t walks = std::max(std::min(kDefaultWalks, usual_walks(truth.problem, estimator)),
                                 estimator.noise->least_walks(truth.problem));
  std::uint64_t most = kMaxWalks;
  if (!estimator.budget.goes_by_cells) {
    const SimulationCost cost(job);
    most = std::max(walks, round_budget(kChosenBudgetSeconds / static_cast<double>(all_starts) /
                                        cost.seconds_per_walk(estimator)));
  }
  for (std::size_t step = 0; step < job.steps.size(); ++step) {
    truth.problem.question.horizon = job.steps[step];
    complete(truth, start, step);
    walks = judge.walks_to_resolve(truth, method, walks, most).value_or(most);
  }
  return walks;
}

void ReferenceData::complete(Truth& truth, std::size_t start, std::size_t step) const {
  const SurvivalAndVariance& table = table_[start].values[step];
  truth.survival = table.survival;
  truth.rounding = table_rounding(truth.problem);
  truth.variance_bound = table.variance_bound;
  truth.certainty = certainties_[start].values[step];
}

}  // namespace knightwalk::validate_detail
