/// The parts of a convergence experiment.
#pragma once

#include "knightwalk/experiments/converge.hpp"
#include "knightwalk/stats/replicates.hpp"
#include "knightwalk/stats/tolerance.hpp"

namespace knightwalk::experiments_detail {

/// What the replicates of one budget say of one case.
class Errors {
 public:
  explicit Errors(const ExactValue& truth)
      : exact_(truth.survival),
        unit_(truth.unit().is_zero() ? 1.0 : truth.unit()),
        truth_{exact_ - truth.unit() * truth.rounding, exact_ + truth.unit() * truth.rounding} {}

  void add(const Sample& sample, Band interval, bool is_vouched = true,
           std::optional<double> effective_size = {});

  [[nodiscard]] std::uint64_t count() const { return widths_.count(); }
  /// With its measured parts.
  [[nodiscard]] BudgetResult result() const;

 private:
  /// Welford's running mean and squares.
  struct Mean {
    void add(double value);
    [[nodiscard]] Measured<double> measured() const;

    double count = 0;
    double mean = 0;
    double squares = 0;
  };

  Probability exact_;
  Probability unit_;
  Band truth_;
  Mean errors_;
  Mean squared_errors_;
  Replicates widths_;
  Mean effective_sizes_;
  Probability undecided_;
  double covered_ = 0;
  double vouched_ = 0;
  double vouched_misses_ = 0;
};

/// Fills in all that follows from theory and from the measured budgets.
void conclude(Convergence& found, const Estimator& estimator, const ExactValue& truth,
              const ConvergeOptions& options);

/// How many plain walks take the CPU time of one replicate, which is the job.
[[nodiscard]] Measured<double> plain_walks_in_equal_time(const SimJob& job,
                                                         const Estimator& estimator,
                                                         const ConvergeOptions& options,
                                                         const Progress& progress);
/// The same for a replicate that was timed elsewhere, once. It is taken to be as noisy as one turn.
[[nodiscard]] Measured<double> plain_walks_in(double seconds, const SimJob& job,
                                              const ConvergeOptions& options,
                                              const Progress& progress);

/// Throws BadInput unless the simulator of the options can be asked this grid at each of its
/// budgets.
void admit_simulator(const Grid& grid, const ConvergeOptions& options);
/// Throws SolverError if the simulator breaks, or gives a reply that none could rightly give.
[[nodiscard]] Convergence converge_simulator(const ExactValue& truth,
                                             const ConvergeOptions& options,
                                             const Progress& progress);

}  // namespace knightwalk::experiments_detail
