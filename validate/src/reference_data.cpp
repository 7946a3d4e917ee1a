#include "validate/src/reference_data.hpp"

#include <algorithm>
#include <iterator>

#include "knightwalk/base/limits.hpp"
#include "knightwalk/sim/splitting.hpp"
#include "model/src/chunks.hpp"
#include "sim/src/cost.hpp"
#include "validate/src/budget.hpp"

namespace knightwalk {
namespace {

/// What walks that are chosen for the user may cost, by the estimate for one core.
constexpr double kChosenBudgetSeconds = 60;

double table_seconds(const Batch& batch) { return 2 * solve_seconds(batch, ExactMethod::table); }

double method_seconds(const Batch& batch, MethodBudget budget, const Machine& machine) {
  const std::uint64_t likely = goes_by_cells(budget.method) ? kMaxWalks : kDefaultWalks;
  const auto seconds = [&](const Problem& problem) {
    return SimulationCost(problem).seconds(budget.method,
                                           budget.walks != 0 ? budget.walks : likely);
  };
  return sum_over_starts(batch, seconds) / machine.all_threads();
}

}  // namespace

double ReferenceData::seconds(const Batch& batch, const std::vector<MethodBudget>& methods,
                              const Machine& machine) {
  double seconds = table_seconds(batch);
  for (const MethodBudget budget : methods) seconds += method_seconds(batch, budget, machine);
  return seconds;
}

ReferenceData::ReferenceData(std::span<const Batch> chunk, const std::vector<MethodBudget>& methods,
                             const ValidateOptions& options, std::uint64_t all_starts, Judge& judge,
                             const Progress& progress)
    : jobs_(jobs_of(chunk)), cost_model_(cost_model_of(options.dispatcher)) {
  Stages stages(progress, sum_over_batches(chunk, [&](const Batch& batch) {
                  return seconds(batch, methods, options.machine);
                }));
  for (const Batch& batch : chunk) {
    consult_table(batch, sharpest_method(methods) == SimMethod::splitting,
                  stages.next(table_seconds(batch)));
  }
  for (const MethodBudget budget : methods) {
    Testimony testimony{budget.method, {}, {}, {}};
    for (std::size_t i = 0; i < jobs_.size(); ++i) {
      jobs_[i].walks =
          budget.walks != 0 ? budget.walks : chosen_walks(i, budget.method, all_starts, judge);
      testimony.walks.push_back(jobs_[i].walks);
    }
    const SimOptions how{.method = budget.method,
                         .seed = options.seed,
                         .replicate = options.replicate,
                         .machine = options.machine,
                         .dispatcher = options.dispatcher};
    const Progress part = stages.next(sum_over_batches(
        chunk, [&](const Batch& batch) { return method_seconds(batch, budget, options.machine); }));
    if (budget.method == SimMethod::splitting) {
      testimony.runs = simulate_by_splitting(jobs_, how, part);
    } else {
      testimony.tallies = simulate(jobs_, how, part);
    }
    testimonies_.push_back(std::move(testimony));
  }
}

void ReferenceData::consult_table(const Batch& batch, bool with_unevenness,
                                  const Progress& progress) {
  std::vector<Curve<Prospects>> curves;
  if (with_unevenness) {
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
std::uint64_t ReferenceData::chosen_walks(std::size_t start, SimMethod method,
                                          std::uint64_t all_starts, Judge& judge) const {
  const Problem longest = jobs_[start].longest();
  std::uint64_t walks = kDefaultWalks;
  std::uint64_t most = kMaxWalks;
  if (method == SimMethod::splitting) {
    walks = std::max(walks, least_population(longest));
  } else if (!goes_by_cells(method)) {
    most = std::max(walks,
                    round_budget(kChosenBudgetSeconds / static_cast<double>(all_starts) /
                                 SimulationCost(longest, cost_model_).seconds_per_walk(method)));
  }
  for (std::size_t step = 0; step < jobs_[start].steps.size(); ++step) {
    walks = judge.walks_to_resolve(truth(start, step), method, walks, most).value_or(most);
  }
  return walks;
}

Truth ReferenceData::truth(std::size_t start, std::size_t step) const {
  const SimJob& job = jobs_[start];
  return {{job.board, job.moves, job.start, job.steps[step]},
          table_[start].values[step],
          certainties_[start].values[step]};
}

Evidence ReferenceData::evidence(std::size_t method, std::size_t start, std::size_t step) const {
  const Testimony& testimony = testimonies_[method];
  if (testimony.method == SimMethod::splitting) {
    const Replicates& runs = testimony.runs[start].values[step];
    return {testimony.method, {runs.count() > 0 ? testimony.walks[start] : 0, 0}, runs.mean()};
  }
  const Tally tally = testimony.tallies[start].values[step];
  return {testimony.method, tally, tally.estimate()};
}

}  // namespace knightwalk
