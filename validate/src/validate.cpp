#include "knightwalk/validate/validate.hpp"

#include <algorithm>
#include <numeric>
#include <set>
#include <stdexcept>

#include "budget.hpp"
#include "chunks.hpp"
#include "findings.hpp"
#include "knightwalk/model/limits.hpp"
#include "knightwalk/sim/cost.hpp"
#include "replay.hpp"

namespace knightwalk {
namespace {

/// What a budget that is chosen for the user may cost, by the estimate for one core.
constexpr double kChosenBudgetSeconds = 60;

/// Leaves `walks` at 0 only for the one method, if any, whose budget follows from `resolve`.
std::vector<MethodBudget> settled_methods(const ValidateOptions& options) {
  std::vector<MethodBudget> methods = options.methods;
  std::set<SimMethod> seen;
  for (MethodBudget& budget : methods) seen.insert(budget.method = chosen(budget.method));
  if (methods.empty() || seen.size() < methods.size()) {
    throw std::invalid_argument("list at least one simulation method, and each only once");
  }
  const SimMethod fastest = seen.contains(SimMethod::walkers) ? SimMethod::walkers : *seen.begin();
  for (MethodBudget& budget : methods) {
    if (budget.walks == 0 && !(options.resolve && budget.method == fastest)) {
      budget.walks = kDefaultWalks;
    }
  }
  return methods;
}

/// All that is known of one start before it is simulated.
struct Answered {
  Curve<Probability> answers;
  Curve<Probability> table;
  Curve<Certainty> certainties;

  [[nodiscard]] Truth truth(std::size_t step) const {
    return {table.values[step], certainties.values[step]};
  }
};

Outcome combined(const std::vector<Evidence>& evidence) {
  Outcome outcome = Outcome::inconclusive;
  for (const Evidence& one : evidence) {
    if (one.outcome == Outcome::fail) return Outcome::fail;
    if (one.outcome == Outcome::pass) outcome = Outcome::pass;
  }
  return outcome;
}

class Validation {
 public:
  Validation(const Grid& grid, const Solver& solver, const ValidateOptions& options)
      : grid_(&grid),
        solver_(&solver),
        options_(&options),
        methods_(settled_methods(options)),
        cases_(count_cases(grid)),
        judge_(options, cases_) {}

  Verdict run(const std::function<void(const JudgedCase&)>& take, const Progress& progress) {
    const Chunks chunks(*grid_, {}, [&](const Batch& batch) {
      double seconds = solving_seconds(batch);
      for (const MethodBudget budget : methods_) seconds += walking_seconds(batch, budget);
      return seconds;
    });
    require_time(chunks.seconds(), "this validation", "ask for fewer walks or a smaller grid");

    Findings findings(judge_);
    const auto record = [&](const JudgedCase& judged, Truth truth) {
      findings.add(judged, truth);
      if (take) take(judged);
    };
    chunks.for_each([&](std::span<const Batch> chunk,
                        const Progress& part) { judge_chunk(chunk, record, part); },
                    progress);
    return completed(findings.verdict());
  }

 private:
  /// The solver, the table and the search for certain cases each make a pass.
  static double solving_seconds(const Batch& batch) {
    return 2.5 * estimated_seconds(batch, ExactMethod::table);
  }

  [[nodiscard]] double walking_seconds(const Batch& batch, MethodBudget budget) const {
    const std::uint64_t walks = budget.walks != 0 ? budget.walks : kDefaultWalks;
    return simulation_seconds(batch, budget.method, walks) / options_->machine.thread_count();
  }

  [[nodiscard]] std::vector<Answered> answer(std::span<const Batch> chunk, Stages& stages) const {
    std::vector<Answered> answered;
    for (const Batch& batch : chunk) {
      const double seconds = solving_seconds(batch) / 2;
      auto answers = (*solver_)(batch, stages.next(seconds));
      auto table = solve(batch, ExactMethod::table, stages.next(seconds));
      auto certain = certainties(batch);
      for (std::size_t i = 0; i < answers.size(); ++i) {
        answered.push_back({std::move(answers[i]), std::move(table[i]), std::move(certain[i])});
      }
    }
    return answered;
  }

  /// Goes by the table and never by the walks, for a test that chose its own end would not be
  /// exact.
  std::uint64_t chosen_walks(const SimJob& job, SimMethod method, const Answered& known) {
    const auto starts = static_cast<double>(cases_) / static_cast<double>(job.steps.size());
    const std::uint64_t most =
        round_budget(kChosenBudgetSeconds / starts /
                     seconds_per_walk({job.board, job.moves, job.start, job.steps.last()}, method));
    std::uint64_t walks = kDefaultWalks;
    for (std::size_t step = 0; step < job.steps.size(); ++step) {
      walks = walks_to_resolve(judge_, known.truth(step), walks, most).value_or(most);
    }
    return walks;
  }

  template <class Record>
  void judge_chunk(std::span<const Batch> chunk, Record record, const Progress& progress) {
    double seconds = 0;
    std::vector<double> method_seconds(methods_.size());
    for (const Batch& batch : chunk) {
      seconds += solving_seconds(batch);
      for (std::size_t m = 0; m < methods_.size(); ++m) {
        method_seconds[m] += walking_seconds(batch, methods_[m]);
      }
    }
    Stages stages(progress, std::accumulate(method_seconds.begin(), method_seconds.end(), seconds));

    const std::vector<Answered> answered = answer(chunk, stages);
    std::vector<SimJob> jobs = jobs_of(chunk);
    std::vector<std::vector<Curve<Tally>>> tallies;
    for (const MethodBudget budget : methods_) {
      for (std::size_t i = 0; i < jobs.size(); ++i) {
        jobs[i].walks =
            budget.walks != 0 ? budget.walks : chosen_walks(jobs[i], budget.method, answered[i]);
      }
      const SimOptions how{
          .method = budget.method, .seed = options_->seed, .machine = options_->machine};
      tallies.push_back(simulate(jobs, how, stages.next(method_seconds[tallies.size()])));
    }

    JudgedCase judged;
    judged.evidence.resize(methods_.size());
    for (std::size_t i = 0; i < jobs.size(); ++i) {
      judged.problem = {jobs[i].board, jobs[i].moves, jobs[i].start};
      for (std::size_t step = 0; step < jobs[i].steps.size(); ++step) {
        const Truth truth = answered[i].truth(step);
        judged.problem.steps = jobs[i].steps[step];
        judged.answer = answered[i].answers.values[step];
        judged.certainty = truth.certainty;
        for (std::size_t m = 0; m < methods_.size(); ++m) {
          judged.evidence[m] =
              judge_.weigh(judged.answer, truth, methods_[m].method, tallies[m][i].values[step]);
        }
        judged.outcome = combined(judged.evidence);
        record(judged, truth);
      }
    }
  }

  [[nodiscard]] Verdict completed(Verdict verdict) const {
    if (auto& failure = verdict.first_failure) {
      failure->replay = replay_command(*failure, *grid_, *solver_, *options_, judge_.test_alpha());
    }
    if (auto& shortfall = verdict.shortfall; shortfall && shortfall->walks_needed) {
      const auto seconds = [&, walks = *shortfall->walks_needed](const Batch& batch) {
        double sum = 0;
        for (const MethodBudget budget : methods_)
          sum += walking_seconds(batch, {budget.method, walks});
        return sum;
      };
      shortfall->seconds_needed = Chunks(*grid_, {}, seconds).seconds();
    }
    return verdict;
  }

  const Grid* grid_;
  const Solver* solver_;
  const ValidateOptions* options_;
  std::vector<MethodBudget> methods_;
  std::uint64_t cases_;
  Judge judge_;
};

}  // namespace

Verdict validate(const Grid& grid, const Solver& solver, const ValidateOptions& options,
                 const std::function<void(const JudgedCase&)>& take, const Progress& progress) {
  return Validation(grid, solver, options).run(take, progress);
}

}  // namespace knightwalk
