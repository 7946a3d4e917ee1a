/// The command line, taken apart but not yet understood.
#pragma once

#include <optional>
#include <string>
#include <vector>

namespace knightwalk::cli {

enum class Command {
  help,
  version,
  exact,
  simulate,
  validate,
  check,
  converge,
  power,
  lifetime,
  merge,
  report
};

struct Arguments {
  /// Nothing if the option was not given.
  using Text = std::optional<std::string>;

  Command command = Command::help;
  std::string help;
  /// As they were typed, without the program's name.
  std::vector<std::string> words;

  std::vector<std::string> short_form;
  Text board;
  Text board_file;
  Text blocked;
  Text steps;
  std::vector<std::string> starts;
  Text moves;

  Text method;
  Text digits;
  bool distribution = false;

  std::vector<std::string> walks;
  Text seed;
  Text confidence;
  Text interval;
  Text precision;
  Text time;
  Text replicates;

  Text exact_method;
  Text plant;
  Text solver;
  Text ask;
  Text timeout;
  Text answers;
  Text default_board;
  Text default_moves;
  Text abs_tolerance;
  bool quick = false;
  bool fail_fast = false;
  Text alpha;
  Text resolve;
  Text tolerance;
  Text show;

  std::vector<std::string> stores;
  Text store;
  Text shard;

  Text format;
  Text report;
  Text threads;
  Text simd;
};

/// Throws std::invalid_argument for an unknown command or option.
[[nodiscard]] Arguments read_arguments(int argc, const char* const* argv);

}  // namespace knightwalk::cli
