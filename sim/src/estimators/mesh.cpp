// Splitting run backwards, which answers every start in one pass.
//
// A step of splitting multiplies a row of weights by a random matrix, in which each cell's row is a
// multinomial draw over the population. The matrices are independent and alike, so applying them to
// a column of ones gives each cell an estimate with the distribution of splitting from there.
#include <array>
#include <utility>

#include "model/src/batch_curves.hpp"
#include "sim/src/counts/cell_cost.hpp"
#include "sim/src/counts/multinomial_step.hpp"
#include "sim/src/counts/reach.hpp"
#include "sim/src/estimators/table.hpp"

namespace knightwalk::sim_detail {
namespace {

/// Each step has a random stream for each such run of columns in a row. All its cells draw, needed
/// or not, so that no cell's draws depend on the starts.
constexpr int kTileCols = 16;

struct BatchReach {
  BatchReach(const Batch& batch, std::span<const Start> starts)
      : rows(batch.board.rows(), starts, &Cell::row, batch.moves, &Move::rows),
        cols(batch.board.cols(), starts, &Cell::col, batch.moves, &Move::cols) {}

  [[nodiscard]] Span tiles_within(std::int64_t steps) const {
    return {cols.within(steps).first / kTileCols, (cols.within(steps).end - 1) / kTileCols + 1};
  }

  Reach rows;
  Reach cols;
};

/// By halves, so that rounding does not grow with the number of cells.
Probability sum_by_halves(std::span<const Probability> values) {
  if (values.size() == 1) return values.front();
  return sum_by_halves(values.first(values.size() / 2)) +
         sum_by_halves(values.subspan(values.size() / 2));
}

/// The estimate for each cell that the starts can reach. It is 0 on blocked cells.
class Mesh {
 public:
  Mesh(const Pass& pass, const Batch& batch)
      : pass_(&pass),
        batch_(&batch),
        reach_(batch, batch.starts),
        rows_(reach_.rows.within(batch.steps.last())),
        cols_(reach_.cols.within(batch.steps.last())) {
    now_.reserve(static_cast<std::size_t>(rows_.size()) * cols_.size());
    for (int row = rows_.first; row < rows_.end; ++row) {
      for (int col = cols_.first; col < cols_.end; ++col)
        now_.emplace_back(batch.board.is_blocked({row, col}) ? 0 : 1);
    }
    before_ = now_;
  }

  /// Makes the estimates those for `step` steps, on the cells that later steps still need.
  void advance_to(std::int64_t step, int threads, const Progress& progress) {
    constexpr std::size_t kTilesBetweenPolls = 1U << 16U;
    std::swap(now_, before_);
    const std::int64_t left = batch_->steps.last() - step;
    const Span rows = reach_.rows.within(left);
    const Span cols = reach_.cols.within(left);
    const Span tiles = reach_.tiles_within(left);
    const std::size_t count = static_cast<std::size_t>(rows.size()) * tiles.size();
    for (std::size_t done = 0; done < count; done += kTilesBetweenPolls) {
      if (progress) progress(static_cast<double>(step - 1) / static_cast<double>(step + left));
      const auto advance_some = [&](std::size_t first, std::size_t end) {
        MultinomialStep multinomial(batch_->board, batch_->moves);
        for (auto tile = static_cast<int>(done + first); std::cmp_less(tile, done + end); ++tile) {
          const Cell corner{rows.first + tile / tiles.size(),
                            (tiles.first + tile % tiles.size()) * kTileCols};
          advance_tile(step, corner, cols, multinomial);
        }
      };
      base_detail::parallel_for(std::min(count - done, kTilesBetweenPolls), 48, threads,
                                advance_some);
    }
  }

  [[nodiscard]] Probability from(Start start) const {
    if (!start.is_uniform()) return now_[index(start.cell())];
    return sum_by_halves(now_) / static_cast<double>(batch_->board.open_cells());
  }

 private:
  [[nodiscard]] std::size_t index(Cell cell) const {
    return static_cast<std::size_t>(cell.row - rows_.first) * cols_.size() +
           (cell.col - cols_.first);
  }

  [[nodiscard]] Probability after_move(Cell from, const Move& move) const {
    const Cell to{from.row + move.rows, from.col + move.cols};
    return rows_.holds(to.row) && cols_.holds(to.col) ? before_[index(to)] : Probability();
  }

  /// Where every move leads to 0, or every move to 1, the draws could make no difference.
  [[nodiscard]] bool settles_without_draws(Cell cell) {
    const std::span<const Move> moves = batch_->moves.list();
    const Probability first = after_move(cell, moves.front());
    const auto is_alike = [&](const Move& move) { return after_move(cell, move) == first; };
    if ((!first.is_zero() && first != 1.0) || !std::all_of(moves.begin(), moves.end(), is_alike))
      return false;
    now_[index(cell)] = first;
    return true;
  }

  template <class Takers>
  [[nodiscard]] Probability mean_over_walkers(Cell cell, Takers takers) const {
    const std::span<const Move> moves = batch_->moves.list();
    const auto population = static_cast<double>(static_cast<std::int64_t>(pass_->walks));
    const auto count = [&](std::size_t move) {
      return static_cast<double>(static_cast<std::int64_t>(takers(move)));
    };
    Probability kept;
    for (std::size_t move = 0; move < moves.size(); ++move)
      kept += after_move(cell, moves[move]) * count(move);
    if (kept < population / 2) return kept / population;
    // The two are equal but for rounding, and this is exactly 1 until a walker is lost.
    double lost = 0;
    for (std::size_t move = 0; move < moves.size(); ++move)
      lost += (1 - after_move(cell, moves[move]).to_double()) * count(move);
    return 1 - lost / population;
  }

  void advance_tile(std::int64_t step, Cell corner, Span needed, MultinomialStep& multinomial) {
    const Board& board = batch_->board;
    std::array<Cell, kTileCols> open;
    std::size_t count = 0;
    bool is_settled = true;
    for (Cell cell = corner; cell.col < std::min(corner.col + kTileCols, board.cols());
         ++cell.col) {
      if (board.is_blocked(cell)) continue;
      open[count++] = cell;
      is_settled = is_settled && (!needed.holds(cell.col) || settles_without_draws(cell));
    }
    if (is_settled) return;
    Binomial binomial(pass_->key, (step * board.rows() + corner.row) * board.cols() + corner.col);
    multinomial.spread(
        std::span(open).first(count), binomial, [&](Cell /*cell*/) { return pass_->walks; },
        [&](Cell cell, auto takers) {
          if (needed.holds(cell.col)) now_[index(cell)] = mean_over_walkers(cell, takers);
        });
  }

  const Pass* pass_;
  const Batch* batch_;
  BatchReach reach_;
  Span rows_;
  Span cols_;
  std::vector<Probability> now_;
  std::vector<Probability> before_;
};

/// Of one mesh that holds all of `starts`.
PassCost mesh_cost(const Batch& batch, std::span<const Start> starts) {
  constexpr std::int64_t kSamples = 4;
  const BatchReach reach(batch, starts);
  const std::int64_t steps = batch.steps.last();
  double drawn = 0;
  for (std::int64_t sample = 0; sample < kSamples; ++sample) {
    const std::int64_t left = steps * (2 * sample + 1) / (2 * kSamples);
    drawn += static_cast<double>(reach.rows.within(left).size()) * static_cast<double>(steps) /
             kSamples * std::min(reach.tiles_within(left).size() * kTileCols, batch.board.cols());
  }
  const double held =
      static_cast<double>(reach.rows.within(steps).size()) * reach.cols.within(steps).size();
  const auto moves = static_cast<double>(batch.moves.list().size());
  return {1e-6 + 1e-8 * (held + static_cast<double>(starts.size() * batch.steps.size())) +
              drawn * moves * seconds_per_move(batch.moves, 8e-9),
          2 * held * sizeof(Probability)};
}

/// Of a mesh for each start, if they lie so far apart that this is cheaper than one for all.
std::optional<PassCost> cost_apart(const Batch& batch) {
  const double together = mesh_cost(batch, batch.starts).seconds;
  PassCost apart;
  for (const Start& start : batch.starts) {
    const PassCost alone = mesh_cost(batch, {&start, 1});
    apart = {apart.seconds + alone.seconds, std::max(apart.bytes, alone.bytes)};
    if (apart.seconds >= together) return std::nullopt;
  }
  return apart;
}

std::vector<Curve<Probability>> run_mesh(const Pass& pass, const Batch& batch,
                                         const Progress& progress) {
  const int threads = pass.machine.thread_count();
  Mesh mesh(pass, batch);
  auto curves = model_detail::blank_curves<Probability>(batch, threads);
  std::int64_t step = 0;
  for (std::size_t listed = 0; listed < batch.steps.size(); ++listed) {
    while (step < batch.steps[listed]) mesh.advance_to(++step, threads, progress);
    model_detail::record_step(curves, batch, listed, threads,
                              [&](Start start) { return mesh.from(start); });
  }
  return curves;
}

std::vector<Curve<Probability>> mesh_pass(const Pass& pass) {
  const Batch& batch = *pass.batch;
  if (!cost_apart(batch)) return run_mesh(pass, batch, pass.progress);
  std::vector<Curve<Probability>> curves;
  Stages stages(pass.progress, static_cast<double>(batch.starts.size()));
  for (const Start start : batch.starts) {
    const Batch alone{batch.board, batch.moves, {start}, batch.steps};
    curves.push_back(std::move(run_mesh(pass, alone, stages.next(1)).front()));
  }
  return curves;
}

}  // namespace

Estimator mesh_entry() {
  const auto cost = [](const Batch& batch) {
    return cost_apart(batch).value_or(mesh_cost(batch, batch.starts));
  };
  return {.name = "mesh",
          .noise = &splitting_noise(),
          .stream = kMeshMethod,
          .pass = mesh_pass,
          .pass_cost = cost,
          .goes_by_cells = true,
          .walks_are_per_run = true,
          .largest_trial_budget = kMaxWalks,
          .trial_budget_factor = 1'000};
}

}  // namespace knightwalk::sim_detail
