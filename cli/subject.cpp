#include "cli/subject.hpp"

#include "cli/shared_options.hpp"

#include <fmt/format.h>

namespace knightwalk::cli {
namespace {

Cases cases_from(const Arguments& arguments, bool can_ask_rectangles) {
  if (names_a_problem(arguments)) {
    return arguments.has("--quick") ? quick_cases_of(grid_from(arguments)) : grid_from(arguments);
  }
  return arguments.has("--quick") ? quick_cases(can_ask_rectangles) : classic_grid();
}

Subject from_answers(const Arguments& arguments) {
  const Grid grid = grid_from(arguments);
  AnswerContext context{.moves = grid.moves, .board_file = grid.board_file};
  const bool names_a_board = arguments.has("--board") || arguments.has("--board-file") ||
                             arguments.has("--blocked") || !arguments.positionals.empty();
  if (names_a_board && grid.boards.size() == 1) context.board = grid.boards.front();
  if (arguments.has("--default-moves"))
    context.moves = parse_moves(*arguments.text("--default-moves"));
  if (arguments.has("--default-board")) {
    const Board plain = parse_board(*arguments.text("--default-board"));
    // At the same size, the board of the problem has the holes.
    if (!context.board || to_string(*context.board) != to_string(plain)) context.board = plain;
  }
  const AnswerFile file(*arguments.text("--answers"), context);
  for (const std::string& warning : file.warnings()) warn(warning);
  // A piece or one board only fills in what the rows leave unsaid.
  const bool names_cases = !arguments.positionals.empty() || arguments.has("--steps") ||
                           arguments.has("--start") || grid.boards.size() > 1;
  require(names_cases || !arguments.has("--quick"),
          "--quick is for slow programs; leave it out to check every row");
  Subject subject{names_cases ? cases_from(arguments, true) : file.cases(), file.solver()};
  if (subject.cases.count() < file.count()) {
    subject.solver.admit(subject.cases);
    warn(fmt::format("the problem that is given leaves out {} of the file's {}",
                     grouped(file.count() - subject.cases.count()), counted(file.count(), "case")));
  }
  return subject;
}

Subject from_program(const Arguments& arguments) {
  OutsideOptions options;
  options.ask = arguments.text("--ask").value_or(options.ask);
  options.timeout = arguments.seconds("--timeout").value_or(options.timeout);
  const std::string command = *arguments.text("--solver");
  return {cases_from(arguments, takes_rectangles(command, options)),
          outside_solver(command, options)};
}

}  // namespace

OptionGroup solver_options(const Option& exact_method, const Option& tolerance) {
  return {
      "The solver on trial",
      {{"--solver", kShellCommand,
        "A program that reads one case a line, and prints one answer a\nline; with placeholders, "
        "it is started for each case"},
       {"--ask", "TEMPLATE",
        "The line it reads; also {rows}, {cols}, {start}, {moves} and\n{offsets} [{n} {k} {row} "
        "{col}]"},
       {"--timeout", "SECONDS", "The longest wait for its next answer [10]"},
       {"--answers", kFile, "A table of answers; with no problem given, its rows are the cases"},
       {"--default-board", "SIZE", "For its rows that give no size [--board]"},
       {"--default-moves", "PIECE", "For its rows that name no piece [--moves]"},
       {"--plant", "BUG", "A faulty solver, such as missing-move; see 'power'"},
       {"--abs-tolerance", "E", "The absolute rounding allowed to an answer [0]"},
       exact_method,
       tolerance}};
}

Subject subject_from(const Arguments& arguments, const std::optional<std::string>& exact_method) {
  int named = exact_method ? 1 : 0;
  for (const char* option : {"--solver", "--answers", "--plant"})
    named += arguments.has(option) ? 1 : 0;
  require(named <= 1,
          "--solver, --answers, --plant and the exact method each name the solver on trial; give "
          "only one");
  require(arguments.has("--solver") || (!arguments.has("--ask") && !arguments.has("--timeout")),
          "--ask and --timeout are for a program; name it with --solver");
  require(arguments.has("--answers") ||
              (!arguments.has("--default-board") && !arguments.has("--default-moves")),
          "--default-board and --default-moves are for a file; name it with --answers");
  if (arguments.has("--answers")) return from_answers(arguments);
  if (arguments.has("--solver")) return from_program(arguments);
  if (const auto bug = arguments.choice("--plant", kBugs, "bug"))
    return {cases_from(arguments, true), planted(*bug)};
  return {cases_from(arguments, true),
          {value_named(kExactMethods, exact_method.value_or("auto"), "exact method"),
           machine_from(arguments)}};
}

}  // namespace knightwalk::cli
