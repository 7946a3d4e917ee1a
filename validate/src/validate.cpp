#include "knightwalk/validate/validate.hpp"

#include <algorithm>
#include <cmath>

#include "knightwalk/base/resources.hpp"
#include "knightwalk/subjects/planted.hpp"
#include "knightwalk/validate/parts.hpp"
#include "validate/src/check/asking_again.hpp"
#include "validate/src/chunk_judge.hpp"
#include "validate/src/replay.hpp"

namespace knightwalk {

using namespace validate_detail;

namespace {

double clock_seconds(const ValidationCost& cost, const Machine& machine, const Executor& executor) {
  return cost.judging / machine.thread_count() +
         wall_seconds(cost.passes + cost.walks, machine, executor);
}

ValidateOptions with_planned_budgets(const Cases& cases, ValidateOptions options) {
  options.budgets = planned_budgets(cases, std::move(options.budgets));
  return options;
}

class Validation {
 public:
  /// The budgets must be planned. All three arguments must outlive it.
  Validation(const Cases& cases, std::span<const Solver> solvers, const ValidateOptions& options)
      : cases_(&cases),
        solvers_(solvers),
        options_(&options),
        methods_(planned_methods(cases, options)),
        judging_(cases, options, methods_, solvers.size()),
        schedule_(cases, methods_, plan_of(options.dispatcher)),
        noise_(solvers.size()) {
    if (options.part.index >= options.part.count)
      throw BadInput("a part's index must be below the number of parts; count them from 0");
    if (const GridPart part = options.part; part.count > 1) {
      const Division firsts = planned(plan_of(options.dispatcher), {"parts", part.count},
                                      [&] { return schedule_.cut_into(part.count); });
      schedule_.keep(firsts.at(part.index), firsts.at(part.index + 1));
    }
    for (const Grid& grid : cases.grids()) starts_ += count_cases(grid) / grid.steps.size();
    require_time(seconds(), "this validation", "ask for fewer walks or a smaller grid");
    for (const Solver& solver : solvers) solver.admit(cases);
  }

  [[nodiscard]] double seconds() const {
    ValidationCost cost = schedule_.cost();
    cost.judging *= static_cast<double>(solvers_.size());
    return clock_seconds(cost, options_->machine, executor_of(options_->dispatcher));
  }

  /// A verdict for each solver, on the cases of the part.
  std::vector<Verdict> run(const TakeCase& take, const Progress& progress) {
    for (const Solver& solver : solvers_) runs_.push_back(solver.begin(schedule_.batches()));
    Stages stages(progress, schedule_.cost().total());
    try {
      schedule_.for_each_stretch(
          [&](const Stretch& stretch) { judge_stretch(stretch, take, stages); });
    } catch (const SolverError&) {
      // A wrong answer outranks a later crash.
      if (solvers_.size() > 1 || !judging_.verdicts().front().first_failure) throw;
    }
    runs_.clear();
    std::vector<Verdict> verdicts = judging_.verdicts();
    for (std::size_t solver = 0; solver < solvers_.size(); ++solver) {
      verdicts[solver].solver_error = error_;
      if (auto& failure = verdicts[solver].first_failure) examine(*failure, solver);
    }
    return verdicts;
  }

 private:
  void judge_stretch(const Stretch& stretch, const TakeCase& take, Stages& stages) {
    std::optional<ReferenceData> reference;
    std::size_t first_start = 0;
    for (const Chunk& chunk : stretch.chunks) {
      const std::vector<AnsweredBatch> answered =
          ask(chunk, first_start, stages.next(chunk.cost.judging / 2));
      if (error_ && !any_off_the_table(answered)) throw SolverError(*error_);
      if (!reference)
        reference.emplace(stretch, methods_, *options_,
                          stages.next(stretch.cost.judging / 2 + stretch.cost.passes));
      reference->walk(chunk, first_start, starts_, judging_.judge(), stages.next(chunk.cost.walks));
      judging_.judge(answered, *reference, take);
      for (const AnsweredBatch& one : answered) note_errors(one, *reference);
      if (error_) throw SolverError(*error_);
      first_start = answered.back().first_start + answered.back().batch->starts.size();
    }
  }

  /// It ends with the batch in which a solver breaks.
  [[nodiscard]] std::vector<AnsweredBatch> ask(const Chunk& chunk, std::size_t first_start,
                                               const Progress& progress) {
    std::size_t starts = 0;
    for (const Batch& batch : chunk.batches) starts += batch.starts.size();
    Stages stages(progress, static_cast<double>(starts * runs_.size()));
    std::vector<AnsweredBatch> answered;
    for (const Batch& batch : chunk.batches) {
      std::vector<Replies>& replies =
          answered.emplace_back(AnsweredBatch{&batch, first_start}).replies;
      first_start += batch.starts.size();
      for (const Solver::BatchFunction& run : runs_) {
        error_ = replies
                     .emplace_back(replies_to(
                         batch, run, stages.next(static_cast<double>(batch.starts.size()))))
                     .error;
        if (error_ && solvers_.size() > 1) throw SolverError(*error_);
      }
      if (error_) break;
    }
    return answered;
  }

  /// Whether simulation might reject any answer. If not, a crash is reported without waiting.
  [[nodiscard]] bool any_off_the_table(std::span<const AnsweredBatch> chunk) {
    for (const AnsweredBatch& answered : chunk) {
      const Replies& replies = answered.replies.front();
      if (replies.count == 0) break;
      const Solver::Answers table = solve(*answered.batch, reference_method(*answered.batch));
      for (std::size_t place = 0; place < replies.count; ++place) {
        const std::size_t start = place % table.size();
        const std::size_t step = place / table.size();
        const Probability exact = table[start].values[step];
        if (!judging_.judge().is_within_tolerance(replies.answers[start].values[step], exact,
                                                  abs(exact)))
          return true;
      }
    }
    return false;
  }

  void note_errors(const AnsweredBatch& answered, const ReferenceData& reference) {
    const Batch& batch = *answered.batch;
    if (batch.quantity.is_total()) return;
    for (std::size_t solver = 0; solver < solvers_.size(); ++solver) {
      if (solvers_[solver].is_our_own()) continue;
      const Replies& replies = answered.replies[solver];
      for (std::size_t start = 0; start < batch.starts.size() && !noise_[solver].is_full();
           ++start) {
        for (std::size_t step = 0; step < batch.steps.size() && replies.has(start, step); ++step) {
          if (cases_->is_filtered() && !cases_->includes(batch.problem(start, step))) continue;
          noise_[solver].add(replies.answers[start].values[step],
                             reference.survival(answered.first_start + start, step));
        }
      }
    }
  }

  /// Asks the solver again, to tell what kind of failure it is.
  void examine(Failure& failure, std::size_t index) {
    const Solver& solver = solvers_[index];
    failure.replay = validate_replay(failure, solver, *options_, judging_.judge().test_alpha());
    failure.got_text = solver.notes().answer_text(failure.problem, failure.got);
    const auto alone = answer_alone(solver, failure.problem, failure.accepted);
    failure.looks_random = !bug_in(solver) && noise_[index].shows(solver, failure.problem, alone);
    failure.passes_alone =
        !failure.looks_random && cases_->count() > 1 && alone && failure.accepted.contains(*alone);
  }

  const Cases* cases_;
  std::span<const Solver> solvers_;
  const ValidateOptions* options_;
  std::vector<PlannedMethod> methods_;
  ChunkJudge judging_;
  Schedule schedule_;
  std::vector<SamplingNoise> noise_;
  std::uint64_t starts_ = 0;
  std::vector<Solver::BatchFunction> runs_;
  std::optional<SolverError> error_;
};

}  // namespace

Verdict validate_part(const Cases& cases, const Solver& solver, const ValidateOptions& options,
                      const TakeCase& take, const Progress& progress) {
  return Validation(cases, {&solver, 1}, options).run(take, progress).front();
}

Verdict completed(Verdict verdict, const Cases& cases, const ValidateOptions& options) {
  if (options.part.count > 1 && !verdict.solver_error) {
    Verdict others;
    others.cases = others.unresolved = others.missing = cases.count() - verdict.cases;
    if (others.cases > 0) others.worst_detectable = HUGE_VAL;
    merge(verdict, others);
  }
  // The methods are told in the order in which they were asked for.
  const auto place = [&](const Effort& effort) {
    return std::ranges::find(options.budgets, effort.method, &MethodBudget::method);
  };
  std::sort(verdict.effort.begin(), verdict.effort.end(),
            [&](const Effort& a, const Effort& b) { return place(a) < place(b); });
  verdict.resolve = planned_resolve(options);
  verdict.tolerance = options.tolerance;
  verdict.only_squares = cases.has_only_squares();
  verdict.has_both_signs = std::ranges::any_of(cases.grids(), [](const Grid& grid) {
    return grid.quantity.is_total() && grid.quantity.reward().has_both_signs();
  });
  if (auto& shortfall = verdict.shortfall; shortfall && shortfall->walks_needed) {
    const Schedule needed(cases, {{shortfall->method, shortfall->walks_needed}});
    shortfall->seconds_needed = clock_seconds(needed.cost(), options.machine, local_executor());
  }
  return verdict;
}

bool is_best_divided(const Cases& cases, const Solver& solver, const ValidateOptions& options,
                     std::uint64_t parts) {
  // Of the user's solver nothing is known, but few are faster than this.
  constexpr double kSecondsOfAnAnswer = 1e-5;
  const Schedule schedule(cases, planned_methods(cases, options));
  ValidationCost cost = schedule.cost();
  const double largest_share = schedule.largest_part(parts) / cost.total();
  if (!solver.is_our_own()) cost.judging += kSecondsOfAnAnswer * static_cast<double>(cases.count());
  return largest_share * cost.total() <
         cost.judging + (cost.passes + cost.walks) / static_cast<double>(parts);
}

Verdict validate(const Cases& cases, const Solver& solver, const ValidateOptions& options,
                 const TakeCase& take, const Progress& progress) {
  const ValidateOptions own = with_planned_budgets(cases, options);
  return completed(validate_part(cases, solver, own, take, progress), cases, own);
}

Verdict validate(const Grid& grid, const Solver& solver, const ValidateOptions& options,
                 const TakeCase& take, const Progress& progress) {
  return validate(Cases(grid), solver, options, take, progress);
}

std::vector<Verdict> validate_each(const Grid& grid, std::span<const Solver> solvers,
                                   const ValidateOptions& options, const Progress& progress) {
  const Cases cases(grid);
  const ValidateOptions own = with_planned_budgets(cases, options);
  std::vector<Verdict> verdicts = Validation(cases, solvers, own).run({}, progress);
  for (Verdict& verdict : verdicts) verdict = completed(std::move(verdict), cases, own);
  return verdicts;
}

double validation_seconds(const Cases& cases, std::span<const Solver> solvers,
                          const ValidateOptions& options) {
  return Validation(cases, solvers, with_planned_budgets(cases, options)).seconds();
}

}  // namespace knightwalk
