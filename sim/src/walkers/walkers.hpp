#pragma once

#include <cstdint>

#include "sim/src/block.hpp"
#include "sim/src/walkers/walker_block.hpp"

namespace knightwalk {

inline constexpr std::uint64_t kWalkersBlockWalks = WalkerBlock::kMostWalks;

[[nodiscard]] BlockWalker sliced_walker(const Board& board, const Moves& moves, InstructionSet set);

}  // namespace knightwalk
