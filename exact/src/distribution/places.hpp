/// Between a listing's states and the places of a Distribution.
#pragma once

#include <functional>
#include <utility>
#include <vector>

#include "exact/src/mixtures.hpp"
#include "exact/src/operator.hpp"
#include "knightwalk/exact/distribution.hpp"

namespace knightwalk::exact_detail {

using TakeDistribution = std::function<void(const Distribution&)>;

/// The states on which a walk from that start may begin, each with its chance.
[[nodiscard]] std::vector<std::pair<State, mpq_class>> first_chances(const Listing& listing,
                                                                     const Start& start);

/// A value as a Distribution holds it.
struct Amount {
  // NOLINTBEGIN(*-explicit-*)
  Amount(Probability number) : value(number) {}
  Amount(const LongFloat& number) : value(nearest(number)) {}
  Amount(const mpq_class& number) : fraction(fraction_of(number)), value(fraction->probability()) {}
  // NOLINTEND(*-explicit-*)

  std::optional<Fraction> fraction;
  Probability value;
};

/// Builds the Distribution of one case on a listing.
class PlaceList {
 public:
  PlaceList(const Listing& listing, Case problem, ExactMethod method, bool has_visits);

  /// These leave out an amount of 0 on a board. `size` is that of a closed class, and otherwise 0.
  void add(State state, const Amount& amount, std::size_t size = 0);
  void add_leak(const Amount& amount);
  [[nodiscard]] Distribution finish(const Amount& whole) &&;

 private:
  void add(Distribution::Place place, const Amount& amount);

  const Listing* listing_;
  bool has_visits_;
  bool is_board_;
  Distribution found_;
};

/// Whether a walk can be lost without coming to a lost state.
[[nodiscard]] bool has_leaks(const Chain& chain);

/// These hand over the finite horizons of one start. A board's table needs no listing.
void follow_on_listing(const Listing& listing, const Batch& one_start,
                       const DistributionOptions& options, const TakeDistribution& take,
                       const Progress& progress);
void follow_on_board(const Batch& one_start, bool has_visits, const TakeDistribution& take,
                     const Progress& progress);
/// For a start that has those parts.
[[nodiscard]] Cost board_pass_cost(const BoardBatch& parts);

/// Gives the outcomes or the visits without a limit on the steps, for the batch's start with that
/// index. The listing and the batch must outlive it.
using EverDistributions = std::function<Distribution(std::size_t start, const Progress&)>;
[[nodiscard]] EverDistributions ever_distributions(const Listing& listing, const Batch& batch,
                                                   const DistributionOptions& options);

}  // namespace knightwalk::exact_detail
