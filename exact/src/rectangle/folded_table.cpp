// The method simd: the table, folded by symmetry, in vectors and on threads.
#include <algorithm>
#include <array>
#include <bit>
#include <cmath>

#include "exact/src/methods.hpp"
#include "exact/src/rectangle/move_graph.hpp"
#include "exact/src/rows.hpp"

namespace knightwalk::exact_detail {
namespace {

/// The longest offset on each axis.
Cell reach_of(Window one_step) {
  return {std::max(-one_step.first.row, one_step.last.row),
          std::max(-one_step.first.col, one_step.last.col)};
}

/// Cut off at `margin` beyond the last representative.
Window folded(Window window, const Symmetry& symmetry, Cell margin) {
  window.last.row = std::min(window.last.row, symmetry.last_row() + margin.row);
  window.last.col = std::min(window.last.col, symmetry.last_col(symmetry.last_row()) + margin.col);
  return window;
}

/// The cells that a table for the batch holds.
struct Frame {
  Frame(const BoardBatch& batch, bool may_fold)
      : one_step(offsets_of(batch.moves)),
        reach(reach_of(one_step)),
        // Longer moves would need as many ghosts as folding saves cells.
        symmetry(may_fold && std::max(reach.row, reach.col) <= 8
                     ? Symmetry(batch.board, batch.moves)
                     : Symmetry(batch.board)),
        starts(around_starts(batch, symmetry)),
        held(folded(within_reach(batch.board, starts, one_step, batch.steps.last()), symmetry,
                    reach)),
        // A move that is longer than the window never lands in it.
        border{std::min<int>(reach.row, held.rows() - 1),
               std::min<int>(reach.col, held.cols() - 1)},
        // The last vector of a run rewrites what lies past it, which must not be another row.
        stride(held.cols() + 2 * border.col + kOverread) {}

  [[nodiscard]] std::size_t values() const { return (held.rows() + 2 * border.row) * stride; }
  [[nodiscard]] std::size_t index(Cell cell) const {
    return (cell.row - held.first.row + border.row) * stride +
           (cell.col - held.first.col + border.col);
  }

  Window one_step;
  Cell reach;
  Symmetry symmetry;
  Window starts;
  Window held;
  Cell border;
  std::size_t stride;
};

Stencil stencil_of(const Moves& moves, Cell border, std::size_t stride) {
  Stencil stencil{{}, {}, static_cast<double>(moves.total_weight())};
  for (const Move& move : moves.list()) {
    if (std::abs(move.rows) > border.row || std::abs(move.cols) > border.col) continue;
    stencil.offsets.push_back(move.rows * static_cast<std::ptrdiff_t>(stride) + move.cols);
    stencil.weights.push_back(move.weight);
  }
  return stencil;
}

/// Two layers of the table, for even and odd steps, with a border of zeros in place of edge tests.
///
/// Only representatives are computed, and of those only the ones that matter: a start must be able
/// to reach them in the steps that are left, and they must be able to reach an edge in the steps so
/// far, for the rest are still 1. The mirror images that they read, the *ghosts*, are copied.
class FoldedTable : Frame {
 public:
  FoldedTable(const BoardBatch& batch, InstructionSet set)
      : Frame(batch, true),
        batch_(&batch),
        lag_(border.row),
        stencil_(stencil_of(batch.moves, border, stride)),
        kernels_(row_kernels(stencil_, set)),
        row_ends_(held.rows()) {
    std::vector<double>& first = values_[0];
    first.resize(values());
    for (int row = held.first.row; row <= held.last.row; ++row) {
      std::fill_n(&first[index({row, held.first.col})], held.cols(), 1.0);
      for (int col = held.first.col; batch.board.has_blocked_cells() && col <= held.last.col;
           ++col) {
        if (!batch.board.is_blocked({row, col})) continue;
        first[index({row, col})] = 0;
        row_ends_[row - held.first.row].holes.push_back(index({row, col}));
      }
    }
    values_[1] = first;
    list_ghosts();
  }

  /// The cells that matter at `step`, within the representatives' bounds.
  [[nodiscard]] Window needed(std::int64_t step) const {
    return folded(within_reach(batch_->board, starts, one_step, batch_->steps.last() - step),
                  symmetry, {0, 0});
  }

  /// The cells from which no walk reaches an edge in that many steps. It may be inside out.
  [[nodiscard]] Window far_from_edges(std::int64_t step) const {
    const Board& board = batch_->board;
    const auto strides = static_cast<int>(std::min<std::int64_t>(step, kMaxSide));
    return {{-strides * one_step.first.row, -strides * one_step.first.col},
            {board.rows() - 1 - strides * one_step.last.row,
             board.cols() - 1 - strides * one_step.last.col}};
  }

  /// About how many cells that step computes, and at least 1.
  [[nodiscard]] double work_of(std::int64_t step) const {
    const Window all = needed(step);
    const Window safe = far_from_edges(step);
    const auto shared = [&](int Cell::*axis) {
      return std::max(0.0, 1.0 + std::min(all.last.*axis, safe.last.*axis) -
                               std::max(all.first.*axis, safe.first.*axis));
    };
    return static_cast<double>(all.cells() + all.rows()) -
           (batch_->board.has_blocked_cells() ? 0 : shared(&Cell::row) * shared(&Cell::col));
  }

  /// Computes a row of `step` from the step before. `needed` must be that of the step.
  void compute_row(std::int64_t step, int row, Window needed) {
    if (row < needed.first.row || row > needed.last.row) return;
    const Board& board = batch_->board;
    const int last = std::min(needed.last.col, symmetry.last_col(row));
    const Window safe = far_from_edges(step);
    if (!board.has_blocked_cells() && safe.contains({row, safe.first.col})) {
      compute_run(step, row, needed.first.col, std::min(last, safe.first.col - 1));
      compute_run(step, row, std::max(needed.first.col, safe.last.col + 1), last);
    } else {
      compute_run(step, row, needed.first.col, last);
    }

    const RowEnd& end = row_ends_[row - held.first.row];
    const auto finish = [&](std::vector<double>& layer, double zero) {
      for (const std::size_t hole : end.holes) layer[hole] = zero;
      for (const Ghost ghost : end.ghosts) layer[ghost.image] = layer[ghost.representative];
    };
    finish(values_[step % 2], 0);
    if (!exponents_[0].empty()) finish(exponents_[step % 2], kNoExponent);
  }

  /// A row depends on the step before, and disturbs its own, no further away than this.
  [[nodiscard]] int lag() const { return lag_; }

  /// How many steps can follow `step` without an underflow. If they are few, each cell gets an
  /// exponent of its own, and there is no more limit.
  [[nodiscard]] std::int64_t safe_steps_after(std::int64_t step) {
    constexpr int kLowestExponent = -1000;
    constexpr int kFewSteps = 16;
    double least = 1;
    const Window cells = needed(step);
    for (int row = cells.first.row; step > 0 && row <= cells.last.row; ++row) {
      for (int col = cells.first.col; col <= std::min(cells.last.col, symmetry.last_col(row));
           ++col) {
        const double value = values_[step % 2][index({row, col})];
        if (value > 0) least = std::min(least, value);
      }
    }
    // A value that is not 0 is at least the least of the step before, over the total weight.
    const auto bits_a_step = std::bit_width(static_cast<std::uint64_t>(stencil_.total_weight));
    const std::int64_t steps =
        (std::ilogb(least) - kLowestExponent) / static_cast<int>(bits_a_step);
    if (steps >= kFewSteps) return steps;
    widen();
    return kMaxSteps;
  }

  [[nodiscard]] Probability from(const Start& start, std::int64_t step) const {
    if (!start.is_uniform()) return value(symmetry.representative(start.cell()), step);
    Probability sum;
    for (int row = 0; row <= symmetry.last_row(); ++row) {
      Probability row_sum;
      for (int col = 0; col <= symmetry.last_col(row); ++col) {
        row_sum += value({row, col}, step) * symmetry.images({row, col});
      }
      sum += row_sum;
    }
    return sum / static_cast<double>(batch_->board.open_cells());
  }

 private:
  struct Ghost {
    std::size_t image;
    std::size_t representative;
  };
  /// What is left to do once a row is computed.
  struct RowEnd {
    std::vector<std::size_t> holes;
    std::vector<Ghost> ghosts;
  };

  void list_ghosts() {
    for (int row = held.first.row; row <= held.last.row; ++row) {
      const int first = row > symmetry.last_row() ? 0 : symmetry.last_col(row) + 1;
      const int last =
          symmetry.last_col(std::min(row + reach.row, symmetry.last_row())) + reach.col;
      for (int col = std::max(first, held.first.col); col <= std::min(last, held.last.col); ++col) {
        const Cell source = symmetry.representative({row, col});
        if (!held.contains(source)) continue;
        row_ends_[source.row - held.first.row].ghosts.push_back({index({row, col}), index(source)});
        lag_ = std::max(lag_, border.row + std::abs(source.row - row));
      }
    }
  }

  void compute_run(std::int64_t step, int row, int first_col, int last_col) {
    if (first_col > last_col) return;
    const std::size_t first = index({row, first_col});
    const std::size_t cells = last_col - first_col + 1;
    const std::size_t to = step % 2;
    if (exponents_[0].empty()) {
      kernels_.plain(stencil_, &values_[1 - to][first], &values_[to][first], cells);
    } else {
      kernels_.wide(stencil_, &values_[1 - to][first], &exponents_[1 - to][first],
                    &values_[to][first], &exponents_[to][first], cells);
    }
  }

  void widen() {
    for (std::size_t layer = 0; layer < 2; ++layer) {
      exponents_[layer].assign(values_[layer].size(), kNoExponent);
      for (std::size_t cell = 0; cell < values_[layer].size(); ++cell) {
        double& value = values_[layer][cell];
        if (value == 0) continue;
        const int exponent = std::ilogb(value);
        exponents_[layer][cell] = exponent;
        value = std::ldexp(value, -exponent);
      }
    }
  }

  [[nodiscard]] Probability value(Cell representative, std::int64_t step) const {
    const std::size_t cell = index(representative);
    const double value = values_[step % 2][cell];
    if (exponents_[0].empty() || value == 0) return value;
    return Probability::scaled(value, static_cast<std::int64_t>(exponents_[step % 2][cell]));
  }

  const BoardBatch* batch_;
  int lag_;
  Stencil stencil_;
  RowKernels kernels_;
  std::vector<RowEnd> row_ends_;
  std::array<std::vector<double>, 2> values_;
  /// Empty while the values are plain doubles.
  std::array<std::vector<double>, 2> exponents_;
};

constexpr int kMostStepsTogether = 16;

/// An edge of a band, which moves by `slope` times the table's lag with each step.
struct BandEdge {
  int row;
  int slope;
};

/// Decides the order of the rows: several steps at a time while they are in the cache, and bands of
/// the board side by side on the threads.
class Sweep {
 public:
  /// Plans up to `most_steps` after the step `done`.
  Sweep(FoldedTable& table, std::int64_t done, std::int64_t most_steps, int threads)
      : table_(&table), done_(done) {
    // Below this, synchronising the threads would cost more than they save.
    constexpr std::size_t kCellsPerThread = 1U << 16U;
    constexpr std::size_t kCellsInCache = 1U << 16U;
    const Window cells = table.needed(done + 1);
    const auto rows = static_cast<int>(cells.rows());
    const int lag = std::max(1, table.lag());
    threads_ =
        static_cast<int>(std::clamp<std::size_t>(cells.cells() / kCellsPerThread, 1, threads));
    if (cells.cells() > kCellsInCache) {
      const auto fitting = static_cast<int>(4 * kCellsInCache / (lag * cells.cols()));
      // A band must be high enough for both of its edges to move in.
      const int by_height = threads_ > 1 ? rows / (4 * threads_ * lag) : kMostStepsTogether;
      steps_ = static_cast<int>(std::clamp<std::int64_t>(
          std::min({fitting, by_height, kMostStepsTogether}), 1, most_steps));
    }
    // Bands differ in work, so there are several for each thread.
    if (threads_ > 1)
      bands_ = std::min(8 * threads_, steps_ > 1 ? rows / (2 * steps_ * lag) : rows);
    for (int step = 0; step < steps_; ++step) needed_[step] = table.needed(done + 1 + step);
  }

  /// Returns how many steps it took.
  int run() {
    if (bands_ == 1) {
      fill({edge(0), 0}, {edge(1), 0});
      return steps_;
    }
#pragma omp parallel num_threads(threads_)
    {
      // Each band narrows with each step, and so needs nothing of its neighbours.
#pragma omp for schedule(dynamic)
      for (int band = bands_ - 1; band >= 0; --band) {
        fill({edge(band), band > 0 ? 1 : 0}, {edge(band + 1), band + 1 < bands_ ? -1 : 0});
      }
      // That leaves a wedge between each two.
#pragma omp for schedule(dynamic)
      for (int band = bands_ - 1; band > 0; --band) fill({edge(band), -1}, {edge(band), 1});
    }
    return steps_;
  }

 private:
  [[nodiscard]] int edge(int band) const {
    return needed_[0].first.row + static_cast<int>(needed_[0].rows()) * band / bands_;
  }

  /// Goes down the rows once, with each step following the one before it at the table's lag.
  void fill(BandEdge top, BandEdge bottom) {
    const int lag = table_->lag();
    for (int front = top.row; front < bottom.row + 2 * (steps_ - 1) * lag; ++front) {
      for (int step = 0; step < steps_; ++step) {
        const int row = front - step * lag;
        if (row >= top.row + top.slope * step * lag &&
            row < bottom.row + bottom.slope * step * lag) {
          table_->compute_row(done_ + 1 + step, row, needed_[step]);
        }
      }
    }
  }

  FoldedTable* table_;
  std::int64_t done_;
  int steps_ = 1;
  int threads_ = 1;
  int bands_ = 1;
  std::array<Window, kMostStepsTogether> needed_;
};

}  // namespace

Cost simd_cost(const BoardBatch& batch) {
  // Checking holes for symmetry would take too long here.
  const Frame frame(batch, !batch.board.has_blocked_cells());
  const bool is_triangular = frame.symmetry.last_col(0) < frame.symmetry.last_col(1);
  const std::size_t row_cells = frame.held.cols() / (is_triangular ? 2 : 1) + 4 * kOverread;
  const auto computed = static_cast<double>(frame.held.rows() * row_cells);
  const auto held = static_cast<double>(frame.values());
  const auto steps = static_cast<double>(batch.steps.last());
  // A value that is not 0 is at least the total weight to the power of minus the steps.
  const bool may_widen = steps * std::log2(batch.moves.total_weight()) > 900;
  // About then the values pass the least double, and each cell needs its own exponent.
  const double wide_steps = std::max(0.0, steps - 70 * crossing_steps(batch.board, batch.moves));
  const double terms = computed * move_count(batch.moves);
  return {4e-9 * held + steps * (1e-7 + 5e-11 * terms) + wide_steps * 3e-10 * terms,
          held * sizeof(double) * (may_widen ? 4 : 2)};
}

Curves solve_by_simd(const Batch& batch, const Progress& progress, const Machine& machine) {
  const BoardBatch on_board(batch);
  FoldedTable table(on_board, machine.simd);
  const int threads = machine.thread_count();
  std::int64_t step = 0;
  std::int64_t safe_until = 0;
  const auto advance = [&](std::int64_t done, std::int64_t until) {
    if (done == safe_until) safe_until += table.safe_steps_after(done);
    return step += Sweep(table, done, std::min(until, safe_until) - done, threads).run();
  };
  const auto work_at = [&](double done) {
    return table.work_of(std::llround(done * static_cast<double>(batch.steps.last())));
  };
  return curves_of(batch, by_work(progress, work_at), threads, advance,
                   [&](const Start& start) { return table.from(start, step); });
}

}  // namespace knightwalk::exact_detail
