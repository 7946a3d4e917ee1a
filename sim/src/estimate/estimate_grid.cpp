// Estimates a grid chunk by chunk. On an ensemble, each layout is a job, and their spread gives the
// interval.
#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <tuple>

#include "knightwalk/model/layouts.hpp"
#include "sim/src/estimate/planning.hpp"

namespace knightwalk {

using namespace sim_detail;

namespace {

using TakeEstimate = std::function<void(const EstimatedCase&)>;

/// Of a run of `all_starts`, in which a start counts once for each layout.
double batch_seconds(Batch batch, const EstimateOptions& options, std::uint64_t all_starts) {
  const auto layouts = static_cast<double>(layouts_of(batch.model));
  if (batch.steps.has_ever()) {
    batch.model = batch.model.layout(0, batch.starts.front());
  } else if (const auto* const ensemble = batch.model.as<Ensemble>()) {
    // Traps then change no estimate of the cost, and would take long to draw.
    Lattice rules = ensemble->board.lattice();
    rules.traps = Traps{.layout = 0};
    batch.model = Model(ensemble->board.with_rules(rules), ensemble->moves);
  }
  return layouts * estimate_seconds(batch, options, all_starts);
}

/// The options for each layout of an ensemble, which name a method. Other grids keep theirs.
EstimateOptions layout_options(const Grid& grid, EstimateOptions options) {
  constexpr std::uint64_t kWalksOfALayout = 10'000;
  constexpr double kSplittingSeconds = 4;
  const std::vector<Model> models = models_of(grid);
  const auto has_layouts = [](const Model& model) { return model.sampling().has_value(); };
  if (std::ranges::none_of(models, has_layouts)) return options;
  if (!std::ranges::all_of(models, has_layouts))
    throw BadInput("only some boards have random traps; give the others a density of 0");
  if (options.precision || options.interval) {
    throw BadInput(
        "with random traps the layouts set the interval; leave out `precision` and `interval`, and "
        "give more `layouts`");
  }
  const auto choose = [&] {
    const EstimateOptions sharp{.method = SimMethod::splitting, .replicates = 2};
    const Chunks chunks(grid, {},
                        [&](const Batch& batch) { return batch_seconds(batch, sharp, 1); });
    const bool is_cheap =
        !options.walks && !options.seconds && chunks.seconds() <= kSplittingSeconds;
    return JobPlan{is_cheap ? sharp.method : SimMethod::walkers};
  };
  if (named_estimator(options) == nullptr)
    options.method = planned(plan_of(options.dispatcher), {kLayoutsSubject}, choose).method;
  options.survey_seconds = 0;
  // The spread between layouts outweighs that within one, so each needs little work.
  const Estimator& named = *named_estimator(options);
  if (named.walks_are_per_run() && !named.counts_survivors())
    options.replicates = options.replicates.value_or(2);
  if (!named.budget.goes_by_cells && !options.seconds)
    options.walks = options.walks.value_or(kWalksOfALayout);
  return options;
}

/// The jobs of those layouts, by layout and then by start.
std::vector<SimJob> layout_jobs(const Batch& batch, std::uint64_t first, std::uint64_t end) {
  std::vector<SimJob> jobs;
  for (std::uint64_t number = first; number < end; ++number) {
    for (SimJob& job : on_layout(batch, number, {}, [](const Batch&one, const Progress& /*part*/) {
           return jobs_of({&one, 1});
         }))
      jobs.push_back(std::move(job));
  }
  return jobs;
}

/// Keeps the largest budget, and the smallest effective sample size.
void merge_plans(Estimate& all, const Estimate& one) {
  const std::optional<double> size =
      all.is_missing() ? one.effective_sample_size
                       : std::min(all.effective_sample_size, one.effective_sample_size);
  if (one.tally.walks > all.tally.walks) all = one;
  all.effective_sample_size = size;
}

/// The mean over layouts for ever, or of a total. Each end of the interval rests on how far the
/// values lie from a bound on them, and is infinite without one.
class BoundedMean {
 public:
  explicit BoundedMean(const Case& problem) : least_(problem.least()), most_(problem.most()) {}

  void add(const Estimate& one) {
    values_.add(one.value);
    below_.add(one.undecided.below);
    above_.add(one.undecided.above);
    if (!one.value.is_finite()) return;
    const Band ends = one.undecided.widened({one.value, one.value});
    if (least_.is_finite()) over_least_.add(std::max(ends.low, least_) - least_);
    if (most_.is_finite()) under_most_.add(most_ - std::min(ends.high, most_));
  }

  [[nodiscard]] Sample sample() const {
    if (!values_.mean().is_finite()) return {.estimate = HUGE_VAL};
    return {.estimate = values_.mean(), .undecided = {below_.mean(), above_.mean()}};
  }

  [[nodiscard]] LayoutInterval interval(double confidence) const {
    if (!values_.mean().is_finite()) return {HUGE_VAL, HUGE_VAL};
    const auto at_least = [&](const LayoutMean& mean) {
      return mean.interval(confidence, HUGE_VAL).low;
    };
    return {least_.is_finite() ? least_ + at_least(over_least_) : least_,
            most_.is_finite() ? most_ - at_least(under_most_) : most_};
  }

 private:
  Probability least_;
  Probability most_;
  Replicates values_;
  Replicates below_;
  Replicates above_;
  LayoutMean over_least_;
  LayoutMean under_most_;
};

void estimate_layouts(const Batch& batch, const EstimateOptions& options, std::uint64_t all_starts,
                      const TakeEstimate& take, const Progress& progress) {
  const std::uint64_t layouts = layouts_of(batch.model);
  const std::size_t starts = batch.starts.size();
  const std::size_t steps = batch.steps.size();
  const double density = batch.model.as<Ensemble>()->traps().density;
  // A job holds its board, so a group of layouts must fit in some tens of megabytes.
  const double bytes = 1000 + batch.model.size().states * (0.2 + 8 * density) *
                                  (1 + density * static_cast<double>(starts));
  const auto group = static_cast<std::uint64_t>(
      std::max(1.0, std::min(5e7 / bytes, 1e5 / static_cast<double>(starts * steps))));
  std::vector<LayoutMean> means(starts * steps);
  std::map<std::size_t, BoundedMean> layered;
  std::vector<Estimate> plans(starts * steps);
  Stages stages(progress, static_cast<double>(layouts));
  for (std::uint64_t first = 0; first < layouts; first += group) {
    const std::uint64_t end = std::min(first + group, layouts);
    const auto curves = estimate(layout_jobs(batch, first, end), options,
                                 stages.next(static_cast<double>(end - first)), all_starts);
    for (std::size_t i = 0; i < curves.size() * steps; ++i) {
      const Estimate& one = curves[i / steps].values[i % steps];
      if (one.is_missing()) continue;
      const std::size_t place = i % plans.size();
      const Case problem = batch.problem(place / steps, place % steps);
      const bool is_layered = has_layers(problem.question);
      if (is_layered) layered.try_emplace(place, problem).first->second.add(one);
      means[place].add(is_layered ? 0.0 : one.value);
      merge_plans(plans[place], one);
    }
  }
  for (std::size_t i = 0; i < plans.size(); ++i) {
    const LayoutMean& mean = means[i];
    if (mean.count() < layouts) continue;
    EstimatedCase found{batch.problem(i / steps, i % steps), plans[i],
                        mean.interval(options.confidence)};
    Estimate& all = found.estimate;
    all.tally.survivors = 0;
    all.replicates = layouts;
    all.interval.reset();
    // The interval over layouts holds for any unbiased estimates, however poor each one is.
    all.vouched = true;
    all.value = mean.mean();
    all.doubt = {};
    if (layered.contains(i)) {
      const Sample sample = layered.at(i).sample();
      found.over_layouts = layered.at(i).interval(options.confidence);
      all.value = sample.estimate;
      all.undecided = sample.undecided;
      all.vouched = !is_left_open(sample, {found.over_layouts->low, found.over_layouts->high});
      if (!all.vouched)
        all.doubt = all.method->walks_are_per_run() ? kWeightLeftOpen : kWalksLeftOpen;
    }
    all.low = found.over_layouts->low;
    all.high = found.over_layouts->high;
    take(found);
  }
}

/// A start counts once for each layout, for that is how the time is shared.
std::uint64_t starts_in(const Grid& grid) {
  return count_cases(grid) / grid.steps.size() * layouts_of(models_of(grid).front());
}

/// `options` must outlive the result. Throws TooExpensive for a grid that would take too long.
Chunks estimation_chunks(const Grid& grid, const EstimateOptions& options, Plan* plan = nullptr) {
  constexpr double kSecondsPerInterval = 1e-5;
  const Estimator* const named = named_estimator(options);
  // Each chunk repeats the passes over its model, so such a method gets more starts at once.
  const Chunks::Limits limits = named != nullptr && named->run && named->run->answers_all_starts
                                    ? Chunks::Limits{1U << 20U, 1U << 18U, true}
                                    : Chunks::Limits{1U << 17U};
  Chunks chunks(grid, planned_limits(plan, "chunks", limits),
                [&options, starts = starts_in(grid)](const Batch& batch) {
                  return batch_seconds(batch, options, starts);
                });
  if (options.seconds) {
    require_time_for_an_interval(chunks.seconds() / options.machine.thread_count() +
                                     kSecondsPerInterval * static_cast<double>(count_cases(grid)),
                                 *options.seconds);
  } else {
    require_simulation_time(
        wall_seconds(chunks.seconds(), options.machine, executor_of(options.dispatcher)),
        named != nullptr ? *named : estimator_of(options.method));
  }
  return chunks;
}

/// The same, but a refusal names another method if one would be accepted.
Chunks affordable_chunks(const Grid& grid, const EstimateOptions& options) {
  try {
    return estimation_chunks(grid, options, plan_of(options.dispatcher));
  } catch (const TooExpensive& refusal) {
    // What a precision takes is known only after its pilots.
    if (options.precision || options.estimator) throw;
    // Only the run itself shows whether a population fits a time.
    const std::array<SimMethod, 2> others{SimMethod::population, SimMethod::walkers};
    for (const SimMethod& method : std::span(others).subspan(options.seconds ? 1 : 0)) {
      EstimateOptions other = options;
      other.method = method;
      try {
        std::ignore = estimation_chunks(grid, other);
      } catch (const std::invalid_argument&) {
        continue;
      }
      throw refusal.with_remedy(fmt::format("the method {} can do it", method.name()));
    }
    throw;
  }
}

}  // namespace

void plan_grid(const Grid& grid, const EstimateOptions& options, const Progress& progress) {
  if (!leaves_choices(layout_options(grid, options))) return;
  const double share = 1 / static_cast<double>(starts_in(grid));
  const auto plan_chunk = [&](std::span<const Batch> chunk, const Progress& part) {
    Stages stages(part, 1);
    std::ignore = plan_jobs(jobs_of(chunk), options, share, stages);
  };
  affordable_chunks(grid, options).for_each(plan_chunk, progress);
}

void estimate_grid(const Grid& grid, const EstimateOptions& options, const TakeEstimate& take,
                   const Progress& progress) {
  Stages passes(progress, 1);
  if (plan_of(options.dispatcher) != nullptr) plan_grid(grid, options, passes.next(0));
  const std::uint64_t starts = starts_in(grid);
  const EstimateOptions own = layout_options(grid, options);
  const auto simulate_chunk = [&](std::span<const Batch> chunk, const Progress& part) {
    if (chunk.front().model.sampling()) {
      Stages stages(part, static_cast<double>(chunk.size()));
      for (const Batch& batch : chunk) estimate_layouts(batch, own, starts, take, stages.next(1));
      return;
    }
    const std::vector<SimJob> jobs = jobs_of(chunk);
    const auto curves = estimate(jobs, own, part, starts);
    for (std::size_t i = 0; i < jobs.size(); ++i) {
      const SimJob& job = jobs[i];
      for (std::size_t step = 0; step < job.steps.size(); ++step) {
        if (curves[i].values[step].is_missing()) continue;
        take({{job.model, job.start, {job.steps.horizon(step), job.quantity}},
              curves[i].values[step]});
      }
    }
  };
  affordable_chunks(grid, own).for_each(simulate_chunk, passes.next(1));
}

}  // namespace knightwalk
