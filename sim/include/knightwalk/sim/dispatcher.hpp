/// The seam at which walks can be stored, or sent elsewhere.
#pragma once

#include <span>
#include <vector>

#include "knightwalk/sim/simulate.hpp"
#include "knightwalk/stats/replicates.hpp"

namespace knightwalk {

/// Raised whenever a seed would give other counts, so that those of two versions are never mixed.
inline constexpr int kStreamsVersion = 1;

/// How the cost of walks is judged when a budget is chosen. A store keeps the one that it began
/// with, since another might choose other work than it holds.
enum class CostModel { formula = 1, piloted = 2 };

/// Stands in for simulate() and simulate_by_splitting(), to decide where their work is done and
/// kept. It must give what they would; but a job that it leaves to others comes back with no walks,
/// or no replicates.
class Dispatcher {
 public:
  Dispatcher() = default;
  Dispatcher(const Dispatcher&) = delete;
  Dispatcher(Dispatcher&&) = delete;
  Dispatcher& operator=(const Dispatcher&) = delete;
  Dispatcher& operator=(Dispatcher&&) = delete;
  virtual ~Dispatcher() = default;

  virtual std::vector<Curve<Tally>> count(std::span<const SimJob> jobs, const SimOptions& options,
                                          const Progress& progress) = 0;
  virtual std::vector<Curve<Replicates>> split(std::span<const SimJob> jobs,
                                               const SimOptions& options,
                                               const Progress& progress) = 0;

  [[nodiscard]] virtual CostModel cost_model() const { return CostModel::piloted; }
};

}  // namespace knightwalk
