// A lattice written out as a chain, for the methods that need a matrix.
#include <fmt/format.h>

#include <algorithm>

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
    mpq_class smaller =
        written_value(fmt::format("{}", is_small ? hazard.chance() : hazard.complement()));
    smaller.canonicalize();
    kept *= is_small ? 1 - smaller : smaller;
  }
  return kept;
}

void add_row(const Board& board, const Moves& moves, State from, State outside,
             ChainBuilder& builder) {
  std::vector<std::pair<std::int64_t, std::int64_t>> landings;
  landings.reserve(moves.list().size());
  for_each_destination(board, moves, board.cell_at(from),
                       [&](std::int64_t to, int weight) { landings.emplace_back(to, weight); });
  std::sort(landings.begin(), landings.end());
  std::int64_t surely_lost = 0;
  std::optional<mpq_class> lost;
  for (auto landing = landings.begin(); landing != landings.end();) {
    const std::int64_t to = landing->first;
    std::int64_t weight = 0;
    for (; landing != landings.end() && landing->first == to; ++landing) weight += landing->second;
    const Toll toll = to == kLosingMove ? Toll{0, 1} : toll_at(board, to);
    if (toll.kept == 0) {
      surely_lost += weight;
    } else if (toll.lost == 0) {
      builder.add(from, to, static_cast<double>(weight));
    } else {
      const mpq_class kept = weight * exactly_kept(board, to);
      builder.add(from, to, kept.get_str(), 0);
      lost = lost.value_or(0) + weight - kept;
    }
  }
  if (lost) return builder.add(from, outside, mpq_class(*lost + surely_lost).get_str(), 0);
  if (surely_lost > 0) builder.add(from, outside, static_cast<double>(surely_lost));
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
  return {Chain(std::move(builder).finish(outside + 1))
              .with_ends(lost, board.has_targets() ? std::optional(targets) : std::nullopt),
          [board](const Start& start) { return static_cast<State>(board.index_of(start.cell())); }};
}

}  // namespace knightwalk::exact_detail
