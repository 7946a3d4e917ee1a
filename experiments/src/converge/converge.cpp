#include "knightwalk/experiments/converge.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>

#include "experiments/src/converge/measures.hpp"
#include "knightwalk/base/errors.hpp"
#include "knightwalk/base/fingerprint.hpp"
#include "knightwalk/base/resources.hpp"
#include "knightwalk/base/stopwatch.hpp"
#include "knightwalk/base/text.hpp"
#include "knightwalk/exact/certainty.hpp"
#include "knightwalk/exact/totals.hpp"
#include "knightwalk/exact/variance.hpp"
#include "knightwalk/model/chunks.hpp"
#include "knightwalk/sim/cost.hpp"
#include "knightwalk/sim/estimate.hpp"
#include "knightwalk/sim/route_survey.hpp"
#include "knightwalk/validate/validate.hpp"

namespace knightwalk {

using namespace experiments_detail;

namespace {

void require_sensible(const ConvergeOptions& options) {
  require_confidence(options.confidence);
  if (options.budgets.empty() && options.estimators.empty() && !options.simulator)
    throw BadInput("give at least one budget");
  if (!options.walks.empty() && options.estimators.empty())
    throw BadInput(
        "the walks of the options are for their estimators; list some, or use the budgets");
  if (options.replicates < 2 || options.replicates > kMaxReplicates) {
    throw BadInput("an experiment needs 2 to 1,000,000 replicates");
  }
  if (!(options.precision >= 1e-100 && options.precision < 1)) {
    throw BadInput(fmt::format(
        "the precision cannot be {}; give a relative half-width between 0 and 1, such as 1%",
        options.precision));
  }
}

/// Throws BadInput if a mean is infinite. For totals and for ever alone, it also throws if every
/// case is certain.
void require_measurable(const Grid& grid, const Machine& machine) {
  const bool is_total = grid.quantity.is_total();
  if (!is_total && grid.steps.finite()) return;
  bool varies = false;
  const Cases cases(grid);
  for (const Batches next = batches_of(cases, {}); const std::optional<Batch> batch = next();) {
    if (!is_total) {
      for (const Curve<Certainty>& curve : certainties(*batch, machine))
        varies = varies || curve.values.front() == Certainty::uncertain;
      continue;
    }
    const std::vector<Curve<Total>> curves = totals(*batch, {}, machine);
    for (std::size_t start = 0; start < curves.size(); ++start) {
      const Total& longest = curves[start].values.back();
      varies = varies || !longest.scale.is_zero();
      if (longest.mean.is_finite()) continue;
      throw BadInput(fmt::format(
          "a walk from {} may never end, so the mean is infinite and no error can be measured; "
          "give a finite `steps` or `until`, a `discount` or another `start`",
          in_quotes(batch->model.start_text(batch->starts[start]))));
    }
  }
  if (varies) return;
  throw BadInput(
      is_total
          ? "no walk earns anything, so no error can be measured; choose another "
            "`start` or `reward`, or more `steps`"
          : "at the end of the walk the probability is exactly 0 or 1, so no "
            "error can be measured; "
            "give a finite `steps` or `until`, or measure how long walks last with `reward time`");
}

std::set<std::uint64_t> default_budgets(const Estimator& estimator) {
  std::set<std::uint64_t> budgets{1'000};
  const std::uint64_t factor = estimator.walks_are_per_run() ? 1'000 : 10;
  while (*budgets.rbegin() <= estimator.budget.largest_trial / factor)
    budgets.insert(*budgets.rbegin() * factor);
  return budgets;
}

/// An estimator, and the budgets at which it is tried.
struct Series {
  const Estimator* estimator = nullptr;
  std::set<std::uint64_t> budgets{};

  /// Of one replicate.
  [[nodiscard]] std::uint64_t runs() const {
    return estimator->counts_survivors() ? 1 : estimator->budget.runs;
  }
};

std::vector<Series> series_of(const ConvergeOptions& options, const Quantity& quantity) {
  std::vector<Series> all;
  all.reserve(options.estimators.size());
  for (const Estimator& estimator : options.estimators) {
    all.push_back({&estimator.serving(quantity),
                   options.walks.empty() ? default_budgets(estimator)
                                         : std::set(options.walks.begin(), options.walks.end())});
  }
  if (!all.empty()) return all;
  // The built-in methods come in the order of their stream numbers, however they are listed.
  std::map<std::pair<std::uint32_t, std::string_view>, Series> listed;
  for (const MethodBudget& budget : options.budgets) {
    const Estimator& estimator = estimator_of(budget.method, quantity);
    listed.try_emplace({stream_of(estimator), estimator.name}, Series{&estimator})
        .first->second.budgets.insert(budget.walks);
  }
  for (const auto& method : listed) all.push_back(method.second);
  return all;
}

class Experiment {
 public:
  Experiment(const Grid& grid, const ConvergeOptions& options)
      : options_(&options),
        series_(series_of(options, grid.quantity)),
        can_follow_(can_follow_walks(grid)) {
    require_sensible(options);
    for (const Series& series : series_) {
      if (can_follow_ || series.estimator->walks_are_per_run() || !is_built_in(*series.estimator))
        continue;
      throw TooExpensive(fmt::format("the walks last too long for {} to follow them to their end",
                                     series.estimator->name),
                         "choose `method splitting`, or a shorter horizon");
    }
  }

  [[nodiscard]] std::size_t budget_count() const {
    std::size_t count = 0;
    for (const Series& series : series_) count += series.budgets.size();
    return count;
  }

  /// On one core.
  [[nodiscard]] double seconds(const Batch& batch) const {
    if (const auto listed = batch.steps.list(); !listed.empty())
      require_steps_one_by_one(listed.back(), "an experiment");
    if (needs_variance_table() || batch.quantity.is_total()) {
      with_remedy(
          "the theory of this method needs it, so ask for fewer steps or a smaller board or chain",
          [&] { return chosen_method(batch, reference_method(batch)); });
    }
    return solve_seconds(batch, ExactMethod::automatic) +
           sum_over_starts(
               batch, [&](const Case& problem) { return seconds(job_from(batch, problem.start)); });
  }

  void run(const Batch& batch, const std::function<void(const Convergence&)>& take,
           const Progress& progress) const {
    const auto exact = solve(batch, ExactMethod::automatic, {}, options_->machine);
    const double rounding = error_bound(batch, ExactMethod::automatic);
    const std::optional<Steps> finite = batch.steps.finite();
    std::vector<Curve<Total>> spreads;
    std::vector<Curve<SurvivalAndVariance>> variances;
    if (batch.quantity.is_total()) {
      spreads = totals(batch, {}, options_->machine);
    } else if (finite && !finite->has_times() && needs_variance_table()) {
      variances =
          survival_and_variance({batch.model, batch.starts, *finite}, {}, options_->machine);
    }

    Stages starts(progress, static_cast<double>(batch.starts.size()));
    for (std::size_t start = 0; start < batch.starts.size(); ++start) {
      std::vector<ExactValue> truths;
      truths.reserve(batch.steps.size());
      for (std::size_t step = 0; step < batch.steps.size(); ++step) {
        ExactValue& truth = truths.emplace_back(
            ExactValue{batch.problem(start, step), exact[start].values[step], rounding});
        if (!variances.empty() && step < variances[start].values.size())
          truth.variance_bound = variances[start].values[step].variance_bound;
        if (spreads.empty()) continue;
        truth.scale = spreads[start].values[step].scale;
        truth.spread = spreads[start].values[step].spread;
      }
      const SimJob job = job_from(batch, batch.starts[start]);
      Stages stages(starts.next(1), seconds(job));
      for (std::size_t step = 0; options_->simulator && step < truths.size(); ++step) {
        const double share = simulator_seconds(job) / static_cast<double>(truths.size());
        take(measure_simulator(truths[step], share, stages));
      }
      for (const Series& series : series_) {
        std::vector<Convergence> found = measure(job, series, truths, stages);
        for (std::size_t step = 0; step < found.size(); ++step) {
          conclude(found[step], *series.estimator, truths[step], *options_);
          take(found[step]);
        }
      }
    }
  }

 private:
  static SimJob job_from(const Batch& batch, const Start& start) {
    return {.model = batch.model, .start = start, .steps = batch.steps, .quantity = batch.quantity};
  }

  [[nodiscard]] bool needs_variance_table() const {
    return std::any_of(series_.begin(), series_.end(), [](const Series& series) {
      return series.estimator->noise->needs_variance_table();
    });
  }

  [[nodiscard]] double seconds(const SimJob& job, const Series& series, std::uint64_t walks) const {
    const Estimator& estimator = *series.estimator;
    return static_cast<double>(series.runs() * options_->replicates) *
           SimulationCost(job).seconds(estimator, estimator.walks_of_a_run(walks, series.runs()));
  }

  /// It is taken to be as fast as the method reference.
  [[nodiscard]] double simulator_seconds(const SimJob& job) const {
    double sum = 0;
    for (std::size_t i = 0; options_->simulator && i < options_->simulator_walks.size(); ++i)
      sum += seconds(job, {&estimator_of(SimMethod::reference, job.quantity)},
                     options_->simulator_walks[i]);
    return sum;
  }

  [[nodiscard]] double seconds(const SimJob& job) const {
    double sum = simulator_seconds(job);
    for (const Series& series : series_) {
      for (const std::uint64_t walks : series.budgets) sum += seconds(job, series, walks);
    }
    return sum;
  }

  /// Work that came from a store took no time, and walks that are cut off are no yardstick.
  [[nodiscard]] bool compares_times() const {
    return series_.size() + (options_->simulator ? 1 : 0) > 1 && options_->dispatcher == nullptr &&
           can_follow_;
  }

  Convergence measure_simulator(const ExactValue& truth, double share, Stages& stages) const {
    Convergence found = converge_simulator(truth, *options_, stages.next(share));
    const SimJob job = jobs_of(batch_of(truth.problem)).front();
    for (BudgetResult& budget : found.budgets) {
      if (compares_times() && budget.seconds > 0)
        budget.plain_walks_in_equal_time =
            plain_walks_in(budget.seconds, job, *options_, stages.next(0));
    }
    return found;
  }

  /// The measured budgets, for each step count; none if a dispatcher left any replicate to others.
  std::vector<Convergence> measure(SimJob job, const Series& series,
                                   const std::vector<ExactValue>& truths, Stages& stages) const {
    std::vector<Convergence> found(truths.size());
    bool is_whole = true;
    RouteSurvey survey(options_->machine, options_->dispatcher, stages.next(0));
    survey.add(job, *series.estimator->noise, EstimateOptions().survey_seconds);
    for (const std::uint64_t walks : series.budgets) {
      std::vector<Errors> errors;
      errors.reserve(truths.size());
      for (const ExactValue& truth : truths) errors.emplace_back(truth);
      job.replicates = series.runs();
      job.walks = series.estimator->walks_of_a_run(walks, job.replicates);
      const double taken = replicate(job, *series.estimator, survey, errors,
                                     stages.next(seconds(job, series, walks)));
      is_whole &= errors.front().count() == options_->replicates;
      std::optional<Measured<double>> plain_walks;
      if (compares_times())
        plain_walks = plain_walks_in_equal_time(job, *series.estimator, *options_, stages.next(0));
      for (std::size_t step = 0; step < found.size(); ++step) {
        BudgetResult& result = found[step].budgets.emplace_back(errors[step].result());
        result.walks = walks;
        result.plain_walks_in_equal_time = plain_walks;
        result.seconds = taken / static_cast<double>(options_->replicates);
      }
    }
    if (!is_whole) found.clear();
    return found;
  }

  /// Returns the CPU time that the simulation took.
  double replicate(const SimJob& job, const Estimator& estimator, RouteSurvey& survey,
                   std::vector<Errors>& errors, const Progress& progress) const {
    // Each budget has streams of its own, so that none is a prefix of another.
    const std::uint64_t first_stream = Fingerprint().add(job.walks).value();
    const std::uint64_t together = std::max<std::uint64_t>(1, (1U << 17U) / job.steps.size());
    const IntervalLevel level(options_->confidence, options_->interval, job.replicates);
    Stages stages(progress, static_cast<double>(options_->replicates));
    const NoiseModel& noise = *estimator.noise;
    Case problem = job.longest();
    double seconds = 0;
    for (std::uint64_t done = 0; done < options_->replicates;) {
      WorkRequest work{&estimator, {}, options_->seed, options_->machine};
      for (; done < options_->replicates && work.items.size() < together; ++done)
        work.items.push_back({job, first_stream + done});
      const Progress part = stages.next(static_cast<double>(work.items.size()));
      const double before = process_cpu_seconds();
      const auto found = run_work(std::move(work), executor_of(options_->dispatcher), part);
      seconds += process_cpu_seconds() - before;
      for (const std::optional<JobSamples>& samples : found) {
        for (std::size_t step = 0; samples && step < errors.size(); ++step) {
          problem.question.horizon = job.steps.horizon(step);
          const Sample sample = (*samples)[step];
          const Band ends = noise.interval(sample, problem, level);
          errors[step].add(sample, ends,
                           survey.vouches_for(0, step, sample, ends, level.confidence),
                           noise.effective_size(sample));
        }
      }
    }
    return seconds;
  }

  const ConvergeOptions* options_;
  std::vector<Series> series_;
  bool can_follow_;
};

}  // namespace

std::vector<MethodBudget> converge_budgets(const SimMethod& method) {
  std::vector<MethodBudget> budgets;
  for (const std::uint64_t walks : default_budgets(estimator_of(method)))
    budgets.push_back({method, walks});
  return budgets;
}

SimMethod converge_method(const Grid& grid) {
  // The default budgets and replicates come to 2e7 walks.
  constexpr double kMostSecondsOfAWalk = 1e-6;
  const Question longest{grid.steps.longest(), grid.quantity};
  if (!has_layers(longest)) return SimMethod::population;
  const bool are_short = std::ranges::all_of(models_of(grid), [&](const Model& model) {
    const Start start = model.can_start(Start::uniform()) ? Start::uniform() : model.start_at(0);
    return SimulationCost(Case{model, start, longest})
               .seconds_per_walk(estimator_of(SimMethod::walkers)) < kMostSecondsOfAWalk;
  });
  return are_short ? SimMethod::walkers : SimMethod::splitting;
}

void converge(const Grid& grid, const ConvergeOptions& options,
              const std::function<void(const Convergence&)>& take, const Progress& progress) {
  const Experiment experiment(grid, options);
  const auto seconds = [&](const Batch& batch) { return experiment.seconds(batch); };
  const Chunks chunks(grid, {}, seconds);
  require_time(wall_seconds(chunks.seconds(), options.machine, executor_of(options.dispatcher)),
               "this experiment", "ask for fewer walks, replicates or steps");
  require_memory(static_cast<double>(grid.steps.size() * experiment.budget_count()) * 300,
                 "this experiment", "list fewer steps or budgets");
  require_measurable(grid, options.machine);
  if (options.simulator) admit_simulator(grid, options);
  const auto visit = [&](std::span<const Batch> chunk, const Progress& part) {
    Stages stages(part, sum_over_batches(chunk, seconds));
    for (const Batch& batch : chunk) experiment.run(batch, take, stages.next(seconds(batch)));
  };
  chunks.for_each(visit, progress);
}

std::vector<Convergence> converge(const Case& problem, const ConvergeOptions& options) {
  std::vector<Convergence> all;
  converge(grid_of(problem), options, [&](const Convergence& found) { all.push_back(found); });
  return all;
}

}  // namespace knightwalk
