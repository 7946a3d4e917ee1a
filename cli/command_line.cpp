// Spells the library's commands and options as flags, for reading them and in the help.
#include <fmt/format.h>

#include <CLI/CLI.hpp>
#include <set>
#include <sstream>

#include "cli/program.hpp"
#include "knightwalk/base/version.hpp"

namespace knightwalk::cli {
namespace {

constexpr auto kAbout =
    "knightwalk finds the chance that a random walk survives or reaches a target, and its mean "
    "time\n"
    "or cost, exactly and by simulation. It takes a Markov chain, a PRISM model, a lattice or a\n"
    "knight on a chessboard, and it tests other people's solvers and simulators.";

constexpr auto kExamples = R"(Examples:
  knightwalk exact 3 2 0 0
  knightwalk simulate 8 100 0 0
  knightwalk validate --board 3..12 --steps 0..50

'knightwalk COMMAND --help' lists a command's usual options, and 'knightwalk help COMMAND' all.
'knightwalk help models' says how to describe a model and a question.
Exit codes: 0 done or pass, 1 fail, 2 bad input or unwritable output, 3 inconclusive,
4 the program on trial crashed or hung, 130 interrupted.)";

std::string flags_of(const Option& option) {
  return flag_of(option.name) + (option.alias.empty() ? "" : "," + flag_of(option.alias));
}

/// Lines of the text, of which the first begins with `head` and the others are indented as far.
/// `last_word` is never broken.
std::string wrapped(std::string head, const std::string& text, const std::string& last_word = {}) {
  constexpr std::size_t kWidth = 94;
  const std::size_t indent = head.size();
  std::string lines;
  const auto add = [&](const std::string& word) {
    if (head.size() + word.size() >= kWidth && head.size() > indent)
      lines += std::exchange(head, std::string(indent, ' ')) + '\n';
    head.append(head.size() > indent ? " " : "").append(word);
  };
  std::istringstream words(spelled(text));
  for (std::string word; words >> word;) add(word);
  if (!last_word.empty()) add(spelled(last_word));
  return lines + head + '\n';
}

std::string entry(const std::string& term, const std::string& help, const std::string& usual = {}) {
  const std::string head = fmt::format("  {:<23}", term);
  const std::string note = usual.empty() ? "" : "[" + usual + "]";
  return head.ends_with(' ') ? wrapped(head, help, note) : head + '\n' + entry("", help, usual);
}

std::string entry(std::string term, const Option& option) {
  if (!option.takes.empty()) term.append(" ").append(option.takes);
  return entry(option.repeats ? term + " ..." : term, option.help, option.usual);
}

// The man page and the shell's completion are made from the help, and CLI11's own layout changes
// between its versions.
std::string program_help() {
  std::string list;
  for (const Command& command : commands()) list += entry(command.name, command.summary);
  return fmt::format(
      "{}\nUsage: knightwalk [OPTIONS] [COMMAND]\n\nOptions:\n{}{}\nCommands:\n{}\n{}\n", kAbout,
      entry("-h,--help", "Print this help message and exit"),
      entry("--version", "Print the version and the instruction sets that run here"), list,
      kExamples);
}

std::string group_help(const OptionGroup& group) {
  std::string text = fmt::format("\n{}:\n", spelled(group.heading));
  for (const Option& option : group.options) text += entry(flags_of(option), option);
  return text;
}

std::string models_help() {
  std::string text =
      wrapped("",
              "A model is one of four kinds. Lists of values make a grid of cases, and an option "
              "with three dots may be "
              "repeated. N K ROW COL is short for `board N` `steps K` `start ROW,COL`.");
  for (const OptionGroup& group : model_options()) text += group_help(group);
  return text;
}

/// The options that describe a model are only named, unless the command gives one its own meaning.
std::string all_options(const Command& command) {
  std::set<std::string> shared;
  for (const OptionGroup& group : model_options()) {
    for (const Option& option : group.options) shared.insert(option.help);
  }
  std::string text;
  for (OptionGroup group : command.groups) {
    std::string names;
    for (const Option& option : group.options)
      names += shared.contains(option.help) ? flags_of(option) + ' ' : "";
    std::erase_if(group.options,
                  [&](const Option& option) { return shared.contains(option.help); });
    text += group_help(group) +
            (names.empty() ? "" : wrapped("  ", names + "(see 'knightwalk help models')"));
  }
  return text;
}

std::string usual_options(const Command& command) {
  OptionGroup usual{"Usual options", {}};
  for (const std::string_view name : command.usual) usual.options.push_back(*command.option(name));
  return group_help(usual) + fmt::format(
                                 "\n'knightwalk help {}' lists all options, and 'knightwalk help "
                                 "models' describes models.\n",
                                 command.name);
}

std::string help_of(const Command& command, bool is_whole) {
  std::string text = fmt::format(
      "{}\nUsage: knightwalk {} [OPTIONS] [{}...]\n\n{}{}", command.summary, command.name,
      command.operands.name, entry(command.operands.name, command.operands),
      is_whole || command.usual.empty() ? all_options(command) : usual_options(command));
  std::string codes;
  for (const auto& [meaning, status] : command.statuses) {
    codes +=
        fmt::format("{} {} {}", codes.empty() ? "Exit codes:" : ";", exit_code(status), meaning);
  }
  std::string notes = command.notes.empty() ? "" : wrapped("", command.notes);
  if (!codes.empty()) notes += wrapped("", codes + ".");
  text += (notes.empty() ? "" : '\n' + notes) + "\nExamples:\n";
  for (const std::string& example : command.examples)
    text += fmt::format("  knightwalk {} {}\n", command.name, spelled(example));
  return text;
}

std::string version_text() {
  std::string text = fmt::format("knightwalk {}\nsimd:", version());
  for (const InstructionSet set : InstructionSet::supported()) text.append(" ").append(set.name());
  return text + '\n';
}

/// Each value goes into the request as it is read, so that their order is kept.
void add_options(CLI::App& parser, const Command& command, Request& request) {
  request.command = command.name;
  parser.add_option_function<std::vector<std::string>>(
      command.operands.name, [&](const std::vector<std::string>& words) {
        request.operands.assign(words.begin(), words.end());
      });
  for (const OptionGroup& group : command.groups) {
    for (const Option& option : group.options) {
      const auto add = [&](Input value) {
        request.options.push_back({option.name, std::move(value)});
      };
      CLI::Option* const added =
          option.takes.empty() ? parser.add_flag_callback(flags_of(option), [add] { add(true); })
                               : parser.add_option_function<std::string>(flags_of(option), add);
      added->trigger_on_parse();
    }
  }
}

}  // namespace

CommandLine read_command_line(int argc, const char* const* argv) {
  Request request;
  if (const std::span words(argv, argc); argc > 1 && std::string_view(words[1]) == "help") {
    const std::string topic = argc > 2 ? words[2] : "";
    if (topic.empty()) return {request, program_help()};
    return {request, topic == "models" || topic == "model" ? models_help()
                                                           : help_of(command_named(topic), true)};
  }
  CLI::App app("", "knightwalk");
  app.require_subcommand(0, 1)->set_version_flag("--version", "");
  for (const Command& command : commands()) {
    CLI::App& parser = *app.add_subcommand(command.name);
    // Adding an option to the parser is slow, so only the command that is named gets its own.
    parser.preparse_callback(
        [&](std::size_t /*unread*/) { add_options(parser, command, request); });
  }

  try {
    app.parse(argc, argv);
  } catch (const CLI::CallForHelp&) {
    if (!request.command.empty()) return {request, help_of(command_named(request.command), false)};
  } catch (const CLI::CallForVersion&) {
    return {request, version_text()};
  } catch (const CLI::ExtrasError&) {
    const std::string word = app.remaining(true).front();
    throw BadInput(fmt::format("{0} has no option {1}; 'knightwalk help {0}' lists those it has",
                               command_named(request.command.empty() ? word : request.command).name,
                               in_quotes(word)));
  } catch (const CLI::ArgumentMismatch& error) {
    const std::string_view message = error.what();
    throw BadInput(fmt::format("{} needs a value", message.substr(0, message.find(':'))));
  } catch (const CLI::ParseError& error) {
    throw BadInput(fmt::format("{}; see 'knightwalk --help'", error.what()));
  }
  return {request, request.command.empty() ? program_help() : ""};
}

}  // namespace knightwalk::cli
