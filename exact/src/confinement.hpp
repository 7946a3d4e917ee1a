/// What a piece's moves alone rule out, found without looking at any cell.
#pragma once

#include <cstdint>

#include "knightwalk/model/problem.hpp"

namespace knightwalk::exact_detail {

/// No walk survives more steps than this. It is kMaxSteps unless every move leads the same way.
[[nodiscard]] std::int64_t longest_walk(const Board& board, const Moves& moves);

/// Whether some move can never be undone.
[[nodiscard]] bool is_one_way(const Moves& moves);

/// The share of a rectangle's cells that the batch's walks can visit, at most: all starts lie on
/// lines or lattices of their own.
[[nodiscard]] double reachable_share(const Batch& batch, double rows, double cols);

}  // namespace knightwalk::exact_detail
