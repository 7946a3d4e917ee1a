/// Rough costs of simulation, for refusing hopeless jobs, choosing budgets and showing progress.
/// They are the same on every machine, so a budget chosen by them is repeatable.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "knightwalk/model/problem.hpp"
#include "knightwalk/sim/executor.hpp"

namespace knightwalk::sim_detail {

/// The time of one run on one core by a formula, which takes holes as evenly scattered and every
/// piece as diffusing. Shards divide their work by it, so it must never change.
///
/// Throws std::invalid_argument if the start is not an open cell, or the steps or walks are past
/// their limits.
[[nodiscard]] double nominal_seconds(const Problem& problem, const Estimator& estimator,
                                     std::uint64_t walks);

/// What runs of one problem cost. Copies share the pilot, so they belong to one thread.
class SimulationCost {
 public:
  explicit SimulationCost(Problem problem, CostModel model = CostModel::piloted);

  /// Of one run on one core, to within a factor of about five. It is nominal_seconds() unless that
  /// is far too low, and throws as that does.
  [[nodiscard]] double seconds(const Estimator& estimator, std::uint64_t walks) const;
  /// For a count that is cut into blocks, in a run of many. The power of two divides out exactly.
  [[nodiscard]] double seconds_per_walk(const Estimator& estimator) const {
    return seconds(estimator, 1U << 20U) * 0x1p-20;
  }

  /// For a start that is answered with others, its share of one pass.
  void set_pass_share(double seconds) { pass_share_ = seconds; }

  [[nodiscard]] const Problem& problem() const { return problem_; }
  [[nodiscard]] CostModel model() const { return model_; }

 private:
  struct Pilot;

  Problem problem_;
  CostModel model_;
  std::shared_ptr<Pilot> pilot_;
  std::optional<double> pass_share_;
};

/// Of one run from every start of the batch, on one core.
[[nodiscard]] double batch_seconds(const Batch& batch, const Estimator& estimator,
                                   std::uint64_t walks, CostModel model = CostModel::piloted);

/// How many times their nominal seconds the items take, judged by a few of them.
[[nodiscard]] double slowdown(const WorkRequest& work);

/// Gives each item its nominal seconds. Throws TooExpensive if together they would take too long or
/// too much memory, and BadInput for an estimator that lacks a part.
void set_checked_seconds(WorkRequest& work, const Executor& executor);

/// The time on the clock of work that would take one core `seconds`.
[[nodiscard]] inline double wall_seconds(double seconds, const Machine& machine,
                                         const Executor& executor) {
  return seconds * executor.local_share() / machine.thread_count();
}

/// Throws TooExpensive if even one thread lacks the memory for a run.
void require_working_memory(const Problem& problem, const Estimator& estimator,
                            std::uint64_t walks);

/// Throws TooExpensive if that time on the clock is above kMaxSeconds.
void require_simulation_time(double seconds, const Estimator& estimator);

/// The largest of 1, 2, 5, 10, 20 and so on that is not above `walks`, from 1 to kMaxWalks.
[[nodiscard]] std::uint64_t round_budget(double walks);

}  // namespace knightwalk::sim_detail
