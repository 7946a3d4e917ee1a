/// A command, as a value: its help, its options and what it does.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "cli/arguments.hpp"
#include "knightwalk/knightwalk.hpp"

namespace knightwalk::cli {

/// Scripts depend on these numbers.
enum class ExitCode {
  done = 0,
  fail = 1,
  error = 2,
  inconclusive = 3,
  solver_broke = 4,
  interrupted = 130
};

[[nodiscard]] inline ExitCode code_of(Outcome outcome) {
  if (outcome == Outcome::pass) return ExitCode::done;
  return outcome == Outcome::fail ? ExitCode::fail : ExitCode::inconclusive;
}

/// An option whose value has one of these names may name a file, which a report must not replace.
inline constexpr auto kFile = "FILE";
inline constexpr auto kPath = "PATH";
inline constexpr auto kShellCommand = "COMMAND";

struct Option {
  /// Several are separated by commas.
  std::string names;
  /// What the help calls its value; empty for a flag.
  std::string value;
  std::string help;
  bool repeats = false;
};

struct OptionGroup {
  std::string heading;
  std::vector<Option> options;
};

/// All that a command needs to run.
struct Invocation {
  const Arguments& arguments;
  const WorkerPool& workers;
  Output output;
  Progress progress;
};

struct Command {
  std::string name;
  std::string question;
  Option positionals;
  std::vector<OptionGroup> groups;
  /// It ends the help. A test runs each example in it.
  std::string footer;
  std::function<ExitCode(const Invocation&)> run;
};

/// Runs the command, with its report folder and its format put into `output`.
[[nodiscard]] ExitCode invoke(Arguments arguments, const WorkerPool& workers, Output output,
                              const Progress& progress);

/// Prints the help or the version, or runs the command on the terminal, with a progress bar.
[[nodiscard]] ExitCode run_command(const Arguments& arguments, const WorkerPool& workers);

}  // namespace knightwalk::cli
