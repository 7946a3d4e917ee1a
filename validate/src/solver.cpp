#include "knightwalk/validate/solver.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <stdexcept>

namespace knightwalk {

Solver::Solver(ExactMethod method, const Machine& machine)
    : name_("the exact solver"), answer_([=](const Batch& batch, const Progress& progress) {
        return solve(batch, method, progress, machine);
      }) {
  if (method != ExactMethod::automatic) {
    name_ += fmt::format(" ({})", name_in(kExactMethods, method));
    options_ = {"--exact-method", std::string(name_in(kExactMethods, method))};
  }
}

Solver::Solver(std::string name, BatchFunction answer, std::vector<std::string> options,
               bool remembers)
    : name_(std::move(name)),
      answer_(std::move(answer)),
      options_(std::move(options)),
      remembers_(remembers) {}

Solver::Answers Solver::operator()(const Batch& batch, const Progress& progress) const {
  Answers answers = answer_(batch, progress);
  const auto is_whole = [&](const auto& curve) {
    return curve.values.size() == batch.steps.size();
  };
  if (answers.size() != batch.starts.size() ||
      !std::all_of(answers.begin(), answers.end(), is_whole)) {
    throw std::invalid_argument(fmt::format(
        "{} did not answer every case; return a curve of {} for each of the batch's {}", name_,
        counted(batch.steps.size(), "value"), counted(batch.starts.size(), "start")));
  }
  return answers;
}

Solver::BatchFunction Solver::one_by_one(std::function<Probability(const Problem&)> answer) {
  return [answer = std::move(answer)](const Batch& batch, const Progress& progress) {
    Answers answers(batch.starts.size(), {batch.steps});
    for (std::size_t start = 0; start < answers.size(); ++start) {
      if (progress) progress(static_cast<double>(start) / static_cast<double>(answers.size()));
      for (std::size_t step = 0; step < batch.steps.size(); ++step) {
        answers[start].values[step] = answer(batch.problem(start, step));
      }
    }
    return answers;
  };
}

}  // namespace knightwalk
