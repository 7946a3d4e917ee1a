#pragma once

#include <string>

#include "knightwalk/subjects/solver.hpp"

namespace knightwalk::store_detail {

/// Of the sizes and times of the files that the solver's arguments name, or that a shell would find
/// by them.
[[nodiscard]] std::string files_fingerprint(const Solver& solver);

}  // namespace knightwalk::store_detail
