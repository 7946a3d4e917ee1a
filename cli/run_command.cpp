#include <fmt/format.h>

#include <iostream>
#include <random>
#include <sstream>

#include "cli/command.hpp"
#include "cli/help.hpp"
#include "cli/progress_bar.hpp"
#include "cli/shared_options.hpp"
#include "knightwalk/base/files.hpp"

namespace knightwalk::cli {

namespace {

ExitCode print(const std::string& text) {
  write_checked(std::cout, text);
  flush_checked(std::cout);
  return ExitCode::done;
}

std::string version_text() {
  std::string text = fmt::format("knightwalk {}\nsimd:", version());
  for (const InstructionSet set : InstructionSet::supported()) text.append(" ").append(set.name());
  return text + '\n';
}

/// Puts the store's seed, or a drawn one, in the place of "random", so that the run can be
/// repeated.
void resolve_random_seed(Arguments& arguments) {
  if (folded(arguments.text("--seed").value_or("")) != "random") return;
  require(!arguments.has("--shard"), "all shards need the same seed; give --seed a number");
  std::random_device device;
  const auto store = arguments.text("--store");
  const auto stored = store ? RunStore::seed_in(*store) : std::nullopt;
  arguments.values["--seed"] = {
      std::to_string(stored.value_or(std::uniform_int_distribution<std::uint64_t>()(device)))};
}

/// For a shell.
std::string command_line(const Arguments& arguments) {
  const std::optional<std::string> seed = arguments.text("--seed");
  std::string line = "knightwalk";
  for (std::string word : arguments.words) {
    if (seed && line.ends_with(" --seed")) word = *seed;
    if (seed && word.starts_with("--seed=")) word = "--seed=" + *seed;
    line += ' ' + shell_word(word);
  }
  return line;
}

/// What the run reads or keeps, and any word of a program's command, which may name a file too.
std::vector<std::string> files_named_in(const Arguments& arguments) {
  std::vector<std::string> files = arguments.positionals;
  for (const OptionGroup& group : arguments.command->groups) {
    for (const Option& option : group.options) {
      if (option.value != kFile && option.value != kPath && option.value != kShellCommand) continue;
      for (const std::string& text : arguments.all(option.names)) {
        files.push_back(text);
        std::istringstream words(option.value == kShellCommand ? text : "");
        for (std::string word; words >> word;)
          files.push_back(word.substr(word.starts_with('<') ? 1 : 0));
      }
    }
  }
  return files;
}

}  // namespace

ExitCode invoke(Arguments arguments, const WorkerPool& workers, Output output,
                const Progress& progress) {
  resolve_random_seed(arguments);
  output.format = arguments.choice("--format", kFormats, "format").value_or(output.format);
  std::optional<ReportFolder> folder;
  if (const auto path = arguments.text("--report")) {
    output.folder = &folder.emplace(*path, command_line(arguments));
    for (const std::string& file : files_named_in(arguments)) folder->require_spared(file);
  }
  return arguments.command->run({arguments, workers, output, progress});
}

ExitCode run_command(const Arguments& arguments, const WorkerPool& workers) {
  if (arguments.wants_version) return print(version_text());
  if (arguments.wants_help || arguments.command == nullptr)
    return print(help_of(arguments.command));

  ProgressBar bar;
  const ExitCode code = invoke(arguments, workers, {bar.results(), std::cerr}, bar.progress());
  bar.wipe();
  if (const auto path = arguments.text("--report"))
    std::cerr << "The report is in " << (std::filesystem::path(*path) / "index.html").string()
              << '\n';
  return code;
}

}  // namespace knightwalk::cli
