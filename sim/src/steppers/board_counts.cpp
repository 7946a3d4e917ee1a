#include "sim/src/steppers/board_counts.hpp"

#include <bit>
#include <cmath>
#include <utility>

#include "knightwalk/base/limits.hpp"
#include "knightwalk/base/portable_math.hpp"
#include "knightwalk/base/threads.hpp"
#include "sim/src/steppers/board.hpp"

namespace knightwalk::sim_detail {
namespace {

/// Each step has a random stream for each such run of columns in a row. All its cells draw, needed
/// or not, so that no cell's draws depend on the starts.
constexpr int kTileCols = 16;

Span tiles_of(Span cols) { return {cols.first / kTileCols, (cols.end - 1) / kTileCols + 1}; }

/// How many cells a run holds after some steps, if its walkers stray up to `deviations` from their
/// mean.
double occupied_cells(const Problem& problem, double steps, double deviations) {
  const double strides = std::ceil(std::min(steps, deviations * std::sqrt(steps / 2)));
  double cells = BoardReach(problem.board, problem.moves, {&problem.start, 1})
                     .cells_within(static_cast<std::int64_t>(strides));
  if (!problem.start.is_uniform()) {
    const auto list = problem.moves.list();
    const auto colour = [](const Move& move) { return (move.rows + move.cols) % 2 != 0; };
    const auto like_the_first = [&](const Move& move) { return colour(move) == colour(list[0]); };
    if (std::all_of(list.begin(), list.end(), like_the_first)) cells /= 2;
    // Long moves leave gaps: where a walk ends depends only on how often it took each move.
    double mixes = 1;
    for (std::size_t move = 1; move < list.size() && mixes < cells; ++move) {
      mixes *= 1 + steps / static_cast<double>(move);
    }
    cells = std::min(cells, mixes);
  }
  return cells;
}

/// Of sharing one cell's walkers among the moves. `even_draw` is the time of one binomial draw at a
/// chance of 1/2.
double seconds_per_cell(const Moves& moves, double even_draw) {
  const std::size_t count = moves.list().size();
  const bool is_even = std::has_single_bit(count) && std::cmp_equal(moves.total_weight(), count);
  return static_cast<double>(count) * (is_even ? even_draw : 3e-8);
}

}  // namespace

MultinomialStep::MultinomialStep(const Moves& moves) : takers_(moves.list().size()) {
  const auto list = moves.list();
  const auto weight_of = [&](std::size_t first, std::size_t most) {
    std::uint64_t weight = 0;
    for (const Move& move : list.subspan(first, std::min(most, list.size() - first))) {
      weight += move.weight;
    }
    return weight;
  };
  // Runs of a power of two make most splits of equal weights even, and those are the quick ones.
  for (std::size_t half = std::bit_ceil(list.size()) / 2; half > 0; half /= 2) {
    for (std::size_t first = 0; first + half < list.size(); first += 2 * half) {
      forks_.push_back({first, first + half, weight_of(first, half), weight_of(first, 2 * half)});
    }
  }
}

BoardSpread::BoardSpread(const BoardStepper& stepper)
    : stepper_(&stepper),
      multinomial_(stepper.moves()),
      border_(margin_for(stepper.moves(), 1)),
      stride_(stepper.board().cols() + 2 * border_.col) {
  for (const Move& move : stepper.moves().list())
    offsets_.push_back(move.rows * static_cast<std::ptrdiff_t>(stride_) + move.cols);
}

std::size_t BoardSpread::dense_cells() const {
  return (stepper_->board().rows() + 2 * border_.row) * stride_;
}

void BoardSpread::step_sparsely(auto& occupancy, auto& splitter, auto walkers, auto amount) {
  const Board& board = stepper_->board();
  const std::span<const Move> moves = stepper_->moves().list();
  multinomial_.spread(occupancy.sites, splitter, walkers, [&](const auto site, auto takers) {
    std::uint64_t lost = 0;
    for (std::size_t move = 0; move < moves.size(); ++move) {
      const Cell to{site.position.row + moves[move].rows, site.position.col + moves[move].cols};
      const std::uint64_t count = takers(move);
      if (!is_open_cell(board, to)) {
        lost += count;
      } else if (count > 0) {
        occupancy.arrive(to, amount(site, count));
      }
    }
    if (lost > 0) occupancy.fail(amount(site, lost));
  });
  occupancy.end_step();
}

template <class Splitter>
void BoardSpread::step(Occupancy<BoardStepper, std::uint64_t>& counts, Splitter& splitter,
                       const Progress& /*poll*/) {
  step_sparsely(
      counts, splitter, [](const auto& site) { return site.amount; },
      [](const auto& /*site*/, std::uint64_t count) { return count; });
}
template void BoardSpread::step(Occupancy<BoardStepper, std::uint64_t>&, Binomial&,
                                const Progress&);
template void BoardSpread::step(Occupancy<BoardStepper, std::uint64_t>&, RandomRounding&,
                                const Progress&);

void BoardSpread::step(Weights& weights, std::uint64_t population, Binomial& binomial,
                       const Progress& /*poll*/) {
  const auto is_like_the_first = [&](const Weights::Site& site) {
    return site.amount.exponent() == weights.sites.front().amount.exponent();
  };
  if (10 * weights.sites.size() >= dense_cells() &&
      std::ranges::all_of(weights.sites, is_like_the_first))
    return step_densely(weights, population, binomial);
  const double per_walker = 1 / static_cast<double>(population);
  step_sparsely(
      weights, binomial, [&](const auto& /*site*/) { return population; },
      [&](const auto& site, std::uint64_t count) {
        return site.amount * (static_cast<double>(static_cast<std::int64_t>(count)) * per_walker);
      });
}

void BoardSpread::step_densely(Weights& weights, std::uint64_t population, Binomial& binomial) {
  const Board& board = stepper_->board();
  std::vector<Weights::Site>& sites = weights.sites;
  dense_.assign(dense_cells(), 0);
  double* const corner = &dense_[border_.row * stride_ + border_.col];
  const double per_walker = 1 / static_cast<double>(population);
  const auto walkers = [&](const auto& /*site*/) { return population; };
  multinomial_.spread(sites, binomial, walkers, [&](const auto& site, auto takers) {
    double* const from = corner + site.position.row * stride_ + site.position.col;
    const double each = site.amount.mantissa() * per_walker;
    for (std::size_t move = 0; move < offsets_.size(); ++move) {
      from[offsets_[move]] += each * static_cast<double>(static_cast<std::int64_t>(takers(move)));
    }
  });

  const Probability unit = Probability::scaled(1, sites.front().amount.exponent());
  sites.clear();
  for (int row = 0; row < board.rows(); ++row) {
    for (int col = 0; col < board.cols(); ++col) {
      double& weight = corner[row * stride_ + col];
      if (weight == 0 || board.is_blocked({row, col})) continue;
      sites.push_back({{row, col}, unit * std::exchange(weight, 0)});
    }
  }
  KahanSum lost;
  for (std::size_t cell = 0; weights.counts_failures() && cell < dense_.size(); ++cell) {
    if (dense_[cell] != 0) lost.add(dense_[cell]);
  }
  weights.fail(unit * lost.value());
}

double BoardSpread::longest_odds(const Model& model) {
  const Moves& moves = model.geometry()->moves;
  return static_cast<double>(moves.total_weight()) /
         std::ranges::min(moves.list(), {}, &Move::weight).weight;
}

double BoardSpread::roundings(const Case& problem) {
  // A step rounds once for each move that is added, and five times for a share.
  const auto moves = static_cast<double>(problem.model.geometry()->moves.list().size());
  return static_cast<double>(problem.steps()) * (moves + 5) + 64;
}

Cost BoardSpread::cost(const Workload& work, bool is_refilled) {
  constexpr int kSamples = 4;
  constexpr double kBytesPerCell = 100;
  const Problem problem = longest_problem(work);
  // Splitting reaches every cell that any walk can. A plain population dies out.
  const double log_walks = portable_log(work.walks + 1);
  const double steps =
      is_refilled ? work.steps() : std::min(work.steps(), 2 * work.length.decay * log_walks);
  const auto occupied = [&](double after) {
    return is_refilled
               ? occupied_cells(problem, after, kMaxStepsOneByOne)
               : std::min(work.walks, occupied_cells(problem, after, std::sqrt(2 * log_walks)));
  };
  double visits = occupied(0);
  for (int sample = 0; sample < kSamples; ++sample)
    visits += occupied(steps * (sample + 0.5) / kSamples) * steps / kSamples;
  // At the rim of a plain population the counts are small, and their draws slow.
  return {1e-6 + visits * seconds_per_cell(problem.moves, is_refilled ? 8e-9 : 2e-8),
          kBytesPerCell * occupied(steps)};
}

BoardMesh::BoardMesh(const BoardStepper& stepper, const Block& block)
    : stepper_(&stepper),
      last_step_(block.steps->last()),
      key_(block.key),
      population_(block.walks),
      reach_(stepper.board(), stepper.moves(), block.starts),
      rows_(reach_.rows.within(last_step_)),
      cols_(reach_.cols.within(last_step_)) {
  now_.reserve(static_cast<std::size_t>(rows_.size()) * cols_.size());
  for (int row = rows_.first; row < rows_.end; ++row) {
    for (int col = cols_.first; col < cols_.end; ++col)
      now_.emplace_back(stepper.board().is_blocked({row, col}) ? 0 : 1);
  }
  before_ = now_;
}

void BoardMesh::advance_to(std::int64_t step, int threads, const Progress& poll) {
  constexpr std::size_t kTilesBetweenPolls = 1U << 16U;
  std::swap(now_, before_);
  const std::int64_t left = last_step_ - step;
  const Span rows = reach_.rows.within(left);
  const Span cols = reach_.cols.within(left);
  const Span tiles = tiles_of(cols);
  const std::size_t count = static_cast<std::size_t>(rows.size()) * tiles.size();
  for (std::size_t done = 0; done < count; done += kTilesBetweenPolls) {
    if (done > 0) poll(static_cast<double>(step - 1) / static_cast<double>(step + left));
    const auto advance_some = [&](std::size_t first, std::size_t end) {
      MultinomialStep multinomial(stepper_->moves());
      for (auto tile = static_cast<int>(done + first); std::cmp_less(tile, done + end); ++tile) {
        const Cell corner{rows.first + tile / tiles.size(),
                          (tiles.first + tile % tiles.size()) * kTileCols};
        advance_tile(step, corner, cols, multinomial);
      }
    };
    parallel_for(std::min(count - done, kTilesBetweenPolls), 48, threads, advance_some);
  }
}

Probability BoardMesh::from(const Start& start) const {
  if (!start.is_uniform()) return now_[index(start.cell())];
  return pairwise_sum(0, now_.size(), [&](std::size_t i) { return now_[i]; }) /
         static_cast<double>(stepper_->board().open_cells());
}

bool BoardMesh::settles_without_draws(Cell cell) {
  const std::span<const Move> moves = stepper_->moves().list();
  const Probability first = after_move(cell, moves.front());
  const auto is_alike = [&](const Move& move) { return after_move(cell, move) == first; };
  if ((!first.is_zero() && first != 1.0) || !std::all_of(moves.begin(), moves.end(), is_alike))
    return false;
  now_[index(cell)] = first;
  return true;
}

template <class Takers>
Probability BoardMesh::mean_over_walkers(Cell cell, Takers takers) const {
  const std::span<const Move> moves = stepper_->moves().list();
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

void BoardMesh::advance_tile(std::int64_t step, Cell corner, Span needed,
                             MultinomialStep& multinomial) {
  const Board& board = stepper_->board();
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

Cost BoardMesh::cost(const Workload& work, std::span<const Start> starts) {
  constexpr std::int64_t kSamples = 4;
  const Problem problem = longest_problem(work);
  const BoardReach reach(problem.board, problem.moves, starts);
  double drawn = 0;
  for (std::int64_t sample = 0; sample < kSamples; ++sample) {
    const std::int64_t left = problem.steps * (2 * sample + 1) / (2 * kSamples);
    drawn += reach.rows.within(left).size() * work.steps() / kSamples *
             std::min(tiles_of(reach.cols.within(left)).size() * kTileCols, problem.board.cols());
  }
  const double held = reach.cells_within(problem.steps);
  return {1e-6 + 1e-8 * (held + static_cast<double>(starts.size() * work.batch->steps.size())) +
              drawn * seconds_per_cell(problem.moves, 8e-9),
          2 * held * sizeof(Probability)};
}

}  // namespace knightwalk::sim_detail
