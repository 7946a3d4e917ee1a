// The table on a lattice, without a matrix. The cells are taken in lines along the last axis, and
// on each line every move is one distance in memory, but near an end or a wall.
#include <array>
#include <type_traits>
#include <utility>

#include "exact/src/lattice/cone.hpp"
#include "exact/src/rows.hpp"

namespace knightwalk::exact_detail {
namespace {

/// Whether a move from each cell may meet a wall that needs more than a value of 0: one that does
/// not lose the piece, or any among conductances. Empty if there is no such wall.
std::vector<bool> cells_near_walls(const Board& board, const Moves& moves) {
  const Lattice& rules = board.lattice();
  const bool matter =
      board.has_blocked_cells() && (rules.walls != Boundary::lose || rules.conductances);
  std::vector<bool> is_near(matter ? board.cells() : 0);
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

std::span<const double> conductances_of(const Board& board) {
  const auto& conductances = board.lattice().conductances;
  return conductances ? conductances->values() : std::span<const double>();
}

/// No step multiplies a term by less. A sum is divided by its total only at the end.
double least_factor(const Model& model) {
  const auto& conductances = model.geometry()->board.lattice().conductances;
  return model.size().least_chance * (conductances ? std::min(1.0, conductances->least()) : 1);
}

/// Holds what a step that ends on each cell is worth, after the hazards there. Only the box that
/// the batch's starts can reach in the steps that are left is computed.
class StencilTable : Cone {
 public:
  /// The batch must outlive it.
  StencilTable(const BoardBatch& batch, const Machine& machine, Sought sought, double least)
      : Cone(batch),
        batch_(&batch),
        board_(&batch.board),
        machine_(machine),
        sought_(sought),
        conductances_(conductances_of(batch.board)),
        is_near_wall_(cells_near_walls(batch.board, batch.moves)),
        // The lines differ in their moves, so no kernel for one piece will do.
        kernels_(row_kernels(Stencil(), machine.simd)),
        layers_(first_values(), least) {}

  void step() {
    ++step_;
    layers_.step([&](const auto& before, auto& now) { advance(before.data(), now.data()); });
  }

  /// For a start of the batch. It pays no toll for standing there, and with first returns it has
  /// not reached the target that it stands on, so its value may differ from that of a step's end.
  [[nodiscard]] Probability at(std::size_t state) const {
    const auto index = static_cast<std::int64_t>(state);
    const bool returns =
        board_->lattice().first_return && board_->is_target(board_->cell_at(index));
    if (board_->is_blocked_at(state) || (!returns && toll_at(*board_, index).lost == 0))
      return layers_.now(state);
    const Cell cell = board_->cell_at(index);
    if (step_ == 0) return first_value(cell);
    return mean_over_moves(cell, [&](std::int64_t to) { return layers_.before(to); });
  }

 private:
  /// A move from a line, after the edges of the other two axes.
  struct LineMove {
    /// What those edges do to it, or 0.
    int stop = 0;
    /// To the line that it lands on, and along that.
    std::ptrdiff_t offset = 0;
    int shift = 0;
    double weight = 0;
  };
  struct LineMoves {
    std::vector<LineMove> list;
    /// For the cells whose moves pass no end of the line.
    Stencil stencil;
  };

  [[nodiscard]] double first_value(Cell cell) const {
    if (sought_ == Sought::chance) return board_->has_targets() ? 0 : 1;
    double ending = 0;
    const double total =
        for_each_destination(*board_, batch_->moves, cell, [&](std::int64_t to, double weight) {
          const bool ends = to == kLosingMove || board_->is_target(board_->cell_at(to));
          ending += weight * (ends ? 1 : toll_at(*board_, to).lost);
        });
    return ending / total;
  }

  [[nodiscard]] AlignedDoubles first_values() const {
    AlignedDoubles values(board_->cells(), first_value({}));
    for (std::int64_t index = 0; sought_ == Sought::ending && index < board_->cells(); ++index)
      values[index] = first_value(board_->cell_at(index));
    settle(values.data(), 0, board_->cells());
    return values;
  }

  /// The mean of `worth(index)` over the moves from a cell.
  template <class Worth>
  [[nodiscard]] std::invoke_result_t<Worth, std::int64_t> mean_over_moves(Cell cell,
                                                                          Worth worth) const {
    decltype(worth(0)) sum{};
    const double total =
        for_each_destination(*board_, batch_->moves, cell, [&](std::int64_t to, double weight) {
          if (to != kLosingMove) sum += worth(to) * weight;
        });
    return sum / total;
  }

  void set_moves(Axes line, LineMoves& moves) const {
    Stencil& stencil = moves.stencil;
    moves.list.clear();
    stencil.offsets.clear();
    stencil.weights.clear();
    stencil.total_weight = 0;
    for (const Move& move : batch_->moves.list()) {
      const Axes offset = axes_of(*board_, move);
      const int first = along(line[0] + offset[0], size[0], edges[0]);
      const int second = along(line[1] + offset[1], size[1], edges[1]);
      const int stop = std::min({first, second, 0});
      if (stop == kRedrawnMove) continue;
      const std::ptrdiff_t lines = std::ptrdiff_t{first - line[0]} * size[1] + second - line[1];
      moves.list.push_back({stop, lines * size[2], offset[2], static_cast<double>(move.weight)});
      stencil.total_weight += move.weight;
      if (stop == kLosingMove) continue;
      stencil.offsets.push_back(stop == kStayingMove ? 0 : lines * size[2] + offset[2]);
      stencil.weights.push_back(move.weight);
    }
    if (stencil.total_weight == 0) stencil = {{0}, {1}, 1};
  }

  /// For a cell that the line's stencil does not suit: near an end, or among conductances.
  template <class Value>
  [[nodiscard]] Value mean_on_line(const Value* before, std::int64_t line, int place,
                                   const LineMoves& moves) const {
    Value sum{};
    double total = 0;
    for (const LineMove& move : moves.list) {
      const int to = along(place + move.shift, size[2], edges[2]);
      const int stop = std::min(to, move.stop);
      if (stop == kRedrawnMove) continue;
      const std::int64_t index = line + (stop == 0 ? move.offset + to : place);
      const double weight = move.weight * (conductances_.empty() ? 1 : conductances_[index]);
      if (stop != kLosingMove) sum += before[index] * weight;
      total += weight;
    }
    return total > 0 ? sum / total : before[line + place];
  }

  template <class Value>
  void advance_run(const Value* before, Value* now, Axes first, int cells,
                   const LineMoves& moves) const {
    const Stencil& stencil = moves.stencil;
    const std::int64_t line = board_->index_of(cell_on(*board_, {first[0], first[1], 0}));
    const int end = first[2] + cells;
    int inner = std::max(first[2], reach[2]);
    int inner_end = std::min(end, size[2] - reach[2]);
    constexpr int kVector = kOverread;
    if (inner_end - inner < kVector || !conductances_.empty()) inner = inner_end = end;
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
      now[line + place] = mean_on_line(before, line, place, moves);
    for (int place = inner_end; place < end; ++place)
      now[line + place] = mean_on_line(before, line, place, moves);
    for (std::int64_t cell = line + first[2]; !is_near_wall_.empty() && cell < line + end; ++cell) {
      if (is_near_wall_[cell])
        now[cell] =
            mean_over_moves(board_->cell_at(cell), [&](std::int64_t to) { return before[to]; });
    }
    settle(now, line + first[2], line + end);
  }

  /// Applies the hazards, walls and targets of the cells from `first` up to `end`.
  template <class Value>
  void settle(Value* values, std::int64_t first, std::int64_t end) const {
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
  void advance(const Value* before, Value* now) const {
    const std::array<Extent, 3> box = within(batch_->steps.last() - step_);
    const int past_the_end = std::max(0, box[2].first + box[2].count - size[2]);
    const auto some_lines = [&](std::size_t first, std::size_t end) {
      LineMoves moves;
      bool was_inner = false;
      for (auto i = static_cast<int>(first); i < static_cast<int>(end); ++i) {
        const Axes line{along(box[0].first + i / box[1].count, size[0], Boundary::wrap),
                        along(box[1].first + i % box[1].count, size[1], Boundary::wrap),
                        box[2].first};
        const bool is_inner = line[0] >= reach[0] && line[0] < size[0] - reach[0] &&
                              line[1] >= reach[1] && line[1] < size[1] - reach[1];
        if (!std::exchange(was_inner, is_inner) || !is_inner) set_moves(line, moves);
        advance_run(before, now, line, box[2].count - past_the_end, moves);
        if (past_the_end > 0) advance_run(before, now, {line[0], line[1], 0}, past_the_end, moves);
      }
    };
    parallel_for(static_cast<std::size_t>(box[0].count) * box[1].count, 1 + 32'768 / box[2].count,
                 machine_.thread_count(), some_lines);
  }

  const BoardBatch* batch_;
  const Board* board_;
  Machine machine_;
  Sought sought_;
  std::span<const double> conductances_;
  std::vector<bool> is_near_wall_;
  RowKernels kernels_;
  Layers layers_;
  std::int64_t step_ = 0;
};

}  // namespace

Curves solve_by_stencil(const Batch& batch, Sought sought, const Progress& progress,
                        const Machine& machine) {
  const BoardBatch on_board(batch);
  StencilTable table(on_board, machine, sought, least_factor(batch.model));
  const Board& board = on_board.board;
  const auto value_from = [&](const Start& start) {
    if (!start.is_uniform()) return table.at(board.index_of(start.cell()));
    return pairwise_sum(0, board.cells(), [&](std::size_t i) { return table.at(i); }) /
           static_cast<double>(board.open_cells());
  };
  const auto work_at = [cone = Cone(on_board), &batch](double done) {
    return cone.cells_within((1 - done) * static_cast<double>(batch.steps.last()));
  };
  return curves_of(batch, by_work(progress, work_at), machine.thread_count(),
                   one_by_one([&](std::int64_t) { table.step(); }), value_from);
}

Cost stencil_cost(const BoardBatch& batch) {
  const Board& board = batch.board;
  // The box shrinks as the steps run out.
  const std::array<Extent, 3> box = Cone(batch).within((2 * batch.steps.last() + 1) / 3);
  const Lattice& rules = board.lattice();
  const double one_by_one =
      rules.walls == Boundary::lose && !rules.conductances ? 10 : box[2].count;
  const double of_a_step = (move_count(batch.moves) + 2) * box[0].count * box[1].count *
                           (2e-10 * box[2].count + 3e-9 * one_by_one);
  const auto cells = static_cast<double>(board.cells());
  return {1e-6 + (1e-7 + of_a_step) * static_cast<double>(batch.steps.last()) + 1e-8 * cells +
              1e-8 * (cases_of(batch) + (has_uniform(batch.starts)
                                             ? cells * static_cast<double>(batch.steps.size())
                                             : 0)),
          cells * (2 * sizeof(double) + 1)};
}

}  // namespace knightwalk::exact_detail
