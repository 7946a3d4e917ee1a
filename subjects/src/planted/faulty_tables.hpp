/// The solvers that people write for a plain board, with mistakes in their rules, numbers or memos.
#pragma once

#include "knightwalk/model/kinds.hpp"
#include "knightwalk/subjects/planted.hpp"

namespace knightwalk::subjects_detail {

[[nodiscard]] inline bool is_plain_board(const Model& model) {
  return model.geometry() != nullptr && model.geometry()->board.is_plain();
}

/// Empty unless the bug is one of a table or a memo. Its batches must be on plain boards.
[[nodiscard]] Solver::BatchFunction faulty_table(Bug bug);

}  // namespace knightwalk::subjects_detail
