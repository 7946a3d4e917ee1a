#pragma once

#include <cstdint>

#include "block.hpp"

namespace knightwalk {

inline constexpr std::uint64_t kReferenceBlockWalks = 4096;

[[nodiscard]] BlockWalker reference_walker(const Board& board, const Moves& moves);

}  // namespace knightwalk
