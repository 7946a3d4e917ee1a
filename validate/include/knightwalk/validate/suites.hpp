/// Ready-made cases for a check. A pass on them says nothing of larger boards or more steps.
#pragma once

#include "knightwalk/model/grid.hpp"

namespace knightwalk {

/// The classic grid, and then rectangles, holes, other pieces and uniform starts.
[[nodiscard]] Cases thorough_cases();

/// A few hundred cases of the knight that expose every planted bug; but swapped axes only
/// `with_rectangles`.
[[nodiscard]] Cases quick_cases(bool with_rectangles = true);

/// A few hundred of the grid's cases, spread over its boards, starts and steps.
[[nodiscard]] Cases quick_cases_of(const Grid& grid);

}  // namespace knightwalk
