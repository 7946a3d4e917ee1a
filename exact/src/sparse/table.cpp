#include "exact/src/sparse/table.hpp"

#include <algorithm>

#include "exact/src/lattice/stencil_table.hpp"
#include "exact/src/sparse/methods.hpp"
#include "exact/src/sparse/whole_row.hpp"
#include "knightwalk/base/sums.hpp"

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
      values[state] =
          values[state] / row.total + (row.leak > 0 ? WholeRow(chain, state).leak() : 0);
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
      rows_(chain_),
      layers_(first_values(chain_, question), least_weight(chain_.matrix())) {}

void SparseTable::step() {
  layers_.step([&](const auto& before, auto& now) {
    parallel_for(rows_.slices(), 2048, threads_, [&](std::size_t first, std::size_t end) {
      rows_.multiply(first, end, before.data(), now.data());
    });
  });
}

Probability SparseTable::sum() const {
  return pairwise_sum(0, chain_.states(), [&](State state) { return at(state); });
}

Cost sparse_table_cost(const Batch& batch) {
  require_fit(batch.board, batch.moves);
  for (const Start start : batch.starts) require_open(batch.board, start);
  const ChainSize size(batch.board, batch.moves);
  return {(1e-7 + 2e-9 * (size.transitions + size.states)) *
                  static_cast<double>(batch.steps.last() + 4) +
              2e-9 * size.bytes_to_build,
          size.bytes_to_build + size.transitions * SlicedRows::kBytesPerTransition +
              size.states * (2 * sizeof(Probability) + SlicedRows::kBytesPerState)};
}

Curves solve_by_sparse_table(const Batch& batch, const Progress& progress, const Machine& machine,
                             Question question) {
  const int threads = machine.thread_count();
  if (batch.board.chain() == nullptr)
    return curves_of(StencilTable(batch, machine, question), batch, progress, threads);
  return curves_of(SparseTable(*batch.board.chain(), threads, question), batch, progress, threads);
}

}  // namespace knightwalk::exact_detail
