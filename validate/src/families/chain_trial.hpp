/// The parts of check_families(): judging a reply, naming a mistake, and shrinking a chain.
#pragma once

#include <functional>
#include <span>

#include "knightwalk/validate/families.hpp"

namespace knightwalk::validate_detail::generated {

using Row = std::vector<double>;

/// Scales the weights to chances that suit a DenseChain, none of which is lost. Without any weight,
/// the row stays in `own`.
void make_chances(Row& row, State own);

/// Whether each state cannot reach a target.
[[nodiscard]] std::vector<bool> stuck_states(const DenseChain& chain);

/// Relative, or absolute where 0 is expected. It is 0 within `allowed`.
[[nodiscard]] double error_of(Probability got, Probability expected, double allowed);

struct ChainMistake {
  std::string_view name;
  std::string_view description;
  std::string_view remedy;
  /// Whether the mistake could give this failure's reply.
  bool (*fits)(const ChainCase&);
};

/// Tests only the reply. The caller confirms it by asking for without_closed_classes().
[[nodiscard]] const ChainMistake& closed_class_mistake();
/// The same chain, in which the states that could reach no target go straight to one.
[[nodiscard]] DenseChain without_closed_classes(DenseChain chain);

/// The mistake that explains most of these failures. Null if none explains three in four, or
/// if there are too few to choose between mistakes.
[[nodiscard]] const ChainMistake* mistake_behind(std::span<const ChainCase* const> failures);

/// Tries ever smaller and simpler chains, and goes on from each one that `fails`, until none does.
void shrink(DenseChain chain, const std::function<bool(const DenseChain&)>& fails);

}  // namespace knightwalk::validate_detail::generated
