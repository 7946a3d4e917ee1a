/// The methods for a chain or a lattice. None checks its limits, or takes a board with
/// layouts; solve() and its kin see to both.
#pragma once

#include "exact/src/methods.hpp"
#include "exact/src/sparse/layers.hpp"
#include "knightwalk/exact/certainty.hpp"
#include "knightwalk/exact/fraction.hpp"
#include "knightwalk/exact/lifetime.hpp"
#include "knightwalk/exact/prospects.hpp"

namespace knightwalk::exact_detail {

/// The board's own chain, or else a state for each cell and a last one for the lost.
[[nodiscard]] Chain chain_of(const Batch& batch);

/// It throws for a start that does not suit the board.
[[nodiscard]] Cost sparse_table_cost(const Batch& batch);
/// On a lattice it takes the stencil, whose cost is stencil_cost().
[[nodiscard]] Curves solve_by_sparse_table(const Batch& batch, const Progress& progress,
                                           const Machine& machine,
                                           Question question = Question::chance);
[[nodiscard]] std::vector<Curve<Prospects>> sparse_prospects(const Batch& batch,
                                                             const Progress& progress, int threads);
[[nodiscard]] std::vector<Curve<Certainty>> sparse_certainties(const Batch& batch);

[[nodiscard]] Cost sparse_fraction_cost(const Batch& batch);
[[nodiscard]] std::vector<Curve<Fraction>> sparse_fractions(const Batch& batch,
                                                            const Progress& progress);

/// For kEndless steps, on any board, with a value for each start. The time is only a guess, and
/// they throw TooExpensive if they cannot prove their digits.
[[nodiscard]] Cost endless_cost(const Batch& batch, bool as_fractions);
[[nodiscard]] std::vector<Probability> solve_endless(const Batch& batch, const Progress& progress);
[[nodiscard]] std::vector<Fraction> endless_fractions(const Batch& batch, const Progress& progress);

[[nodiscard]] std::vector<Lifetime> sparse_lifetimes(const Batch& batch, const Progress& progress);
/// The same without medians.
[[nodiscard]] std::vector<Lifetime> sparse_moments(const Batch& batch, const Progress& progress);

/// For a board with layouts. `see`, if it is given, gets the lifetimes on each.
[[nodiscard]] std::vector<Lifetime> lifetimes_over_layouts(
    const Batch& batch, const Progress& progress,
    const std::function<void(const std::vector<Lifetime>&)>& see);

}  // namespace knightwalk::exact_detail
