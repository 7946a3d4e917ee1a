#pragma once

#include "knightwalk/report/verdict_text.hpp"

namespace knightwalk::report_detail {

/// The line of verdict_text() about a population that was too small, or empty if none was.
[[nodiscard]] std::string population_warning(const Verdict& verdict);

}  // namespace knightwalk::report_detail
