/// Mistakes in continuous time. They read a chain as a user's program would, arrow by arrow.
#pragma once

#include "knightwalk/sim/single_walk.hpp"
#include "subjects/src/planted/miscounts.hpp"

namespace knightwalk::subjects_detail {

/// For one_rate and the bugs after it.
[[nodiscard]] std::string_view why_not_in_time(Bug bug, const Model& model,
                                               const Question& question);

/// These two are the right answers for another chain.
[[nodiscard]] Solver::Answers with_one_rate(const Batch& batch, const RightAnswers& right);
[[nodiscard]] Solver::Answers with_fixed_steps(const Batch& batch, const RightAnswers& right);

/// The probability if the first event after the horizon counts, and a Gillespie loop that does so.
[[nodiscard]] Solver::Answers with_a_late_event(const Batch& batch);
[[nodiscard]] Tally walks_with_a_late_event(const Case& problem, std::uint64_t walks,
                                            const DrawBelow& below);

}  // namespace knightwalk::subjects_detail
