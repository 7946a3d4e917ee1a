#pragma once

#include "report/src/fields.hpp"

namespace knightwalk {

/// A header and a row for each case. The settings are the last columns of every row.
[[nodiscard]] std::unique_ptr<CaseWriter> csv_writer(std::ostream& out, const Fields& settings,
                                                     const Fields& example);

}  // namespace knightwalk
