/// One recurrence answers both questions: an open state's value is the mean of its successors', and
/// the others keep theirs. Survival begins with 1 on the open states, and reaching with 1 on the
/// targets. So neither is ever computed as 1 less the other.
#pragma once

#include <vector>

#include "exact/src/sparse/layers.hpp"
#include "exact/src/sparse/sliced_rows.hpp"
#include "knightwalk/base/progress.hpp"
#include "knightwalk/model/batch_curves.hpp"
#include "knightwalk/model/problem.hpp"

namespace knightwalk::exact_detail {

[[nodiscard]] inline bool begins_at_one(const Chain& chain, State state) {
  return chain.kind(state) == (chain.has_targets() ? StateKind::target : StateKind::open);
}

class SparseTable {
 public:
  SparseTable(Chain chain, int threads, Question question = Question::chance);

  void step();

  [[nodiscard]] const Chain& chain() const { return chain_; }
  [[nodiscard]] Probability at(State state) const { return layers_.now(state); }
  [[nodiscard]] Probability at_last_step(State state) const { return layers_.before(state); }
  /// Over all states.
  [[nodiscard]] Probability sum() const;
  [[nodiscard]] Probability mean() const { return sum() / chain_.states_not_lost(); }

 private:
  Chain chain_;
  int threads_;
  SlicedRows rows_;
  Layers layers_;
};

/// A curve for each start, from a table that has `step()`, `at(state)` and, for the uniform start,
/// `mean()`.
template <class Table>
[[nodiscard]] auto curves_of(Table table, const Batch& batch, const Progress& progress,
                             int threads) {
  auto curves = blank_curves<decltype(table.mean())>(batch, threads);
  std::int64_t step = 0;
  for (std::size_t listed = 0; listed < batch.steps.size(); ++listed) {
    for (; step < batch.steps[listed]; ++step) {
      if (progress) progress(static_cast<double>(step) / static_cast<double>(batch.steps.last()));
      table.step();
    }
    record_step(curves, batch, listed, threads, [&](Start start) {
      return start.is_uniform() ? table.mean() : table.at(state_of(batch.board, start));
    });
  }
  return curves;
}

}  // namespace knightwalk::exact_detail
