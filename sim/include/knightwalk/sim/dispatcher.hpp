/// The executor that a run's options name.
#pragma once

#include <span>
#include <vector>

#include "knightwalk/sim/executor.hpp"
#include "knightwalk/sim/simulate.hpp"
#include "knightwalk/stats/replicates.hpp"

namespace knightwalk {

/// Raised whenever a seed would give other counts, so that those of two versions are never mixed.
inline constexpr int kStreamsVersion = 1;

/// Decides where a run's walks are done and kept. Override execute() to see the work of every
/// estimator, or count() and split() to see whole jobs of the methods that those two name.
class Dispatcher : public Executor {
 public:
  /// These stand in for simulate() and simulate_by_splitting(), and must give what those would; but
  /// a job that is left to others comes back with no walks, or no replicates. By default they work
  /// here.
  virtual std::vector<Curve<Tally>> count(std::span<const SimJob> jobs, const SimOptions& options,
                                          const Progress& progress);
  virtual std::vector<Curve<Replicates>> split(std::span<const SimJob> jobs,
                                               const SimOptions& options, const Progress& progress);

  /// By default it calls those two, and does here what they cannot name or must not leave out.
  void execute(const WorkRequest& work, std::span<const WorkPiece> pieces, const Take& take,
               const Progress& progress) override;
};

}  // namespace knightwalk
