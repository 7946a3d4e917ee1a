// The table on a lattice, without a matrix. The cells are taken in lines along the last axis, and
// on each line every move is one distance in memory, but near an end or a wall.
#include <array>
#include <type_traits>
#include <utility>

#include "exact/src/lattice/lattice.hpp"
#include "exact/src/rows.hpp"

namespace knightwalk::exact_detail {
namespace {

using Axes = std::array<int, 3>;

Axes axes_of(const Board& board, Cell cell, int for_a_rectangle = 0) {
  return board.dimensions() == 3 ? Axes{cell.row, cell.col, cell.layer}
                                 : Axes{for_a_rectangle, cell.row, cell.col};
}

Axes axes_of(const Board& board, const Move& move) {
  return axes_of(board, Cell{move.rows, move.cols, move.layers});
}

Cell cell_on(const Board& board, Axes place) {
  return board.dimensions() == 3 ? Cell{place[0], place[1], place[2]} : Cell{place[1], place[2]};
}

Axes size_of(const Board& board) {
  return axes_of(board, Cell{board.rows(), board.cols(), board.layers()}, 1);
}

Axes reach_of(const BoardBatch& batch) {
  Axes reach{};
  for (const Move& move : batch.moves.list()) {
    for (std::size_t axis = 0; axis < 3; ++axis)
      reach[axis] = std::max(reach[axis], std::abs(axes_of(batch.board, move)[axis]));
  }
  return reach;
}

/// The first corner of the box around the starts, or the last.
Axes corner_of_starts(const BoardBatch& batch, bool is_last) {
  const Board& board = batch.board;
  const Cell far = board.cell_at(board.cells() - 1);
  Axes corner = axes_of(board, is_last ? Cell() : far);
  for (const Start start : batch.starts) {
    const Axes place = axes_of(board, start.fixed_cell().value_or(is_last ? far : Cell()));
    for (std::size_t axis = 0; axis < 3; ++axis)
      corner[axis] =
          is_last ? std::max(corner[axis], place[axis]) : std::min(corner[axis], place[axis]);
  }
  return corner;
}

/// Coordinates on an axis, which may run past its end and come in again at 0.
struct Extent {
  int first;
  int count;
};

Extent extent_of(int first, int last, std::int64_t margin, int size, Boundary edges) {
  const int more = static_cast<int>(std::min<std::int64_t>(margin, size));
  if (edges != Boundary::wrap)
    return {std::max(first - more, 0), std::min(last + more + 1, size) - std::max(first - more, 0)};
  const int count = last - first + 1 + 2 * more;
  return count < size ? Extent{along(first - more, size, edges), count} : Extent{0, size};
}

std::vector<bool> cells_near_walls(const Board& board, const Moves& moves) {
  std::vector<bool> is_near(board.lattice().walls == Boundary::lose ? 0 : board.cells());
  for (std::size_t index = 0; index < is_near.size(); ++index) {
    if (!board.is_blocked_at(index)) continue;
    const Cell wall = board.cell_at(static_cast<std::int64_t>(index));
    for (const Move& move : moves.list()) {
      is_near[board.index_of({along(wall.row - move.rows, board.rows(), Boundary::wrap),
                              along(wall.col - move.cols, board.cols(), Boundary::wrap),
                              along(wall.layer - move.layers, board.layers(), Boundary::wrap)})] =
          true;
    }
  }
  return is_near;
}

/// Holds what a step that ends on each cell is worth, after the hazards there. Only the box that
/// the batch's starts can reach in the steps that are left is computed.
class StencilTable {
 public:
  /// The batch must outlive it.
  StencilTable(const BoardBatch& batch, const Machine& machine, Sought sought, double least_chance);

  void step();

  /// For a start of the batch, which pays no toll for standing there.
  [[nodiscard]] Probability at(std::size_t state) const;

 private:
  /// The moves from a line, after the edges of the other two axes.
  struct LineMoves {
    Stencil stencil;
    /// Along the line.
    std::vector<int> shifts;
  };

  [[nodiscard]] double first_value(Cell cell) const;
  [[nodiscard]] std::vector<double> first_values() const;
  /// The mean of `worth(index)` over the moves from a cell.
  template <class Worth>
  [[nodiscard]] auto mean_over_moves(Cell cell, Worth worth) const;
  void set_moves(Axes line, LineMoves& moves) const;
  /// For a cell whose moves may pass an end of the line.
  template <class Value>
  [[nodiscard]] Value mean_near_an_end(const Value* cell, int place, const LineMoves& moves) const;
  template <class Value>
  void advance_run(const Value* before, Value* now, Axes first, int cells,
                   const LineMoves& moves) const;
  /// Applies the hazards, walls and targets of the cells from `first` up to `end`.
  template <class Value>
  void settle(Value* values, std::int64_t first, std::int64_t end) const;
  template <class Value>
  void advance(const Value* before, Value* now) const;

  const BoardBatch* batch_;
  const Board* board_;
  Machine machine_;
  Sought sought_;
  Boundary edges_;
  /// A rectangle counts as a box of one by rows by columns.
  Axes size_;
  /// The greatest offset along each axis, and the box around the starts.
  Axes reach_;
  Axes first_start_;
  Axes last_start_;
  /// Whether a move from the cell may meet a wall that does not lose the piece.
  std::vector<bool> is_near_wall_;
  RowKernels kernels_;
  Layers layers_;
  std::int64_t step_ = 0;
};

StencilTable::StencilTable(const BoardBatch& batch, const Machine& machine, Sought sought,
                           double least_chance)
    : batch_(&batch),
      board_(&batch.board),
      machine_(machine),
      sought_(sought),
      edges_(batch.board.lattice().edges),
      size_(size_of(batch.board)),
      reach_(reach_of(batch)),
      first_start_(corner_of_starts(batch, false)),
      last_start_(corner_of_starts(batch, true)),
      is_near_wall_(cells_near_walls(batch.board, batch.moves)),
      // The lines differ in their moves, so no kernel for one piece will do.
      kernels_(row_kernels(Stencil(), machine.simd)),
      layers_(first_values(), least_chance) {}

double StencilTable::first_value(Cell cell) const {
  if (sought_ == Sought::chance) return board_->has_targets() ? 0 : 1;
  double ending = 0;
  const std::int64_t total =
      for_each_destination(*board_, batch_->moves, cell, [&](std::int64_t to, int weight) {
        const bool ends = to == kLosingMove || board_->is_target(board_->cell_at(to));
        ending += weight * (ends ? 1 : toll_at(*board_, to).lost);
      });
  return ending / static_cast<double>(total);
}

std::vector<double> StencilTable::first_values() const {
  std::vector<double> values(board_->cells(), first_value({}));
  for (std::int64_t index = 0; sought_ == Sought::ending && index < board_->cells(); ++index)
    values[index] = first_value(board_->cell_at(index));
  settle(values.data(), 0, board_->cells());
  return values;
}

template <class Worth>
auto StencilTable::mean_over_moves(Cell cell, Worth worth) const {
  decltype(worth(0)) sum{};
  const std::int64_t total =
      for_each_destination(*board_, batch_->moves, cell, [&](std::int64_t to, int weight) {
        if (to != kLosingMove) sum += worth(to) * static_cast<double>(weight);
      });
  return sum / static_cast<double>(total);
}

void StencilTable::set_moves(Axes line, LineMoves& moves) const {
  Stencil& stencil = moves.stencil;
  moves.shifts.clear();
  stencil.offsets.clear();
  stencil.weights.clear();
  stencil.total_weight = 0;
  for (const Move& move : batch_->moves.list()) {
    const Axes offset = axes_of(*board_, move);
    const int first = along(line[0] + offset[0], size_[0], edges_);
    const int second = along(line[1] + offset[1], size_[1], edges_);
    const int stop = std::min(first, second);
    if (stop != kRedrawnMove) stencil.total_weight += move.weight;
    if (stop == kRedrawnMove || stop == kLosingMove) continue;
    const std::ptrdiff_t lines = std::ptrdiff_t{first - line[0]} * size_[1] + second - line[1];
    stencil.offsets.push_back(stop == kStayingMove ? 0 : lines * size_[2] + offset[2]);
    stencil.weights.push_back(move.weight);
    moves.shifts.push_back(stop == kStayingMove ? 0 : offset[2]);
  }
  if (stencil.total_weight == 0) moves = {{{0}, {1}, 1}, {0}};
}

template <class Value>
Value StencilTable::mean_near_an_end(const Value* cell, int place, const LineMoves& moves) const {
  Value sum{};
  double total = moves.stencil.total_weight;
  for (std::size_t i = 0; i < moves.shifts.size(); ++i) {
    const int to = along(place + moves.shifts[i], size_[2], edges_);
    const double weight = moves.stencil.weights[i];
    if (to >= 0) sum += cell[moves.stencil.offsets[i] + to - place - moves.shifts[i]] * weight;
    if (to == kStayingMove) sum += *cell * weight;
    if (to == kRedrawnMove) total -= weight;
  }
  return total > 0 ? sum / total : *cell;
}

template <class Value>
void StencilTable::advance_run(const Value* before, Value* now, Axes first, int cells,
                               const LineMoves& moves) const {
  const Stencil& stencil = moves.stencil;
  const std::int64_t line = board_->index_of(cell_on(*board_, {first[0], first[1], 0}));
  const int end = first[2] + cells;
  int inner = std::max(first[2], reach_[2]);
  int inner_end = std::min(end, size_[2] - reach_[2]);
  constexpr int kVector = kOverread;
  if (inner_end - inner < kVector) inner = inner_end = end;
  const std::int64_t index = line + inner;
  const int count = inner_end - inner;
  if constexpr (std::is_same_v<Value, double>) {
    // Whole vectors only, so that none touches another thread's line. The last overlaps the rest.
    if (count > 0) {
      const std::int64_t tail = index + count - kVector;
      kernels_.plain(stencil, before + index, now + index, count - count % kVector);
      kernels_.plain(stencil, before + tail, now + tail, kVector);
    }
  } else {
    for (std::int64_t cell = index; cell < index + count; ++cell) {
      Value sum;
      for (std::size_t i = 0; i < stencil.offsets.size(); ++i)
        sum += before[cell + stencil.offsets[i]] * stencil.weights[i];
      now[cell] = sum / stencil.total_weight;
    }
  }
  for (int place = first[2]; place < inner; ++place)
    now[line + place] = mean_near_an_end(before + line + place, place, moves);
  for (int place = inner_end; place < end; ++place)
    now[line + place] = mean_near_an_end(before + line + place, place, moves);
  for (std::int64_t cell = line + first[2]; !is_near_wall_.empty() && cell < line + end; ++cell) {
    if (is_near_wall_[cell])
      now[cell] =
          mean_over_moves(board_->cell_at(cell), [&](std::int64_t to) { return before[to]; });
  }
  settle(now, line + first[2], line + end);
}

template <class Value>
void StencilTable::settle(Value* values, std::int64_t first, std::int64_t end) const {
  for (const auto& hazards : board_->hazards()) {
    hazards->for_each(first, end,
                      [&](std::int64_t index, Hazard one) { values[index] *= one.complement(); });
  }
  for (std::int64_t index = first; board_->has_blocked_cells() && index < end; ++index) {
    if (board_->is_blocked_at(index)) values[index] = 0.0;
  }
  const std::span<const Cell> targets = board_->targets();
  if (targets.empty()) return;
  for (auto target = std::lower_bound(targets.begin(), targets.end(), board_->cell_at(first));
       target != targets.end() && board_->index_of(*target) < end; ++target)
    values[board_->index_of(*target)] = sought_ == Sought::chance ? 1.0 : 0.0;
}

template <class Value>
void StencilTable::advance(const Value* before, Value* now) const {
  std::array<Extent, 3> box{};
  for (std::size_t axis = 0; axis < 3; ++axis) {
    box[axis] = extent_of(first_start_[axis], last_start_[axis],
                          (batch_->steps.last() - step_) * reach_[axis], size_[axis], edges_);
  }
  const int past_the_end = std::max(0, box[2].first + box[2].count - size_[2]);
  const auto some_lines = [&](std::size_t first, std::size_t end) {
    LineMoves moves;
    bool was_inner = false;
    for (auto i = static_cast<int>(first); i < static_cast<int>(end); ++i) {
      const Axes line{along(box[0].first + i / box[1].count, size_[0], Boundary::wrap),
                      along(box[1].first + i % box[1].count, size_[1], Boundary::wrap),
                      box[2].first};
      const bool is_inner = line[0] >= reach_[0] && line[0] < size_[0] - reach_[0] &&
                            line[1] >= reach_[1] && line[1] < size_[1] - reach_[1];
      if (!std::exchange(was_inner, is_inner) || !is_inner) set_moves(line, moves);
      advance_run(before, now, line, box[2].count - past_the_end, moves);
      if (past_the_end > 0) advance_run(before, now, {line[0], line[1], 0}, past_the_end, moves);
    }
  };
  parallel_for(static_cast<std::size_t>(box[0].count) * box[1].count, 1 + 32'768 / box[2].count,
               machine_.thread_count(), some_lines);
}

void StencilTable::step() {
  ++step_;
  layers_.step([&](const auto& before, auto& now) { advance(before.data(), now.data()); });
}

Probability StencilTable::at(std::size_t state) const {
  const auto index = static_cast<std::int64_t>(state);
  if (board_->is_blocked_at(state) || toll_at(*board_, index).lost == 0) return layers_.now(state);
  const Cell cell = board_->cell_at(index);
  if (step_ == 0) return first_value(cell);
  return mean_over_moves(cell, [&](std::int64_t to) { return layers_.before(to); });
}

}  // namespace

Curves solve_by_stencil(const Batch& batch, Sought sought, const Progress& progress,
                        const Machine& machine) {
  const BoardBatch on_board(batch);
  const LatticeGraph cells(on_board);
  StencilTable table(on_board, machine, sought, batch.model.size().least_chance);
  return curves_of(batch, progress, machine.thread_count(),
                   one_by_one([&](std::int64_t) { table.step(); }), [&](Start start) {
                     return mean_from(cells, start, [&](std::size_t i) { return table.at(i); });
                   });
}

Cost stencil_cost(const BoardBatch& batch) {
  const Board& board = batch.board;
  const Axes size = size_of(board);
  const Axes reach = reach_of(batch);
  const Axes first = corner_of_starts(batch, false);
  const Axes last = corner_of_starts(batch, true);
  std::array<double, 3> box{};
  for (std::size_t axis = 0; axis < 3; ++axis) {
    // The box shrinks as the steps run out.
    const std::int64_t margin = batch.steps.last() * reach[axis] * 2 / 3;
    const Extent extent =
        extent_of(first[axis], last[axis], margin, size[axis], board.lattice().edges);
    box[axis] = extent.count;
  }
  const double one_by_one = board.lattice().walls == Boundary::lose ? 10 : box[2];
  const double of_a_step =
      box[0] * box[1] * (move_count(batch.moves) + 2) * (2e-10 * box[2] + 3e-9 * one_by_one);
  const auto cells = static_cast<double>(board.cells());
  return {1e-6 + (1e-7 + of_a_step) * static_cast<double>(batch.steps.last()) + 1e-8 * cells +
              1e-8 * (cases_of(batch) + (has_uniform(batch.starts)
                                             ? cells * static_cast<double>(batch.steps.size())
                                             : 0)),
          cells * (2 * sizeof(double) + 1)};
}

}  // namespace knightwalk::exact_detail
