/// The options of a request, by names that belong to no front end.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace knightwalk {

/// An option and its value as text. A switch has no value.
struct Setting {
  /// In snake case, such as "trap_chance".
  std::string name;
  std::optional<std::string> value{};
  friend bool operator==(const Setting&, const Setting&) = default;
};
using Settings = std::vector<Setting>;

/// The value of the first setting of that name.
[[nodiscard]] std::optional<std::string> value_in(const Settings& settings, std::string_view name);

/// "--trap-chance". No other function below the command line spells a flag.
[[nodiscard]] std::string flag_of(std::string_view name);

/// The settings as a POSIX shell takes them: "--board 8 --moves '1:2 2:1'".
[[nodiscard]] std::string shell_words(const Settings& settings);

/// How a front end writes an option.
using Spelling = std::function<std::string(const Setting&)>;
/// "--steps inf".
[[nodiscard]] std::string as_flag(const Setting& setting);

/// Messages name an option in backticks, as `quick` or `steps inf`. This spells each of those, and
/// leaves alone what in_quotes() has quoted.
[[nodiscard]] std::string spelled(std::string_view message, const Spelling& spelling = as_flag);

}  // namespace knightwalk
