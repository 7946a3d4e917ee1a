/// Where a walk stands after some steps, where it ends, and how long it spends in each place.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "knightwalk/base/named.hpp"
#include "knightwalk/base/probability.hpp"
#include "knightwalk/base/progress.hpp"
#include "knightwalk/exact/fraction.hpp"
#include "knightwalk/exact/solve.hpp"

namespace knightwalk {

struct DistributionOptions {
  /// The significant digits that the method must vouch for.
  std::optional<int> digits{};
  /// Whether to give the expected visits to each place, and not the chance of standing there.
  bool visits = false;
  /// `table` takes the finite horizons, and `markov` and `fraction` also take ever.
  ExactMethod method = ExactMethod::automatic;
  Machine machine{};
};

enum class PlaceKind : std::uint8_t {
  open,
  lost,
  target,
  /// A closed class: open places that a walk never leaves. It is an outcome only for ever.
  closed,
  /// No place, but all the walks that were lost off the board, to a hazard or to a row's leak.
  leak,
};

inline constexpr std::array<Named<PlaceKind>, 5> kPlaceKinds{{{"open", PlaceKind::open},
                                                              {"lost", PlaceKind::lost},
                                                              {"target", PlaceKind::target},
                                                              {"closed", PlaceKind::closed},
                                                              {"leak", PlaceKind::leak}}};

/// | what is asked | its places                                                                 |
/// | steps         | each state, ends included, and then any leak                               |
/// | ever          | the outcomes: each end, each closed class, and then any leak               |
/// | visits        | each state                                                                 |
///
/// So a chain has the same places from every start, even where their chance is 0. A board has only
/// those whose chance is above 0, and after some steps it has a leak only if it has targets.
struct Distribution {
  struct Place {
    /// A state has its number as the row. A closed class has its first place.
    Cell cell{};
    /// Visits are the sum of the chances that a step begins here. They are infinite in a closed
    /// class that a walk can reach, if the horizon is ever.
    Probability chance{};
    PlaceKind kind = PlaceKind::open;
    /// How many places a closed class has.
    std::uint32_t size = 1;
  };

  Case problem;
  /// The case's probability. For visits it is their sum, which is the mean number of steps taken.
  Probability survival;
  /// In reading order, with any leak last.
  std::vector<Place> places;
  ExactMethod method = ExactMethod::table;
  /// If the method was `fraction`: one for each place, and then one for `survival`. An infinite
  /// value has none.
  std::vector<std::optional<Fraction>> fractions{};
  /// Null if the model knows the names of the places.
  std::function<std::string(Cell)> place_text{};

  /// "3,4", "Dead", "Up (class of 2)" or "(lost)".
  [[nodiscard]] std::string name_of(const Place& place) const;
};

/// Hands over each case of the batch, by start and then by horizon. Steps take a forward pass for
/// each start, with the limits and the rounding of their method, and ever has 15 proved digits.
/// Throws BadInput for random traps, and for a model of one's own, whose states have no names.
void distributions(const Batch& batch, const DistributionOptions& options,
                   const std::function<void(const Distribution&)>& take,
                   const Progress& progress = {});

[[nodiscard]] Distribution distribution(const Case& problem,
                                        const DistributionOptions& options = {});
[[nodiscard]] Distribution distribution(const Problem& problem,
                                        const DistributionOptions& options = {});

/// A rough figure for distributions(). Throws what that would throw before it begins.
[[nodiscard]] double distribution_seconds(const Batch& batch, const DistributionOptions& options);

}  // namespace knightwalk
