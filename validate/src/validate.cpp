#include "knightwalk/validate/validate.hpp"

#include <cmath>

#include <algorithm>

#include "base/src/resources.hpp"
#include "knightwalk/subjects/planted.hpp"
#include "model/src/chunks.hpp"
#include "subjects/src/replies.hpp"
#include "validate/src/budget.hpp"
#include "validate/src/reference_data.hpp"
#include "validate/src/replay.hpp"
#include "validate/src/verdict_builder.hpp"

namespace knightwalk {

using namespace base_detail;
using namespace model_detail;
using namespace sim_detail;
using namespace subjects_detail;
using namespace validate_detail;

namespace {

using Take = std::function<void(const JudgedCase&)>;

Outcome combined(const std::vector<Evidence>& evidence) {
  Outcome outcome = Outcome::inconclusive;
  bool is_whole = true;
  for (const Evidence& one : evidence) {
    if (one.outcome == Outcome::fail) return Outcome::fail;
    if (one.outcome == Outcome::pass) outcome = Outcome::pass;
    is_whole &= !one.is_missing();
  }
  return is_whole ? outcome : Outcome::inconclusive;
}

constexpr Chunks::Limits kValidationLimits{.cases = 1U << 18U};

class Validation {
 public:
  Validation(const Cases& cases, std::span<const Solver> solvers, const ValidateOptions& options)
      : cases_(&cases),
        solvers_(solvers),
        options_(&options),
        methods_(planned_methods(options)),
        judge_(options, methods_, cases.count()) {
    for (const Grid& grid : cases.grids()) {
      require_steps_one_by_one(grid.steps.last(), "a validation");
      // No other method can stand in for the table.
      chunks_.emplace_back(grid, kValidationLimits, [this](const Batch& batch) {
        const double solving =
            with_remedy("a validation needs it, so ask for fewer steps or a smaller board",
                        [&] { return solving_seconds(batch); });
        return solving + reference_seconds(batch);
      });
      seconds_ += chunks_.back().seconds();
      starts_ += count_cases(grid) / grid.steps.size();
    }
    require_time(seconds_, "this validation", "ask for fewer walks or a smaller grid");
    for (const Solver& solver : solvers) solver.admit(cases);
  }

  [[nodiscard]] double seconds() const { return seconds_; }

  std::vector<Verdict> run(const Take& take, const Progress& progress) {
    std::vector<VerdictBuilder> builders(solvers_.size(), {judge_, sharpest_of(methods_).method()});
    for (const Solver& solver : solvers_)
      runs_.push_back(solver.begin(batches_of(*cases_, kValidationLimits)));
    Stages stages(progress, seconds_);
    try {
      for (const Chunks& chunks : chunks_) {
        chunks.for_each([&](std::span<const Batch> chunk,
                            const Progress& part) { judge_chunk(chunk, builders, take, part); },
                        stages.next(chunks.seconds()));
      }
    } catch (const SolverError&) {
      // A wrong answer outranks a later crash.
      if (solvers_.size() > 1 || !builders.front().verdict().first_failure) throw;
    }
    runs_.clear();
    std::vector<Verdict> verdicts;
    for (const Solver& solver : solvers_) {
      verdicts.push_back(completed(builders[verdicts.size()], solver));
    }
    return verdicts;
  }

 private:
  [[nodiscard]] double solving_seconds(const Batch& batch) const {
    return static_cast<double>(solvers_.size()) * solve_seconds(batch, ExactMethod::table);
  }

  [[nodiscard]] double reference_seconds(const Batch& batch) const {
    return ReferenceData::seconds(batch, methods_, options_->machine,
                                  executor_of(options_->dispatcher));
  }

  /// For each solver, its replies to each batch. The chunk is cut where a solver breaks.
  [[nodiscard]] std::vector<std::vector<Replies>> ask(std::span<const Batch>& chunk,
                                                      Stages& stages) {
    std::vector<std::vector<Replies>> replies(solvers_.size());
    for (std::size_t index = 0; index < chunk.size(); ++index) {
      for (std::size_t solver = 0; solver < solvers_.size(); ++solver) {
        replies[solver].push_back(
            replies_to(chunk[index], runs_[solver],
                       stages.next(solve_seconds(chunk[index], ExactMethod::table))));
        if (!replies[solver].back().error) continue;
        error_ = replies[solver].back().error;
        if (solvers_.size() > 1) throw SolverError(*error_);
        chunk = chunk.first(index + 1);
      }
    }
    return replies;
  }

  /// Whether simulation might reject any of them. If not, a crash is reported without waiting.
  [[nodiscard]] bool any_off_the_table(std::span<const Batch> chunk,
                                       const std::vector<Replies>& replies) const {
    for (std::size_t index = 0; index < chunk.size() && replies[index].count > 0; ++index) {
      const Solver::Answers table = solve(chunk[index], ExactMethod::table);
      for (std::size_t place = 0; place < replies[index].count; ++place) {
        const std::size_t start = place % table.size();
        const std::size_t step = place / table.size();
        if (!judge_.is_within_tolerance(replies[index].answers[start].values[step],
                                        table[start].values[step]))
          return true;
      }
    }
    return false;
  }

  void judge_chunk(std::span<const Batch> chunk, std::vector<VerdictBuilder>& builders,
                   const Take& take, const Progress& progress) {
    const double referencing =
        sum_over_batches(chunk, [&](const Batch& batch) { return reference_seconds(batch); });
    const double solving =
        sum_over_batches(chunk, [&](const Batch& batch) { return solving_seconds(batch); });
    Stages stages(progress, solving + referencing);
    const std::vector<std::vector<Replies>> replies = ask(chunk, stages);
    if (error_ && !any_off_the_table(chunk, replies.front())) throw SolverError(*error_);
    const ReferenceData reference(chunk, methods_, *options_, starts_, judge_,
                                  stages.next(referencing));
    JudgedCase judged;
    std::size_t job = 0;
    for (std::size_t batch = 0; batch < chunk.size(); ++batch) {
      for (std::size_t start = 0; start < chunk[batch].starts.size(); ++start, ++job) {
        for (std::size_t step = 0; step < chunk[batch].steps.size(); ++step) {
          const Truth truth = reference.truth(job, step);
          // Only a lone solver's replies are ever cut short.
          const bool is_answered = replies.front()[batch].has(start, step);
          if (!cases_->includes(truth.problem) || (error_ && !is_answered)) continue;
          gather(judged, truth, reference, job, step, is_answered);
          for (std::size_t solver = 0; solver < solvers_.size(); ++solver) {
            weigh(judged, replies[solver][batch].answers[start].values[step], truth);
            builders[solver].add(judged, truth);
            if (take) take(judged);
          }
        }
      }
    }
    if (error_) throw SolverError(*error_);
  }

  /// Without an answer, as in a store that was cut short, the evidence counts as missing too.
  void gather(JudgedCase& judged, const Truth& truth, const ReferenceData& reference,
              std::size_t job, std::size_t step, bool is_answered) {
    judged.problem = truth.problem;
    judged.certainty = truth.certainty;
    judged.evidence.resize(methods_.size());
    for (std::size_t method = 0; method < methods_.size(); ++method) {
      Evidence& evidence = judged.evidence[method];
      evidence = reference.evidence(method, job, step);
      if (!is_answered) evidence.tally = {};
      evidence.detectable = evidence.is_missing()
                                ? HUGE_VAL
                                : judge_.detectable(truth, evidence.method, evidence.tally.walks);
    }
  }

  void weigh(JudgedCase& judged, Probability answer, const Truth& truth) const {
    judged.got = answer;
    for (Evidence& evidence : judged.evidence) judge_.weigh(answer, truth, evidence);
    judged.outcome = combined(judged.evidence);
  }

  [[nodiscard]] Verdict completed(const VerdictBuilder& builder, const Solver& solver) const {
    Verdict verdict = builder.verdict();
    verdict.only_squares = !cases_->has_rectangles();
    verdict.solver_error = error_;
    if (auto& failure = verdict.first_failure) {
      failure->replay = validate_replay(*failure, *cases_, solver, *options_, judge_.test_alpha());
      failure->got_text = solver.notes().answer_text(failure->problem, failure->got);
      const auto alone = answer_alone(solver, failure->problem);
      failure->looks_random =
          !bug_in(solver) && builder.noise().shows(solver, failure->problem, alone);
      failure->passes_alone = !failure->looks_random && verdict.cases > 1 && alone &&
                              failure->accepted.contains(*alone);
    }
    if (auto& shortfall = verdict.shortfall; shortfall && shortfall->walks_needed) {
      const std::vector<PlannedMethod> needed{{&sharpest_of(methods_), shortfall->walks_needed}};
      const auto seconds = [&](const Batch& batch) {
        return ReferenceData::seconds(batch, needed, options_->machine, local_executor());
      };
      for (const Grid& grid : cases_->grids())
        shortfall->seconds_needed += Chunks(grid, {}, seconds).seconds();
    }
    return verdict;
  }

  const Cases* cases_;
  std::span<const Solver> solvers_;
  const ValidateOptions* options_;
  std::vector<PlannedMethod> methods_;
  Judge judge_;
  std::vector<Chunks> chunks_;
  double seconds_ = 0;
  std::uint64_t starts_ = 0;
  std::vector<Solver::BatchFunction> runs_;
  std::optional<SolverError> error_;
};

}  // namespace

Verdict validate(const Cases& cases, const Solver& solver, const ValidateOptions& options,
                 const Take& take, const Progress& progress) {
  return Validation(cases, {&solver, 1}, options).run(take, progress).front();
}

Verdict validate(const Grid& grid, const Solver& solver, const ValidateOptions& options,
                 const Take& take, const Progress& progress) {
  return validate(Cases(grid), solver, options, take, progress);
}

std::vector<Verdict> validate_each(const Grid& grid, std::span<const Solver> solvers,
                                   const ValidateOptions& options, const Progress& progress) {
  return Validation(grid, solvers, options).run({}, progress);
}

double validation_seconds(const Grid& grid, std::span<const Solver> solvers,
                          const ValidateOptions& options) {
  return Validation(grid, solvers, options).seconds();
}

}  // namespace knightwalk
