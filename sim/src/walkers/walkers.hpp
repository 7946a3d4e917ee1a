#pragma once

#include <cstdint>

#include "block.hpp"
#include "walkers/herd.hpp"

namespace knightwalk {

inline constexpr std::uint64_t kWalkersBlockWalks = Herd::kMostWalks;

[[nodiscard]] BlockWalker sliced_walker(const Board& board, const Moves& moves, InstructionSet set);

}  // namespace knightwalk
