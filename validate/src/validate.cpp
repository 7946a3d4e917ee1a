#include "knightwalk/validate/validate.hpp"

#include <cmath>

#include <algorithm>
#include <iterator>

#include "budget.hpp"
#include "chunks.hpp"
#include "findings.hpp"
#include "knightwalk/model/limits.hpp"
#include "replay.hpp"
#include "witnesses.hpp"

namespace knightwalk {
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
        methods_(settled_methods(options)),
        judge_(options, settled_resolve(options), cases.count()) {
    for (const Grid& grid : cases.grids()) {
      chunks_.emplace_back(grid, kValidationLimits, [this](const Batch& batch) {
        return solving_seconds(batch) + witness_seconds(batch);
      });
      seconds_ += chunks_.back().seconds();
      starts_ += count_cases(grid) / grid.steps.size();
    }
    require_time(seconds_, "this validation", "ask for fewer walks or a smaller grid");
    for (const Solver& solver : solvers) solver.admit(cases);
  }

  [[nodiscard]] double seconds() const { return seconds_; }

  std::vector<Verdict> run(const Take& take, const Progress& progress) {
    std::vector<Findings> findings(solvers_.size(), {judge_, sharpest_method(methods_)});
    for (const Solver& solver : solvers_)
      runs_.push_back(solver.begin(batches_of(*cases_, kValidationLimits)));
    Stages stages(progress, seconds_);
    for (const Chunks& chunks : chunks_) {
      chunks.for_each([&](std::span<const Batch> chunk,
                          const Progress& part) { judge_chunk(chunk, findings, take, part); },
                      stages.next(chunks.seconds()));
    }
    runs_.clear();
    std::vector<Verdict> verdicts;
    for (const Solver& solver : solvers_) {
      verdicts.push_back(completed(findings[verdicts.size()].verdict(), solver));
    }
    return verdicts;
  }

 private:
  [[nodiscard]] double solving_seconds(const Batch& batch) const {
    return static_cast<double>(solvers_.size()) * solve_seconds(batch, ExactMethod::table);
  }

  [[nodiscard]] double witness_seconds(const Batch& batch) const {
    return Witnesses::seconds(batch, methods_, options_->machine);
  }

  /// For each solver, a curve for each start of the chunk.
  [[nodiscard]] std::vector<Solver::Answers> answer(std::span<const Batch> chunk,
                                                    Stages& stages) const {
    std::vector<Solver::Answers> answers(solvers_.size());
    for (std::size_t solver = 0; solver < solvers_.size(); ++solver) {
      for (const Batch& batch : chunk) {
        auto curves = runs_[solver](batch, stages.next(solve_seconds(batch, ExactMethod::table)));
        std::move(curves.begin(), curves.end(), std::back_inserter(answers[solver]));
      }
    }
    return answers;
  }

  void judge_chunk(std::span<const Batch> chunk, std::vector<Findings>& findings, const Take& take,
                   const Progress& progress) {
    const double witnessing =
        sum_over_batches(chunk, [&](const Batch& batch) { return witness_seconds(batch); });
    const double solving =
        sum_over_batches(chunk, [&](const Batch& batch) { return solving_seconds(batch); });
    Stages stages(progress, solving + witnessing);
    const std::vector<Solver::Answers> answers = answer(chunk, stages);
    const std::size_t steps = chunk.front().steps.size();
    const Witnesses witnesses(chunk, methods_, *options_, starts_, judge_, stages.next(witnessing));

    JudgedCase judged;
    judged.evidence.resize(methods_.size());
    for (std::size_t index = 0; index < witnesses.starts() * steps; ++index) {
      const Truth truth = witnesses.truth(index / steps, index % steps);
      if (!cases_->includes(truth.problem)) continue;
      judged.problem = truth.problem;
      judged.certainty = truth.certainty;
      for (std::size_t method = 0; method < methods_.size(); ++method) {
        Evidence& evidence = judged.evidence[method];
        evidence = witnesses.evidence(method, index / steps, index % steps);
        evidence.detectable = evidence.is_missing()
                                  ? HUGE_VAL
                                  : judge_.detectable(truth, evidence.method, evidence.tally.walks);
      }
      for (std::size_t solver = 0; solver < solvers_.size(); ++solver) {
        judged.got = answers[solver][index / steps].values[index % steps];
        for (Evidence& evidence : judged.evidence) judge_.weigh(judged.got, truth, evidence);
        judged.outcome = combined(judged.evidence);
        findings[solver].add(judged, truth);
        if (take) take(judged);
      }
    }
  }

  [[nodiscard]] Verdict completed(Verdict verdict, const Solver& solver) const {
    verdict.only_squares = !cases_->has_rectangles();
    if (auto& failure = verdict.first_failure) {
      failure->replay = validate_replay(*failure, *cases_, solver, *options_, judge_.test_alpha());
      failure->got_text = solver.notes().answer_text(failure->problem, failure->got);
      const auto alone = verdict.cases > 1 ? answer_alone(solver, failure->problem) : std::nullopt;
      failure->passes_alone = alone && failure->accepted.contains(*alone);
    }
    if (auto& shortfall = verdict.shortfall; shortfall && shortfall->walks_needed) {
      const std::vector<MethodBudget> needed{{shortfall->method, *shortfall->walks_needed}};
      const auto seconds = [&](const Batch& batch) {
        return Witnesses::seconds(batch, needed, {options_->machine.threads});
      };
      for (const Grid& grid : cases_->grids())
        shortfall->seconds_needed += Chunks(grid, {}, seconds).seconds();
    }
    return verdict;
  }

  const Cases* cases_;
  std::span<const Solver> solvers_;
  const ValidateOptions* options_;
  std::vector<MethodBudget> methods_;
  Judge judge_;
  std::vector<Chunks> chunks_;
  double seconds_ = 0;
  std::uint64_t starts_ = 0;
  std::vector<Solver::BatchFunction> runs_;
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
