#pragma once

#include <cstdint>
#include <vector>

#include "knightwalk/experiments/power.hpp"
#include "report/src/web/page.hpp"

namespace knightwalk {

/// `smallest_cases` has a row for each bug.
[[nodiscard]] Page power_page(const std::vector<BugPower>& rows, const PowerOptions& options,
                              std::uint64_t cases, std::vector<Fields> smallest_cases);

}  // namespace knightwalk
