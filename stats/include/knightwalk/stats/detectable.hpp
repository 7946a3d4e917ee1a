/// The power of the binomial test.
#pragma once

#include <cstdint>
#include <map>
#include <tuple>

#include "knightwalk/base/probability.hpp"
#include "knightwalk/stats/distributions.hpp"

namespace knightwalk {

/// A standard normal variable stays below this nine times in ten.
inline constexpr double kNineInTenDeviate = 1.2815515655446004;

/// How large an error the binomial test finds. Remembers its slow results, so keep one for a run.
class Sensitivity {
 public:
  /// For a test at level `alpha` of an answer that is allowed a relative `tolerance`.
  Sensitivity(double alpha, double tolerance);

  /// The relative error, upwards or downwards, that is rejected nine times in ten or more. It is
  /// above 1 where even an answer of 0 would pass. `truth` must be above 0.
  [[nodiscard]] Probability detectable(Probability truth, std::uint64_t walks);

 private:
  /// The end of the Clopper-Pearson interval, beyond which an answer is rejected.
  double bound(double survived, double lost, Tail tail);

  double tail_mass_;
  double z_;
  double tolerance_;
  std::map<std::tuple<double, double, Tail>, double> known_bounds_;
};

}  // namespace knightwalk
