#include "validate/src/check/answer_alone.hpp"

#include <fmt/format.h>

#include "knightwalk/base/parse_number.hpp"
#include "knightwalk/subjects/replies.hpp"

namespace knightwalk::validate_detail {

std::optional<Probability> answer_alone(const Solver& solver, const Case& problem, Band accepted) {
  std::optional<Probability> alone;
  try {
    alone = solver(batch_of(problem)).front().values.front();
  } catch (const SolverError&) {
    return std::nullopt;
  }
  for (const std::string& line : solver.notes().surplus) {
    const std::optional<Probability> number = parse_probability(answer_in(line));
    if (!number || !(accepted.contains(*number) || accepted.contains(*alone))) continue;
    throw SolverError(
        fmt::format("{} prints more lines than it is asked cases, so the one that answers the {} "
                    "cannot be told; print prompts and other text on standard error",
                    solver.name(), to_string(problem)),
        problem, solver.notes().errors, SolverError::Cause::unreadable);
  }
  return alone;
}

}  // namespace knightwalk::validate_detail
