#include "sim/src/sliced/plan.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdlib>
#include <utility>
#include <vector>

#include "knightwalk/base/limits.hpp"
#include "sim/src/sliced/kernels.hpp"

namespace knightwalk::sim_detail {
namespace {

std::uint32_t position_of(Cell cell, int col_bits) { return cell.col | cell.row << col_bits; }

// Costs for one pack, in gates of a circuit.
constexpr double kLookUpCost = 1000;
constexpr double kRoundCost = 20;
constexpr double kSingleStepCost = 20;
/// For one walker.
constexpr double kRetraceCost = 12;

/// Of looking up that many walkers of a pack. A round takes one walker from each word.
double near_walkers_cost(double walkers) {
  const double per_word = walkers / kPlaneWords;
  return kRoundCost * std::min(walkers, per_word + 1.5 * std::sqrt(per_word) + 0.7);
}

/// All positions, cut into tiles of which some are marked.
class TileGrid {
 public:
  TileGrid(int col_bits, int row_bits, int low_bits)
      : low_bits_(low_bits),
        low_col_bits_(std::min(low_bits, col_bits)),
        col_bits_(std::max(col_bits - low_bits, 0)),
        row_bits_(std::max(row_bits - low_bits, 0)) {}

  [[nodiscard]] int bits() const { return col_bits_ + row_bits_; }

  /// Marks each tile from which that many steps of a knight may reach a hole. A walker that has
  /// left the board wraps round the positions, and so do the marks.
  void mark(const Board& board, const std::vector<Cell>& holes, int steps) {
    holes_.assign(std::size_t{1} << bits(), 0);
    is_marked_.assign(holes_.size(), false);
    for (const Cell hole : holes) {
      ++holes_[index_of(hole.row >> low_bits_, hole.col >> low_bits_)];
      // Around a hole among holes, the others mark all that it would.
      mark_around(hole, steps > 0 && is_enclosed(board, hole) ? 0 : steps);
    }
  }

  /// The share of the open cells that lies in marked tiles.
  [[nodiscard]] double share(const Board& board) const {
    const auto extent = [&](int side, int tile) {
      return std::clamp(side - (tile << low_bits_), 0, 1 << low_bits_);
    };
    double open = 0;
    for (int tile = 0; tile < std::ssize(holes_); ++tile) {
      if (!is_marked_[tile]) continue;
      open +=
          extent(board.rows(), tile >> col_bits_) * extent(board.cols(), tile % (1 << col_bits_)) -
          holes_[tile];
    }
    return open / static_cast<double>(board.open_cells());
  }

  /// From a position to whether its tile is marked. Nothing if that takes too many gates.
  [[nodiscard]] std::optional<PlaneMap> circuit() const {
    PlaneMap map =
        make_plane_map(bits(), 1, [&](std::uint32_t tile) { return is_marked_[tile] ? 1U : 0U; });
    if (map.look_up) return std::nullopt;
    for (PlaneMap::Gate& gate : map.gates)
      gate.input += low_bits_ + (std::cmp_less(gate.input, col_bits_) ? 0 : low_col_bits_);
    return map;
  }

 private:
  static bool is_enclosed(const Board& board, Cell hole) {
    const int row = hole.row;
    const int col = hole.col;
    return row > 0 && col > 0 && row + 1 < board.rows() && col + 1 < board.cols() &&
           board.is_blocked({row - 1, col}) && board.is_blocked({row + 1, col}) &&
           board.is_blocked({row, col - 1}) && board.is_blocked({row, col + 1});
  }

  [[nodiscard]] std::size_t index_of(int row, int col) const {
    return (col & ((1 << col_bits_) - 1)) | (row & ((1 << row_bits_) - 1)) << col_bits_;
  }

  /// A step covers at most two cells on one axis, and three on both.
  void mark_around(Cell hole, int steps) {
    const int side = 1 << low_bits_;
    for (int row = (hole.row - 2 * steps) >> low_bits_; row * side <= hole.row + 2 * steps; ++row) {
      const int rise = std::abs(std::clamp(hole.row, row * side, (row + 1) * side - 1) - hole.row);
      const int reach = std::min(2 * steps, 3 * steps - rise);
      for (int col = (hole.col - reach) >> low_bits_; col * side <= hole.col + reach; ++col)
        is_marked_[index_of(row, col)] = true;
    }
  }

  int low_bits_;
  int low_col_bits_;
  int col_bits_;
  int row_bits_;
  std::vector<int> holes_;
  std::vector<bool> is_marked_;
};

/// The tiles within that many steps of a hole, in the size that costs least, if any lowers `cost`.
/// `cost_of(walkers)` is that of dealing with so many walkers of a pack in them.
std::optional<PlaneMap> cheapest_tiles(const Board& board, const std::vector<Cell>& holes,
                                       int col_bits, int row_bits, int steps, const auto& cost_of,
                                       double& cost) {
  // Beyond this, making the tiles could take longer than a short run does.
  constexpr int kMostTileBits = 14;
  std::optional<PlaneMap> best;
  for (int low_bits = 1; low_bits < std::max(col_bits, row_bits); ++low_bits) {
    TileGrid grid(col_bits, row_bits, low_bits);
    if (grid.bits() > kMostTileBits) continue;
    grid.mark(board, holes, steps);
    const double share = grid.share(board);
    // Holes thin out the walkers around them.
    const double of_walkers = cost_of(kPackWalks * share / 3);
    if (share > 0.6 || of_walkers >= cost) break;
    std::optional<PlaneMap> tiles = grid.circuit();
    const double own = tiles ? static_cast<double>(tiles->gates.size()) + of_walkers : HUGE_VAL;
    if (own >= cost) continue;
    cost = own;
    best = std::move(tiles);
  }
  return best;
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
  return {bits, headroom_above(side - 1, bits), needed, side % 2 == 0 ? 0 : (needed + 1) & ~needed};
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

HoleMap::HoleMap(const Board& given, int col_bits, int row_bits, bool is_knight)
    : board(given),
      exact(make_plane_map(col_bits + row_bits, 1, [given, col_bits](std::uint32_t position) {
        const Cell cell{static_cast<int>(position >> col_bits),
                        static_cast<int>(position & ((1U << col_bits) - 1))};
        return cell.row < given.rows() && cell.col < given.cols() && given.is_blocked(cell) ? 1U
                                                                                            : 0U;
      })) {
  // Listing more would take longer than a short run does.
  constexpr std::int64_t kMostHoles = 1 << 21;
  if (board.cells() - board.open_cells() > kMostHoles) return;
  const std::vector<Cell> holes = board.blocked_cells();
  shared_bits = bits_shared_by(holes, col_bits, row_bits);
  double cost = exact.look_up ? kLookUpCost : static_cast<double>(exact.gates.size());
  if (cost >= 2 * kRoundCost)
    tiles = cheapest_tiles(board, holes, col_bits, row_bits, 0, near_walkers_cost, cost);
  if (!is_knight) return;
  cost = kDashSteps * (cost + kSingleStepCost);
  most_retraced = static_cast<std::uint64_t>(cost / kRetraceCost);
  const auto retracing = [](double walkers) { return kRetraceCost * walkers; };
  surroundings = cheapest_tiles(board, holes, col_bits, row_bits, kDashSteps / 2, retracing, cost);
}

BoardPlan::BoardPlan(const Board& board, const Moves& piece)
    : is_knight(piece.is_knight()),
      cols(coordinate_plan(board.cols(), is_knight)),
      rows(coordinate_plan(board.rows(), is_knight)) {
  if (!is_knight) moves = move_sampler(board, piece, cols.bits, rows.bits);
  if (board.has_blocked_cells()) holes.emplace(board, cols.bits, rows.bits, is_knight);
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
