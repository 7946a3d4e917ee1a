#include "knightwalk/validate/audit.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <numeric>
#include <set>

#include "knightwalk/base/fingerprint.hpp"
#include "knightwalk/base/resources.hpp"
#include "knightwalk/model/chunks.hpp"
#include "knightwalk/sim/cost.hpp"
#include "knightwalk/sim/estimate.hpp"
#include "knightwalk/sim/threads.hpp"
#include "knightwalk/subjects/replies.hpp"
#include "validate/src/audit/judge_runs.hpp"
#include "validate/src/replay.hpp"

namespace knightwalk {

using namespace validate_detail;

namespace {

void require_auditable(const AuditOptions& options, std::uint64_t cases) {
  require_confidence(options.confidence);
  if (!(options.alpha / static_cast<double>(cases) >= 1e-30 && options.alpha < 1))
    throw BadInput(
        fmt::format("alpha must lie below 1 and leave each case at least 1e-30, which {} does not; "
                    "the usual value is 0.001",
                    options.alpha));
  if (!(options.resolve > 0 && options.resolve < 1))
    throw BadInput(
        fmt::format("the bias to resolve must lie between 0 and 1, not {}; write it as 0.01 or 1%",
                    options.resolve));
  if (options.walks.value_or(1) - 1 >= kMaxWalks ||
      options.replicates.value_or(1) - 1 >= kMaxReplicates)
    throw BadInput("an audit takes 1 to 1e18 walks in a run, and 1 to 1,000,000 replicates");
}

ExactCase exact_total(const Case& problem, const Total& total, double error) {
  if (total.mean.is_finite()) return {total.mean, error, total};
  throw BadInput(
      fmt::format("the mean of the {} is infinite, since a walk may never end, so no runs can "
                  "estimate it; give "
                  "a finite `steps` or `until`, a `discount`, or another `start`",
                  to_string(problem)));
}

/// For each start, the mean steps of a walk that goes on until it ends or its discount makes the
/// rest small. It is 0 if a walk may never end, since the simulator must then see that for itself.
std::vector<Probability> mean_lengths(const Batch& batch, const Machine& machine) {
  std::vector<Probability> lengths;
  for (const Curve<Probability>& curve : solve({batch.model,
                                                batch.starts,
                                                {Horizon::ever()},
                                                {Reward::time(), batch.quantity.discount()}},
                                               ExactMethod::automatic, {}, machine))
    lengths.push_back(curve.values[0].is_finite() ? curve.values[0] : 0.0);
  return lengths;
}

/// The cases of one model that follow each other are solved in one pass.
std::vector<ExactCase> exact_values(std::span<const CaseRuns> cases, const Machine& machine,
                                    const Progress& progress) {
  std::vector<ExactCase> values;
  Stages stages(progress, static_cast<double>(cases.size()));
  while (!cases.empty()) {
    const Case& first = cases.front().problem;
    std::map<Start, std::size_t> starts;
    std::set<Horizon> steps;
    std::size_t taken = 0;
    for (; taken < cases.size() && starts.size() * steps.size() < 1U << 20U; ++taken) {
      const Case& problem = cases[taken].problem;
      if (problem.model != first.model || problem.quantity() != first.quantity()) break;
      starts.try_emplace(problem.start, starts.size());
      steps.insert(problem.horizon());
    }
    Batch batch{first.model, std::vector<Start>(starts.size()),
                Steps(std::vector(steps.begin(), steps.end())), first.question.quantity};
    for (const auto& start : starts) batch.starts[start.second] = start.first;
    const bool is_total = batch.quantity.is_total();
    const Progress part = stages.next(static_cast<double>(taken));
    const ExactMethod method = is_total ? reference_method(batch) : ExactMethod::automatic;
    const auto chances = is_total ? Solver::Answers() : solve(batch, method, part, machine);
    const auto sums = is_total ? totals(batch, part, machine) : std::vector<Curve<Total>>();
    const double error = error_bound(batch, method);
    for (const CaseRuns& runs : cases.first(taken)) {
      const std::size_t start = starts[runs.problem.start];
      const Horizon horizon = runs.problem.horizon();
      values.push_back(is_total ? exact_total(runs.problem, sums[start].after(horizon), error)
                                : ExactCase{chances[start].after(horizon), error});
    }
    cases = cases.subspan(taken);
  }
  return values;
}

/// The seed follows from the case, so that a case has the same runs alone as among others.
std::uint32_t first_seed(std::uint64_t seed, const Case& problem) {
  // This leaves room for a simulator to add to its seeds.
  constexpr std::uint64_t kFirstSeeds = 1U << 30U;
  const std::uint64_t hash =
      Fingerprint().add(seed).add(to_string(problem)).add(problem.model.fingerprint()).value();
  return static_cast<std::uint32_t>(1 + hash % kFirstSeeds);
}

/// Asks a simulator for its runs.
class RunCollector {
 public:
  RunCollector(const Cases& cases, const Simulator& simulator, const AuditOptions& options)
      : simulator_(&simulator), options_(options) {
    require_auditable(options, cases.count());
    options_.dependent |= simulator.parts().is_dependent;
    double per_case = static_cast<double>(options.budget) / static_cast<double>(cases.count());
    // Programs are not started before the size of the job has been checked.
    require_room(
        cases.count(),
        replicates_for(per_case, options.walks.value_or(usual_walks_for(per_case)), cases.count()));
    for (const Batches batches = batches_of(cases, {});
         const std::optional<Batch> batch = batches();)
      add_cases(*batch, cases);
    exact_ = exact_values(cases_, options.machine, {});
    const Probability mean_length =
        std::accumulate(lengths_.begin(), lengths_.end(), Probability()) /
        static_cast<double>(lengths_.size());
    if (!options_.dependent && mean_length > 100.0) per_case *= (100.0 / mean_length).to_double();
    const std::uint64_t usual = usual_walks_for(per_case);
    const std::uint64_t walks = options.walks.value_or(usual);
    if (!options_.dependent)
      require_short_walks(walks, replicates_for(per_case, walks, cases.count()));
    options_.walks = simulator.admit(cases, options.walks, usual);
    options_.replicates = replicates_for(per_case, *options_.walks, cases.count());
    double seconds = 0;
    for (CaseRuns& each : cases_) {
      each.walks = *options_.walks;
      if (simulator.parts().seconds) seconds += simulator.parts().seconds(each.problem, each.walks);
    }
    require_time(seconds * static_cast<double>(*options_.replicates), "this audit",
                 "ask for fewer walks, replicates or cases");
  }

  AuditVerdict run(const Cases& cases, const std::function<void(const AuditedCase&)>& take,
                   const Progress& progress) {
    std::optional<SolverError> error;
    try {
      ask(progress);
    } catch (const SolverError& broke) {
      error = broke;
    }
    while (!cases_.empty() && cases_.back().replies.empty()) cases_.pop_back();
    const SolverNotes& notes = *simulator_->parts().notes;
    // Replies that fail outrank a later crash. Otherwise no case is handed over.
    if (error && (cases_.empty() ||
                  !judge_runs(cases_, exact_, notes, true, options_, {}).verdict.first_failure))
      throw SolverError(*error);
    JudgedRuns judged = judge_runs(cases_, exact_, notes, true, options_, take);
    judged.verdict.solver_error = error;
    if (auto& failure = judged.verdict.first_failure) {
      const bool is_alone = judged.fails_alone && simulator_->parts().takes_seed;
      AuditOptions again = options_;
      if (is_alone) again.alpha = judged.alpha_of_a_case;
      failure->replay =
          audit_replay(is_alone ? grid_of(failure->problem) : cases, simulator_->parts(), again);
    }
    return judged.verdict;
  }

 private:
  [[nodiscard]] std::uint64_t usual_walks_for(double per_case) const {
    const auto runs = static_cast<double>(options_.replicates.value_or(100));
    return std::clamp<std::uint64_t>(round_budget(per_case / runs), 100, 10'000);
  }

  /// Refuses walks that not even a step in each nanosecond would finish.
  void require_short_walks(std::uint64_t walks, std::uint64_t replicates) const {
    const auto longest = std::ranges::max_element(lengths_);
    const Probability seconds = *longest * (1e-9 * static_cast<double>(walks));
    const bool is_late = seconds > simulator_->parts().timeout;
    const bool is_hopeless = seconds * static_cast<double>(replicates) > kMaxSeconds;
    if (!is_late && !is_hopeless) return;
    throw TooExpensive(
        fmt::format(
            "the walks of the {} take {} steps or events on average, so {} cannot be followed {}",
            to_string(cases_[longest - lengths_.begin()].problem), to_string(*longest, 3),
            grouped(walks), is_hopeless ? "for each run" : "within `timeout`"),
        "give a shorter horizon, or give `dependent` if the simulator does not take every step");
  }

  [[nodiscard]] std::uint64_t replicates_for(double per_case, std::uint64_t walks,
                                             std::uint64_t cases) const {
    // Enough to see the correlation of seeds that overlap.
    constexpr std::uint64_t kFewestRuns = 96;
    const std::uint64_t affordable =
        std::min(round_budget(per_case / static_cast<double>(walks)), std::uint64_t{1000});
    return options_.replicates.value_or(
        std::max({affordable, std::uint64_t{4}, (kFewestRuns + cases - 1) / cases}));
  }

  static void require_room(std::uint64_t cases, std::uint64_t replicates) {
    constexpr double kBytesPerCase = 600;
    require_memory(static_cast<double>(cases) *
                       (kBytesPerCase + static_cast<double>(replicates * (sizeof(RunReply) + 24))),
                   "this audit", "ask for fewer cases or replicates");
  }

  void add_cases(const Batch& batch, const Cases& cases) {
    if (const auto listed = batch.steps.list(); !listed.empty())
      require_steps_one_by_one(listed.back(), "an audit");
    const std::vector<Probability> lengths = batch.steps.has_ever() && !batch.model.has_rates()
                                                 ? mean_lengths(batch, options_.machine)
                                                 : std::vector<Probability>();
    for (std::size_t start = 0; start < batch.starts.size(); ++start) {
      for (std::size_t step = 0; step < batch.steps.size(); ++step) {
        if (!cases.includes(batch.problem(start, step))) continue;
        cases_.push_back({batch.problem(start, step)});
        const Case& problem = cases_.back().problem;
        lengths_.push_back(batch.model.has_rates()       ? SimulationCost(problem).events()
                           : problem.horizon().is_ever() ? lengths[start]
                                                         : 0.0);
      }
    }
  }

  void ask(const Progress& progress) {
    const std::uint64_t replicates = *options_.replicates;
    const auto requests = [this, replicates, next = std::uint64_t{0},
                           seed = std::uint32_t{0}]() mutable -> std::optional<RunRequest> {
      if (next == cases_.size() * replicates) return std::nullopt;
      const CaseRuns& runs = cases_[next / replicates];
      seed = next++ % replicates == 0 ? first_seed(options_.seed, runs.problem) : seed + 1;
      return RunRequest{runs.problem, runs.walks, seed};
    };
    std::vector<double> costs;
    double total = 0;
    for (const CaseRuns& runs : cases_) {
      const double length = std::clamp(lengths_[costs.size()].to_double(), 1.0, 1e6);
      const Case& problem = runs.problem;
      costs.push_back(!problem.horizon().is_steps()
                          ? 1e-8 * length
                          : SimulationCost(problem).seconds(estimator_of(SimMethod::reference), 1));
      total += costs.back() * static_cast<double>(replicates);
    }
    double done = 0;
    std::uint64_t taken = 0;
    simulator_->parts().ask(requests, [&](const RunReply& reply) {
      const std::size_t index = taken++ / replicates;
      CaseRuns& runs = cases_.at(index);
      runs.sources.push_back(runs.sources.empty() ? first_seed(options_.seed, runs.problem)
                                                  : runs.sources.back() + 1);
      runs.replies.push_back(reply);
      if (progress) progress(std::min(1.0, (done += costs[index]) / total));
      return (impossible_estimate(reply, runs.walks, runs.problem, {}) + impossible_interval(reply))
          .empty();
    });
  }

  const Simulator* simulator_;
  /// With the walks and the replicates that were chosen.
  AuditOptions options_;
  std::vector<CaseRuns> cases_;
  std::vector<ExactCase> exact_;
  /// As mean_lengths() gives them, and 0 for a number of steps. With rates, roughly the events.
  std::vector<Probability> lengths_;
};

}  // namespace

Cases audit_cases(bool with_rectangles) {
  // Three of the first case's eight moves survive, so no uneven draw of moves can cancel out.
  const std::vector<Problem> problems{{Board(8), {}, {0, 1}, 1},
                                      {Board(8), {}, {0, 0}, 2},
                                      {Board(8), {}, {7, 6}, 3},
                                      {Board(8), {}, {3, 3}, 4},
                                      {Board(8), {}, {4, 3}, 10},
                                      {Board(6, with_rectangles ? 9 : 6), {}, {1, 5}, 2},
                                      {Board(with_rectangles ? 16 : 12, 12), {}, {9, 3}, 8},
                                      {Board(25), {}, {12, 12}, 20}};
  std::vector<Grid> grids;
  std::transform(problems.begin(), problems.end(), std::back_inserter(grids), grid_of);
  return Cases(std::move(grids));
}

AuditVerdict audit(const Cases& cases, const Simulator& simulator, const AuditOptions& options,
                   const std::function<void(const AuditedCase&)>& take, const Progress& progress) {
  return RunCollector(cases, simulator, options).run(cases, take, progress);
}

std::vector<AuditVerdict> audit_each(const Cases& cases, std::span<const Simulator> simulators,
                                     const AuditOptions& options, const Progress& progress) {
  const bool are_programs =
      std::ranges::all_of(simulators, [](const Simulator& one) { return one.parts().is_program; });
  AuditOptions alone = options;
  alone.machine.threads = 1;
  const std::size_t count = simulators.size();
  std::vector<AuditVerdict> verdicts(count);
  const auto work = [&](TaskCounter& counter, const Progress& whole) {
    for (std::uint64_t index = counter.take(); index < count; index = counter.take()) {
      const Progress part = [&](double done) {
        if (whole) whole((static_cast<double>(index) + done) / static_cast<double>(count));
      };
      try {
        verdicts[index] = audit(cases, simulators[index], are_programs ? alone : options, {}, part);
      } catch (const SolverError& error) {
        verdicts[index].solver_error = error;
      } catch (const UnclearReply& error) {
        verdicts[index].solver_error.emplace(error.what(), error.problem, "",
                                             SolverError::Cause::unclear_reply);
      }
    }
  };
  on_threads(count, are_programs ? options.machine : alone.machine, progress, work);
  return verdicts;
}

AuditVerdict audit(const Simulator& simulator, const AuditOptions& options) {
  return audit(audit_cases(simulator.parts().takes_rectangles), simulator, options);
}

AuditVerdict audit(const RunTable& table, const AuditOptions& options,
                   const std::function<void(const AuditedCase&)>& take, const Progress& progress) {
  const auto is_empty = [](const CaseRuns& runs) {
    return runs.replies.empty() || runs.walks - 1 >= kMaxWalks;
  };
  if (table.cases.empty() || std::any_of(table.cases.begin(), table.cases.end(), is_empty))
    throw BadInput(
        "a table of runs needs a case, and each case a run of 1 to 1e18 walks; add them");
  require_auditable(options, table.cases.size());
  AuditVerdict verdict =
      judge_runs(table.cases, exact_values(table.cases, options.machine, progress), table.notes,
                 false, options, take)
          .verdict;
  if (verdict.first_failure) verdict.first_failure->replay = audit_replay(table, options);
  return verdict;
}

}  // namespace knightwalk
