#include "sim/src/counts/mesh.hpp"

#include <array>
#include <utility>

#include "knightwalk/base/sums.hpp"
#include "knightwalk/base/threads.hpp"
#include "sim/src/counts/cell_cost.hpp"

namespace knightwalk::sim_detail {
namespace {

/// Each step has a random stream for each such run of columns in a row. All its cells draw, needed
/// or not, so that no cell's draws depend on the starts.
constexpr int kTileCols = 16;

Span tiles_of(Span cols) { return {cols.first / kTileCols, (cols.end - 1) / kTileCols + 1}; }

}  // namespace

Mesh::Mesh(const Batch& batch, const StreamKey& key, std::uint64_t population)
    : batch_(&batch),
      key_(key),
      population_(population),
      reach_(batch.board, batch.moves, batch.starts),
      rows_(reach_.rows.within(batch.steps.last())),
      cols_(reach_.cols.within(batch.steps.last())) {
  now_.reserve(static_cast<std::size_t>(rows_.size()) * cols_.size());
  for (int row = rows_.first; row < rows_.end; ++row) {
    for (int col = cols_.first; col < cols_.end; ++col)
      now_.emplace_back(batch.board.is_blocked({row, col}) ? 0 : 1);
  }
  before_ = now_;
}

void Mesh::advance_to(std::int64_t step, int threads, const Progress& progress) {
  constexpr std::size_t kTilesBetweenPolls = 1U << 16U;
  std::swap(now_, before_);
  const std::int64_t left = batch_->steps.last() - step;
  const Span rows = reach_.rows.within(left);
  const Span cols = reach_.cols.within(left);
  const Span tiles = tiles_of(cols);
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
    parallel_for(std::min(count - done, kTilesBetweenPolls), 48, threads, advance_some);
  }
}

Probability Mesh::from(Start start) const {
  if (!start.is_uniform()) return now_[index(start.cell())];
  return pairwise_sum(0, now_.size(), [&](std::size_t i) { return now_[i]; }) /
         static_cast<double>(batch_->board.open_cells());
}

bool Mesh::settles_without_draws(Cell cell) {
  const std::span<const Move> moves = batch_->moves.list();
  const Probability first = after_move(cell, moves.front());
  const auto is_alike = [&](const Move& move) { return after_move(cell, move) == first; };
  if ((!first.is_zero() && first != 1.0) || !std::all_of(moves.begin(), moves.end(), is_alike))
    return false;
  now_[index(cell)] = first;
  return true;
}

template <class Takers>
Probability Mesh::mean_over_walkers(Cell cell, Takers takers) const {
  const std::span<const Move> moves = batch_->moves.list();
  const auto population = static_cast<double>(static_cast<std::int64_t>(population_));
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

void Mesh::advance_tile(std::int64_t step, Cell corner, Span needed, MultinomialStep& multinomial) {
  const Board& board = batch_->board;
  std::array<Cell, kTileCols> open;
  std::size_t count = 0;
  bool is_settled = true;
  for (Cell cell = corner; cell.col < std::min(corner.col + kTileCols, board.cols()); ++cell.col) {
    if (board.is_blocked(cell)) continue;
    open[count++] = cell;
    is_settled = is_settled && (!needed.holds(cell.col) || settles_without_draws(cell));
  }
  if (is_settled) return;
  Binomial binomial(key_, (step * board.rows() + corner.row) * board.cols() + corner.col);
  multinomial.spread(
      std::span(open).first(count), binomial, [&](Cell /*cell*/) { return population_; },
      [&](Cell cell, auto takers) {
        if (needed.holds(cell.col)) now_[index(cell)] = mean_over_walkers(cell, takers);
      });
}

PassCost mesh_cost(const Batch& batch, std::span<const Start> starts) {
  constexpr std::int64_t kSamples = 4;
  const BoardReach reach(batch.board, batch.moves, starts);
  const std::int64_t steps = batch.steps.last();
  double drawn = 0;
  for (std::int64_t sample = 0; sample < kSamples; ++sample) {
    const std::int64_t left = steps * (2 * sample + 1) / (2 * kSamples);
    drawn += static_cast<double>(reach.rows.within(left).size()) * static_cast<double>(steps) /
             kSamples *
             std::min(tiles_of(reach.cols.within(left)).size() * kTileCols, batch.board.cols());
  }
  const double held = reach.cells_within(steps);
  const auto moves = static_cast<double>(batch.moves.list().size());
  return {1e-6 + 1e-8 * (held + static_cast<double>(starts.size() * batch.steps.size())) +
              drawn * moves * seconds_per_move(batch.moves, 8e-9),
          2 * held * sizeof(Probability)};
}

}  // namespace knightwalk::sim_detail
