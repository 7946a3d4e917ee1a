#include "help_layout.hpp"

#include <fmt/format.h>

namespace knightwalk::cli {
namespace {

std::string entry(const std::string& term, const std::string& description) {
  constexpr std::size_t kColumn = 25;
  const std::string new_line = '\n' + std::string(kColumn, ' ');
  std::string text = fmt::format("  {:<{}}", term, kColumn - 2);
  if (!text.ends_with(' ')) text += new_line;
  for (const char letter : description) text += letter == '\n' ? new_line : std::string(1, letter);
  return text + '\n';
}

std::string term_of(const CLI::Option& option) {
  std::string term = option.get_name(option.get_positional(), !option.get_positional());
  if (!option.get_type_name().empty()) term.append(" ").append(option.get_type_name());
  return option.get_expected_max() > 1 ? term + " ..." : term;
}

}  // namespace

std::string help_of(const CLI::App& program) {
  const bool is_program = program.get_subcommands().empty();
  const CLI::App& app = is_program ? program : *program.get_subcommands().front();
  std::string usage = is_program ? "[OPTIONS] [COMMAND]" : app.get_name() + " [OPTIONS]";
  std::string body;
  for (const CLI::Option* option : app.get_options()) {
    if (!option->get_positional()) continue;
    usage += fmt::format(" [{}...]", option->get_name(true));
    body += "\nPositionals:\n" + entry(term_of(*option), option->get_description());
  }
  for (const std::string& group : app.get_groups()) {
    // Options without a group are listed under "Options" or "OPTIONS", by the version.
    body += fmt::format("\n{}:\n", group == app.get_help_ptr()->get_group() ? "Options" : group);
    for (const CLI::Option* option : app.get_options()) {
      if (option->get_group() == group && !option->get_positional())
        body += entry(term_of(*option), option->get_description());
    }
  }
  if (is_program) body += "\nCommands:\n";
  for (const CLI::App* command : app.get_subcommands({}))
    body += entry(command->get_name(), command->get_description());
  return fmt::format("{}\nUsage: knightwalk {}\n{}\n{}\n", app.get_description(), usage, body,
                     app.get_footer());
}

}  // namespace knightwalk::cli
