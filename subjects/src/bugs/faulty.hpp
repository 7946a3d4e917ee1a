/// The solvers behind planted(), by the kind of their mistake. Each takes only its own bugs.
#pragma once

#include "knightwalk/subjects/planted.hpp"

namespace knightwalk::subjects_detail {

/// Gets the moves, the board or the steps wrong, and solves that problem correctly.
[[nodiscard]] Solver::Answers solve_misread(const Batch& batch, Bug bug, const Progress& progress);

/// Fills a table by a wrong rule, or with numbers that are too narrow.
[[nodiscard]] Solver::Answers solve_by_faulty_table(const Batch& batch, Bug bug,
                                                    const Progress& progress);

/// Keeps a memo whose key leaves something out.
[[nodiscard]] Solver::BatchFunction faulty_memo(Bug bug);

}  // namespace knightwalk::subjects_detail
