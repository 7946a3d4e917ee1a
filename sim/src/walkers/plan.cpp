#include "sim/src/walkers/plan.hpp"

#include <algorithm>
#include <bit>
#include <cstdlib>

#include "knightwalk/base/limits.hpp"

namespace knightwalk::sim_detail {
namespace {

static_assert(kMaxSide <= 1 << Plan::kMostBits);
static_assert(std::int64_t{kMaxMoves} * kMaxWeight <= 1 << 28, "a sampler holds no more draws");

int bits_for(int side) { return static_cast<int>(std::bit_width(static_cast<unsigned>(side - 1))); }

CoordinatePlan coordinate_plan(int side, bool is_knight) {
  const int bits = std::max(bits_for(side), is_knight ? 2 : 0);
  const auto needed = static_cast<unsigned>(side);
  // From an odd side, one more clears its lowest run of ones and sets the bit above them.
  return {bits, headroom_above(side - 1, bits), needed, side % 2 == 0 ? 0 : (needed + 1) & ~needed,
          filled(side % 2 == 0)};
}

std::uint32_t encoded(int offset, int side, int bits) {
  // An offset that is too long for the bits always leaves the board, and so does -side.
  const int fitting = std::abs(offset) < side ? offset : -side;
  return static_cast<std::uint32_t>(fitting) & ((2U << bits) - 1);
}

MoveSampler move_sampler(const Board& board, const Moves& piece, int col_bits, int row_bits) {
  std::vector<std::uint32_t> draw_ends;
  std::vector<std::uint32_t> offsets;
  std::uint32_t draws = 0;
  for (const Move& move : piece.list()) {
    draws += move.weight;
    draw_ends.push_back(draws);
    offsets.push_back(encoded(move.cols, board.cols(), col_bits) |
                      encoded(move.rows, board.rows(), row_bits) << (col_bits + 1));
  }
  return make_sampler(draws, col_bits + row_bits + 2, [=](std::uint32_t draw) {
    const auto owner = std::upper_bound(draw_ends.begin(), draw_ends.end(), draw);
    return offsets[owner - draw_ends.begin()];
  });
}

std::uint32_t position_of(Cell cell, int col_bits) { return cell.col | cell.row << col_bits; }

}  // namespace

Plan::Plan(const Board& board, const Moves& piece)
    : is_knight(piece.is_knight()),
      plain_knight(is_knight && !board.has_blocked_cells()),
      cols(coordinate_plan(board.cols(), is_knight)),
      rows(coordinate_plan(board.rows(), is_knight)) {
  if (!is_knight) moves = move_sampler(board, piece, cols.bits, rows.bits);
  if (board.has_blocked_cells()) holes.emplace(board, cols.bits, rows.bits);
}

std::uint32_t Plan::position(Cell cell) const { return position_of(cell, cols.bits); }

MoveSampler uniform_start_sampler(const Board& board, const Plan& plan, bool is_turned) {
  return make_sampler(static_cast<std::uint32_t>(board.open_cells()), plan.position_bits(),
                      [board, is_turned, col_bits = plan.cols.bits](std::uint32_t draw) {
                        const Cell cell = board.open_cell(draw);
                        return position_of(is_turned ? turned(board, cell) : cell, col_bits);
                      });
}

}  // namespace knightwalk::sim_detail
