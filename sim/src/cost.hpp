/// Rough costs of simulation, for refusing hopeless jobs, choosing budgets and showing progress.
/// They are the same on every machine, so a budget chosen by them is repeatable.
#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "knightwalk/model/problem.hpp"
#include "knightwalk/sim/dispatcher.hpp"

namespace knightwalk {

/// The time of one run on one core by a formula, which takes holes as evenly scattered and every
/// piece as diffusing. Shards divide their work by it, so it must never change.
///
/// Throws std::invalid_argument if the start is not an open cell, or the steps or walks are past
/// their limits.
[[nodiscard]] double nominal_seconds(const Problem& problem, SimMethod method, std::uint64_t walks);

/// What runs of one problem cost. Copies share the pilot, so they belong to one thread.
class SimulationCost {
 public:
  explicit SimulationCost(Problem problem, CostModel model = CostModel::piloted);

  /// Of one run on one core, to within a factor of about five. It is nominal_seconds() unless that
  /// is far too low, and throws as that does.
  [[nodiscard]] double seconds(SimMethod method, std::uint64_t walks) const;
  /// For walkers or reference, in a run of many. The power of two divides out exactly.
  [[nodiscard]] double seconds_per_walk(SimMethod method) const {
    return seconds(method, 1U << 20U) * 0x1p-20;
  }

  [[nodiscard]] const Problem& problem() const { return problem_; }
  [[nodiscard]] CostModel model() const { return model_; }

 private:
  struct Pilot;

  Problem problem_;
  CostModel model_;
  std::shared_ptr<Pilot> pilot_;
};

/// The model by which budgets are chosen for that dispatcher, which may be null.
[[nodiscard]] inline CostModel cost_model_of(const Dispatcher* dispatcher) {
  return dispatcher != nullptr ? dispatcher->cost_model() : CostModel::piloted;
}

/// How many times their nominal seconds the jobs take, judged by a few of them.
[[nodiscard]] double slowdown(std::span<const SimJob> jobs, const SimOptions& options,
                              SimMethod method);

/// The nominal seconds of each job. Throws TooExpensive if together they would take too long or too
/// much memory.
[[nodiscard]] std::vector<double> checked_seconds(std::span<const SimJob> jobs,
                                                  const SimOptions& options, SimMethod method);

/// Throws TooExpensive if even one thread lacks the memory for a run.
void require_working_memory(const Problem& problem, SimMethod method, std::uint64_t walks);

/// Throws TooExpensive if that much work would take the machine longer than kMaxSeconds.
void require_simulation_time(double seconds_on_one_core, SimMethod method, const Machine& machine);

/// The largest of 1, 2, 5, 10, 20 and so on that is not above `walks`, from 1 to kMaxWalks.
[[nodiscard]] std::uint64_t round_budget(double walks);

}  // namespace knightwalk
