#include "sim/src/counts/cell_cost.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <utility>

#include "knightwalk/base/portable_math.hpp"

namespace knightwalk::sim_detail {
namespace {

/// How many rows or columns are reached by walks that stray up to `deviations` from their mean.
double span_on_axis(const Problem& problem, double steps, double deviations, int side,
                    int Cell::*place, int Move::*offset) {
  if (problem.start.is_uniform()) return side;
  double back = 0;
  double forth = 0;
  for (const Move& move : problem.moves.list()) {
    back = std::max<double>(back, -(move.*offset));
    forth = std::max<double>(forth, move.*offset);
  }
  const double strides = std::min(steps, deviations * std::sqrt(steps / 2));
  const double at = problem.start.cell().*place;
  return 1 + std::min(at, back * strides) + std::min(side - 1 - at, forth * strides);
}

/// How many cells a run holds after some steps.
double occupied_cells(const Problem& problem, CellSpread spread, double steps) {
  const double deviations = spread.deviations;
  const Board& board = problem.board;
  double cells = span_on_axis(problem, steps, deviations, board.rows(), &Cell::row, &Move::rows) *
                 span_on_axis(problem, steps, deviations, board.cols(), &Cell::col, &Move::cols);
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
  return std::min(cells, spread.most_cells);
}

/// A population dies out, and only as many cells are occupied as it has walkers.
CellSpread population_spread(const RunSize& size) {
  const double log_walks = portable_log(size.walks + 1);
  return {std::min(static_cast<double>(size.problem->steps), 2 * size.length.decay * log_walks),
          std::sqrt(2 * log_walks), size.walks};
}

}  // namespace

double seconds_per_move(const Moves& moves, double even_draw) {
  const std::size_t count = moves.list().size();
  return std::has_single_bit(count) && std::cmp_equal(moves.total_weight(), count) ? even_draw
                                                                                   : 3e-8;
}

double seconds_by_cells(const Problem& problem, CellSpread spread, double even_draw) {
  constexpr int kSamples = 4;
  double visits = occupied_cells(problem, spread, 0);
  for (int sample = 0; sample < kSamples; ++sample) {
    const double at = spread.steps * (sample + 0.5) / kSamples;
    visits += occupied_cells(problem, spread, at) * spread.steps / kSamples;
  }
  return 1e-6 + visits * static_cast<double>(problem.moves.list().size()) *
                    seconds_per_move(problem.moves, even_draw);
}

double bytes_by_cells(const Problem& problem, CellSpread spread) {
  constexpr double kBytesPerCell = 100;
  return kBytesPerCell * occupied_cells(problem, spread, spread.steps);
}

double population_seconds(const RunSize& size) {
  // At the rim of a population the counts are small, and their draws slow.
  return seconds_by_cells(*size.problem, population_spread(size), 2e-8);
}

double population_bytes(const RunSize& size) {
  return bytes_by_cells(*size.problem, population_spread(size));
}

}  // namespace knightwalk::sim_detail
