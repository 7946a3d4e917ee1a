#include "exact/src/operator.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

#include "exact/src/chain/equations.hpp"
#include "exact/src/chain/exact_rows.hpp"
#include "exact/src/chain/sliced_table.hpp"
#include "exact/src/lattice/lattice.hpp"
#include "exact/src/methods.hpp"
#include "exact/src/rectangle/move_graph.hpp"
#include "knightwalk/model/generator.hpp"
#include "knightwalk/model/layouts.hpp"

namespace knightwalk::exact_detail {
namespace {

/// Adds the twins that a first return needs.
Listing with_twins(Listing listing) {
  if (!listing.chain.is_first_return()) return listing;
  const State first = listing.chain.states();
  for (State state = 0; state < first; ++state) {
    if (listing.chain.kind(state) == StateKind::target) listing.twinned.push_back(state);
  }
  listing.chain = listing.chain.with_open_copies(listing.twinned);
  listing.state_of = [first, own = listing.state_of,
                      targets = listing.twinned](const Start& start) {
    const auto found = std::ranges::equal_range(targets, own(start));
    return found.empty() ? own(start) : first + static_cast<State>(found.begin() - targets.begin());
  };
  return listing;
}

class ChainOperator final : public Operator {
 public:
  explicit ChainOperator(const Model& model)
      : Operator(model), chain_(&model.as<ChainModel>()->chain) {}

  [[nodiscard]] Listing listing(std::span<const Start> /*starts*/) const override {
    const auto place_of = [chain = *chain_](State state) {
      return chain.is_gap(state) ? std::nullopt : Start::state(state).fixed_cell();
    };
    return with_twins({.chain = *chain_, .place_of = place_of});
  }

 private:
  const Chain* chain_;
};

/// Its table is a stencil, which needs no matrix.
class LatticeOperator : public Operator {
 public:
  explicit LatticeOperator(const Model& model) : Operator(model), place_(model.geometry()) {}

  [[nodiscard]] Listing listing(std::span<const Start> /*starts*/) const override {
    return whole_listing();
  }
  [[nodiscard]] Listing whole_listing() const override {
    Listing all = lattice_listing(board(), moves());
    all.place_of = [place = board()](State state) {
      return state < place.cells() ? std::optional(place.cell_at(state)) : std::nullopt;
    };
    return with_twins(std::move(all));
  }
  [[nodiscard]] Curves table(const Batch& batch, Sought sought, const Progress& progress,
                             const Machine& machine) const override {
    return solve_by_stencil(batch, sought, progress, machine);
  }
  [[nodiscard]] Cost table_cost(const Batch& batch, Sought /*sought*/) const override {
    return stencil_cost(batch);
  }
  [[nodiscard]] double denominator_bits() const override {
    return lattice_denominator_bits(board(), moves());
  }

 protected:
  [[nodiscard]] const Board& board() const { return place_->board; }
  [[nodiscard]] const Moves& moves() const { return place_->moves; }

 private:
  const BoardModel* place_;
};

/// Its graph covers only the cells within reach, and its listing is folded by symmetry.
class RectangleOperator final : public LatticeOperator {
 public:
  using LatticeOperator::LatticeOperator;

  [[nodiscard]] Listing listing(std::span<const Start> starts) const override {
    return folded_listing({board(), moves(), starts, {kMaxSteps}});
  }
  [[nodiscard]] bool is_rectangle() const override { return true; }

  // The other methods are checked against this table, so it takes no kernel.
  [[nodiscard]] Curves table(const Batch& batch, Sought sought, const Progress& progress,
                             const Machine& machine) const override {
    return sought == Sought::chance ? solve_on_graph(*this, batch, progress, machine)
                                    : LatticeOperator::table(batch, sought, progress, machine);
  }
  [[nodiscard]] Cost table_cost(const Batch& batch, Sought sought) const override {
    return sought == Sought::chance
               ? graph_size(batch).cost(batch.steps.last(), 2 * sizeof(Probability))
               : LatticeOperator::table_cost(batch, sought);
  }
  [[nodiscard]] double rounding(const Start& start, std::int64_t steps) const override {
    const int in_the_mean = start.is_uniform() ? board().rows() + board().cols() : 0;
    return 0x1p-53 * ((move_count(moves()) + 1) * static_cast<double>(steps) + in_the_mean + 2);
  }

  [[nodiscard]] std::vector<Region> regions(const Batch& batch) const override {
    return regions_of(batch);
  }
  [[nodiscard]] AnyGraph graph(const Batch& batch) const override { return RectangleGraph(batch); }
  [[nodiscard]] GraphSize graph_size(const Batch& batch) const override {
    const double cells = cells_in(regions(batch));
    return {cells, cells * move_count(moves())};
  }

  // Any move but staying, taken often enough in a row, leaves a rectangle.
  [[nodiscard]] std::optional<bool> lasts_for_ever() const override {
    return moves().list().size() == 1 && moves().list().front() == Move{0, 0};
  }
  [[nodiscard]] std::vector<double> decays(const Listing& listing) const override {
    return decay_rates(MoveGraph::of(listing.chain));
  }
  [[nodiscard]] Cost lifetime_cost(const Batch& batch) const override {
    if (lasts_for_ever().value_or(false)) return {1e-6, 0};
    return decay_cost({board(), moves(), batch.starts, {kMaxSteps}});
  }
};

}  // namespace

OperatorPtr operator_of(const Model& model, Horizon horizon) {
  if (model.as<GeneratorModel>() != nullptr) return exploring_operator(model, horizon);
  if (model.as<ChainModel>() != nullptr) return std::make_unique<ChainOperator>(model);
  if (model.geometry()->board.is_plain()) return std::make_unique<RectangleOperator>(model);
  return std::make_unique<LatticeOperator>(model);
}

Curves Operator::table(const Batch& batch, Sought sought, const Progress& progress,
                       const Machine& machine) const {
  const ChainGraph states(listing(batch.starts));
  const int threads = machine.thread_count();
  WantedValues wanted{.last_step = batch.steps.last()};
  if (!has_uniform(batch.starts)) {
    for (const Start& start : batch.starts) wanted.states.push_back(states.state_of(start));
  }
  SlicedTable values(states.chain(), threads, sought, wanted);
  return curves_of(batch, progress, threads, one_by_one([&](std::int64_t) { values.step(); }),
                   [&](const Start& start) {
                     return mean_from(states, start, [&](State state) { return values.at(state); });
                   });
}

Cost Operator::table_cost(const Batch& batch, Sought /*sought*/) const {
  return SlicedTable::cost(size(), batch.steps.last());
}

// All terms are positive, so no rounding is magnified.
double Operator::rounding(const Start& start, std::int64_t steps) const {
  // A row rounds for each term of its sum and of its total, and a chance as it is read.
  const double terms = 2 * size().longest_row + 6;
  return 0x1p-53 * (terms * static_cast<double>(steps) + (start.is_uniform() ? 31 : 1) +
                    static_cast<double>(layouts_of(model_)));
}

AnyGraph Operator::graph(const Batch& batch) const { return ChainGraph(listing(batch.starts)); }

GraphSize Operator::graph_size(const Batch& /*batch*/) const {
  const ModelSize all = size();
  return {all.states, all.transitions, all.transitions, all.bytes_to_build};
}

double Operator::denominator_bits() const {
  constexpr State kSampled = 2000;
  const Listing all = listing({});
  const Chain& chain = all.chain;
  ExactRows<mpq_class> rows(all);
  const State sampled = std::min(chain.states(), kSampled);
  mpz_class common = 1;
  for (State state = 0; state < sampled; ++state) common = lcm(common, WholeRow(rows(state)).total);
  const auto bits = static_cast<double>(bits_of(common));
  // Rows that are scaled by sums of their own each add their digits.
  return bits > kSampled ? bits * chain.states() / sampled : bits;
}

Cost Operator::equations_cost(const Batch& batch, bool as_fractions) const {
  if (lasts_for_ever().has_value() && !batch.quantity.is_total()) return {1e-6, 0};
  const ModelSize all = size();
  const Cost steps = SlicedTable::cost(all, 2000);
  if (!as_fractions)
    return {steps.seconds, all.bytes_to_build + 180 * all.states + 72 * cases_of(batch)};
  return {std::min(3600.0, 1e-6 * std::pow(all.states, 3)), steps.bytes + 400 * all.transitions};
}

Cost Operator::lifetime_cost(const Batch& batch) const {
  const Cost once = equations_cost(batch, false);
  return {3 * once.seconds, 1.5 * once.bytes};
}

}  // namespace knightwalk::exact_detail
