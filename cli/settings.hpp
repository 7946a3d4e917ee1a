/// Turns arguments into what the library takes. Each throws std::invalid_argument for bad text.
#pragma once

#include "arguments.hpp"
#include "knightwalk/knightwalk.hpp"

namespace knightwalk::cli {

[[nodiscard]] Grid grid_from(const Arguments& arguments);
[[nodiscard]] ExactOptions exact_options_from(const Arguments& arguments);
[[nodiscard]] EstimateOptions estimate_options_from(const Arguments& arguments);
[[nodiscard]] PowerOptions power_options_from(const Arguments& arguments);
[[nodiscard]] ValidateOptions validate_options_from(const Arguments& arguments);
[[nodiscard]] Solver solver_from(const Arguments& arguments);

/// The value that an option names, or `otherwise` if it was not given.
template <class Table, class Value>
[[nodiscard]] Value choice_from(const Arguments::Text& text, const Table& table,
                                std::string_view kind, Value otherwise) {
  return text ? value_named(table, *text, kind) : otherwise;
}

}  // namespace knightwalk::cli
