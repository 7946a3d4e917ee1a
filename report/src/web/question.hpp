/// What a run asked, and of what, for a reader who has nothing but its report.
#pragma once

#include "knightwalk/model/grid.hpp"
#include "report/src/web/page.hpp"

namespace knightwalk::report_detail {

/// `asked` is the question itself, and by default asks for the grid's value. `some_cases` is their
/// number if the grid only outlines them.
[[nodiscard]] std::string question_text(std::string asked, const Grid& grid,
                                        std::optional<std::uint64_t> some_cases);

/// Adds a small chain's picture before the other sections, or else its states or its text after
/// them.
void add_model(Page& page, const Model& model);

}  // namespace knightwalk::report_detail
