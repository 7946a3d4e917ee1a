// The table in whole numbers, over a power of the least common denominator of all chances.
#include "exact/src/fraction_terms.hpp"
#include "exact/src/sparse/methods.hpp"
#include "exact/src/sparse/table.hpp"
#include "exact/src/sparse/whole_row.hpp"

namespace knightwalk::exact_detail {
namespace {

mpz_class least_denominator(const WholeRow& row) {
  mpz_class common = row.total;
  for (const mpz_class& weight : row.weights) common = gcd(common, weight);
  return row.total / common;
}

class WholeTable {
 public:
  explicit WholeTable(Chain chain) : chain_(std::move(chain)) {
    for (State state = 0; state < chain_.states(); ++state) {
      now_.emplace_back(begins_at_one(chain_, state) ? 1 : 0);
      rows_.emplace_back(chain_, state);
      if (chain_.kind(state) == StateKind::open)
        common_ = lcm(common_, least_denominator(rows_.back()));
    }
    for (WholeRow& row : rows_) {
      for (mpz_class& weight : row.weights) weight = weight * common_ / row.total;
    }
    before_ = now_;
  }

  void step() {
    now_.swap(before_);
    walks_ *= common_;
    for (State state = 0; state < chain_.states(); ++state) {
      now_[state] = 0;
      if (chain_.kind(state) == StateKind::target) now_[state] = walks_;
      if (chain_.kind(state) != StateKind::open) continue;
      const std::span<const State> to = chain_.row(state).to;
      for (std::size_t i = 0; i < to.size(); ++i)
        mpz_addmul(now_[state].get_mpz_t(), before_[to[i]].get_mpz_t(),
                   rows_[state].weights[i].get_mpz_t());
    }
  }

  [[nodiscard]] Fraction at(State state) const { return fraction_of({now_[state], walks_}); }

  [[nodiscard]] Fraction mean() const {
    Fraction::Terms terms{0, walks_ * chain_.states_not_lost()};
    for (const mpz_class& count : now_) terms.survivors += count;
    return fraction_of(std::move(terms));
  }

 private:
  Chain chain_;
  std::vector<WholeRow> rows_;
  mpz_class common_ = 1;
  mpz_class walks_ = 1;
  std::vector<mpz_class> now_;
  std::vector<mpz_class> before_;
};

/// Of the common denominator, judged by the first rows.
double denominator_bits(const Batch& batch) {
  constexpr State kSampled = 2000;
  const Chain* const chain = batch.board.chain();
  mpz_class common = chain == nullptr ? batch.moves.total_weight() : 1;
  // Where moves are drawn again, each cell may have a total of its own, and a hazard has decimals.
  const Lattice& rules = batch.board.lattice();
  if (rules.edges == Boundary::redraw || rules.walls == Boundary::redraw)
    common <<= std::min<std::int64_t>(batch.moves.total_weight(), 200);
  if (rules.hazards || rules.traps) common <<= 32;
  State state = 0;
  for (; chain != nullptr && state < std::min(chain->states(), kSampled); ++state)
    common = lcm(common, least_denominator(WholeRow(*chain, state)));
  const auto bits = static_cast<double>(mpz_sizeinbase(common.get_mpz_t(), 2));
  // Rows that are scaled by sums of their own each add their digits.
  return bits > kSampled ? bits * batch.board.rows() / state : bits;
}

}  // namespace

Cost sparse_fraction_cost(const Batch& batch) {
  const ChainSize size(batch.board, batch.moves);
  const auto steps = static_cast<double>(batch.steps.last());
  const double weight_words = denominator_bits(batch) / 64;
  const double words = 1 + steps * weight_words;
  return {size.transitions * (1e-6 + steps * (1e-8 + 4e-10 * words * (1 + weight_words))) +
              cases_of(batch) * (3e-7 + 1e-8 * words),
          sparse_table_cost(batch).bytes + size.transitions * (50 + 8 * weight_words) +
              2 * (size.states + cases_of(batch)) * (60 + 8 * words)};
}

std::vector<Curve<Fraction>> sparse_fractions(const Batch& batch, const Progress& progress) {
  return curves_of(WholeTable(chain_of(batch)), batch, progress, 1);
}

}  // namespace knightwalk::exact_detail
