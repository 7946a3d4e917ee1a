#include "knightwalk/validate/validate.hpp"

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
  for (const Evidence& one : evidence) {
    if (one.outcome == Outcome::fail) return Outcome::fail;
    if (one.outcome == Outcome::pass) outcome = Outcome::pass;
  }
  return outcome;
}

class Validation {
 public:
  Validation(const Grid& grid, std::span<const Solver> solvers, const ValidateOptions& options)
      : grid_(&grid),
        solvers_(solvers),
        options_(&options),
        methods_(settled_methods(options)),
        cases_(count_cases(grid)),
        judge_(options, settled_resolve(options), cases_),
        chunks_(grid, {.cases = 1U << 18U}, [this](const Batch& batch) {
          return solving_seconds(batch) + witness_seconds(batch);
        }) {
    require_time(chunks_.seconds(), "this validation", "ask for fewer walks or a smaller grid");
  }

  [[nodiscard]] double seconds() const { return chunks_.seconds(); }

  std::vector<Verdict> run(const Take& take, const Progress& progress) {
    std::vector<Findings> findings(solvers_.size(), {judge_, sharpest_method(methods_)});
    chunks_.for_each([&](std::span<const Batch> chunk,
                         const Progress& part) { judge_chunk(chunk, findings, take, part); },
                     progress);
    std::vector<Verdict> verdicts;
    for (const Solver& solver : solvers_) {
      verdicts.push_back(completed(findings[verdicts.size()].verdict(), solver));
    }
    return verdicts;
  }

 private:
  [[nodiscard]] double solving_seconds(const Batch& batch) const {
    return static_cast<double>(solvers_.size()) * estimated_seconds(batch, ExactMethod::table);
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
        auto curves =
            solvers_[solver](batch, stages.next(estimated_seconds(batch, ExactMethod::table)));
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
    const std::size_t steps = grid_->steps.size();
    const Witnesses witnesses(chunk, methods_, *options_, cases_ / steps, judge_,
                              stages.next(witnessing));

    JudgedCase judged;
    judged.evidence.resize(methods_.size());
    for (std::size_t index = 0; index < witnesses.starts() * steps; ++index) {
      const Truth truth = witnesses.truth(index / steps, index % steps);
      judged.problem = truth.problem;
      judged.certainty = truth.certainty;
      for (std::size_t method = 0; method < methods_.size(); ++method) {
        Evidence& evidence = judged.evidence[method];
        evidence = witnesses.evidence(method, index / steps, index % steps);
        evidence.detectable = judge_.detectable(truth, evidence.method, evidence.tally.walks);
      }
      for (std::size_t solver = 0; solver < solvers_.size(); ++solver) {
        judged.answer = answers[solver][index / steps].values[index % steps];
        for (Evidence& evidence : judged.evidence) judge_.weigh(judged.answer, truth, evidence);
        judged.outcome = combined(judged.evidence);
        findings[solver].add(judged, truth);
        if (take) take(judged);
      }
    }
  }

  [[nodiscard]] Verdict completed(Verdict verdict, const Solver& solver) const {
    if (auto& failure = verdict.first_failure) {
      failure->replay = replay_command(*failure, *grid_, solver, *options_, judge_.test_alpha());
      failure->needs_earlier_cases = solver.remembers();
    }
    if (auto& shortfall = verdict.shortfall; shortfall && shortfall->walks_needed) {
      const std::vector<MethodBudget> needed{{shortfall->method, *shortfall->walks_needed}};
      shortfall->seconds_needed = Chunks(*grid_, {}, [&](const Batch& batch) {
                                    return Witnesses::seconds(batch, needed, options_->machine);
                                  }).seconds();
    }
    return verdict;
  }

  const Grid* grid_;
  std::span<const Solver> solvers_;
  const ValidateOptions* options_;
  std::vector<MethodBudget> methods_;
  std::uint64_t cases_;
  Judge judge_;
  Chunks chunks_;
};

}  // namespace

Verdict validate(const Grid& grid, const Solver& solver, const ValidateOptions& options,
                 const Take& take, const Progress& progress) {
  return Validation(grid, {&solver, 1}, options).run(take, progress).front();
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
