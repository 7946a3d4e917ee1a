/// People make each mistake in more ways than the planted solver does, so a diagnosis tries them
/// all.
#pragma once

#include <functional>
#include <vector>

#include "knightwalk/subjects/planted.hpp"

namespace knightwalk::validate_detail {

/// The answer to a case under some mistake. It is NaN, or throws std::invalid_argument, for a case
/// that the mistake cannot be made on.
using Faulty = std::function<Probability(const Case&)>;

[[nodiscard]] std::vector<Faulty> variants_of(Bug bug, const Model& model);

[[nodiscard]] std::vector<Faulty> starts_from_one();
[[nodiscard]] Probability one_step_short(const Case& problem);
/// The chance that a walk with no edges ends on the board.
[[nodiscard]] Probability ends_on_the_board(const Problem& problem);

/// Each way to give `chosen` of eight equally likely moves one weight, and the others another.
[[nodiscard]] std::vector<Faulty> reweighted(const Model& model, int chosen, int weight,
                                             int others);

/// Whether a case is small enough to be solved under hundreds of mistakes.
[[nodiscard]] bool is_quick_to_redo(const Model& model, Horizon horizon);

}  // namespace knightwalk::validate_detail
