/// People make each mistake in more ways than the planted solver does, so a diagnosis tries them
/// all.
#pragma once

#include <functional>
#include <optional>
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

/// A mistake that no solver has planted in it.
struct OtherMistake {
  std::string_view name;
  std::string description;
  std::vector<Faulty> variants;
  /// A sentence for the case that it was the command that was wrong. May be empty.
  std::string remedy{};
};

/// Those that only a total can show.
[[nodiscard]] std::vector<OtherMistake> mistakes_of_totals();

/// The right answers to another question: the chance of some one end of that case's walk.
[[nodiscard]] std::vector<OtherMistake> other_ends(const Case& problem);
/// The same for other horizons than its finite one, likeliest first. Some horizon fits any one or
/// two noisy means, so for those only the round ones are listed.
[[nodiscard]] std::vector<OtherMistake> other_horizons(const Case& problem, bool only_round);

/// The right value of walks that are cut off after `cap` steps.
[[nodiscard]] Faulty capped_at(std::int64_t cap);
/// That value for each cap from 0, as far as it changes and is quick to find.
[[nodiscard]] std::vector<Probability> values_by_cap(const Case& problem);
/// Of the caps from 1 to below `end` that fit, the one that a person would likeliest choose.
[[nodiscard]] std::optional<std::int64_t> roundest_cap(
    std::size_t end, const std::function<bool(std::size_t)>& fits);

/// Each way to give `chosen` of eight equally likely moves one weight, and the others another.
[[nodiscard]] std::vector<Faulty> reweighted(const Model& model, int chosen, int weight,
                                             int others);

/// Whether a case is small enough to be solved under hundreds of mistakes.
[[nodiscard]] bool is_quick_to_redo(const Model& model, Horizon horizon);

}  // namespace knightwalk::validate_detail
