#include "knightwalk/model/problem.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <tuple>

#include "knightwalk/base/text.hpp"
#include "knightwalk/model/kinds.hpp"

namespace knightwalk {

namespace {

/// A grid's reward has bounds for all its models, and each model has closer ones.
const Reward& earned_in(const Case& problem) {
  const Reward& asked = problem.quantity().reward();
  return asked.is_of_the_model() && !problem.model.rewards().empty()
             ? problem.model.rewards().front()
             : asked;
}

/// At least what a walk earns, if no step or unit of time earns more than `reward`.
double most_earned(const Case& problem, double reward) {
  if (reward == 0 || problem.horizon().length() == 0) return 0;
  const bool has_rates = problem.model.has_rates();
  // Any number of transitions may come within a time.
  if (has_rates && earned_in(problem).is_earned_by_transitions()) return HUGE_VAL;
  const double discount = problem.quantity().discount();
  const double for_ever =
      discount > 0 ? ((has_rates ? 0 : 1) + 1 / discount) * (1 + 0x1p-50) : HUGE_VAL;
  return reward * std::min(for_ever, problem.horizon().length());
}

}  // namespace

double Case::least() const {
  return quantity().is_total() ? 0 - most_earned(*this, -earned_in(*this).least()) : 0;
}

double Case::most() const {
  return quantity().is_total() ? most_earned(*this, earned_in(*this).most()) : 1;
}

// By Chernoff, a Poisson count of mean m passes j (1.72 m + 1) with a chance of at most e^-j.
double Case::tail() const {
  if (!horizon().is_time() || !quantity().is_total()) return HUGE_VAL;
  const ModelSize size = model.size();
  if (std::isinf(size.states)) return HUGE_VAL;
  const Reward& reward = earned_in(*this);
  return (reward.most() - reward.least()) * (horizon().length() * (1 + 1.72 * size.fastest) + 1);
}

Problem::operator Case() const { return {{board, moves}, start, steps}; }

Case::operator Problem() const {
  const BoardModel* const on_board = model.geometry();
  if (on_board == nullptr || !horizon().is_steps() || quantity().is_total()) {
    throw BadInput(
        fmt::format("a Problem is the probability on a board after some steps, which this is not: "
                    "{}; let the function take "
                    "a Case",
                    to_string(*this)));
  }
  return {on_board->board, on_board->moves, start, steps()};
}

Batch batch_of(const Case& problem) {
  return {problem.model, {problem.start}, {problem.horizon()}, problem.question.quantity};
}

bool is_smaller(const Case& a, const Case& b) {
  const auto rank = [](const Case& problem) {
    return std::tuple(problem.model.extent(), problem.horizon(), problem.start);
  };
  return rank(a) < rank(b);
}

std::string to_string(const Case& problem) {
  const Model& model = problem.model;
  const char* const anywhere =
      model.geometry() != nullptr ? "a random open cell" : "a random state";
  std::string earned;
  if (problem.quantity().is_total())
    earned = ", reward " + in_quotes(problem.quantity().reward().name());
  if (problem.quantity().discount() > 0)
    earned += fmt::format(", discount {}", problem.quantity().discount());
  return fmt::format("{} from {}{}, {}{}", model.description(),
                     problem.start.is_uniform() ? anywhere : model.start_text(problem.start),
                     model.has_targets() ? " to a target" : "",
                     in_words(problem.horizon(), model.has_rates()), earned);
}

}  // namespace knightwalk
