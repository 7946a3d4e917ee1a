/// People make each mistake in more ways than the planted solver does, so a diagnosis tries them
/// all.
#pragma once

#include <functional>
#include <vector>

#include "knightwalk/subjects/planted.hpp"

namespace knightwalk::validate_detail {

/// The answer to a case under some mistake. It is NaN, or throws std::invalid_argument, for a case
/// that the mistake cannot be made on.
using Faulty = std::function<Probability(const Problem&)>;

[[nodiscard]] std::vector<Faulty> variants_of(Bug bug, const Moves& piece);

[[nodiscard]] std::vector<Faulty> starts_from_one();
[[nodiscard]] Probability one_step_short(const Problem& problem);
/// The chance that a walk with no edges ends on the board.
[[nodiscard]] Probability ends_on_the_board(const Problem& problem);

/// The right answers for other moves.
[[nodiscard]] Faulty with_moves(const std::vector<Move>& moves);

/// Whether a case is small enough to be solved under hundreds of mistakes.
[[nodiscard]] bool is_quick_to_redo(const Board& board, std::int64_t steps);

}  // namespace knightwalk::validate_detail
