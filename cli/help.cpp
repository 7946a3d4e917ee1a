#include "cli/help.hpp"

#include <fmt/format.h>

#include "cli/commands/table.hpp"

namespace knightwalk::cli {
namespace {

constexpr auto kAbout =
    "A knight makes random moves, and is lost once it steps off the board.\n"
    "knightwalk computes its chance of survival exactly and by simulation, also on lattices\n"
    "and Markov chains, and tests other solvers and simulators.";

constexpr auto kExamples = R"(Examples:
  knightwalk exact 3 2 0 0
  knightwalk simulate 8 100 0 0
  knightwalk validate --board 3..12 --steps 0..50

'knightwalk COMMAND --help' lists a command's options.
Exit codes: 0 done or pass, 1 fail, 2 bad input or unwritable output, 3 inconclusive,
4 the program on trial crashed or hung, 130 interrupted.)";

std::string entry(const std::string& term, const std::string& description) {
  constexpr std::size_t kColumn = 25;
  const std::string new_line = '\n' + std::string(kColumn, ' ');
  std::string text = fmt::format("  {:<{}}", term, kColumn - 2);
  if (!text.ends_with(' ')) text += new_line;
  for (const char letter : description) text += letter == '\n' ? new_line : std::string(1, letter);
  return text + '\n';
}

std::string entry(const Option& option) {
  std::string term = option.names;
  if (!option.value.empty()) term.append(" ").append(option.value);
  return entry(option.repeats ? term + " ..." : term, option.help);
}

}  // namespace

std::string help_of(const Command* command) {
  const std::string options =
      "\nOptions:\n" + entry("-h,--help", "Print this help message and exit");
  std::string body;
  if (command == nullptr) {
    for (const Command& each : table()) body += entry(each.name, each.question);
    return fmt::format(
        "{}\nUsage: knightwalk [OPTIONS] [COMMAND]\n{}{}\nCommands:\n{}\n{}\n", kAbout, options,
        entry("--version", "Print the version and the instruction sets that run here"), body,
        kExamples);
  }
  for (const OptionGroup& group : command->groups) {
    body += fmt::format("\n{}:\n", group.heading);
    for (const Option& option : group.options) body += entry(option);
  }
  return fmt::format("{}\nUsage: knightwalk {} [OPTIONS] [{}...]\n\nPositionals:\n{}{}{}\n{}\n",
                     command->question, command->name, command->positionals.names,
                     entry(command->positionals), options, body, command->footer);
}

}  // namespace knightwalk::cli
