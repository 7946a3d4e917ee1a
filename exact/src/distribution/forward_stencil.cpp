// The forward recurrence on a board, without a matrix. Each cell holds its chance over the total
// weight of its moves. A step is then one stencil, of the reversed moves, times a factor for each
// cell: its hazards and its conductance over its total, or 0 for a wall or a target.
#include <cmath>
#include <map>
#include <type_traits>

#include "exact/src/distribution/places.hpp"
#include "exact/src/lattice/cone.hpp"
#include "exact/src/rectangle/move_graph.hpp"
#include "exact/src/rows.hpp"

namespace knightwalk::exact_detail {
namespace {

/// The box that a batch's walks can reach, in lines that are padded for the moves past their ends.
struct PaddedBox : Cone {
  explicit PaddedBox(const BoardBatch& batch)
      : Cone(batch),
        box(within(batch.steps.last())),
        padding(std::min(reach[2], box[2].count)),
        stride(box[2].count < 8 * kAlignment ? box[2].count + 2 * padding
                                             : aligned(box[2].count + 2 * padding)),
        values(aligned(index_of({box[0].count, 0, 0}) + kOverread)) {}

  /// The doubles in a cache line. A long line of cells begins on one.
  static constexpr int kAlignment = 8;
  static std::ptrdiff_t aligned(std::ptrdiff_t count) {
    return (count + kAlignment - 1) / kAlignment * kAlignment;
  }

  /// No walk leaves the box but over an edge of the board.
  [[nodiscard]] Boundary rule(std::size_t axis) const {
    return box[axis].count == size[axis] ? edges[axis] : Boundary::lose;
  }
  /// From a coordinate on the board to one in the box.
  [[nodiscard]] int inside(std::size_t axis, int coordinate) const {
    return along(coordinate - box[axis].first, size[axis], Boundary::wrap);
  }
  [[nodiscard]] std::ptrdiff_t index_of(Axes place) const {
    return (std::ptrdiff_t{place[0]} * box[1].count + place[1]) * stride + aligned(padding) +
           place[2];
  }

  /// Calls `visit(cell, index)` in the board's reading order.
  template <class Visit>
  void for_each_cell(const Board& board, Visit visit) const {
    std::array<std::vector<int>, 3> coordinates;
    for (std::size_t axis = 0; axis < 3; ++axis) {
      for (int i = 0; i < box[axis].count; ++i)
        coordinates[axis].push_back(along(box[axis].first + i, size[axis], Boundary::wrap));
      std::ranges::sort(coordinates[axis]);
    }
    for (const int slab : coordinates[0]) {
      for (const int line : coordinates[1]) {
        const std::ptrdiff_t first = index_of({inside(0, slab), inside(1, line), 0});
        for (const int place : coordinates[2])
          visit(cell_on(board, {slab, line, place}), first + inside(2, place));
      }
    }
  }

  std::array<Extent, 3> box;
  int padding;
  std::ptrdiff_t stride;
  std::size_t values;
};

/// As the kernel does for doubles. Arithmetic with a 0 is slow for this type, so it is left out.
Probability scaled_sum(const Stencil& stencil, const Probability* from, double factor) {
  Probability sum;
  for (std::size_t i = 0; i < stencil.offsets.size(); ++i) {
    const Probability value = from[stencil.offsets[i]];
    if (value.is_zero()) continue;
    sum = sum.is_zero() ? value * stencil.weights[i] : sum + value * stencil.weights[i];
  }
  return sum.is_zero() ? sum : sum * factor;
}

/// Walks that have ended are not followed. What they come to is linear in the sum of the values
/// before each step, as the visits are, so the second half of each layer holds that sum if needed.
class ForwardStencil : PaddedBox {
 public:
  /// `parts` has the parts of the one start, and must outlive it.
  ForwardStencil(const BoardBatch& parts, const Start& start, bool has_visits)
      : PaddedBox(parts),
        board_(&parts.board),
        moves_(&parts.moves),
        has_visits_(has_visits),
        has_sums_(has_visits || parts.board.has_targets()),
        kernels_(row_kernels(Stencil(), Machine().simd)),
        factors_(values),
        layers_(prepare(start)) {
    set_stencil({reach[0], reach[1], 0}, inner_);
  }

  /// Takes some of the steps up to `until`, and returns how many are then done.
  std::int64_t advance(std::int64_t done, std::int64_t until) {
    // After an odd number, the newest values are in the other layer, as after one step.
    const auto steps = static_cast<int>((std::min(until - done, most_steps_) - 1) / 2 * 2 + 1);
    reached_ = within(done + steps);
    for (std::size_t axis = 0; axis < 3; ++axis)
      reached_[axis].first = inside(axis, reached_[axis].first);
    if (reached_[2].first + reached_[2].count > box[2].count) reached_[2] = {0, box[2].count};
    const int to_align = reached_[2].first % kAlignment;
    reached_[2] = {reached_[2].first - to_align, reached_[2].count + to_align};
    layers_.step([&](auto& before, auto& now) { sweep(before.data(), now.data(), steps); });
    return done + steps;
  }

  [[nodiscard]] Distribution distribution(const Case& problem) const {
    Ends ends = has_visits_ || !has_sums_ ? Ends() : ends_so_far();
    Distribution found{problem, 0.0, {}};
    std::vector<Probability> counted;
    for_each_cell(*board_, [&](Cell cell, std::ptrdiff_t index) {
      const bool is_target = board_->is_target(cell);
      const Probability value = value_at(index + (has_visits_ ? values : 0));
      Probability chance = value.is_zero() ? value : value / per_weight(cell);
      const Probability ended = is_target ? ends.on_targets[cell] : 0.0;
      chance += ended;
      if (chance.is_zero()) return;
      counted.push_back(has_visits_ || !has_sums_ ? chance : ended);
      found.places.push_back(
          {cell, capped(chance), is_target ? PlaceKind::target : PlaceKind::open});
    });
    if (!ends.lost.is_zero()) found.places.push_back({{}, capped(ends.lost), PlaceKind::leak});
    found.survival = capped(sum_of(counted));
    return found;
  }

 private:
  /// The values are this many times too large, which keeps them plain doubles for longer.
  static constexpr int kScaleBits = 800;

  /// What a cell keeps of its own value by moves that an edge or a wall stops.
  struct Stay {
    std::ptrdiff_t index;
    double share;
  };

  struct Ends {
    std::map<Cell, Probability> on_targets;
    Probability lost;
  };

  static Probability sum_of(const std::vector<Probability>& terms) {
    if (terms.empty()) return {};
    return pairwise_sum(0, terms.size(), [&](std::size_t i) { return terms[i]; });
  }
  [[nodiscard]] Probability capped(Probability value) const {
    return has_visits_ ? value : std::min<Probability>(value, 1.0);
  }
  [[nodiscard]] Probability value_at(std::size_t index) const {
    return layers_.now(index) * unscale_;
  }
  [[nodiscard]] double per_weight(Cell cell) const {
    return 1 / for_each_destination(*board_, *moves_, cell, [](auto...) {});
  }

  /// The weight of the moves that lead from every cell to itself.
  [[nodiscard]] int weight_in_place() const {
    int weight = 0;
    for (const Move& move : moves_->list()) {
      Axes offset = axes_of(*board_, move);
      for (std::size_t axis = 0; axis < 3; ++axis)
        offset[axis] = along(offset[axis], size[axis], edges[axis]);
      if (offset == Axes{}) weight += move.weight;
    }
    return weight;
  }

  /// Sets the factors and the stays, and returns the least that is above 0.
  double set_factors() {
    const int in_place = weight_in_place();
    double least = 1;
    for_each_cell(*board_, [&](Cell cell, std::ptrdiff_t index) {
      const std::int64_t here = board_->index_of(cell);
      if (board_->is_blocked_at(here) || board_->is_target(cell)) return;
      double total = 0;
      int stopped = board_->conductance_at(here) > 0 ? -in_place : 0;
      double of_staying = 0;
      for_each_landing(*board_, *moves_, cell, [&](std::int64_t to, int weight, double factor) {
        total += weight * factor;
        if (to != here) return;
        stopped += weight;
        of_staying = factor;
      });
      const double kept = toll_at(*board_, here).kept / total;
      factors_[index] = kept * board_->conductance_at(here);
      const double share = kept * of_staying * stopped;
      if (share > 0) stays_.push_back({index, share});
      for (const double factor : {factors_[index], share})
        least = factor > 0 ? std::min(least, factor) : least;
    });
    std::ranges::sort(stays_, {}, &Stay::index);
    return least;
  }

  /// Also sets the factors, and how many steps go together.
  Layers prepare(const Start& start) {
    AlignedDoubles first(has_sums_ ? 2 * values : values);
    const auto place = [&](Cell cell, double chance) {
      if (board_->is_target(cell) && !board_->lattice().first_return) {
        first_on_targets_[cell] = chance;
        return;
      }
      const Axes at = axes_of(*board_, cell);
      const std::ptrdiff_t index = index_of({inside(0, at[0]), inside(1, at[1]), inside(2, at[2])});
      first[index] = std::ldexp(chance, kScaleBits) * per_weight(cell);
    };
    if (start.is_fixed()) place(start.cell(), 1);
    for (const Start::Part& part : start.parts()) place(part.start.cell(), part.chance);
    if (start.is_uniform()) {
      for_each_cell(*board_, [&](Cell cell, std::ptrdiff_t /*index*/) {
        if (!board_->is_blocked(cell)) place(cell, 1 / static_cast<double>(board_->open_cells()));
      });
    }
    for (int line = 0; line < box[0].count * box[1].count; ++line)
      wrap_around(first.data() + index_of({0, line, 0}));

    constexpr double kCachedBytes = 700e3;
    const double bytes = sizeof(double) * static_cast<double>(values + 2 * first.size());
    bands_ = std::min(box[0].count, 1 + static_cast<int>(bytes / kCachedBytes));
    const int most = bands_ == 1 ? 1 : 1 + box[0].count / bands_ / std::max(1, 2 * reach[0]);
    const double least = set_factors();
    double least_together = least;
    for (; most_steps_ < most && least_together * least > 0x1p-200; ++most_steps_)
      least_together *= least;
    return {std::move(first), least_together};
  }

  [[nodiscard]] Ends ends_so_far() const {
    Ends ends{first_on_targets_, 0.0};
    std::vector<Probability> losses;
    for_each_cell(*board_, [&](Cell cell, std::ptrdiff_t index) {
      const Probability sum = value_at(values + index);
      if (sum.is_zero()) return;
      double lost = 0;
      for_each_destination(*board_, *moves_, cell, [&](std::int64_t to, double weight) {
        lost += weight * (to == kLosingMove ? 1 : toll_at(*board_, to).lost);
        if (to != kLosingMove && board_->is_target(board_->cell_at(to)))
          ends.on_targets[board_->cell_at(to)] += sum * weight;
      });
      losses.push_back(sum * lost);
    });
    ends.lost = sum_of(losses);
    return ends;
  }

  /// The moves that lead to a line of the box, from where they begin.
  void set_stencil(Axes line, Stencil& stencil) const {
    stencil.offsets.clear();
    stencil.weights.clear();
    for (const Move& move : moves_->list()) {
      const Axes offset = axes_of(*board_, move);
      const Axes from{along(line[0] - offset[0], box[0].count, rule(0)),
                      along(line[1] - offset[1], box[1].count, rule(1)),
                      rule(2) == Boundary::wrap ? -offset[2] % box[2].count : -offset[2]};
      if (from[0] < 0 || from[1] < 0 || std::abs(from[2]) >= box[2].count) continue;
      stencil.offsets.push_back(index_of(from) - index_of(line));
      stencil.weights.push_back(move.weight);
    }
  }

  template <class Value>
  void wrap_around(Value* line) const {
    if (rule(2) != Boundary::wrap) return;
    std::copy_n(line, padding, line + box[2].count);
    std::copy_n(line + box[2].count - padding, padding, line - padding);
  }

  template <class Value>
  void step_line(const Value* before, Value* now, Axes line) {
    const auto is_inner = [&](std::size_t axis) {
      return line[axis] >= reach[axis] && line[axis] < box[axis].count - reach[axis];
    };
    const bool has_all_moves = is_inner(0) && is_inner(1);
    if (!has_all_moves) set_stencil(line, outer_);
    const Stencil& stencil = has_all_moves ? inner_ : outer_;
    const std::ptrdiff_t first = index_of(line) + reached_[2].first;
    const std::ptrdiff_t end = first + reached_[2].count;
    if constexpr (std::is_same_v<Value, double>) {
      kernels_.scaled(stencil, before + first, &factors_[first], now + first, end - first);
    } else {
      for (std::ptrdiff_t cell = first; cell < end; ++cell)
        now[cell] = scaled_sum(stencil, before + cell, factors_[cell]);
    }
    for (auto stay = std::ranges::lower_bound(stays_, first, {}, &Stay::index);
         stay != stays_.end() && stay->index < end; ++stay)
      now[stay->index] += before[stay->index] * stay->share;
    wrap_around(now + index_of(line));
    if (has_sums_)
      std::transform(before + first, before + end, before + values + first, now + values + first,
                     std::plus());
  }

  /// One step on the slabs, along the first axis, from `first` up to `end`.
  template <class Value>
  void step_slabs(const Value* before, Value* now, int first, int end) {
    for (int i = first; i < end; ++i) {
      const int slab = along(i, box[0].count, Boundary::wrap);
      if (along(slab - reached_[0].first, box[0].count, Boundary::wrap) >= reached_[0].count)
        continue;
      for (int line = reached_[1].first; line < reached_[1].first + reached_[1].count; ++line)
        step_line(before, now, {slab, along(line, box[1].count, Boundary::wrap), 0});
    }
  }

  /// Several steps while the slabs are in the cache (split tiling). Each band first goes as far as
  /// it can alone, which is less of it in each step. Then the gaps between the bands are filled.
  template <class Value>
  void sweep(Value* before, Value* now, int steps) {
    const std::array<Value*, 2> layers{before, now};
    const auto border = [&](int band) { return band * box[0].count / bands_; };
    for (const bool is_gap : {false, true}) {
      for (int band = 0; band < bands_; ++band) {
        for (int step = 0; step < steps; ++step) {
          const int margin = is_gap ? -step * reach[0] : step * reach[0];
          step_slabs(layers[step % 2], layers[1 - step % 2], border(band) + margin,
                     border(is_gap ? band : band + 1) - margin);
        }
      }
    }
  }

  const Board* board_;
  const Moves* moves_;
  bool has_visits_;
  bool has_sums_;
  RowKernels kernels_;
  Probability unscale_ = Probability::scaled(1, -kScaleBits);
  AlignedDoubles factors_;
  std::vector<Stay> stays_;
  std::map<Cell, Probability> first_on_targets_;
  int bands_ = 1;
  std::int64_t most_steps_ = 1;
  Layers layers_;
  /// For the lines that are far from the edges, and for the one in hand if it is not.
  Stencil inner_;
  Stencil outer_;
  /// The part of the box that walks can have reached after the steps in hand.
  std::array<Extent, 3> reached_{};
};

}  // namespace

void follow_on_board(const Batch& one_start, bool has_visits, const TakeDistribution& take,
                     const Progress& progress) {
  const Batch parts = unmixed(one_start);
  const BoardBatch on_board(parts);
  ForwardStencil stencil(on_board, one_start.starts.front(), has_visits);
  const auto work_at = [cone = Cone(on_board), &parts](double done) {
    return cone.cells_within(done * static_cast<double>(parts.steps.last()));
  };
  follow_steps(one_start.steps, by_work(progress, work_at),
               std::bind_front(&ForwardStencil::advance, &stencil), [&](std::size_t listed) {
                 take(stencil.distribution(one_start.problem(0, listed)));
               });
}

Cost board_pass_cost(const BoardBatch& parts) {
  const PaddedBox box(parts);
  const auto steps = static_cast<double>(parts.steps.last());
  const auto values = static_cast<double>(box.values);
  const double lines = values / static_cast<double>(box.stride);
  const double terms = move_count(parts.moves) + 2;
  // Chances pass below what doubles hold far from the start, or after many losses at the edges.
  const double front = 1800 / std::log2(1 + static_cast<double>(parts.moves.total_weight()));
  double plain_steps = steps;
  if (box.cells_within(front) < box.cells_within(steps)) plain_steps = front;
  if (parts.board.lattice().edges.has(Boundary::lose))
    plain_steps = std::min(plain_steps, 130 * crossing_steps(parts.board, parts.moves));
  const double of_a_term = 1e-10 * plain_steps + 3e-9 * (steps - plain_steps);
  return {terms * of_a_term * box.cells_within(steps * 2 / 3) + 5e-8 * lines * steps +
              terms * 1.5e-8 * values * static_cast<double>(parts.steps.size() + 1),
          // A cell may have two values, two sums, a factor, a stay, and a place in the result.
          120 * values};
}

}  // namespace knightwalk::exact_detail
