/// Mistakes in which steps are counted, and in what they earn. Each is the right answer to another
/// question, so a solver and a simulator make it alike, on any model.
#pragma once

#include "knightwalk/subjects/planted.hpp"

namespace knightwalk::subjects_detail {

/// Solves or simulates a batch without any mistake.
using RightAnswers = std::function<Solver::Answers(const Batch&)>;

/// The right answers at the horizon that `other` gives for each.
[[nodiscard]] Solver::Answers at_other_horizons(const Batch& batch, const RightAnswers& right,
                                                const std::function<Horizon(Horizon)>& other);

/// For extra_step, and for last_step and the bugs after it. Those that need a reward must have one.
[[nodiscard]] Solver::Answers miscounted(Bug bug, const Batch& batch, const RightAnswers& right);

/// What follows "the bug NAME" if it cannot be planted; otherwise empty.
[[nodiscard]] std::string_view why_not_planted(Bug bug, const Model& model,
                                               const Question& question);

}  // namespace knightwalk::subjects_detail
