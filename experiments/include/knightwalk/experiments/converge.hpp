/// How a simulation's error falls with its budget, and whether its intervals cover as promised.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "knightwalk/base/probability.hpp"
#include "knightwalk/model/grid.hpp"
#include "knightwalk/sim/estimator.hpp"
#include "knightwalk/sim/plan.hpp"
#include "knightwalk/stats/interval.hpp"
#include "knightwalk/subjects/simulator.hpp"

namespace knightwalk {

/// The decades at which a method is tried by default.
[[nodiscard]] std::vector<MethodBudget> converge_budgets(const SimMethod& method);
/// Population, which takes neither ever nor a total. For those it is walkers, or splitting if walks
/// last too long to follow.
[[nodiscard]] SimMethod converge_method(const Grid& grid);

struct ConvergeOptions {
  /// A replicate is an estimate as estimate() makes it: a count, or the mean of the method's usual
  /// runs.
  std::vector<MethodBudget> budgets = converge_budgets(SimMethod::population);
  /// At each budget. No two replicates, of any budgets, share a walk.
  std::uint64_t replicates = 200;
  /// Of the intervals whose width and coverage are measured.
  double confidence = 0.95;
  IntervalMethod interval = IntervalMethod::clopper_pearson;
  /// The relative half-width for which the walks needed are given.
  double precision = 0.01;
  std::uint64_t seed = 1;
  Machine machine{};
  /// If given, it stores, shards or spreads the walks; see dispatcher.hpp.
  Dispatcher* dispatcher = nullptr;
  /// If there are any, they take the place of `budgets`. Each is tried at all of `walks`, or else
  /// at its own default budgets. estimator_of() gives the built-in ones.
  std::vector<Estimator> estimators{};
  std::vector<std::uint64_t> walks{};
  /// If given, it is tried before the others, and a replicate is one of its runs.
  std::optional<Simulator> simulator{};
  std::vector<std::uint64_t> simulator_walks{1'000, 10'000, 100'000};
};

/// A mean over the replicates.
template <class Value>
struct Measured {
  Value value{};
  /// Nothing if all replicates tie, for they then say nothing of their spread.
  std::optional<Value> standard_error{};
};

struct BudgetResult {
  std::uint64_t walks = 0;
  /// As shares of Convergence::scale; as they are, if that is 0.
  Measured<double> relative_bias;
  Measured<double> relative_rmse;
  Measured<Probability> relative_width;
  /// The share of the intervals that hold the exact value.
  Measured<double> coverage;
  /// The relative RMSE by theory; for splitting, an upper bound. For an estimator without a theory,
  /// that of as many plain walks.
  Probability theory;
  /// In the order of kIntervalMethods. Empty for a method that counts no survivors.
  std::vector<double> exact_coverages;
  /// Why the slope leaves this budget out; empty if it does not.
  std::string_view unfit;
  /// The CPU time of one replicate.
  double seconds = 0;
  /// False for a simulator that gives neither counts nor intervals. Width and coverage then mean
  /// nothing.
  bool has_intervals = true;
  /// The variance of as many plain walks, over the mean squared error. Nothing if all replicates
  /// tie.
  std::optional<Measured<Probability>> variance_reduction{};
  /// Whether the replicates can be trusted to show the error, and so the variance reduction.
  bool shows_error = true;
  /// The mean over the replicates, for a weighted method.
  std::optional<double> effective_sample_size{};
  /// The share of the intervals that the method vouches for, and of all that it does and that miss.
  double vouched = 1;
  double vouched_misses = 0;
  /// How many walks the method walkers takes in the CPU time of one replicate. It is measured only
  /// where methods are compared, and without a dispatcher.
  std::optional<Measured<double>> plain_walks_in_equal_time{};
  /// The most that walks which were cut off left open in any replicate, as a share like the RMSE.
  Probability undecided{};
};

/// Of log(RMSE) against log(walks).
struct Slope {
  double value = 0;
  double low = 0;
  double high = 0;
  /// 99.9%, unless the options ask for more.
  double confidence = 0;
  double standard_error = 0;
};

struct Convergence {
  Case problem;
  /// The estimator's name, or "simulator".
  std::string method_name;
  /// The probability, or the mean of a total.
  Probability exact;
  /// Ascending.
  std::vector<BudgetResult> budgets;
  /// One of these two is present.
  std::optional<Slope> slope;
  std::string why_no_slope;
  /// The relative RMSE times the root of the walks, over the budgets that are fit. Nothing
  /// if theory says that it is not constant.
  std::optional<double> error_per_walk;
  /// For the precision of the options. It may be far above kMaxWalks.
  std::optional<Probability> walks_needed;
  /// Whether the intervals come from counted survivors, rather than from Student's t over runs.
  bool counts_survivors = true;
  /// Whether the walks are a population for each cell, as for splitting.
  bool walks_are_per_run = false;
  /// Whether the budgets' `theory` is this method's own.
  bool has_theory = true;
  /// Whether the intervals are those that a simulator gave.
  bool has_own_intervals = false;
  /// The slope by this method's own theory, if it has one.
  std::optional<double> theory_slope{};
  /// The probability, or Total::scale.
  Probability scale{};
};

/// Hands over a result for each start, then each method, then each step count. The steps of a start
/// share their walks. It skips those that a dispatcher leaves to others.
///
/// Throws std::invalid_argument, before any walk, for bad options, a job past a limit or an
/// infinite mean. So it does for ever and for totals, if no case has an error to measure.
void converge(const Grid& grid, const ConvergeOptions& options,
              const std::function<void(const Convergence&)>& take, const Progress& progress = {});

/// One for each method.
[[nodiscard]] std::vector<Convergence> converge(const Case& problem,
                                                const ConvergeOptions& options = {});
[[nodiscard]] inline std::vector<Convergence> converge(const Problem& problem,
                                                       const ConvergeOptions& options = {}) {
  return converge(Case(problem), options);
}

}  // namespace knightwalk
