/// What the baselines share.
#pragma once

#include <array>

namespace knightwalk::bench {

/// Move i is the opposite of move 7 - i.
inline constexpr std::array kDown{-2, -2, -1, -1, 1, 1, 2, 2};
inline constexpr std::array kRight{-1, 1, -2, 2, -2, 2, -1, 1};

inline bool on_board(int side, int row, int col) {
  return row >= 0 && row < side && col >= 0 && col < side;
}

}  // namespace knightwalk::bench
