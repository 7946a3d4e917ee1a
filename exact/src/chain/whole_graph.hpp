/// A chain's transitions as whole numbers over one denominator, for exact fractions.
#pragma once

#include "exact/src/chain/exact_rows.hpp"

namespace knightwalk::exact_detail {

/// A target leads to itself, so that its count keeps pace.
class WholeChainGraph : ChainGraph {
 public:
  using ChainGraph::first_values;
  using ChainGraph::state_of;
  using ChainGraph::sum;
  using ChainGraph::uniform_starts;

  struct Row {
    State state;
    std::span<const State> to;
    std::span<const mpz_class> weights;

    template <class Visit>
    void for_each(Visit visit) const {
      for (std::size_t i = 0; i < to.size(); ++i) visit(to[i], weights[i]);
    }
  };

  explicit WholeChainGraph(const ChainGraph& graph) : ChainGraph(graph) {
    ExactRows<mpq_class> exact(listing());
    rows_.reserve(chain().states());
    for (State state = 0; state < chain().states(); ++state) {
      const WholeRow& row = rows_.emplace_back(exact(state));
      if (chain().kind(state) == StateKind::open) common_ = lcm(common_, row.total);
    }
    for (WholeRow& row : rows_) {
      for (mpz_class& weight : row.weights) weight = weight * common_ / row.total;
    }
  }

  [[nodiscard]] const mpz_class& denominator() const { return common_; }

  template <class Visit>
  void for_each_row(std::int64_t /*depth*/, int /*threads*/, Visit visit) const {
    for (State state = 0; state < chain().states(); ++state) {
      if (chain().kind(state) == StateKind::open)
        visit(Row{state, chain().row(state).to, rows_[state].weights});
      if (chain().kind(state) == StateKind::target) visit(Row{state, {&state, 1}, {&common_, 1}});
    }
  }

 private:
  std::vector<WholeRow> rows_;
  mpz_class common_ = 1;
};

inline void add_product(mpz_class& sum, const mpz_class& count, int weight) {
  mpz_addmul_ui(sum.get_mpz_t(), count.get_mpz_t(), weight);
}
inline void add_product(mpz_class& sum, const mpz_class& count, const mpz_class& weight) {
  mpz_addmul(sum.get_mpz_t(), count.get_mpz_t(), weight.get_mpz_t());
}

}  // namespace knightwalk::exact_detail
