#include "subject.hpp"

#include "knightwalk/base/parse_number.hpp"
#include "settings.hpp"

#include <fmt/format.h>

namespace knightwalk::cli {
namespace {

Cases cases_from(const Arguments& arguments, bool can_ask_rectangles) {
  if (names_a_problem(arguments)) {
    return arguments.quick ? quick_cases_of(grid_from(arguments)) : grid_from(arguments);
  }
  return arguments.quick ? quick_cases(can_ask_rectangles) : classic_grid();
}

Subject from_answers(const Arguments& arguments) {
  const Grid grid = grid_from(arguments);
  AnswerContext context{.moves = grid.moves, .board_file = grid.board_file};
  const bool names_a_board =
      arguments.board || arguments.board_file || arguments.blocked || !arguments.short_form.empty();
  if (names_a_board && grid.boards.size() == 1) context.board = grid.boards.front();
  if (arguments.default_moves) context.moves = parse_moves(*arguments.default_moves);
  if (arguments.default_board) {
    const Board plain = parse_board(*arguments.default_board);
    // At the same size, the board of the problem has the holes.
    if (!context.board || to_string(*context.board) != to_string(plain)) context.board = plain;
  }
  const AnswerFile file(*arguments.answers, context);
  for (const std::string& warning : file.warnings()) warn(warning);
  // A piece or one board only fills in what the rows leave unsaid.
  const bool names_cases = !arguments.short_form.empty() || arguments.steps ||
                           !arguments.starts.empty() || grid.boards.size() > 1;
  require(names_cases || !arguments.quick,
          "--quick is for slow programs; leave it out to check every row");
  Subject subject{names_cases ? cases_from(arguments, true) : file.cases(), {file.solver()}};
  if (subject.cases.count() < file.count()) {
    subject.solvers.front().admit(subject.cases);
    warn(fmt::format("the problem that is given leaves out {} of the file's {}",
                     grouped(file.count() - subject.cases.count()), counted(file.count(), "case")));
  }
  return subject;
}

Subject from_program(const Arguments& arguments) {
  OutsideOptions options;
  if (arguments.ask) options.ask = *arguments.ask;
  if (arguments.timeout) options.timeout = parse_seconds(*arguments.timeout, "--timeout");
  return {cases_from(arguments, takes_rectangles(*arguments.solver, options)),
          {outside_solver(*arguments.solver, options)}};
}

Subject from_built_in(const Arguments& arguments) {
  const Machine machine = machine_from(arguments);
  const bool is_check = arguments.command == Command::check;
  Subject subject{is_check && !arguments.quick && !names_a_problem(arguments)
                      ? thorough_cases()
                      : cases_from(arguments, true),
                  {}};
  if (is_check && !arguments.exact_method) {
    subject.solvers = built_in_solvers(machine);
  } else {
    subject.solvers.emplace_back(
        choice_from(arguments.exact_method, kExactMethods, "exact method", ExactMethod::automatic),
        machine);
  }
  return subject;
}

}  // namespace

Subject subject_from(const Arguments& arguments) {
  int named = 0;
  for (const auto& option :
       {arguments.solver, arguments.answers, arguments.plant, arguments.exact_method})
    named += option ? 1 : 0;
  require(named <= 1,
          "--solver, --answers, --plant and the exact method each name the solver on trial; give "
          "only one");
  require(arguments.solver || (!arguments.ask && !arguments.timeout),
          "--ask and --timeout are for a program; name it with --solver");
  require(arguments.answers || (!arguments.default_board && !arguments.default_moves),
          "--default-board and --default-moves are for a file; name it with --answers");
  if (arguments.answers) return from_answers(arguments);
  if (arguments.solver) return from_program(arguments);
  if (arguments.plant)
    return {cases_from(arguments, true), {planted(value_named(kBugs, *arguments.plant, "bug"))}};
  return from_built_in(arguments);
}

}  // namespace knightwalk::cli
