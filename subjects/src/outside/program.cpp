#include "subjects/src/outside/program.hpp"

#include <fmt/format.h>

#include "knightwalk/subjects/replies.hpp"

namespace knightwalk::subjects_detail {

Program::Program(Role given_role, const std::string& given_command, const std::string& ask,
                 double given_timeout, std::span<const Constant> constants)
    : role(given_role),
      in_command(given_command, CaseTemplate::Kind::command, role == Role::simulator, constants),
      in_line(ask, CaseTemplate::Kind::line, role == Role::simulator, constants),
      timeout(given_timeout),
      arguments{{std::string(noun()), given_command}} {
  if (folded(given_command).empty())
    throw BadInput(
        fmt::format("the {0}'s command is empty; give one, such as 'python3 {0}.py'", noun()));
  if (!(timeout > 0)) throw BadInput("the time-out must be above 0 seconds");
  if (ask != usual_ask(role)) {
    if (runs_per_case())
      throw BadInput(
          "a command with placeholders reads no line; leave out `ask`, or the placeholders");
    arguments.push_back({"ask", ask});
  }
  if (timeout != OutsideOptions().timeout)
    arguments.push_back({"timeout", fmt::to_string(timeout)});
}

bool Program::takes_rectangles() const {
  return question().has(CaseTemplate::Part::rows) && question().has(CaseTemplate::Part::cols) &&
         !question().has(CaseTemplate::Part::n);
}

std::string with_forms(std::string_view expected, const Quantity& quantity) {
  return quantity.is_total() ? fmt::format("{} (written as {})", expected, usual_forms(quantity))
                             : std::string(expected);
}

}  // namespace knightwalk::subjects_detail
