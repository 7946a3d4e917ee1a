#pragma once

#include "report/src/fields.hpp"

namespace knightwalk {

/// One object, with a line for each case. It is written piece by piece, for it may not fit in
/// memory.
[[nodiscard]] std::unique_ptr<CaseWriter> json_writer(std::ostream& out, std::string_view command,
                                                      const Fields& settings);

/// Leaves out empty fields.
[[nodiscard]] std::string json_object(const Fields& fields);

[[nodiscard]] std::string json_strings(const std::vector<std::string>& texts);

}  // namespace knightwalk
