/// Simulation with an interval, by a method and a budget that may be left open.
///
/// Whatever is left open is settled beforehand, on pilot walks that are then thrown away. The walks
/// that count never decide when to stop, so their interval keeps its confidence.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "knightwalk/base/probability.hpp"
#include "knightwalk/model/grid.hpp"
#include "knightwalk/sim/estimator.hpp"
#include "knightwalk/sim/simulate.hpp"
#include "knightwalk/stats/interval.hpp"
#include "knightwalk/stats/layout_mean.hpp"
#include "knightwalk/stats/replicates.hpp"

namespace knightwalk {

struct EstimateOptions {
  /// `automatic` takes, for each start, the sharpest method that a few seconds pay for, and
  /// splitting wherever too few walks would survive. Its estimate is 0 only if no walk can. For
  /// ever and for totals it prefers splitting or mesh, which miss no rare excursion.
  SimMethod method = SimMethod::automatic;
  /// For each start; for splitting, the population. With `precision` or `seconds`, the most to
  /// take. By default kMaxWalks for the methods that go by cells, and otherwise kDefaultWalks.
  std::optional<std::uint64_t> walks{};
  /// The half-width to reach, as a share of the estimate.
  std::optional<double> precision{};
  /// The time to take. Only this makes a result unrepeatable.
  std::optional<double> seconds{};
  /// The runs of a method that counts no survivors; it makes `automatic` choose splitting. By
  /// default the method's own number, or what `precision` or `seconds` call for.
  std::optional<std::uint64_t> replicates{};
  double confidence = 0.95;
  /// For counted survivors; Clopper-Pearson by default. Naming one makes `automatic` prefer counts.
  std::optional<IntervalMethod> interval{};
  std::uint64_t seed = 1;
  Machine machine{};
  /// If given, it stores, shards or spreads the walks; see dispatcher.hpp.
  Dispatcher* dispatcher = nullptr;
  /// If given, it takes the place of `method`.
  std::optional<Estimator> estimator{};
  /// A survey for routes that the walks missed may take this long on one core, or else as long
  /// as the walks of a start. With 0 there is none.
  double survey_seconds = 3;
};

inline constexpr std::uint64_t kMaxReplicates = 1'000'000;

struct Estimate {
  SimMethod method = SimMethod::walkers;
  /// The survivors are 0 if there are replicates. For splitting, the walks are the population.
  Tally tally;
  /// The runs whose mean this is; 0 for counted survivors.
  std::uint64_t replicates = 0;
  /// For a total these three may be negative or infinite.
  Probability value;
  Probability low;
  Probability high = 1.0;
  /// Nothing for replicates, which have Student's t. Clopper-Pearson stands in
  /// where Wald's interval would have no width.
  std::optional<IntervalMethod> interval;
  /// Whether a precision was asked for, and the limits on walks or time kept it out of reach.
  bool too_wide = false;
  /// For a weighted method, how many walks of equal weight its own are worth.
  std::optional<double> effective_sample_size{};
  /// If not, the result is inconclusive: too few walks carry the estimate, they may have missed a
  /// route, or too many were cut off.
  bool vouched = true;
  /// The interval allows for it. For a count, `above` is the share of walks that were cut off.
  Undecided undecided{};
  /// For ever and for totals: why it is not vouched for, and the remedy, as a message that lasts
  /// as long as the program. Otherwise empty.
  std::string_view doubt{};

  /// Whether a dispatcher left its walks to others.
  [[nodiscard]] bool is_missing() const { return tally.walks == 0; }
  /// Infinite for an estimate of 0, unless that is certain.
  [[nodiscard]] double relative_half_width() const;
};

/// One curve for each job, whose own walks and replicates are ignored. If the jobs are part of a
/// larger run, `all_starts` is its size, and they get their share of its time.
///
/// Throws std::invalid_argument for bad options, a job that is too large, or a population that is
/// too small for an interval to be trusted.
[[nodiscard]] std::vector<Curve<Estimate>> estimate(std::span<const SimJob> jobs,
                                                    const EstimateOptions& options = {},
                                                    const Progress& progress = {},
                                                    std::uint64_t all_starts = 0);

[[nodiscard]] Estimate estimate(const Case& problem, const EstimateOptions& options = {});
[[nodiscard]] inline Estimate estimate(const Problem& problem,
                                       const EstimateOptions& options = {}) {
  return estimate(Case(problem), options);
}

struct EstimatedCase {
  Case problem;
  Estimate estimate;
  /// With random traps. The estimate then has this interval, the walks of one layout, and the
  /// layouts as its replicates.
  std::optional<LayoutInterval> over_layouts{};
};

/// Hands each case over in the grid's order and keeps none. It skips those that a dispatcher leaves
/// to others. A grid that is past a limit throws std::invalid_argument before the first case.
void estimate_grid(const Grid& grid, const EstimateOptions& options,
                   const std::function<void(const EstimatedCase&)>& take,
                   const Progress& progress = {});

/// Adds to the dispatcher's plan what the options leave open for each job, and simulates nothing
/// but the pilots. estimate_grid() begins with this, so that a run which is cut short has its whole
/// plan.
void plan_grid(const Grid& grid, const EstimateOptions& options, const Progress& progress = {});

}  // namespace knightwalk
