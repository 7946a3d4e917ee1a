#pragma once

#include <span>
#include <string>

#include "knightwalk/sim/executor.hpp"

namespace knightwalk::store_detail {

/// The pieces as text for serve_request(), whose reply has a line for each. A piece of a method
/// that counts no survivors must be one run.
[[nodiscard]] std::string request_text(const WorkRequest& work, std::span<const WorkPiece> pieces);

/// One for each piece, from an executor that cuts none and leaves none out.
[[nodiscard]] std::vector<PieceResult> results_in_order(Executor& executor, const WorkRequest& work,
                                                        std::span<const WorkPiece> pieces,
                                                        const Progress& progress);

}  // namespace knightwalk::store_detail
