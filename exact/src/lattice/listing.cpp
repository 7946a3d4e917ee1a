// A lattice written out as a chain, for the methods that need a matrix.
#include <algorithm>
#include <bit>
#include <cmath>

#include "exact/src/lattice/lattice.hpp"
#include "knightwalk/model/chain_builder.hpp"

namespace knightwalk::exact_detail {
namespace {

/// The chance that a step onto the cell is lost to its hazards, or else minus the chance that it is
/// not, if that is the smaller. So both keep their digits, and -1 stands for certain loss.
template <class Number>
Number packed_toll(const Board& board, std::int64_t index) {
  Number kept = 1;
  Number lost = 0;
  if (toll_at(board, index).lost == 0) return lost;
  for (const auto& hazards : board.hazards()) {
    const Hazard hazard = hazards->at(index);
    const bool is_small = hazard.chance() <= 0.5;
    const auto smaller = as_written<Number>(is_small ? hazard.chance() : hazard.complement());
    const Number larger = 1 - smaller;
    lost += kept * (is_small ? smaller : larger);
    kept *= is_small ? larger : smaller;
  }
  return sgn(kept) == 0 ? Number(-1) : lost < kept ? lost : Number(-kept);
}

/// A weight is a product of a move's, a conductance and a toll, which a double would round.
class LatticeWeights final : public UnroundedWeights {
 public:
  LatticeWeights(Board board, Moves moves) : board_(std::move(board)), moves_(std::move(moves)) {
    const auto cells = static_cast<std::size_t>(board_.cells());
    tolls_.resize(board_.hazards().empty() ? 0 : cells);
    for (std::size_t i = 0; i < tolls_.size(); ++i) tolls_[i] = packed_toll<LongFloat>(board_, i);
    conductances_.resize(board_.lattice().conductances ? cells : 0);
    for (std::size_t i = 0; i < conductances_.size(); ++i)
      conductances_[i] = as_written<LongFloat>(board_.conductance_at(i));
  }

  /// Whether doubles hold every weight.
  [[nodiscard]] bool is_plain() const { return tolls_.empty() && conductances_.empty(); }

  /// Calls `visit(state, weight)` for each way in which a move can turn out. A state may recur.
  template <class Number>
  void for_each_outcome(State from, const auto& visit) const {
    const auto outside = static_cast<State>(board_.cells());
    const auto land = [&](std::int64_t to, int move_weight, double conductance) {
      Number weight = move_weight == 1 ? Number(1) : Number(move_weight);
      if (conductance != 1) weight *= conductance_at<Number>(to == kLosingMove ? from : to);
      const Number toll = to == kLosingMove ? Number(-1) : toll_on<Number>(to);
      if (sgn(toll) == 0) return visit(to, weight);
      if (toll == -1) return visit(outside, weight);
      const Number smaller = weight == 1 ? Number(abs(toll)) : Number(abs(toll) * weight);
      visit(sgn(toll) > 0 ? outside : to, smaller);
      visit(sgn(toll) > 0 ? to : outside, Number(weight - smaller));
    };
    for_each_landing(board_, moves_, board_.cell_at(from), land);
  }

  void weights(State from, std::span<const State> to, LongVector& found) const override {
    add_up(from, to, found);
  }
  void weights(State from, std::span<const State> to,
               std::vector<mpq_class>& found) const override {
    add_up(from, to, found);
  }

 private:
  template <class Number>
  [[gnu::flatten]] void add_up(State from, std::span<const State> to,
                               std::vector<Number>& found) const {
    found.assign(to.size(), Number());
    if (from == board_.cells() || board_.is_blocked_at(from)) return found.assign(1, Number(1));
    for_each_outcome<Number>(from, [&](State state, const Number& weight) {
      // The lost state comes last.
      found[state == to.back() ? to.size() - 1 : std::ranges::find(to, state) - to.begin()] +=
          weight;
    });
  }

  template <class Number>
  [[nodiscard]] Number toll_on(std::int64_t index) const {
    if constexpr (std::is_same_v<Number, LongFloat>) {
      return tolls_.empty() ? Number() : tolls_[index];
    } else {
      return packed_toll<Number>(board_, index);
    }
  }
  template <class Number>
  [[nodiscard]] Number conductance_at(std::int64_t index) const {
    if constexpr (std::is_same_v<Number, LongFloat>) {
      return conductances_[index];
    } else {
      return as_written(board_.conductance_at(index));
    }
  }

  Board board_;
  Moves moves_;
  /// Each is empty if the board has none.
  LongVector tolls_;
  LongVector conductances_;
};

/// Each cell may have a total of its own, so a sample of the cells stands for all.
double bits_of_totals(const Board& board, const Moves& moves) {
  constexpr std::int64_t kSampled = 2000;
  const std::int64_t sampled = std::min(board.open_cells(), kSampled);
  mpz_class common = 1;
  for (std::int64_t i = 0; i < sampled; ++i) {
    mpq_class total = 0;
    for_each_landing(board, moves, board.open_cell(i * board.open_cells() / sampled),
                     [&](std::int64_t /*to*/, int weight, double conductance) {
                       total += weight * as_written(conductance);
                     });
    common = lcm(common, total.get_num());
  }
  const auto bits = static_cast<double>(bits_of(common));
  return bits > kSampled ? bits * static_cast<double>(board.open_cells()) / kSampled : bits;
}

}  // namespace

Listing lattice_listing(const Board& board, const Moves& moves) {
  const auto outside = static_cast<State>(board.cells());
  const auto exact = std::make_shared<const LatticeWeights>(board, moves);
  ChainBuilder builder;
  builder.reserve(std::min<std::size_t>(
      kMaxTransitions, board.open_cells() * moves.list().size() + board.cells() + 1));
  std::vector<State> lost;
  std::vector<std::pair<State, LongFloat>> row;
  for (State state = 0; state <= outside; ++state) {
    if (state == outside || board.is_blocked_at(state)) {
      builder.add(state, state, 1.0);
      lost.push_back(state);
      continue;
    }
    row.clear();
    exact->for_each_outcome<LongFloat>(state, [&](State to, const LongFloat& weight) {
      const auto place = std::ranges::find_if(row, [&](auto& one) { return one.first >= to; });
      if (place != row.end() && place->first == to) {
        place->second += weight;
      } else {
        row.emplace(place, to, weight);
      }
    });
    for (const auto& [to, weight] : row) builder.add(state, to, nearest(weight).to_double());
  }
  std::vector<State> targets;
  for (const Cell cell : board.targets()) targets.push_back(board.index_of(cell));
  const Chain chain =
      Chain(std::move(builder).finish(outside + 1))
          .with_ends(lost, board.has_targets() ? std::optional(targets) : std::nullopt);
  return {
      .chain = board.lattice().first_return ? chain.with_first_return() : chain,
      .state_of =
          [board](const Start& start) { return static_cast<State>(board.index_of(start.cell())); },
      .unrounded = exact->is_plain() ? nullptr : exact};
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
