#include "exact/src/markov/decay.hpp"

#include <algorithm>

#include "exact/src/markov/classes.hpp"
#include "exact/src/markov/elimination.hpp"
#include "knightwalk/base/errors.hpp"
#include "knightwalk/base/probability.hpp"

namespace knightwalk::exact_detail {
namespace {

/// Noda's iteration. Scaled by any positive vector, the matrix's least and greatest row sums bound
/// its largest eigenvalue, and inverse iteration just above the greatest improves the vector.
double largest_eigenvalue(const MoveGraph& one_class) {
  constexpr int kMostRounds = 10'000;
  // Each iteration may widen the vector's range by 1e15, and together they must fit a double.
  constexpr int kSolvesPerRound = 16;
  // The vector of a drifting piece spans far more than that.
  std::vector<Probability> scale(one_class.states(), 1.0);
  const auto rate = [&](std::size_t state, MoveGraph::Edge edge) {
    return edge.weight * (scale[edge.to] / scale[state]).to_double();
  };
  for (int round = 0; round < kMostRounds; ++round) {
    std::vector<double> sums(one_class.states());
    for (std::size_t state = 0; state < sums.size(); ++state) {
      for (const MoveGraph::Edge edge : one_class.edges[state]) sums[state] += rate(state, edge);
    }
    const double least = *std::min_element(sums.begin(), sums.end());
    const double most = *std::max_element(sums.begin(), sums.end());
    if (most - least <= 2e-14 * most) {
      return (least + most) / 2 / static_cast<double>(one_class.total_weight);
    }

    for (double& sum : sums) sum = (most - sum) + 1e-15 * most;
    const Elimination shifted(one_class, rate, sums);
    std::vector<double> vector(one_class.states(), 1);
    for (int solves = 0; solves < kSolvesPerRound; ++solves) {
      vector = shifted.solve(std::move(vector));
      const double largest = *std::max_element(vector.begin(), vector.end());
      for (double& entry : vector) entry /= largest;
    }
    for (std::size_t state = 0; state < scale.size(); ++state) scale[state] *= vector[state];
  }
  throw BadInput("the decay rate does not settle for this piece; try a smaller board");
}

}  // namespace

std::vector<double> decay_rates(const MoveGraph& chain) {
  std::vector<double> rates(chain.states());
  for (const std::vector<int>& states : classes_of(chain)) {
    double rate = largest_eigenvalue(chain.part(states));
    for (const int state : states) {
      for (const MoveGraph::Edge edge : chain.edges[state]) rate = std::max(rate, rates[edge.to]);
    }
    for (const int state : states) rates[state] = rate;
  }
  return rates;
}

}  // namespace knightwalk::exact_detail
