#pragma once

#include <cstdint>
#include <vector>

#include "knightwalk/experiments/converge.hpp"
#include "report/src/web/page.hpp"

namespace knightwalk {

/// `shown` are the first few of `all` results. `is_timed` says whether their seconds mean anything.
[[nodiscard]] Page converge_page(const std::vector<Convergence>& shown, std::uint64_t all,
                                 const ConvergeOptions& options, bool is_timed);

}  // namespace knightwalk
