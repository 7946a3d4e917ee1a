#pragma once

#include <cstdint>

#include "block.hpp"

namespace knightwalk {

inline constexpr std::uint64_t kWalkersBlockWalks = 32'768;

[[nodiscard]] BlockWalker sliced_walker(const Board& board, const Moves& moves, InstructionSet set);

}  // namespace knightwalk
