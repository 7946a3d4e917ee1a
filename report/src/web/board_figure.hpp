/// Heat maps of a board.
#pragma once

#include "knightwalk/exact/distribution.hpp"
#include "report/src/web/page.hpp"

namespace knightwalk {

/// The exact survival from each cell, with a frame for each step up to the problem's. A large board
/// is sampled, and so are many steps.
[[nodiscard]] Section survival_map(const Problem& problem, const Machine& machine);

/// Where the piece stands, in the part of the board that it reaches.
[[nodiscard]] Section distribution_map(const Distribution& found);

}  // namespace knightwalk
