#include "sim/src/lattice/lattice_walkers.hpp"

#include <algorithm>
#include <utility>

#include "sim/src/lattice/rules.hpp"

namespace knightwalk::sim_detail {
namespace {

/// A round from the cell meets nothing.
constexpr std::uint8_t kFree = 1;
/// A step from the cell meets no edge and no blocked cell.
constexpr std::uint8_t kInner = 2;
constexpr std::uint8_t kBlocked = 4;
/// The cell has a hazard, or is a target.
constexpr std::uint8_t kEventful = 8;

constexpr std::size_t kMostDraws = 4096;

/// Draws below a count by Lemire's method, from half a word each. No chance is rounded.
class SmallDraws {
 public:
  explicit SmallDraws(std::size_t count)
      : count_(std::max<std::size_t>(count, 1)), rejected_((std::uint64_t{1} << 32U) % count_) {}

  [[nodiscard]] std::size_t from(std::uint64_t half, RandomWords& random) const {
    while (static_cast<std::uint32_t>(half * count_) < rejected_)
      [[unlikely]] half = random.next() >> 32U;
    return half * count_ >> 32U;
  }

 private:
  std::uint64_t count_;
  std::uint64_t rejected_;
};

/// Each sum of one offset from either list.
std::vector<std::int32_t> sums_of(std::span<const std::int32_t> some,
                                  std::span<const std::int32_t> others) {
  std::vector<std::int32_t> sums;
  sums.reserve(some.size() * others.size());
  for (const std::int32_t one : some) {
    for (const std::int32_t other : others) sums.push_back(one + other);
  }
  return sums;
}

std::vector<std::int32_t> distinct(std::vector<std::int32_t> offsets) {
  std::sort(offsets.begin(), offsets.end());
  offsets.erase(std::unique(offsets.begin(), offsets.end()), offsets.end());
  return offsets;
}

/// How far from the edges a cell must be for that many steps to stay on the board.
Cell margin_for(const Moves& moves, int steps) {
  Cell margin;
  for (const Move& move : moves.list()) {
    margin = {std::max(margin.row, steps * std::abs(move.rows)),
              std::max(margin.col, steps * std::abs(move.cols)),
              std::max(margin.layer, steps * std::abs(move.layers))};
  }
  return margin;
}

double inner_share(const Board& board, Cell margin) {
  return std::max(0.0, board.rows() - 2.0 * margin.row) *
         std::max(0.0, board.cols() - 2.0 * margin.col) *
         std::max(0.0, board.layers() - 2.0 * margin.layer) / static_cast<double>(board.cells());
}

}  // namespace

LatticeWalkers::LatticeWalkers(Board board, Moves moves)
    : board_(std::move(board)), moves_(std::move(moves)), flags_(board_.cells()) {
  auto obstacles = static_cast<double>(board_.cells() - board_.open_cells());
  for (std::size_t cell = 0; obstacles > 0 && cell < flags_.size(); ++cell)
    flags_[cell] = board_.is_blocked_at(cell) ? kBlocked : 0;
  const auto mark = [&](std::int64_t cell, Hazard /*hazard*/) {
    flags_[cell] |= kEventful;
    ++obstacles;
  };
  for (const auto& hazards : board_.hazards()) hazards->for_each(0, board_.cells(), mark);
  for (const Cell target : board_.targets()) mark(board_.index_of(target), {});
  if (std::cmp_greater(moves_.total_weight(), kMostDraws) ||
      inner_share(board_, margin_for(moves_, 1)) == 0)
    return;

  for (const Move& move : moves_.list()) {
    step_offsets_.insert(step_offsets_.end(), move.weight,
                         (move.rows * board_.cols() + move.cols) * board_.layers() + move.layers);
  }
  mark_inner(kInner, 1);
  std::vector<std::int32_t> one_step = distinct(step_offsets_);
  unmark_around(kBlocked, one_step, kInner);

  // A step that is taken alone costs about as much as three rounds in one draw.
  one_step.push_back(0);
  std::vector<std::int32_t> in_reach{0};
  round_offsets_ = {0};
  double least_cost = 4;
  for (int steps = 1; steps <= 8 && round_offsets_.size() * step_offsets_.size() <= kMostDraws;
       ++steps) {
    std::vector<std::int32_t> further = distinct(sums_of(in_reach, one_step));
    const double met =
        obstacles / static_cast<double>(board_.cells()) * static_cast<double>(further.size());
    const double free = inner_share(board_, margin_for(moves_, steps)) / (1 + met + met * met / 2);
    const double cost = 1.0 / steps + 3 * (1 - free);
    if (cost >= least_cost || free < 0.1) break;
    least_cost = cost;
    round_steps_ = steps;
    in_reach = std::move(further);
    round_offsets_ = sums_of(round_offsets_, step_offsets_);
  }
  if (least_cost == 4) {
    round_offsets_.clear();
    return;
  }
  mark_inner(kFree, round_steps_);
  unmark_around(kBlocked | kEventful, in_reach, kFree);
}

void LatticeWalkers::mark_inner(std::uint8_t flag, int steps) {
  const Cell margin = margin_for(moves_, steps);
  const auto mark = [&](Cell first, int count) {
    for (std::uint8_t& flags : std::span(flags_).subspan(board_.index_of(first), count))
      flags |= flag;
  };
  const int cols = board_.cols() - 2 * margin.col;
  for (int row = margin.row; row < board_.rows() - margin.row; ++row) {
    if (margin.layer == 0) mark({row, margin.col}, cols * board_.layers());
    for (int col = margin.col; margin.layer > 0 && col < margin.col + cols; ++col)
      mark({row, col, margin.layer}, board_.layers() - 2 * margin.layer);
  }
}

void LatticeWalkers::unmark_around(std::uint8_t cause, std::span<const std::int32_t> offsets,
                                   std::uint8_t flag) {
  for (std::int64_t cell = 0; cell < std::ssize(flags_); ++cell) {
    if ((flags_[cell] & cause) == 0) continue;
    for (const std::int32_t offset : offsets) {
      if (cell - offset >= 0 && cell - offset < std::ssize(flags_)) flags_[cell - offset] &= ~flag;
    }
  }
}

void LatticeWalkers::begin_round(Group& group, RandomWords& random) const {
  if (round_offsets_.empty()) {
    group.near.swap(group.free);
    std::swap(group.near_count, group.free_count);
    return;
  }
  const SmallDraws draws(round_offsets_.size());
  const std::uint8_t* const flags = flags_.data();
  const std::int32_t* const offsets = round_offsets_.data();
  State* const free = group.free.data();
  State* const near = group.near.data();
  // A copy of the generator stays in registers.
  RandomWords own = random;
  std::size_t free_count = 0;
  std::size_t near_count = 0;
  const auto sort = [&](State cell, std::uint64_t half) {
    const std::size_t is_free = flags[cell] & kFree;
    near[near_count] = cell;
    free[free_count] = cell + offsets[draws.from(half, own)];
    free_count += is_free;
    near_count += 1 - is_free;
  };
  const std::size_t count = group.free_count;
  for (std::size_t i = 0; i + 1 < count; i += 2) {
    const std::uint64_t word = own.next();
    const State second = free[i + 1];
    sort(free[i], word >> 32U);
    sort(second, static_cast<std::uint32_t>(word));
  }
  if (count % 2 == 1) sort(free[count - 1], own.next() >> 32U);
  random = own;
  group.free_count = free_count;
  group.near_count = near_count;
}

void LatticeWalkers::step_near(Group& group, RandomWords& random) const {
  const SmallDraws draws(step_offsets_.size());
  const auto below = [&](std::int64_t count) {
    return static_cast<std::int64_t>(random.below(count));
  };
  std::size_t kept = 0;
  for (State cell : std::span(group.near).first(group.near_count)) {
    if ((flags_[cell] & kInner) != 0) {
      cell += step_offsets_[draws.from(random.next() >> 32U, random)];
    } else {
      Cell at = board_.cell_at(cell);
      if (!move_on_lattice(board_, moves_, at, below)) continue;
      cell = board_.index_of(at);
    }
    if ((flags_[cell] & kEventful) != 0) {
      const Fate fate = fate_on_arrival(board_, board_.cell_at(cell), below);
      group.succeeded += fate == Fate::succeeds ? 1 : 0;
      if (fate != Fate::goes_on) continue;
    }
    group.near[kept++] = cell;
  }
  group.near_count = kept;
}

LatticeWalkers::Group LatticeWalkers::group_on(std::span<const State> starts, std::size_t walkers,
                                               RandomWords& random) const {
  Group group{std::vector<State>(walkers), std::vector<State>(walkers)};
  for (std::size_t walker = 0; walker < walkers; ++walker) {
    const State start = starts[starts.size() > 1 ? random.below(starts.size()) : 0];
    if (board_.has_targets() && board_.is_target(board_.cell_at(start))) {
      ++group.succeeded;
    } else {
      group.free[group.free_count++] = start;
    }
  }
  return group;
}

void LatticeWalkers::count(const Block& block, std::span<const State> starts,
                           BlockResult& found) const {
  // So many fit the first cache.
  constexpr std::uint64_t kTogether = 2048;
  const Steps& steps = *block.steps;
  for (std::uint64_t done = 0; done < block.walks; done += kTogether) {
    RandomWords random(block.key, done / kTogether);
    Group group = group_on(starts, std::min(kTogether, block.walks - done), random);
    std::int64_t step = 0;
    for (std::size_t listed = 0; listed < steps.size(); ++listed) {
      for (; step < steps[listed] && group.free_count + group.near_count > 0; ++step) {
        if (step % 1024 == 1023) block.progress(0);
        if (step % round_steps_ == 0) {
          std::copy_n(group.near.data(), group.near_count, group.free.data() + group.free_count);
          group.free_count += std::exchange(group.near_count, 0);
          begin_round(group, random);
        }
        step_near(group, random);
      }
      found.add_survivors(
          listed, board_.has_targets() ? group.succeeded : group.free_count + group.near_count);
    }
  }
}

}  // namespace knightwalk::sim_detail
