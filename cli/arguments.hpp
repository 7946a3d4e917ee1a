/// The command line, taken apart but not yet understood.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "knightwalk/base/named.hpp"

namespace knightwalk::cli {

struct Command;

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
