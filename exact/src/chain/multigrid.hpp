/// Aggregation multigrid with a K-cycle, inside a flexible Krylov method (Notay, 2010). It only
/// proposes solutions, and proves nothing.
#pragma once

#include <vector>

#include "exact/src/chain/network.hpp"
#include "knightwalk/base/progress.hpp"

namespace knightwalk::exact_detail {

class Multigrid {
 public:
  /// Each node must have an outflow of 1 and reach all others, and some must leak.
  Multigrid(Network network, bool is_transposed, int threads);
  Multigrid(const Multigrid&) = delete;
  Multigrid(Multigrid&&) = delete;
  Multigrid& operator=(const Multigrid&) = delete;
  Multigrid& operator=(Multigrid&&) = delete;
  ~Multigrid();

  /// Iterates until no residual is above the tolerance or the rounding of its value, or until they
  /// stall. Gives 0 if they grow instead. The bits do not depend on the threads.
  [[nodiscard]] Doubles solve(Doubles b, double tolerance, const Progress& progress);
  /// The links and nodes of the first level, times all its steps so far.
  [[nodiscard]] double work() const { return work_; }

 private:
  struct Level;
  struct Misses {
    /// The sum of the residuals' squares.
    double square;
    /// Whether one is above the tolerance.
    bool has_any;
  };

  void cycle(std::size_t depth);
  Misses improve(std::size_t depth, std::size_t turn, double tolerance);

  std::vector<Level> levels_;
  /// The factors of the rows, which transposed equations have on their unknowns.
  Doubles factors_;
  bool is_symmetric_ = false;
  /// Then it only sweeps, which is slow but always converges.
  bool has_diverged_ = false;
  double step_work_;
  double work_ = 0;
};

}  // namespace knightwalk::exact_detail
