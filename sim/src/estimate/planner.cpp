// Settles what the options leave open, on pilot runs that are then thrown away.
#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <tuple>
#include <utility>

#include "knightwalk/base/limits.hpp"
#include "knightwalk/base/resources.hpp"
#include "knightwalk/base/stopwatch.hpp"
#include "knightwalk/sim/passes.hpp"
#include "sim/src/estimate/planning.hpp"

namespace knightwalk::sim_detail {
namespace {

// What a whole run may spend where the user has not said, by the estimate for one core.
constexpr double kAutomaticSeconds = 2;
constexpr double kPilotSeconds = 0.1;
constexpr double kLongestPilotSeconds = 20;
constexpr double kFurtherReplicatesSeconds = 10;

void require_value(bool condition, std::string_view what, double value, std::string_view remedy) {
  if (condition) return;
  throw BadInput(fmt::format("{} cannot be {}; {}", what, value, remedy));
}

void require_sensible(const Case& problem, const EstimateOptions& options) {
  require_confidence(options.confidence);
  const double precision = options.precision.value_or(0.5);
  require_value(precision > 0 && precision < 1, "the precision", precision,
                "give a relative half-width between 0 and 1, such as 1e-4 or 1%");
  const double seconds = options.seconds.value_or(1);
  require_value(seconds > 0 && seconds <= kMaxSeconds, "the time", seconds,
                "give seconds above 0, up to a week");
  const std::uint64_t replicates = options.replicates.value_or(kDefaultReplicates);
  require_value(replicates >= 2 && replicates <= kMaxReplicates, "the number of replicates",
                static_cast<double>(replicates), "an interval needs 2 to 1,000,000");
  const Estimator* named = named_estimator(options);
  require_runnable(problem, named != nullptr ? *named : estimator_of(options.method),
                   options.walks.value_or(1));
  if (options.interval && problem.quantity().is_total())
    throw BadInput(
        "an `interval` is for a count of survivors, and a total has its own; leave it out");
  if (named == nullptr) return;

  named = &named->serving(problem.quantity());
  if (!named->counts_survivors() && options.interval) {
    throw BadInput(fmt::format(
        "{} has its own interval, Student's t; name no interval, or another method", named->name));
  }
  if (named->counts_survivors() && options.replicates) {
    throw BadInput(fmt::format("{} counts survivors, and takes no replicates; give it more walks",
                               named->name));
  }
  if (const std::uint64_t least = named->noise->least_walks(problem);
      options.walks.value_or(kMaxWalks) < least) {
    throw BadInput(fmt::format(
        "a population of {} is too small to trust a {} interval {}; give it at least {} walks, "
        "which costs no more",
        grouped(*options.walks), named->name,
        (problem.horizon().is_ever() ? "" : "at ") +
            in_words(problem.horizon(), problem.model.has_rates()),
        grouped(least)));
  }
}

/// In equal shares for the starts.
PlannedJobs cut_to_fit(PlannedJobs planned, double seconds) {
  const double each = seconds / static_cast<double>(planned.size());
  for (PlannedJob& entry : planned) entry.plan = cut_to_fit(entry.cost, entry.plan, each);
  return planned;
}

struct PilotLimits {
  /// For each start, on one core.
  double seconds = 0;
  std::uint64_t most_walks = 0;
  /// Whether a start that counts cannot see is worth a pilot by splitting.
  bool may_split = false;
};

/// A count that expects this many all but never sees none.
constexpr std::uint64_t kEnoughSurvivors = 32;

/// Survival never rises, and the chance to have reached a target never falls.
const Estimate& rarest_of(const std::vector<Estimate>& curve, const SimJob& job) {
  return job.model.has_targets() ? curve.front() : curve.back();
}

void note_result(PlannedJob& entry, const std::vector<Estimate>& curve) {
  PilotResult& seen = entry.seen;
  const SimJob& job = entry.job;
  const Estimate& last = rarest_of(curve, job);
  seen.least = last.low;
  if (last.tally.survivors >= kEnoughSurvivors)
    seen.walks_to_count = last.tally.walks / (last.tally.survivors / kEnoughSurvivors);
  if (last.replicates == 0 || job.model.has_targets() || !last.value.is_zero()) return;
  // The last step that any walk can reach is the hardest.
  const auto lost = std::ranges::find_if(curve, &Probability::is_zero, &Estimate::value);
  seen.least = lost == curve.begin() ? 1.0 : std::prev(lost)->low;
  seen.first_lost = lost - curve.begin();
}

std::optional<SamplingPlan> next_pilot(const SimulationCost& cost, SamplingPlan last,
                                       PilotLimits limits) {
  const SamplingPlan by_splitting = sharp_plan(cost, {.replicates = 4});
  const double splitting = seconds_of(cost, by_splitting);
  if (last.walks < limits.most_walks) {
    const SamplingPlan more = cheapest_count(
        cost, last.walks < limits.most_walks / 8 ? 8 * last.walks : limits.most_walks);
    if (seconds_of(cost, more) < std::min(limits.seconds, splitting / 4)) return more;
  }
  if (limits.may_split && splitting < limits.seconds) return by_splitting;
  return std::nullopt;
}

/// Sets what each pilot has seen. It begins with the given plans, and takes ever more walks while
/// they see few survivors and cost less than splitting would.
void run_pilots(PlannedJobs& pilots, PilotLimits limits, const EstimateOptions& options,
                const Progress& progress) {
  const EstimateOptions nearly_sure{.confidence = 1 - 2e-6,
                                    .interval = IntervalMethod::wilson,
                                    .seed = options.seed,
                                    .machine = options.machine,
                                    .dispatcher = options.dispatcher};
  Stages stages(progress, 1);
  PlannedJobs round = pilots;
  std::vector<PlannedJob*> open;
  for (PlannedJob& entry : pilots) open.push_back(&entry);
  while (!round.empty()) {
    const auto curves =
        run_jobs(std::exchange(round, {}), nearly_sure, Purpose::pilot, stages.next(1));
    auto curve = curves.begin();
    for (PlannedJob* const entry : std::exchange(open, {})) {
      note_result(*entry, curve++->values);
      if (entry->seen.walks_to_count || !entry->plan.counts_survivors()) continue;
      if (const auto next = next_pilot(entry->cost, entry->plan, limits)) {
        entry->plan = *next;
        open.push_back(entry);
        round.push_back(*entry);
      }
    }
  }
}

/// For an estimator with no bound on its variance: measures that, on up to `seconds` for each
/// start.
void measure_variance(PlannedJobs& planned, double seconds, const EstimateOptions& options,
                      const Progress& progress) {
  // A pilot's standard error is itself uncertain, so this many times its variance is planned for.
  constexpr double kMargin = 2;
  for (PlannedJob& entry : planned) {
    entry.plan = plan_for(*named_estimator(options), entry.cost.problem(),
                          {.walks = std::min(options.walks.value_or(kMaxWalks), kDefaultWalks)});
  }
  planned = cut_to_fit(planned, seconds * static_cast<double>(planned.size()));
  const EstimateOptions plain{
      .seed = options.seed, .machine = options.machine, .dispatcher = options.dispatcher};
  const auto curves = run_jobs(planned, plain, Purpose::pilot, progress);
  for (std::size_t i = 0; i < curves.size(); ++i) {
    const SamplingPlan& plan = planned[i].plan;
    const Estimate& last = rarest_of(curves[i].values, planned[i].job);
    PilotResult& result = planned[i].seen;
    if (last.value.is_zero()) continue;
    const double t = IntervalLevel(plain.confidence, {}, plan.replicates).student_t;
    const double error = last.relative_half_width() / t;
    // What an interval allows for unseen walks shrinks as 1/walks, and so grows fast with fewer.
    const double shortfall =
        std::max(last.relative_half_width() / options.precision.value_or(1),
                 kLeastEffectiveSize / last.effective_sample_size.value_or(HUGE_VAL));
    result.fewest_walks = 2 * kMargin * shortfall * static_cast<double>(plan.walks);
    result.variance = kMargin * error * error * static_cast<double>(plan.replicates) *
                      static_cast<double>(plan.walks_of_a_run());
  }
}

double automatic_seconds(const EstimateOptions& options) {
  return options.seconds ? *options.seconds * options.machine.thread_count() / 2
                         : kAutomaticSeconds;
}

double pilot_seconds(const EstimateOptions& options) {
  return options.seconds ? automatic_seconds(options) / 2 : kLongestPilotSeconds;
}

/// Makes sure that each count will see survivors, and hands the other starts over to splitting.
void ensure_survivors(PlannedJobs& planned, const EstimateOptions& options, double share,
                      Stages& stages) {
  const std::uint64_t cheap_walks = options.seconds ? 512 : 1U << 16U;
  PlannedJobs pilots;
  for (PlannedJob entry : planned) {
    if (!entry.plan.counts_survivors()) continue;
    entry.job.steps = {entry.job.model.has_targets() ? entry.job.steps[0] : entry.job.steps.last()};
    std::uint64_t& walks = entry.plan.walks;
    walks = std::max(walks / 16, std::min(walks, cheap_walks));
    pilots.push_back(entry);
  }
  run_pilots(pilots, {share * pilot_seconds(options), options.walks.value_or(kMaxWalks), false},
             options, stages.next(seconds_of(pilots) / (seconds_of(pilots) + seconds_of(planned))));
  auto pilot = pilots.begin();
  for (PlannedJob& entry : planned) {
    if (!entry.plan.counts_survivors()) continue;
    if (const auto needed = pilot++->seen.walks_to_count) {
      if (*needed > entry.plan.walks) entry.plan = cheapest_count(entry.cost, *needed);
      entry.plan.fewest_walks = *needed;
    } else {
      entry.plan = affordable_rare_plan(entry.cost, entry.plan, options, share, stages.next(0));
    }
  }
}

PlannedJobs with_first_plans(PlannedJobs planned, const EstimateOptions& options, double seconds,
                             const Progress& progress) {
  for (PlannedJob& entry : planned) {
    if (progress) progress(0);  // Each may take a pilot of its own.
    entry.plan = first_plan(entry.cost, options, seconds);
    if (options.seconds) entry.plan = cut_to_fit(entry.cost, entry.plan, seconds);
  }
  return planned;
}

void plan_precisely(PlannedJobs& planned, const EstimateOptions& options, double share,
                    const Progress& progress) {
  const double limit = share * pilot_seconds(options);
  const double first = std::min(limit / 4, share * kPilotSeconds);
  const Estimator* const named = named_estimator(options);
  if (named == nullptr || named->counts_survivors()) {
    planned = cut_to_fit(with_first_plans(planned, {}, first, progress),
                         first * static_cast<double>(planned.size()));
    run_pilots(planned, {limit, kMaxWalks, true}, options, progress);
  } else if (!named->noise->variance_bound(planned.front().cost.problem())) {
    measure_variance(planned, first, options, progress);
  }
  const double for_replicates = options.seconds ? kMaxSeconds : share * kFurtherReplicatesSeconds;
  for (PlannedJob& entry : planned) {
    entry.plan = precise_plan(entry.cost, entry.seen, options, for_replicates);
    if (named == nullptr)
      entry.plan.fewest_walks =
          round_budget((100.0 / std::max<Probability>(entry.seen.least, 1e-18)).to_double());
  }
}

/// What a pilot shows of a plan, at the listed step where it does worst.
struct Showing {
  /// The relative half-width. A result that is certain has none.
  double width = 0;
  bool is_left_open = false;

  friend auto operator<=>(const Showing& a, const Showing& b) {
    return std::tie(a.is_left_open, a.width) <=> std::tie(b.is_left_open, b.width);
  }
};

std::vector<Showing> showings_of(const PlannedJobs& pilots, const EstimateOptions& options,
                                 const Progress& progress) {
  std::vector<Showing> all;
  if (pilots.empty()) return all;
  const EstimateOptions plain{.confidence = options.confidence,
                              .seed = options.seed,
                              .machine = options.machine,
                              .dispatcher = options.dispatcher};
  for (const Curve<Estimate>& curve : run_jobs(pilots, plain, Purpose::pilot, progress)) {
    Showing& worst = all.emplace_back();
    for (const Estimate& found : curve.values) {
      worst.is_left_open |= found.doubt == kWalksLeftOpen || found.doubt == kWeightLeftOpen;
      const bool is_lost =
          found.value.is_zero() && found.undecided.is_zero() && found.method->walks_are_per_run();
      if (!is_lost) worst.width = std::max(worst.width, found.relative_half_width());
    }
  }
  return all;
}

/// A small part of the plan's work, with as many runs as an interval needs.
PlannedJob pilot_of(PlannedJob entry, const SamplingPlan& plan, std::uint64_t runs) {
  entry.plan = plan;
  if (plan.estimator->walks_are_per_run()) {
    entry.plan.replicates = runs;
  } else {
    entry.plan.walks = std::max(plan.walks / 16, std::min<std::uint64_t>(plan.walks, 40));
  }
  return entry;
}

/// For ever and for totals. Where the first candidate leaves much open or sees little, the second
/// takes its place if it does better.
void choose_among_candidates(PlannedJobs& planned, const EstimateOptions& options, double seconds,
                             const Progress& progress) {
  constexpr double kTooWide = 0.4;
  PlannedJobs firsts;
  std::vector<std::pair<PlannedJob*, SamplingPlan>> open;
  for (PlannedJob& entry : planned) {
    const Candidates both = candidates_for(entry.cost, options, seconds);
    const bool must_settle = both.first.estimator->walks_are_per_run() &&
                             entry.job.steps.longest().is_steps() &&
                             std::isfinite(entry.job.model.size().states);
    if (!both.second || must_settle) continue;
    firsts.push_back(pilot_of(entry, both.first, 1));
    open.emplace_back(&entry, *both.second);
  }
  const std::vector<Showing> seen = showings_of(firsts, options, progress);
  PlannedJobs seconds_best;
  std::vector<std::size_t> places;
  for (std::size_t i = 0; i < open.size(); ++i) {
    const bool is_sharp = firsts[i].plan.estimator->walks_are_per_run();
    if (!seen[i].is_left_open && (is_sharp || seen[i].width <= kTooWide)) continue;
    seconds_best.push_back(pilot_of(*open[i].first, open[i].second, 1));
    places.push_back(i);
  }
  const std::vector<Showing> instead = showings_of(seconds_best, options, progress);
  for (std::size_t i = 0; i < places.size(); ++i) {
    auto& [entry, second] = open[places[i]];
    if (instead[i] < seen[places[i]]) entry->plan = second;
    // More runs would settle no more.
    if (instead[i].is_left_open && seen[places[i]].is_left_open)
      entry->plan = cut_to_fit(entry->cost, entry->plan, seconds / 4);
  }
}

/// With that many times the walks, or for splitting the replicates, within the limits.
SamplingPlan scaled(SamplingPlan plan, double factor, const EstimateOptions& options) {
  const std::uint64_t most =
      plan.estimator->walks_are_per_run() ? kMaxReplicates : options.walks.value_or(kMaxWalks);
  const double wanted = std::ceil(static_cast<double>(plan.amount()) * factor);
  plan.amount() = wanted < static_cast<double>(most) ? static_cast<std::uint64_t>(wanted) : most;
  return plan;
}

/// For ever and for totals. Pilots grow until they are near the precision or too long, since an
/// interval's allowance for unseen walks hides at first how few more it takes.
void plan_by_widths(PlannedJobs& planned, const EstimateOptions& options, double share,
                    const Progress& progress) {
  PlannedJobs pilots;
  std::vector<PlannedJob*> open;
  for (PlannedJob& entry : planned) {
    SamplingPlan first = entry.plan;
    if (first.estimator->walks_are_per_run()) {
      if (options.replicates) continue;
    } else {
      first.walks = std::min(first.walks, usual_walks(entry.cost.problem(), *first.estimator));
    }
    pilots.push_back(pilot_of(entry, first, 4));
    open.push_back(&entry);
  }
  while (!pilots.empty()) {
    const std::vector<Showing> seen = showings_of(pilots, options, progress);
    PlannedJobs next;
    std::vector<PlannedJob*> still_open;
    for (std::size_t i = 0; i < pilots.size(); ++i) {
      SamplingPlan plan = pilots[i].plan;
      const bool is_sharp = plan.estimator->walks_are_per_run();
      const double shortfall = seen[i].width / *options.precision;
      if (seen[i].is_left_open) {
        open[i]->plan = plan;
        continue;
      }
      plan = scaled(plan, 8, options);
      if (!is_sharp && shortfall > 8 && plan.walks > pilots[i].plan.walks &&
          seconds_of(open[i]->cost, plan) < share * pilot_seconds(options) / 8) {
        next.push_back(pilots[i]);
        next.back().plan = plan;
        still_open.push_back(open[i]);
        continue;
      }
      if (std::isfinite(shortfall))
        plan = scaled(pilots[i].plan, 2 * std::max(shortfall * shortfall, 1.0), options);
      if (is_sharp) {
        plan = cut_to_fit(open[i]->cost, plan, share * kFurtherReplicatesSeconds);
        plan.replicates = std::max(plan.replicates, open[i]->plan.replicates);
      }
      open[i]->plan = plan;
    }
    pilots = std::move(next);
    open = std::move(still_open);
  }
}

void require_affordable_precision(const PlannedJobs& planned, const EstimateOptions& options) {
  const Executor& executor = executor_of(options.dispatcher);
  const double seconds = wall_seconds(seconds_of(planned), options.machine, executor);
  if (options.seconds || seconds <= kMaxSeconds) return;
  PlannedJobs by_splitting = planned;
  for (PlannedJob& entry : by_splitting) entry.plan = rare_event_plan(entry.cost, {});
  const bool can_split =
      !options.interval && planned.front().plan.estimator != by_splitting.front().plan.estimator &&
      wall_seconds(seconds_of(by_splitting), options.machine, executor) <= kMaxSeconds;
  require_time(
      seconds, "this precision",
      can_split ? fmt::format("the method {} can do it", by_splitting.front().plan.estimator->name)
                : "ask for less, or for fewer steps");
}

/// A finite horizon that is listed beside ever may need the larger population.
void raise_populations(PlannedJobs& planned) {
  for (PlannedJob& entry : planned) {
    const std::optional<Steps> listed = entry.job.steps.finite();
    if (!listed) continue;
    const Case finite = entry.cost.problem().until(listed->longest());
    entry.plan.walks = std::max(entry.plan.walks, entry.plan.estimator->noise->least_walks(finite));
  }
}

/// Leaves it to the clock to say how much is enough.
void lift_budgets(PlannedJobs& planned, const EstimateOptions& options) {
  for (PlannedJob& entry : planned) {
    entry.plan.amount() = entry.plan.estimator->walks_are_per_run()
                              ? options.replicates.value_or(kMaxReplicates)
                              : options.walks.value_or(kMaxWalks);
  }
}

/// Cuts the jobs down to what fits into `seconds` on the clock, together with the pilots that
/// measure them. Throws TooExpensive if the least would take far longer.
void fit_into(double seconds, PlannedJobs& planned, const EstimateOptions& options,
              const Progress& progress) {
  const Stopwatch stopwatch;
  // A count that cannot be cut keeps to one thread, and a small one is no guide to how long a large
  // one takes.
  const bool has_whole_count = std::any_of(planned.begin(), planned.end(), [](const auto& entry) {
    return entry.plan.counts_survivors() && !entry.plan.estimator->budget.block_walks;
  });
  const double threads = options.machine.thread_count();
  const double fastest_pace =
      has_whole_count ? 1 / std::min(threads, static_cast<double>(planned.size())) : 0;
  // Seconds on the clock for each second of estimated work.
  double pace = std::max(fastest_pace, 1 / threads);
  require_time_for_an_interval(pace * seconds_of(cut_to_fit(planned, 0)), seconds);
  // Short pilots are the least sure, so a tenth of the time goes to the second.
  bool is_measured = false;
  for (const double share : {0.01, 0.1}) {
    const PlannedJobs pilot = cut_to_fit(planned, share * seconds / pace);
    if (stopwatch.seconds() + pace * seconds_of(pilot) > seconds / 2) break;
    const Stopwatch pilot_watch;
    std::ignore = run_jobs(pilot, options, Purpose::timing, progress);
    pace = std::max(fastest_pace, pilot_watch.seconds() / seconds_of(pilot));
    is_measured = true;
  }
  planned = cut_to_fit(planned, is_measured ? 0.95 * (seconds - stopwatch.seconds()) / pace : 0);
}

/// The estimator that answers all starts, if the options name one or `auto` may choose it.
const Estimator* pass_for(const Case& problem, const EstimateOptions& options) {
  if (const Estimator* const named = named_estimator(options))
    return named->run->answers_all_starts ? named : nullptr;
  const Estimator& mesh = estimator_of(SimMethod::mesh);
  return mesh.why_not_for(problem.model).empty() ? &mesh : nullptr;
}

PlannedJobs with_costs(std::span<const SimJob> jobs, const EstimateOptions& options) {
  PlannedJobs all;
  for (const SimJob& job : jobs) {
    require_sensible(job.longest(), options);
    if (job.steps.has_ever() && job.steps.size() > 1)
      require_sensible(job.longest().until(job.steps.finite()->longest()), options);
    all.push_back({job, SimulationCost(job)});
  }
  const auto has_pass = [&](const SimJob& job) { return pass_for(job.longest(), options); };
  if (jobs.empty() || !std::ranges::all_of(jobs, has_pass)) return all;
  WorkRequest one_run{has_pass(jobs.front())};
  for (const SimJob& job : jobs)
    one_run.items.push_back({{job.model, job.start, job.steps, kMaxWalks, 1, job.quantity}});
  share_pass_costs(one_run);
  for (std::size_t i = 0; i < jobs.size(); ++i)
    all[i].cost.set_pass_share(one_run.items[i].seconds);
  return all;
}

PlannedJobs with_new_plans(PlannedJobs planned, const EstimateOptions& options, double share,
                           Stages& stages) {
  const Stopwatch stopwatch;
  const auto is_layered = [](const PlannedJob& entry) {
    return has_layers(entry.cost.problem().question);
  };
  if (const auto layered = std::ranges::count_if(planned, is_layered); layered > 0) {
    if (layered < std::ssize(planned)) {
      for (PlannedJob& entry : planned) entry = with_new_plans({entry}, options, share, stages)[0];
      return planned;
    }
    const double seconds = share * automatic_seconds(options);
    planned = with_first_plans(std::move(planned), options, seconds, stages.next(0));
    if (named_estimator(options) == nullptr)
      choose_among_candidates(planned, options, seconds, stages.next(0));
    raise_populations(planned);
    if (options.precision) {
      plan_by_widths(planned, options, share, stages.next(0));
      require_affordable_precision(planned, options);
    } else if (options.seconds) {
      lift_budgets(planned, options);
    }
  } else if (options.precision) {
    plan_precisely(planned, options, share, stages.next(0));
    require_affordable_precision(planned, options);
  } else {
    planned = with_first_plans(std::move(planned), options, share * automatic_seconds(options),
                               stages.next(0));
    if (named_estimator(options) == nullptr) ensure_survivors(planned, options, share, stages);
    if (options.seconds) lift_budgets(planned, options);
  }
  if (options.seconds) {
    const double allowed = *options.seconds * share * static_cast<double>(planned.size());
    fit_into(std::max(0.0, allowed - stopwatch.seconds()), planned, options, stages.next(0));
  }
  return planned;
}

}  // namespace

bool leaves_choices(const EstimateOptions& options) {
  return !options.seconds && (options.precision || named_estimator(options) == nullptr);
}

PlannedJobs plan_jobs(std::span<const SimJob> jobs, const EstimateOptions& options, double share,
                      Stages& stages) {
  PlannedJobs all = with_costs(jobs, options);
  Plan* const plan = leaves_choices(options) ? plan_of(options.dispatcher) : nullptr;
  if (plan == nullptr) return with_new_plans(std::move(all), options, share, stages);

  const auto key_of = [](const PlannedJob& entry) {
    return Plan::Key{kEstimateSubject, fingerprint_of(entry.job)};
  };
  PlannedJobs open = all;
  std::erase_if(open, [&](const PlannedJob& entry) { return plan->find<JobPlan>(key_of(entry)); });
  if (!open.empty()) open = with_new_plans(std::move(open), options, share, stages);
  for (const PlannedJob& entry : open) {
    const SamplingPlan& chosen = entry.plan;
    plan->add(key_of(entry),
              JobPlan{*chosen.estimator, chosen.walks_of_a_run(), chosen.replicates,
                      chosen.counts_survivors() ? entry.seen.first_lost : std::nullopt});
  }
  for (PlannedJob& entry : all) {
    const auto& kept = std::get<JobPlan>(plan->decisions().at(key_of(entry)));
    entry.plan = {.estimator = &estimator_of(kept.method, entry.job.quantity),
                  .walks = kept.walks * (kept.method->walks_are_per_run() ? 1 : kept.replicates),
                  .replicates = kept.replicates};
    entry.seen.first_lost = kept.first_lost;
  }
  return all;
}

double estimate_seconds(const Batch& batch, const EstimateOptions& options,
                        std::uint64_t all_starts) {
  require_sensible(batch.problem(0, batch.steps.size() - 1), options);
  const Estimator* const pass = pass_for(batch.problem(0, batch.steps.size() - 1), options);
  const double pass_seconds = pass != nullptr ? cost_of(batch, *pass, kMaxWalks).seconds : 0;
  const double share = 1 / static_cast<double>(all_starts);
  return sum_over_starts(batch, [&](const Case& problem) {
    require_sensible(problem, options);
    SimulationCost cost(SimJob{batch.model, problem.start, batch.steps, 0, 1, batch.quantity});
    cost.set_pass_share(pass_seconds / static_cast<double>(batch.starts.size()));
    const SamplingPlan plan = first_plan(cost, options, share * automatic_seconds(options));
    cost.require_few_events(*plan.estimator);
    // With a time or a precision, the walks are only an upper limit.
    if (options.seconds) return seconds_of(cost, cut_to_fit(cost, plan, 0));
    if (options.precision) return std::min(seconds_of(cost, plan), share * kAutomaticSeconds);
    require_working_memory(cost.of(*plan.estimator, plan.walks_of_a_run()));
    return seconds_of(cost, plan);
  });
}

void require_time_for_an_interval(double least, double allowed) {
  if (least <= 1 + 2 * allowed) return;
  throw TooExpensive(fmt::format("an interval takes about {} here", duration_text(least)),
                     "allow more time");
}

}  // namespace knightwalk::sim_detail
