#include "exact/src/sparse/table.hpp"

#include <algorithm>
#include <array>
#include <numeric>

#include "base/src/pairwise_sum.hpp"
#include "exact/src/sparse/methods.hpp"

namespace knightwalk::exact_detail {

SparseTable::SparseTable(Chain chain, int threads)
    : chain_(std::move(chain)), threads_(threads), plain_(chain_.states()) {
  // So few rows stay in the cache while they are taken out of turn.
  constexpr State kNeighbours = 512;
  std::array<std::vector<State>, 16> by_length;
  for (State state = 0; state < chain_.states(); ++state) {
    plain_[state] = begins_at_one(chain_, state) ? 1 : 0;
    if (chain_.kind(state) == StateKind::open)
      by_length[std::min(chain_.row(state).to.size(), by_length.size() - 1)].push_back(state);
    if ((state + 1) % kNeighbours != 0 && state + 1 < chain_.states()) continue;
    for (std::vector<State>& some : by_length) {
      order_.insert(order_.end(), some.begin(), some.end());
      some.clear();
    }
  }
  plain_before_ = plain_;
  least_weight_ = chain_.matrix().least_chance;
  for (const double total : chain_.matrix().totals)
    least_weight_ = std::min(least_weight_, chain_.matrix().least_chance * total);
}

template <class Value>
void SparseTable::advance(std::vector<Value>& now, std::vector<Value>& before) const {
  now.swap(before);
  const Chain::Matrix& matrix = chain_.matrix();
  const auto some_rows = [&](std::size_t first, std::size_t end) {
    const std::uint32_t* const starts = matrix.first.data();
    const State* const to = matrix.to.data();
    const double* const weights = matrix.weights.data();
    const double* const totals = matrix.totals.data();
    const Value* const old = before.data();
    Value* const out = now.data();
    for (const State state : std::span(order_).subspan(first, end - first)) {
      Value sum{};
      for (std::uint32_t i = starts[state]; i < starts[state + 1]; ++i)
        sum += old[to[i]] * weights[i];
      // Dividing last keeps a certain case at exactly 1.
      out[state] = sum / totals[state];
    }
  };
  base_detail::parallel_for(order_.size(), 8192, threads_, some_rows);
}

void SparseTable::widen_if_needed() {
  constexpr double kSmallest = 0x1p-1000;
  if (least_value_ * least_weight_ < kSmallest) {
    least_value_ = 1;
    for (const double value : plain_) least_value_ = std::min(least_value_, value > 0 ? value : 1);
  }
  least_value_ *= least_weight_;
  if (least_value_ >= kSmallest) return;
  plain_before_ = std::vector<double>();
  wide_.assign(plain_.begin(), plain_.end());
  plain_ = std::vector<double>();
  wide_before_ = wide_;
}

void SparseTable::step() {
  if (wide_.empty()) widen_if_needed();
  wide_.empty() ? advance(plain_, plain_before_) : advance(wide_, wide_before_);
}

Probability SparseTable::sum() const {
  return base_detail::pairwise_sum(0, chain_.states(), [&](State state) { return at(state); });
}

Cost sparse_table_cost(const Batch& batch) {
  for (const Start start : batch.starts) require_open(batch.board, start);
  const model_detail::ChainSize size(batch.board, batch.moves);
  return {(1e-7 + 2e-9 * (size.transitions + size.states)) *
                  static_cast<double>(batch.steps.last() + 4) +
              2e-9 * size.bytes_to_build,
          size.bytes_to_build + size.states * (2 * sizeof(Probability) + sizeof(State))};
}

Curves solve_by_sparse_table(const Batch& batch, const Progress& progress, int threads) {
  return curves_of(SparseTable(chain_of(batch), threads), batch, progress, threads);
}

}  // namespace knightwalk::exact_detail
