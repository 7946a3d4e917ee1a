#include "sim/src/sliced/plan.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdlib>
#include <utility>
#include <vector>

#include "knightwalk/base/limits.hpp"

namespace knightwalk::sim_detail {
namespace {

std::uint32_t position_of(Cell cell, int col_bits) { return cell.col | cell.row << col_bits; }

// Costs for one pack, in gates of a circuit.
constexpr double kLookUpCost = 1000;
constexpr double kRoundCost = 20;

/// Of looking up the walkers in tiles that have that share of the open cells. A round takes one
/// walker from each word.
double near_walkers_cost(double share) {
  // Holes thin out the walkers around them.
  const double per_word = 64 * share / 3;
  return kRoundCost * std::min(static_cast<double>(kPlaneWords) * per_word,
                               per_word + 1.5 * std::sqrt(per_word) + 0.7);
}

/// The holes in each tile, by its row and then its column.
std::vector<int> holes_by_tile(const std::vector<Cell>& holes, int tile_bits, int col_bits,
                               int row_bits) {
  std::vector<int> counts(std::size_t{1} << (col_bits + row_bits));
  for (const Cell hole : holes)
    ++counts[hole.col >> tile_bits | (hole.row >> tile_bits) << col_bits];
  return counts;
}

double share_near_holes(const Board& board, const std::vector<int>& counts, int tile_bits,
                        int col_bits) {
  const auto extent = [&](int side, int tile) {
    return std::min(1 << tile_bits, side - (tile << tile_bits));
  };
  double open = 0;
  for (int tile = 0; tile < std::ssize(counts); ++tile) {
    if (counts[tile] > 0)
      open +=
          extent(board.rows(), tile >> col_bits) * extent(board.cols(), tile % (1 << col_bits)) -
          counts[tile];
  }
  return open / static_cast<double>(board.open_cells());
}

/// Empty unless they are enough to rule out a whole pack more often than not.
std::vector<HoleMap::SharedBits> bits_shared_by(const std::vector<Cell>& holes, int col_bits,
                                                int row_bits) {
  constexpr std::size_t kFewestBits = 10;
  const auto position = [&](Cell cell) { return position_of(cell, col_bits); };
  std::uint32_t differing = 0;
  for (const Cell hole : holes) differing |= position(hole) ^ position(holes.front());
  if (std::cmp_less(col_bits + row_bits - std::popcount(differing), kFewestBits)) return {};
  std::vector<HoleMap::SharedBits> shared(2);
  for (int bit = 0; bit < col_bits + row_bits; ++bit) {
    if ((differing >> bit & 1U) != 0) continue;
    const int from_top = (bit < col_bits ? col_bits : col_bits + row_bits) - bit;
    HoleMap::SharedBits& bits = shared[std::cmp_less_equal(2 * from_top, kFewestBits) ? 0 : 1];
    ((position(holes.front()) >> bit & 1U) != 0 ? bits.set : bits.clear)
        .push_back((1 + bit) * WalkerBlock::kStride);
  }
  return shared;
}

static_assert(kMaxSide <= 1 << BoardPlan::kMostBits);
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

}  // namespace

HoleMap::HoleMap(const Board& given, int col_bits, int row_bits)
    : board(given),
      exact(make_plane_map(col_bits + row_bits, 1, [given, col_bits](std::uint32_t position) {
        const Cell cell{static_cast<int>(position >> col_bits),
                        static_cast<int>(position & ((1U << col_bits) - 1))};
        return cell.row < given.rows() && cell.col < given.cols() && given.is_blocked(cell) ? 1U
                                                                                            : 0U;
      })) {
  // Beyond these, making the tiles could take longer than a short run does.
  constexpr std::int64_t kMostHoles = 1 << 21;
  constexpr int kMostTileBits = 12;
  double least_cost = exact.look_up ? kLookUpCost : static_cast<double>(exact.gates.size());
  if (board.cells() - board.open_cells() > kMostHoles) return;
  const std::vector<Cell> holes = board.blocked_cells();
  shared_bits = bits_shared_by(holes, col_bits, row_bits);
  if (least_cost < 2 * kRoundCost) return;
  for (int low_bits = 1; low_bits < std::max(col_bits, row_bits); ++low_bits) {
    const int high_col_bits = std::max(col_bits - low_bits, 0);
    const int high_row_bits = std::max(row_bits - low_bits, 0);
    if (high_col_bits + high_row_bits > kMostTileBits) continue;
    const std::vector<int> counts = holes_by_tile(holes, low_bits, high_col_bits, high_row_bits);
    const double share = share_near_holes(board, counts, low_bits, high_col_bits);
    if (share > 0.5) return;
    PlaneMap map = make_plane_map(high_col_bits + high_row_bits, 1, [counts](std::uint32_t tile) {
      return counts[tile] > 0 ? 1U : 0U;
    });
    const double cost = static_cast<double>(map.gates.size()) + near_walkers_cost(share);
    if (map.look_up || cost >= least_cost) continue;
    least_cost = cost;
    tiles = std::move(map);
    tile_bits = low_bits;
  }
}

BoardPlan::BoardPlan(const Board& board, const Moves& piece)
    : is_knight(piece.is_knight()),
      plain_knight(is_knight && !board.has_blocked_cells()),
      cols(coordinate_plan(board.cols(), is_knight)),
      rows(coordinate_plan(board.rows(), is_knight)) {
  if (!is_knight) moves = move_sampler(board, piece, cols.bits, rows.bits);
  if (board.has_blocked_cells()) holes.emplace(board, cols.bits, rows.bits);
}

std::uint32_t BoardPlan::position(Cell cell) const { return position_of(cell, cols.bits); }

MoveSampler uniform_start_sampler(const Board& board, const BoardPlan& plan, bool is_turned) {
  return make_sampler(static_cast<std::uint32_t>(board.open_cells()), plan.position_bits(),
                      [board, is_turned, col_bits = plan.cols.bits](std::uint32_t draw) {
                        const Cell cell = board.open_cell(draw);
                        return position_of(is_turned ? turned(board, cell) : cell, col_bits);
                      });
}

}  // namespace knightwalk::sim_detail
