#include "validate/src/reference_data.hpp"

#include <algorithm>
#include <iterator>
#include <utility>

#include "knightwalk/base/limits.hpp"
#include "knightwalk/sim/cost.hpp"
#include "knightwalk/sim/threads.hpp"

namespace knightwalk::validate_detail {

namespace {

/// Appends the batch's probabilities to the rows.
void add_chances(std::vector<TableRow>& rows, const Batch& batch, bool with_variance,
                 const Progress& progress, const Machine& machine) {
  auto row = rows.begin();
  if (with_variance && !batch.steps.has_times()) {
    for (Curve<SurvivalAndVariance>& curve : survival_and_variance(batch, progress, machine))
      (row++)->chances = std::move(curve.values);
    return;
  }
  for (Curve<Probability>& curve : solve(batch, reference_method(batch), progress, machine)) {
    std::vector<SurvivalAndVariance>& chances = (row++)->chances;
    chances.reserve(chances.size() + curve.values.size());
    for (const Probability value : std::exchange(curve.values, {})) chances.push_back({value});
  }
}

std::vector<TableRow> rows_of(const Batch& batch, bool with_variance, const Progress& progress,
                              const Machine& machine) {
  std::vector<TableRow> rows(batch.starts.size());
  auto row = rows.begin();
  if (batch.quantity.is_total()) {
    for (Curve<Total>& curve : totals(batch, progress, machine))
      (row++)->totals = std::move(curve.values);
    return rows;
  }
  const std::optional<Steps> finite = batch.steps.finite();
  Stages stages(progress, finite && batch.steps.has_ever() ? 2 : 1);
  if (finite)
    add_chances(rows, {batch.model, batch.starts, *finite}, with_variance, stages.next(1), machine);
  if (batch.steps.has_ever())
    add_chances(rows, {batch.model, batch.starts, {Horizon::ever()}}, false, stages.next(1),
                machine);
  for (Curve<Certainty>& curve : certainties(batch, machine))
    (row++)->certainties = std::move(curve.values);
  return rows;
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
  // The equations of ever take one thread, as very many small steps would.
  for (const Batch& batch : batches)
    tasks.push_back({2 * solve_seconds(batch, reference_method(batch)),
                     batch.steps.longest().is_steps() ? batch.steps.last() : kMaxSteps});
  std::vector<std::vector<TableRow>> tables(batches.size());
  run_stepped_tasks(tasks, options_->machine, progress,
                    [&](std::size_t batch, const Machine& machine, const Progress& part) {
                      tables[batch] = rows_of(batches[batch], with_variance, part, machine);
                    });
  for (std::vector<TableRow>& rows : tables) std::ranges::move(rows, std::back_inserter(table_));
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
    const double seconds = cost.can_follow_walks() ? kChosenBudgetSeconds : kSecondsIfCutOff;
    const std::uint64_t affordable =
        round_budget(seconds / static_cast<double>(all_starts) / cost.seconds_per_walk(estimator));
    if (!job.steps.longest().is_steps()) walks = std::min(walks, affordable);
    most = std::max(walks, affordable);
  }
  for (std::size_t step = 0; step < job.steps.size(); ++step) {
    truth.problem.question.horizon = job.steps.horizon(step);
    complete(truth, start, step);
    walks = judge.walks_to_resolve(truth, method, walks, most).value_or(most);
  }
  return walks;
}

void ReferenceData::complete(Truth& truth, std::size_t start, std::size_t step) const {
  const TableRow& row = table_[start];
  truth.rounding = reference_rounding(truth.problem);
  if (row.totals.empty()) {
    truth.survival = row.chances[step].survival;
    truth.variance_bound = row.chances[step].variance_bound;
    truth.certainty = row.certainties[step];
    return;
  }
  const Total& total = row.totals[step];
  truth.survival = total.mean;
  truth.scale = total.scale;
  truth.spread = total.spread;
  truth.certainty = total.scale.is_zero() ? Certainty::always_lost : Certainty::uncertain;
  if (!total.mean.is_finite()) truth.certainty = Certainty::always_survives;
}

}  // namespace knightwalk::validate_detail
