#include "sim/src/steppers/lattice.hpp"

#include <algorithm>
#include <utility>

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

double inner_share(const Board& board, Cell margin) {
  return std::max(0.0, board.rows() - 2.0 * margin.row) *
         std::max(0.0, board.cols() - 2.0 * margin.col) *
         std::max(0.0, board.layers() - 2.0 * margin.layer) / static_cast<double>(board.cells());
}

void mark_inner(const Board& board, Cell margin, std::uint8_t flag, std::span<std::uint8_t> flags) {
  const auto mark = [&](Cell first, int count) {
    for (std::uint8_t& own : flags.subspan(board.index_of(first), count)) own |= flag;
  };
  const int cols = board.cols() - 2 * margin.col;
  for (int row = margin.row; row < board.rows() - margin.row; ++row) {
    if (margin.layer == 0) mark({row, margin.col}, cols * board.layers());
    for (int col = margin.col; margin.layer > 0 && col < margin.col + cols; ++col)
      mark({row, col, margin.layer}, board.layers() - 2 * margin.layer);
  }
}

/// Takes the flag from each cell that leads to a cell with `cause` by one of the offsets.
void unmark_around(std::uint8_t cause, std::span<const std::int32_t> offsets, std::uint8_t flag,
                   std::span<std::uint8_t> flags) {
  for (std::int64_t cell = 0; cell < std::ssize(flags); ++cell) {
    if ((flags[cell] & cause) == 0) continue;
    for (const std::int32_t offset : offsets) {
      if (cell - offset >= 0 && cell - offset < std::ssize(flags)) flags[cell - offset] &= ~flag;
    }
  }
}

}  // namespace

LatticeRounds::LatticeRounds(const Board& board, const Moves& moves) : flags(board.cells()) {
  auto obstacles = static_cast<double>(board.cells() - board.open_cells());
  for (std::size_t cell = 0; obstacles > 0 && cell < flags.size(); ++cell)
    flags[cell] = board.is_blocked_at(cell) ? kBlocked : 0;
  const auto mark = [&](std::int64_t cell, Hazard /*hazard*/) {
    flags[cell] |= kEventful;
    ++obstacles;
  };
  for (const auto& hazards : board.hazards()) hazards->for_each(0, board.cells(), mark);
  for (const Cell target : board.targets()) mark(board.index_of(target), {});
  if (std::cmp_greater(moves.total_weight(), kMostDraws) ||
      inner_share(board, margin_for(moves, 1)) == 0)
    return;

  for (const Move& move : moves.list()) {
    step_offsets.insert(step_offsets.end(), move.weight,
                        (move.rows * board.cols() + move.cols) * board.layers() + move.layers);
  }
  mark_inner(board, margin_for(moves, 1), kInner, flags);
  std::vector<std::int32_t> one_step = distinct(step_offsets);
  unmark_around(kBlocked, one_step, kInner, flags);

  // A step that is taken alone costs about as much as three rounds in one draw.
  one_step.push_back(0);
  std::vector<std::int32_t> in_reach{0};
  round_offsets = {0};
  double least_cost = 4;
  for (int length = 1; length <= 8 && round_offsets.size() * step_offsets.size() <= kMostDraws;
       ++length) {
    std::vector<std::int32_t> further = distinct(sums_of(in_reach, one_step));
    const double met =
        obstacles / static_cast<double>(board.cells()) * static_cast<double>(further.size());
    const double free = inner_share(board, margin_for(moves, length)) / (1 + met + met * met / 2);
    const double cost = 1.0 / length + 3 * (1 - free);
    if (cost >= least_cost || free < 0.1) break;
    least_cost = cost;
    steps = length;
    in_reach = std::move(further);
    round_offsets = sums_of(round_offsets, step_offsets);
  }
  if (least_cost == 4) {
    round_offsets.clear();
    return;
  }
  mark_inner(board, margin_for(moves, steps), kFree, flags);
  unmark_around(kBlocked | kEventful, in_reach, kFree, flags);
}

LatticeCrowd::LatticeCrowd(const LatticeStepper& stepper, const Machine& machine)
    : stepper_(&stepper) {
  if (stepper.board().lattice().conductances) by_rows_.emplace(stepper, machine);
}

Census LatticeCrowd::begin(const Block& block, std::uint64_t group, std::size_t walks) {
  if (by_rows_) return by_rows_->begin(block, group, walks);
  rounds_ = &stepper_->rounds();
  random_ = RandomWords(block.key, group);
  free_.resize(walks);
  near_.resize(walks);
  free_count_ = near_count_ = 0;
  steps_left_in_round_ = 0;
  const ListedStarts starts = stepper_->starts(block.start());
  for (std::size_t walker = 0; walker < walks; ++walker) {
    const State start = starts.any(random_);
    if (stepper_->fate(start) == Fate::goes_on) free_[free_count_++] = stepper_->original(start);
  }
  return {free_count_, walks - free_count_};
}

void LatticeCrowd::begin_round() {
  std::copy_n(near_.data(), near_count_, free_.data() + free_count_);
  free_count_ += std::exchange(near_count_, 0);
  steps_left_in_round_ = rounds_->steps;
  if (rounds_->round_offsets.empty()) {
    near_.swap(free_);
    std::swap(near_count_, free_count_);
    return;
  }
  const SmallDraws draws(rounds_->round_offsets.size());
  const std::uint8_t* const flags = rounds_->flags.data();
  const std::int32_t* const offsets = rounds_->round_offsets.data();
  State* const free = free_.data();
  State* const near = near_.data();
  // A copy of the generator stays in registers.
  RandomWords own = random_;
  std::size_t free_count = 0;
  std::size_t near_count = 0;
  const auto sort = [&](State cell, std::uint64_t half) {
    const std::size_t is_free = flags[cell] & kFree;
    near[near_count] = cell;
    free[free_count] = cell + offsets[draws.from(half, own)];
    free_count += is_free;
    near_count += 1 - is_free;
  };
  const std::size_t count = free_count_;
  for (std::size_t i = 0; i + 1 < count; i += 2) {
    const std::uint64_t word = own.next();
    const State second = free[i + 1];
    sort(free[i], word >> 32U);
    sort(second, static_cast<std::uint32_t>(word));
  }
  if (count % 2 == 1) sort(free[count - 1], own.next() >> 32U);
  random_ = own;
  free_count_ = free_count;
  near_count_ = near_count;
}

Census LatticeCrowd::step() {
  if (by_rows_) return by_rows_->step();
  if (steps_left_in_round_ == 0) begin_round();
  --steps_left_in_round_;
  const Board& board = stepper_->board();
  const std::uint8_t* const flags = rounds_->flags.data();
  const SmallDraws draws(rounds_->step_offsets.size());
  const auto below = [&](std::int64_t count) {
    return static_cast<std::int64_t>(random_.below(count));
  };
  std::size_t kept = 0;
  std::uint64_t succeeded = 0;
  for (State cell : std::span(near_).first(near_count_)) {
    if ((flags[cell] & kInner) != 0) {
      cell += rounds_->step_offsets[draws.from(random_.next() >> 32U, random_)];
    } else {
      Cell at = board.cell_at(cell);
      if (!move_on_lattice(board, stepper_->moves(), at, below)) continue;
      cell = board.index_of(at);
    }
    if ((flags[cell] & kEventful) != 0) {
      const Fate fate = fate_on_arrival(board, board.cell_at(cell), below);
      succeeded += fate == Fate::succeeds ? 1 : 0;
      if (fate != Fate::goes_on) continue;
    }
    near_[kept++] = cell;
  }
  near_count_ = kept;
  return {free_count_ + near_count_, succeeded};
}

Cost LatticeCrowd::cost(const Workload& work) {
  if (work.batch->model.geometry()->board.lattice().conductances)
    return AliasCrowd<LatticeStepper>::cost(work);
  // On a small board every cell is near an edge.
  const double per_step = work.batch->model.size().states < 10'000 ? 1e-8 : 2e-9;
  return {1e-6 + work.walk_steps() * per_step, 0, LatticeStepper::row_cost(work).shared_bytes};
}

LatticeStepper::LatticeStepper(const Model& model)
    : ListedStepper(model), board_(model.geometry()->board), moves_(model.geometry()->moves) {
  fates_.assign(board_.cells() + 1, Fate::goes_on);
  fates_.back() = Fate::fails;
  for (std::int64_t cell = 0; board_.has_blocked_cells() && cell < board_.cells(); ++cell) {
    if (board_.is_blocked_at(cell)) fates_[cell] = Fate::fails;
  }
  for (const Cell target : board_.targets()) fates_[board_.index_of(target)] = Fate::succeeds;
  if (board_.lattice().first_return) add_twins();
}

Chain::Row LatticeStepper::row(State state, RowSpace& space) const {
  space.to.clear();
  space.weights.clear();
  double lost = 0;
  const auto add = [&](State to, double weight) {
    if (weight == 0) return;
    auto place = std::find(space.to.begin(), space.to.end(), to) - space.to.begin();
    if (place == std::ssize(space.to)) {
      space.to.push_back(to);
      space.weights.push_back(0);
    }
    space.weights[place] += weight;
    for (; place > 0 && space.to[place - 1] > to; --place) {
      std::swap(space.to[place - 1], space.to[place]);
      std::swap(space.weights[place - 1], space.weights[place]);
    }
  };
  const auto arrive = [&](Cell at, double weight) {
    const auto to = static_cast<State>(board_.index_of(at));
    for (const auto& hazards : board_.hazards()) {
      if (fates_[to] == Fate::succeeds) break;
      lost += weight * hazards->at(to).chance();
      weight *= hazards->at(to).complement();
    }
    add(to, weight);
  };
  const Cell from = board_.cell_at(original(state));
  // Backwards, most moves land in reading order.
  for (std::size_t i = moves_.list().size(); i-- > 0;) {
    const Move& move = moves_.list()[i];
    Cell at = from;
    const MoveResult result = try_move(board_, at, move);
    const double weight = move.weight * board_.conductance_at(board_.index_of(at));
    if (result == MoveResult::taken) arrive(at, weight);
    if (result == MoveResult::loses) lost += weight;
  }
  if (space.to.empty() && lost == 0) arrive(from, 1);
  add(board_.cells(), lost);
  double total = 0;
  for (const double weight : space.weights) total += weight;
  return {space.to, space.weights, total, 0};
}

double LatticeStepper::states_within(const Model& model, const Start& start, std::int64_t steps) {
  const double by_walks = ListedStepper::states_within(model, start, steps);
  if (start.is_uniform()) return by_walks;
  const Cell margin = margin_for(model.geometry()->moves, 1);
  const int reach = std::max({margin.row, margin.col, margin.layer});
  double box = 1;
  for (const int side : model.extent())
    box *= std::min<double>(side, 1 + reach * static_cast<double>(steps));
  return std::min(by_walks, box);
}

}  // namespace knightwalk::sim_detail
