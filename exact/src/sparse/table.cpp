#include "exact/src/sparse/table.hpp"

#include <algorithm>
#include <array>
#include <numeric>

#include "base/src/pairwise_sum.hpp"
#include "exact/src/lattice/stencil_table.hpp"
#include "exact/src/sparse/methods.hpp"

namespace knightwalk::exact_detail {
namespace {

std::vector<double> first_values(const Chain& chain, Question question) {
  std::vector<double> values(chain.states());
  for (State state = 0; state < chain.states(); ++state) {
    if (question == Question::chance) {
      values[state] = begins_at_one(chain, state) ? 1 : 0;
    } else if (chain.kind(state) == StateKind::open) {
      const Chain::Row row = chain.row(state);
      for (std::size_t i = 0; i < row.to.size(); ++i)
        values[state] += chain.kind(row.to[i]) == StateKind::open ? 0 : row.weights[i];
      values[state] = values[state] / row.total + row.leak;
    }
  }
  return values;
}

double least_weight(const Chain::Matrix& matrix) {
  return matrix.least_chance *
         std::min(1.0, *std::min_element(matrix.totals.begin(), matrix.totals.end()));
}

}  // namespace

SparseTable::SparseTable(Chain chain, int threads, Question question)
    : chain_(std::move(chain)),
      threads_(threads),
      layers_(first_values(chain_, question), least_weight(chain_.matrix())) {
  // So few rows stay in the cache while they are taken out of turn.
  constexpr State kNeighbours = 512;
  std::array<std::vector<State>, 16> by_length;
  for (State state = 0; state < chain_.states(); ++state) {
    if (chain_.kind(state) == StateKind::open)
      by_length[std::min(chain_.row(state).to.size(), by_length.size() - 1)].push_back(state);
    if ((state + 1) % kNeighbours != 0 && state + 1 < chain_.states()) continue;
    for (std::vector<State>& some : by_length) {
      order_.insert(order_.end(), some.begin(), some.end());
      some.clear();
    }
  }
}

template <class Value>
void SparseTable::advance(const std::vector<Value>& before, std::vector<Value>& now) const {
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

void SparseTable::step() {
  layers_.step([&](const auto& before, auto& now) { advance(before, now); });
}

Probability SparseTable::sum() const {
  return base_detail::pairwise_sum(0, chain_.states(), [&](State state) { return at(state); });
}

Cost sparse_table_cost(const Batch& batch) {
  require_fit(batch.board, batch.moves);
  for (const Start start : batch.starts) require_open(batch.board, start);
  const model_detail::ChainSize size(batch.board, batch.moves);
  return {(1e-7 + 2e-9 * (size.transitions + size.states)) *
                  static_cast<double>(batch.steps.last() + 4) +
              2e-9 * size.bytes_to_build,
          size.bytes_to_build + size.states * (2 * sizeof(Probability) + sizeof(State))};
}

Curves solve_by_sparse_table(const Batch& batch, const Progress& progress, const Machine& machine,
                             Question question) {
  const int threads = machine.thread_count();
  if (batch.board.chain() == nullptr)
    return curves_of(StencilTable(batch, machine, question), batch, progress, threads);
  return curves_of(SparseTable(*batch.board.chain(), threads, question), batch, progress, threads);
}

}  // namespace knightwalk::exact_detail
