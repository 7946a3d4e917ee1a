/// Rough costs of simulation, for refusing hopeless jobs, choosing budgets and showing progress.
/// They are the same on every machine, so a budget that is chosen by them is repeatable.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>

#include "knightwalk/sim/estimator.hpp"

namespace knightwalk {

/// Throws BadInput or TooExpensive for a start, steps or walks that no simulation can take, and for
/// an estimator that lacks a part or does not apply to the case.
void require_runnable(const Case& problem, const Estimator& estimator, std::uint64_t walks);

/// What runs from one start cost. Among holes it may take a pilot to see how long walks last.
/// Copies share that pilot, so they belong to one thread.
class SimulationCost {
 public:
  explicit SimulationCost(const Case& problem);
  /// The job's walks and replicates are ignored.
  explicit SimulationCost(const SimJob& job);

  /// One run that answers every listed step. Throws as require_runnable() does.
  [[nodiscard]] Cost of(const Estimator& named, std::uint64_t walks) const;
  [[nodiscard]] double seconds(const Estimator& estimator, std::uint64_t walks) const {
    return of(estimator, walks).seconds;
  }
  /// For a count that is cut into blocks, in a run of many. The power of two divides out exactly.
  [[nodiscard]] double seconds_per_walk(const Estimator& estimator) const {
    return seconds(estimator, 1U << 20U) * 0x1p-20;
  }

  /// With rates: roughly how many events a walk has by the last horizon.
  [[nodiscard]] double events() const;
  /// Throws TooExpensive if the method takes each event up to a time, and a walk has too many.
  void require_few_events(const Estimator& estimator) const;
  /// False if so, or if a pilot's walks were cut off, so that plain walks would settle little.
  [[nodiscard]] bool can_follow_walks() const;

  /// For a sampler that answers all starts: this start's share of the seconds of one run.
  void set_pass_share(double seconds) { pass_share_ = seconds; }

  /// At the last listed step.
  [[nodiscard]] const Case& problem() const { return problem_; }

 private:
  struct Shared;

  Case problem_;
  std::shared_ptr<Shared> shared_;
  std::optional<double> pass_share_;
};

/// One run from every start of the batch. Throws as require_runnable() does.
[[nodiscard]] Cost cost_of(const Batch& batch, const Estimator& estimator, std::uint64_t walks);

/// The walks to take if none are asked for: kMaxWalks if more are nearly free, and otherwise
/// kDefaultWalks, or fewer where each step calls a user's code or no number of steps bounds a walk.
[[nodiscard]] std::uint64_t usual_walks(const Case& problem, const Estimator& estimator);

/// Whether simulating the model keeps to one thread.
[[nodiscard]] bool is_serial(const Model& model);

/// Throws TooExpensive if even one thread lacks the memory for a run.
void require_working_memory(const Cost& cost);

/// Throws TooExpensive if that time on the clock is above kMaxSeconds.
void require_simulation_time(double seconds, const Estimator& estimator);

/// The largest of 1, 2, 5, 10, 20 and so on that is not above `walks`, from 1 to kMaxWalks.
[[nodiscard]] std::uint64_t round_budget(double walks);

}  // namespace knightwalk
