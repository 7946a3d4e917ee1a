#include "knightwalk/experiments/converge.hpp"

#include <fmt/format.h>

#include <map>
#include <set>

#include "base/src/fingerprint.hpp"
#include "base/src/resources.hpp"
#include "base/src/stopwatch.hpp"
#include "experiments/src/converge/conclusions.hpp"
#include "experiments/src/converge/errors.hpp"
#include "knightwalk/base/errors.hpp"
#include "knightwalk/base/limits.hpp"
#include "knightwalk/exact/prospects.hpp"
#include "knightwalk/sim/estimate.hpp"
#include "knightwalk/sim/splitting.hpp"
#include "model/src/chunks.hpp"
#include "sim/src/cost.hpp"

namespace knightwalk {
namespace {

void require_sensible(const ConvergeOptions& options) {
  require_confidence(options.confidence);
  if (options.budgets.empty()) throw BadInput("give at least one budget");
  if (options.replicates < 2 || options.replicates > kMaxReplicates) {
    throw BadInput("an experiment needs 2 to 1,000,000 replicates");
  }
  if (!(options.precision >= 1e-100 && options.precision < 1)) {
    throw BadInput(fmt::format(
        "the precision cannot be {}; give a relative half-width between 0 and 1, such as 1%",
        options.precision));
  }
}

class Experiment {
 public:
  explicit Experiment(const ConvergeOptions& options) : options_(&options) {
    require_sensible(options);
    for (const MethodBudget budget : options.budgets)
      budgets_[chosen_method(budget.method)].insert(budget.walks);
  }

  /// On one core.
  [[nodiscard]] double seconds(const Batch& batch) const {
    require_steps_one_by_one(batch.steps.last(), "an experiment");
    if (budgets_.contains(SimMethod::splitting)) {
      with_remedy("the theory of splitting needs it, so ask for fewer steps or a smaller board",
                  [&] { return chosen_method(batch, ExactMethod::table); });
    }
    return solve_seconds(batch, ExactMethod::automatic) +
           sum_over_starts(batch, [&](const Problem& problem) { return seconds(problem); });
  }

  void run(const Batch& batch, const std::function<void(const Convergence&)>& take,
           const Progress& progress) const {
    const auto exact = solve(batch, ExactMethod::automatic, {}, options_->machine);
    const double rounding = error_bound(batch, ExactMethod::automatic);
    std::vector<Curve<Prospects>> uneven;
    if (budgets_.contains(SimMethod::splitting)) uneven = prospects(batch);

    Stages starts(progress, static_cast<double>(batch.starts.size()));
    for (std::size_t start = 0; start < batch.starts.size(); ++start) {
      const SimJob job{batch.board, batch.moves, batch.starts[start], batch.steps};
      Stages stages(starts.next(1), seconds(job.longest()));
      for (const auto& method : budgets_) {
        std::vector<Convergence> found = measure(job, method.first, exact[start], rounding, stages);
        for (std::size_t step = 0; step < found.size(); ++step) {
          conclude(found[step], *options_, rounding,
                   uneven.empty() ? 0 : uneven[start].values[step].unevenness);
          take(found[step]);
        }
      }
    }
  }

 private:
  [[nodiscard]] double seconds(const Problem& problem, MethodBudget budget) const {
    const std::uint64_t runs = budget.method == SimMethod::splitting ? kDefaultReplicates : 1;
    return static_cast<double>(runs * options_->replicates) *
           SimulationCost(problem).seconds(budget.method, budget.walks);
  }

  [[nodiscard]] double seconds(const Problem& problem) const {
    double sum = 0;
    for (const MethodBudget budget : options_->budgets) sum += seconds(problem, budget);
    return sum;
  }

  /// One for each step count; none if a dispatcher left any replicate to others.
  std::vector<Convergence> measure(const SimJob& job, SimMethod method,
                                   const Curve<Probability>& exact, double rounding,
                                   Stages& stages) const {
    std::vector<Convergence> found(job.steps.size());
    for (std::size_t step = 0; step < found.size(); ++step) {
      found[step].problem = {job.board, job.moves, job.start, job.steps[step]};
      found[step].method = method;
      found[step].exact = exact.values[step];
    }
    bool is_whole = true;
    for (const std::uint64_t walks : budgets_.at(method)) {
      std::vector<Errors> errors;
      for (const Probability value : exact.values) errors.emplace_back(value, rounding);
      const double taken = replicate(job, {method, walks}, errors,
                                     stages.next(seconds(job.longest(), {method, walks})));
      is_whole &= errors.front().count() == options_->replicates;
      for (std::size_t step = 0; step < found.size(); ++step) {
        BudgetResult& result = found[step].budgets.emplace_back(errors[step].result());
        result.walks = walks;
        result.seconds = taken / static_cast<double>(options_->replicates);
      }
    }
    if (!is_whole) found.clear();
    return found;
  }

  /// Returns the seconds that the simulation took.
  double replicate(SimJob job, MethodBudget budget, std::vector<Errors>& errors,
                   const Progress& progress) const {
    // Each budget has streams of its own, so that none is a prefix of another.
    const SimOptions how{.method = budget.method,
                         .walks = budget.walks,
                         .seed = options_->seed,
                         .replicate = Fingerprint().add(budget.walks).value(),
                         .machine = options_->machine,
                         .dispatcher = options_->dispatcher};
    if (budget.method == SimMethod::splitting) job.replicates = kDefaultReplicates;
    const std::uint64_t together = std::max<std::uint64_t>(1, (1U << 17U) / job.steps.size());
    Stages stages(progress, static_cast<double>(options_->replicates));
    double seconds = 0;
    while (job.copy < options_->replicates) {
      std::vector<SimJob> copies;
      for (; job.copy < options_->replicates && copies.size() < together; ++job.copy)
        copies.push_back(job);
      const Progress part = stages.next(static_cast<double>(copies.size()));
      const Stopwatch stopwatch;
      const auto add_all = [&](const auto& curves) {
        seconds += stopwatch.seconds();
        for (const auto& curve : curves) {
          for (std::size_t step = 0; step < errors.size(); ++step) {
            add(curve.values[step], {job.board, job.moves, job.start, job.steps[step]},
                budget.walks, errors[step]);
          }
        }
      };
      if (budget.method == SimMethod::splitting) {
        add_all(simulate_by_splitting(copies, how, part));
      } else {
        add_all(simulate(copies, how, part));
      }
    }
    return seconds;
  }

  void add(Tally tally, const Problem& /*problem*/, std::uint64_t /*walks*/, Errors& errors) const {
    if (tally.walks == 0) return;
    const Interval ends = confidence_interval(tally, options_->confidence, options_->interval);
    errors.add(tally.estimate(), {ends.low, ends.high});
  }

  void add(const Replicates& runs, const Problem& problem, std::uint64_t walks,
           Errors& errors) const {
    if (runs.count() == 0) return;
    const Estimate found = estimate_from(runs, problem, walks, options_->confidence);
    errors.add(found.value, {found.low, found.high});
  }

  const ConvergeOptions* options_;
  std::map<SimMethod, std::set<std::uint64_t>> budgets_;
};

}  // namespace

std::vector<MethodBudget> converge_budgets(SimMethod method) {
  std::uint64_t last = method == SimMethod::reference ? 100'000 : 10'000'000;
  if (goes_by_cells(method)) last = kMaxWalks;
  std::vector<MethodBudget> budgets{{method, 1'000}};
  while (budgets.back().walks < last) {
    budgets.push_back(
        {method, budgets.back().walks * (method == SimMethod::splitting ? 1'000 : 10)});
  }
  return budgets;
}

void converge(const Grid& grid, const ConvergeOptions& options,
              const std::function<void(const Convergence&)>& take, const Progress& progress) {
  const Experiment experiment(options);
  const auto seconds = [&](const Batch& batch) { return experiment.seconds(batch); };
  const Chunks chunks(grid, {}, seconds);
  require_time(chunks.seconds() / options.machine.all_threads(), "this experiment",
               "ask for fewer walks, replicates or steps");
  require_memory(static_cast<double>(grid.steps.size() * options.budgets.size()) * 300,
                 "this experiment", "list fewer steps or budgets");
  const auto visit = [&](std::span<const Batch> chunk, const Progress& part) {
    Stages stages(part, sum_over_batches(chunk, seconds));
    for (const Batch& batch : chunk) experiment.run(batch, take, stages.next(seconds(batch)));
  };
  chunks.for_each(visit, progress);
}

std::vector<Convergence> converge(const Problem& problem, const ConvergeOptions& options) {
  std::vector<Convergence> all;
  converge(grid_of(problem), options, [&](const Convergence& found) { all.push_back(found); });
  return all;
}

}  // namespace knightwalk
