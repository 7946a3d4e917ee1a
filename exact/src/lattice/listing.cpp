// A lattice written out as a chain, for the methods that need a matrix.
#include <algorithm>
#include <bit>
#include <cmath>

#include "exact/src/lattice/lattice.hpp"
#include "knightwalk/model/chain_builder.hpp"

namespace knightwalk::exact_detail {
namespace {

/// The chance to pass the hazards, without any rounding, so that fractions stay exact.
mpq_class exactly_kept(const Board& board, std::int64_t index) {
  mpq_class kept = 1;
  for (const auto& hazards : board.hazards()) {
    const Hazard hazard = hazards->at(index);
    const bool is_small = hazard.chance() <= 0.5;
    const mpq_class smaller = as_written(is_small ? hazard.chance() : hazard.complement());
    kept *= is_small ? 1 - smaller : smaller;
  }
  return kept;
}

/// The moves that land on one cell, or that lose the piece.
struct Landing {
  std::int64_t to = 0;
  std::int64_t weight = 0;
  double conductance = 1;

  [[nodiscard]] mpq_class exact_weight() const {
    return conductance == 1 ? mpq_class(weight) : mpq_class(weight * as_written(conductance));
  }
  /// The same, if a double stands for it, which is far cheaper to list.
  [[nodiscard]] std::optional<double> plain_weight() const {
    const double product = static_cast<double>(weight) * conductance;
    const bool is_whole = conductance == std::floor(conductance) && product < 0x1p53;
    return weight == 1 || is_whole ? std::optional(product) : std::nullopt;
  }
};

std::vector<Landing> landings_from(const Board& board, const Moves& moves, State from) {
  std::vector<Landing> all;
  all.reserve(moves.list().size());
  const auto add = [&](std::int64_t to, int weight, double conductance) {
    auto place = std::ranges::lower_bound(all, to, {}, &Landing::to);
    if (place == all.end() || place->to != to) place = all.insert(place, {to, 0, conductance});
    place->weight += weight;
  };
  for_each_landing(board, moves, board.cell_at(from), add);
  return all;
}

void add_row(const Board& board, const Moves& moves, State from, State outside,
             ChainBuilder& builder) {
  const auto add = [&](State to, const Landing& landing) {
    if (const auto plain = landing.plain_weight()) return builder.add(from, to, *plain);
    builder.add(from, to, landing.exact_weight().get_str(), 0);
  };
  Landing surely_lost;
  std::optional<mpq_class> lost;
  for (const Landing& landing : landings_from(board, moves, from)) {
    const Toll toll = landing.to == kLosingMove ? Toll{0, 1} : toll_at(board, landing.to);
    if (toll.lost == 0) {
      add(landing.to, landing);
    } else if (toll.kept == 0 &&
               (surely_lost.weight == 0 || surely_lost.conductance == landing.conductance)) {
      surely_lost = {outside, surely_lost.weight + landing.weight, landing.conductance};
    } else {
      const mpq_class weight = landing.exact_weight();
      const mpq_class kept = weight * exactly_kept(board, landing.to);
      if (kept > 0) builder.add(from, landing.to, kept.get_str(), 0);
      lost = lost.value_or(0) + weight - kept;
    }
  }
  if (lost)
    return builder.add(from, outside, mpq_class(*lost + surely_lost.exact_weight()).get_str(), 0);
  if (surely_lost.weight > 0) add(outside, surely_lost);
}

/// Each cell may have a total of its own, so a sample of the cells stands for all.
double bits_of_totals(const Board& board, const Moves& moves) {
  constexpr std::int64_t kSampled = 2000;
  const std::int64_t sampled = std::min(board.open_cells(), kSampled);
  mpz_class common = 1;
  for (std::int64_t i = 0; i < sampled; ++i) {
    mpq_class total = 0;
    const Cell cell = board.open_cell(i * board.open_cells() / sampled);
    for (const Landing& landing : landings_from(board, moves, board.index_of(cell)))
      total += landing.exact_weight();
    common = lcm(common, total.get_num());
  }
  const auto bits = static_cast<double>(bits_of(common));
  return bits > kSampled ? bits * static_cast<double>(board.open_cells()) / kSampled : bits;
}

}  // namespace

Listing lattice_listing(const Board& board, const Moves& moves) {
  const auto outside = static_cast<State>(board.cells());
  ChainBuilder builder;
  std::vector<State> lost;
  for (State state = 0; state <= outside; ++state) {
    if (state < outside && !board.is_blocked_at(state)) {
      add_row(board, moves, state, outside, builder);
    } else {
      builder.add(state, state, 1.0);
      lost.push_back(state);
    }
  }
  std::vector<State> targets;
  for (const Cell cell : board.targets()) targets.push_back(board.index_of(cell));
  const Chain chain =
      Chain(std::move(builder).finish(outside + 1))
          .with_ends(lost, board.has_targets() ? std::optional(targets) : std::nullopt);
  return {board.lattice().first_return ? chain.with_first_return() : chain,
          [board](const Start& start) { return static_cast<State>(board.index_of(start.cell())); }};
}

double lattice_denominator_bits(const Board& board, const Moves& moves) {
  const Lattice& rules = board.lattice();
  // A hazard has decimals.
  const double of_hazards = rules.hazards || rules.traps ? 32 : 0;
  if (rules.conductances) return of_hazards + bits_of_totals(board, moves);
  const auto total = static_cast<std::uint64_t>(moves.total_weight());
  // Where moves are drawn again, each cell may have a total of its own.
  const bool redraws = rules.edges.has(Boundary::redraw) || rules.walls == Boundary::redraw;
  return of_hazards + static_cast<double>(std::bit_width(total - 1) +
                                          (redraws ? std::min<std::uint64_t>(total, 200) : 0));
}

}  // namespace knightwalk::exact_detail
