/// The command line, taken apart but not yet understood.
#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "knightwalk/base/named.hpp"
#include "knightwalk/subjects/simulator.hpp"

namespace knightwalk::cli {

struct Command;

/// What a caller other than the shell may supply. Each object takes the place of the text of its
/// option, which must still be given.
struct Host {
  /// By default, warnings go to standard error.
  std::function<void(const std::string&)> warn{};
  /// For --board, or for --chain.
  std::optional<Board> board{};
  /// The contents of the file of --hazard.
  std::optional<std::string> hazards{};
  /// For --solver and --simulator. Each is given the template of --ask.
  std::function<Solver(const std::string& ask)> solver{};
  std::function<Simulator(const std::string& ask)> simulator{};
};

/// Options are asked for by their first names, such as "--walks". One that the command lacks reads
/// as not given, and one that no command has throws std::out_of_range. Bad text throws BadInput.
struct Arguments {
  /// Null if none was named.
  const Command* command = nullptr;
  bool wants_help = false;
  bool wants_version = false;
  /// As they were typed, without the program's name.
  std::vector<std::string> words;
  std::vector<std::string> positionals;
  /// The values of every option of every command.
  std::map<std::string, std::vector<std::string>> values;
  Host host;

  /// What copies of the arguments share, so that nothing is read or said twice.
  struct Memory {
    std::vector<Board> boards;
    std::set<std::string> warnings;
  };
  std::shared_ptr<Memory> memory = std::make_shared<Memory>();

  void warn(const std::string& message) const;
  [[nodiscard]] bool has(const std::string& option) const { return !all(option).empty(); }
  [[nodiscard]] const std::vector<std::string>& all(const std::string& option) const {
    return values.at(option);
  }
  [[nodiscard]] std::optional<std::string> text(const std::string& option) const;
  [[nodiscard]] std::optional<double> ratio(const std::string& option) const;
  [[nodiscard]] std::optional<double> seconds(const std::string& option) const;
  [[nodiscard]] std::optional<std::uint64_t> count(const std::string& option, std::uint64_t least,
                                                   std::uint64_t most) const;

  /// The value that the option names in a table. `kind` is for the message.
  template <class Table>
  [[nodiscard]] auto choice(const std::string& option, const Table& table,
                            std::string_view kind) const {
    return has(option) ? std::optional(value_named(table, all(option).front(), kind))
                       : std::nullopt;
  }
};

/// Throws BadInput for an unknown command or option.
[[nodiscard]] Arguments read_arguments(int argc, const char* const* argv);

}  // namespace knightwalk::cli
