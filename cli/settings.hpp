/// Turns arguments into what the library takes. Each throws std::invalid_argument for bad text.
#pragma once

#include "arguments.hpp"
#include "knightwalk/knightwalk.hpp"

namespace knightwalk::cli {

void require(bool condition, const char* message);
/// On standard error, and only once however often it is called.
void warn(const std::string& message);

/// Puts the store's seed, or a drawn one, in the place of "random", so that the run can be
/// repeated.
void settle_seed(Arguments& arguments);
/// For a shell.
[[nodiscard]] std::string command_line(const Arguments& arguments);

[[nodiscard]] bool names_a_problem(const Arguments& arguments);
[[nodiscard]] Machine machine_from(const Arguments& arguments);
[[nodiscard]] Grid grid_from(const Arguments& arguments);
[[nodiscard]] ExactOptions exact_options_from(const Arguments& arguments);
[[nodiscard]] EstimateOptions estimate_options_from(const Arguments& arguments);
[[nodiscard]] ConvergeOptions converge_options_from(const Arguments& arguments);
[[nodiscard]] PowerOptions power_options_from(const Arguments& arguments);
[[nodiscard]] ValidateOptions validate_options_from(const Arguments& arguments);
[[nodiscard]] CheckOptions check_options_from(const Arguments& arguments);

/// The value that an option names, or `otherwise` if it was not given.
template <class Table, class Value>
[[nodiscard]] Value choice_from(const Arguments::Text& text, const Table& table,
                                std::string_view kind, Value otherwise) {
  return text ? value_named(table, *text, kind) : otherwise;
}

}  // namespace knightwalk::cli
