#include "exact/src/chain/sliced_table.hpp"

#include <algorithm>
#include <bit>
#include <limits>
#include <numeric>
#include <utility>

#include "exact/src/chain/exact_rows.hpp"

namespace knightwalk::exact_detail {
namespace {

constexpr State kSlotOfZero = 0;
constexpr State kSlotOfOne = 1;
constexpr State kFirstRowSlot = 2;

double first_value_of(const Chain& chain, Sought sought, State state) {
  if (sought == Sought::chance) return begins_at_one(chain, state) ? 1 : 0;
  if (chain.kind(state) != StateKind::open) return 0;
  const Chain::Row row = chain.row(state);
  double ending = 0;
  for (std::size_t i = 0; i < row.to.size(); ++i)
    ending += chain.kind(row.to[i]) == StateKind::open ? 0 : row.weights[i];
  return ending / row.total +
         (row.leak > 0 ? fraction_of(leak_of(chain, state)).probability().to_double() : 0);
}

double least_weight(const Chain::Matrix& matrix) {
  return matrix.least_chance *
         std::min(1.0, *std::min_element(matrix.totals.begin(), matrix.totals.end()));
}

/// The open states that walks from the wanted ones can reach by the last step, breadth first.
struct ReachedStates {
  ReachedStates(const Chain& chain, const WantedValues& wanted)
      : depths(chain.states(), kUnreached) {
    order.reserve(chain.states());
    const auto meet = [&](State state, State depth) {
      if (depths[state] != kUnreached) return;
      depths[state] = depth;
      if (chain.kind(state) == StateKind::open) order.push_back(state);
    };
    for (const State state : wanted.states) meet(state, 0);
    for (State state = 0; wanted.states.empty() && state < chain.states(); ++state) meet(state, 0);
    for (std::size_t i = 0; i < order.size() && depths[order[i]] < wanted.last_step; ++i) {
      const State depth = depths[order[i]] + 1;
      for (const State to : chain.row(order[i]).to) meet(to, depth);
    }
  }

  static constexpr State kUnreached = std::numeric_limits<State>::max();
  std::vector<State> depths;
  std::vector<State> order;
};

/// The transitions of some states, reversed.
class Predecessors {
 public:
  Predecessors(const Chain& chain, std::span<const State> states) : first_(chain.states() + 1) {
    for (const State state : states) {
      for (const State to : chain.row(state).to) ++first_[to];
    }
    std::partial_sum(first_.begin(), first_.end(), first_.begin());
    from_.resize(first_.back());
    for (const State state : states) {
      for (const State to : chain.row(state).to) from_[--first_[to]] = state;
    }
  }

  [[nodiscard]] std::span<const State> of(State state) const {
    return std::span(from_).subspan(first_[state], first_[state + 1] - first_[state]);
  }

 private:
  std::vector<std::uint32_t> first_;
  std::vector<State> from_;
};

/// Each state has the slot of its first value if that is 0 or 1, and otherwise kFirstRowSlot. This
/// gives that slot also to those whose value can change while a walk can still bring it to a wanted
/// state. A change travels one transition backwards in each step.
void mark_changing(const Chain& chain, const ReachedStates& reached, std::int64_t last_step,
                   std::vector<State>& slots) {
  std::vector<State> changed;
  for (const State state : reached.order) {
    const Chain::Row row = chain.row(state);
    const State own = slots[state];
    if (own == kFirstRowSlot || (own == kSlotOfOne && row.leak > 0) ||
        std::ranges::any_of(row.to, [&](State to) { return slots[to] != own; }))
      changed.push_back(state);
  }
  for (const State state : changed) slots[state] = kFirstRowSlot;
  const Predecessors predecessors(chain, reached.order);
  for (std::int64_t step = 2; !changed.empty(); ++step) {
    for (const State state : std::exchange(changed, {})) {
      for (const State from : predecessors.of(state)) {
        if (slots[from] == kFirstRowSlot || reached.depths[from] + step > last_step) continue;
        slots[from] = kFirstRowSlot;
        changed.push_back(from);
      }
    }
  }
}

struct RowShape {
  /// The length, over 32 bits of a hash of the weights.
  std::uint64_t key;
  State state;
};

/// A successor that stays at 0 adds nothing, and is left out.
RowShape shape_of(const Chain& chain, State state, std::span<const State> slots) {
  const Chain::Row row = chain.row(state);
  std::uint64_t length = 0;
  std::uint64_t hash = 0;
  for (std::size_t i = 0; i < row.to.size(); ++i) {
    if (slots[row.to[i]] == kSlotOfZero) continue;
    ++length;
    hash = (hash + std::bit_cast<std::uint64_t>(row.weights[i])) * 0x9e3779b97f4a7c15;
  }
  return {length << 32U | hash >> 32U, state};
}

}  // namespace

SlicedTable::SlicedTable(const Chain& chain, int threads, Sought sought, const WantedValues& wanted)
    : threads_(threads),
      steps_left_(wanted.last_step),
      slots_(chain.states()),
      layers_(lay_out(chain, sought, wanted), least_weight(chain.matrix())),
      changes_before_(blocks_.size() + 1) {}

Cost SlicedTable::cost(const ModelSize& size, std::int64_t steps) {
  const double padding =
      (kRows - 1) * std::min(size.transitions, size.longest_row * (1 + size.states / kBlockRows));
  return {(5e-8 + 1e-9 * (size.transitions + size.states)) * static_cast<double>(steps + 15) +
              2e-9 * size.bytes_to_build,
          size.bytes_to_build + 12 * (size.transitions + padding) +
              size.states * (16 + 2 * sizeof(Probability))};
}

AlignedDoubles SlicedTable::lay_out(const Chain& chain, Sought sought, const WantedValues& wanted) {
  for (State state = 0; state < chain.states(); ++state) {
    const double value = first_value_of(chain, sought, state);
    slots_[state] = value == 0 || value == 1 ? static_cast<State>(value) : kFirstRowSlot;
  }
  ReachedStates reached(chain, wanted);
  mark_changing(chain, reached, wanted.last_step, slots_);
  std::vector<State>& rows = reached.order;
  std::erase_if(rows, [&](State state) { return slots_[state] != kFirstRowSlot; });

  AlignedDoubles values{0, 1};
  values.resize(kFirstRowSlot + (rows.size() + kRows - 1) / kRows * kRows);
  std::vector<RowShape> shapes;
  std::vector<std::uint32_t> slice_lengths;
  for (std::size_t first = 0; first < rows.size(); first += kBlockRows) {
    blocks_.push_back(
        {.depth = reached.depths[rows[first]], .first_read = rows.size() / kBlockRows});
    shapes.clear();
    for (std::size_t i = first; i < std::min(first + kBlockRows, rows.size()); ++i)
      shapes.push_back(shape_of(chain, rows[i], slots_));
    std::ranges::stable_sort(shapes, std::greater(), &RowShape::key);
    for (std::size_t i = 0; i < shapes.size(); ++i) {
      const State state = rows[first + i] = shapes[i].state;
      slots_[state] = static_cast<State>(kFirstRowSlot + first + i);
      values[slots_[state]] = first_value_of(chain, sought, state);
      if (i % kRows == 0) slice_lengths.push_back(shapes[i].key >> 32U);
    }
  }

  slices_.reserve(slice_lengths.size());
  successors_.reserve(std::accumulate(slice_lengths.begin(), slice_lengths.end(), std::size_t{0}));
  weights_.reserve(successors_.capacity() + slice_lengths.size());
  for (std::size_t first = 0; first < rows.size(); first += kRows) {
    Block& block = blocks_[first / kBlockRows];
    if (first % kBlockRows == 0) block.first_column = successors_.size();
    add_slice(chain, std::span(rows).subspan(first, std::min(kRows, rows.size() - first)),
              slice_lengths[first / kRows], block);
  }
  return values;
}

void SlicedTable::add_slice(const Chain& chain, std::span<const State> states, std::size_t columns,
                            Block& block) {
  const std::size_t first = successors_.size();
  const std::size_t totals = weights_.size();
  successors_.resize(first + columns);
  weights_.resize(totals + 1 + columns);
  weights_[totals].fill(1);
  for (std::size_t lane = 0; lane < states.size(); ++lane) {
    const Chain::Row row = chain.row(states[lane]);
    weights_[totals][lane] = row.total;
    for (std::size_t i = 0, column = 0; i < row.to.size(); ++i) {
      const State slot = slots_[row.to[i]];
      if (slot == kSlotOfZero) continue;
      successors_[first + column][lane] = slot;
      weights_[totals + ++column][lane] = row.weights[i];
      if (slot == kSlotOfOne) continue;
      const std::size_t read = (slot - kFirstRowSlot) / kBlockRows;
      block.first_read = std::min(block.first_read, read);
      block.end_read = std::max(block.end_read, read + 1);
    }
  }
  const std::span all(weights_);
  if (!slices_.empty() && slices_.back().columns == columns &&
      std::ranges::equal(all.subspan(totals),
                         all.subspan(slices_.back().first_weight, 1 + columns))) {
    weights_.resize(totals);
    slices_.push_back(slices_.back());
  } else {
    slices_.push_back({static_cast<std::uint32_t>(totals), static_cast<std::uint32_t>(columns)});
  }
}

template <class Value>
void SlicedTable::multiply(std::size_t block, const Value* before, Value* now) {
  constexpr std::size_t kSlices = kBlockRows / kRows;
  const std::size_t first = kFirstRowSlot + block * kBlockRows;
  const Column<State>* to = successors_.data() + blocks_[block].first_column;
  Value* row = now + first;
  for (const Slice& slice : std::span(slices_).subspan(
           block * kSlices, std::min(kSlices, slices_.size() - block * kSlices))) {
    const Column<double>* const totals = &weights_[slice.first_weight];
    Column<Value> sums{};
    for (std::size_t column = 1; column <= slice.columns; ++column, ++to) {
      for (std::size_t lane = 0; lane < kRows; ++lane)
        sums[lane] += before[(*to)[lane]] * totals[column][lane];
    }
    // Dividing last keeps a certain case at exactly 1.
    for (std::size_t lane = 0; lane < kRows; ++lane) sums[lane] /= (*totals)[lane];
    row = std::copy(sums.begin(), sums.end(), row);
  }
  blocks_[block].has_changed = !std::equal(now + first, row, before + first);
}

void SlicedTable::step() {
  if (has_settled_) return;
  --steps_left_;
  for (std::size_t i = 0; i < blocks_.size(); ++i)
    changes_before_[i + 1] = changes_before_[i] + (blocks_[i].has_changed ? 1 : 0);
  due_.clear();
  for (std::uint32_t i = 0; i < blocks_.size(); ++i) {
    Block& block = blocks_[i];
    // A block that has changed is computed once more, so that both layers hold its values.
    const bool is_stale = std::exchange(block.has_changed, false) ||
                          changes_before_[block.end_read] > changes_before_[block.first_read];
    if (is_stale && block.depth <= steps_left_) due_.push_back(i);
  }
  has_settled_ = due_.empty();
  if (has_settled_) return;
  layers_.step([&](const auto& before, auto& now) {
    const std::size_t grain = 1 + 8192 * blocks_.size() / (successors_.size() + slices_.size());
    parallel_for(due_.size(), grain, threads_, [&](std::size_t first, std::size_t end) {
      for (std::size_t i = first; i < end; ++i) multiply(due_[i], before.data(), now.data());
    });
  });
}

}  // namespace knightwalk::exact_detail
