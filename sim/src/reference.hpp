#pragma once

#include <cstdint>

#include "sim/src/block.hpp"

namespace knightwalk {

inline constexpr std::uint64_t kReferenceBlockWalks = 4096;

[[nodiscard]] Cell draw_start(const Board& board, Start start, Stream& stream);
/// Moves `at` at random. Returns whether the piece is still on the board.
[[nodiscard]] bool take_step(const Board& board, const Moves& moves, Cell& at, Stream& stream);

[[nodiscard]] BlockWalker reference_walker(const Board& board, const Moves& moves);

}  // namespace knightwalk
