#include "knightwalk/model/problem.hpp"

#include <fmt/format.h>

#include <tuple>

#include "knightwalk/base/text.hpp"
#include "knightwalk/model/kinds.hpp"

namespace knightwalk {

Problem::operator Case() const { return {{board, moves}, start, steps}; }

Case::operator Problem() const {
  const BoardModel* const on_board = model.geometry();
  if (on_board == nullptr || horizon().is_ever() || quantity().is_total()) {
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
                     model.has_targets() ? " to a target" : "", in_words(problem.horizon()),
                     earned);
}

}  // namespace knightwalk
