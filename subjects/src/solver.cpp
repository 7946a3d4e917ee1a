#include "knightwalk/subjects/solver.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <limits>

#include "knightwalk/base/limits.hpp"
#include "knightwalk/base/text.hpp"

namespace knightwalk {

void SolverNotes::add_word(const Case& problem, std::string_view word) {
  constexpr std::size_t kMostWords = 100;
  if (words.size() < kMostWords) words.emplace_back(problem, in_quotes(word));
}

std::string SolverNotes::answer_text(const Case& problem, Probability answer) const {
  if (!std::isnan(answer.mantissa())) return to_string(answer);
  const auto word = std::find_if(words.begin(), words.end(),
                                 [&](const auto& entry) { return entry.first == problem; });
  return word != words.end() ? word->second : "nan";
}

std::array<int, 4> four_numbers(const Case& problem) {
  const int side = std::min(problem.model.extent()[0], kMaxSide);
  if (problem.horizon().is_ever())
    throw BadInput(
        "a function of (n, k, row, col) needs a finite k; give `steps`, or let it take a Case");
  if (problem.model != Model(Board(side)) || !problem.start.is_fixed() ||
      problem.horizon() > std::numeric_limits<int>::max()) {
    throw BadInput(fmt::format(
        "a function of (n, k, row, col) cannot be asked the {}; let it take a Problem or a Case",
        to_string(problem)));
  }
  const Cell start = problem.start.cell();
  return {side, static_cast<int>(problem.steps()), start.row, start.col};
}

Solver::Solver(ExactMethod method, const Machine& machine)
    : Solver(
          "the exact solver",
          [=](const Batch& batch, const Progress& progress) {
            return solve(batch, method, progress, machine);
          },
          {}, method) {
  if (method != ExactMethod::automatic) {
    name_ += fmt::format(" ({})", name_in(kExactMethods, method));
    arguments_ = {{"exact_method", std::string(name_in(kExactMethods, method))}};
  }
}

Solver::Solver(std::string name, BatchFunction answer, Settings arguments, SolverSpec spec)
    : Solver(std::move(name), Stateful{[answer = std::move(answer)](const Upcoming& /*upcoming*/) {
               return answer;
             }},
             std::move(arguments), std::move(spec)) {}

Solver::Solver(std::string name, Stateful stateful, Settings arguments, SolverSpec spec)
    : name_(std::move(name)),
      stateful_(std::move(stateful)),
      arguments_(std::move(arguments)),
      spec_(std::move(spec)) {
  if (!stateful_.notes) stateful_.notes = std::make_shared<SolverNotes>();
}

std::optional<ExactMethod> Solver::method() const {
  const auto* const method = std::get_if<ExactMethod>(&spec_);
  return method != nullptr ? std::optional(*method) : std::nullopt;
}

void Solver::admit(const Cases& cases) const {
  if (stateful_.admit) stateful_.admit(cases);
}

Solver::BatchFunction Solver::begin(Upcoming upcoming) const {
  return [name = name_, answer = stateful_.begin(std::move(upcoming))](const Batch& batch,
                                                                       const Progress& progress) {
    Answers answers = answer(batch, progress);
    const auto is_whole = [&](const auto& curve) {
      return curve.values.size() == batch.steps.size();
    };
    if (answers.size() != batch.starts.size() ||
        !std::all_of(answers.begin(), answers.end(), is_whole)) {
      throw BadInput(fmt::format(
          "{} did not answer every case; return a curve of {} for each of the batch's {}", name,
          counted(batch.steps.size(), "value"), counted(batch.starts.size(), "start")));
    }
    return answers;
  };
}

Solver::Answers Solver::operator()(const Batch& batch, const Progress& progress) const {
  return begin([only = std::optional(batch)]() mutable {
    return std::exchange(only, std::nullopt);
  })(batch, progress);
}

Solver::BatchFunction Solver::one_by_one(std::function<Probability(const Case&)> answer) {
  return [answer = std::move(answer)](const Batch& batch, const Progress& progress) {
    Answers answers(batch.starts.size(), {batch.steps});
    for (std::size_t step = 0; step < batch.steps.size(); ++step) {
      if (progress) progress(static_cast<double>(step) / static_cast<double>(batch.steps.size()));
      for (std::size_t start = 0; start < answers.size(); ++start) {
        answers[start].values[step] = answer(batch.problem(start, step));
      }
    }
    return answers;
  };
}

Solver::BatchFunction Solver::on_squares(std::function<Probability(int, int, int, int)> answer) {
  return one_by_one([answer = std::move(answer)](const Case& problem) {
    const auto [n, k, row, col] = four_numbers(problem);
    return answer(n, k, row, col);
  });
}

}  // namespace knightwalk
