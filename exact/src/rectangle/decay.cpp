// The rate at which survival decays on a plain rectangle: the largest eigenvalue of its chain.
#include <algorithm>
#include <cmath>
#include <functional>
#include <tuple>
#include <utility>

#include "exact/src/chain/multigrid.hpp"
#include "exact/src/rectangle/move_graph.hpp"

namespace knightwalk::exact_detail {
namespace {

constexpr double kSecondsPerProduct = 4e-10;
/// The bounds on a decay rate must agree to this share.
constexpr double kDecayGap = 2e-14;

/// Solves leak[i] x[i] + sum over edges of rate (x[i] - x[to]) = b[i], where nothing is negative.
///
/// This is Gaussian elimination on a band, in the form of Grassmann, Taksar and Heyman, which never
/// subtracts. So it keeps its digits however long the piece lives, where a general solver loses
/// them.
class Elimination {
 public:
  using Rate = std::function<double(std::size_t state, MoveGraph::Edge edge)>;

  /// Each state must reach a leak.
  Elimination(const MoveGraph& chain, const Rate& rate, std::vector<double> leaks) {
    std::size_t size = 0;
    for (std::size_t row = 0; row < chain.states(); ++row) {
      std::size_t first = row;
      std::size_t last = std::max(row, row > 0 ? last_.back() : 0);
      for (const MoveGraph::Edge edge : chain.edges[row]) {
        first = std::min<std::size_t>(first, edge.to);
        last = std::max<std::size_t>(last, edge.to);
      }
      first_.push_back(first);
      last_.push_back(last);
      row_starts_.push_back(size);
      size += last - first + 1;
    }
    const auto entries = static_cast<double>(size);
    constexpr std::string_view kRemedy = "choose a smaller board, or ask exact for `reward time`";
    require_memory(sizeof(double) * entries, "the decay rate", kRemedy);
    require_time(kSecondsPerProduct * entries * entries / static_cast<double>(chain.states()),
                 "the decay rate", kRemedy);
    entries_.resize(size);

    for (std::size_t row = 0; row < chain.states(); ++row) {
      for (const MoveGraph::Edge edge : chain.edges[row])
        entries_[index(row, edge.to)] += rate(row, edge);
      for (std::size_t pivot = first_[row]; pivot < row; ++pivot) {
        const double multiplier = entries_[index(row, pivot)] /= entries_[index(pivot, pivot)];
        if (multiplier == 0) continue;
        double* const to = &entries_[index(row, pivot)];
        const double* const from = &entries_[index(pivot, pivot)];
        const std::size_t count = last_[pivot] - pivot;
        for (std::size_t col = 1; col <= count; ++col) to[col] += multiplier * from[col];
        leaks[row] += multiplier * leaks[pivot];
      }
      // The pivot is the sum of all rates that leave the state, which avoids subtracting its
      // self-loop.
      double way_out = leaks[row];
      for (std::size_t col = row + 1; col <= last_[row]; ++col)
        way_out += entries_[index(row, col)];
      entries_[index(row, row)] = way_out;
    }
  }

  [[nodiscard]] std::vector<double> solve(std::vector<double> b) const {
    for (std::size_t row = 0; row < b.size(); ++row) {
      double sum = b[row];
      for (std::size_t col = first_[row]; col < row; ++col)
        sum += entries_[index(row, col)] * b[col];
      b[row] = sum;
    }
    for (std::size_t row = b.size(); row-- > 0;) {
      double sum = b[row];
      for (std::size_t col = row + 1; col <= last_[row]; ++col)
        sum += entries_[index(row, col)] * b[col];
      b[row] = sum / entries_[index(row, row)];
    }
    return b;
  }

 private:
  [[nodiscard]] std::size_t index(std::size_t row, std::size_t col) const {
    return row_starts_[row] + col - first_[row];
  }

  /// The columns that each row holds, once it is filled in.
  std::vector<std::size_t> first_;
  std::vector<std::size_t> last_;
  std::vector<std::size_t> row_starts_;
  /// Multipliers left of the diagonal, the pivots on it, and rates right of it.
  std::vector<double> entries_;
};

/// The equations of (I - A) D x = D b, where D has that diagonal, with the leaks that it then has.
/// Each row is scaled by its entry in `factors`, to an outflow of 1.
Network scaled_network(const MoveGraph& one_class, const Doubles& diagonal, Doubles& factors) {
  Network network;
  factors.clear();
  for (std::size_t state = 0; state < diagonal.size(); ++state) {
    double& leak = network.leaks.emplace_back(static_cast<double>(one_class.total_weight));
    for (const MoveGraph::Edge edge : one_class.edges[state]) {
      const double weight = edge.weight * (diagonal[edge.to] / diagonal[state]);
      leak -= weight;
      if (std::cmp_not_equal(edge.to, state)) network.links.add(edge.to, weight);
    }
    network.links.end_row();
    factors.push_back(1 / network.outflow(state));
  }
  network.scale_rows(factors);
  return network;
}

/// Inverse iteration, with one multigrid cycle for each solve. On a broad board it brings the
/// vector so near that no band is needed. It stops where it is slow, as on a long strip, whose band
/// is narrow.
Doubles near_eigenvector(const MoveGraph& one_class) {
  constexpr std::size_t kFewestStates = 1000;
  Doubles x(one_class.states(), 1);
  if (x.size() < kFewestStates) return x;
  // Scaled by the mean lifetimes, a corner's small value gets as many digits as any.
  Doubles factors;
  Network network = scaled_network(one_class, x, factors);
  const Doubles means =
      Multigrid(network, false, 1).solve(factors, std::ranges::min(factors) / 4, {});
  if (!(std::ranges::min(means) > 0)) return x;
  network = scaled_network(one_class, means, factors);
  if (!(std::ranges::min(network.leaks) > 0)) return x;
  Multigrid multigrid(network, false, 1);

  double best_gap = HUGE_VAL;
  for (int round = 0, last_gain = 0; round - last_gain < 10; ++round) {
    // What a step takes off each value, and the mean and the range of its share of that value.
    Doubles falls(x.size());
    double sum = 0;
    double square = 0;
    double least = HUGE_VAL;
    double most = -HUGE_VAL;
    for (std::size_t i = 0; i < x.size(); ++i) {
      falls[i] = (x[i] - network.links.add_row(0, i, x.data())) / factors[i];
      sum += falls[i] * x[i] * means[i] * means[i];
      square += x[i] * x[i] * means[i] * means[i];
      least = std::min(least, falls[i] / x[i]);
      most = std::max(most, falls[i] / x[i]);
    }
    const double gap = (most - least) / (static_cast<double>(one_class.total_weight) - least);
    if (gap < kDecayGap / 2) break;
    if (gap < best_gap / 2) std::tie(best_gap, last_gain) = std::pair(gap, round);
    for (std::size_t i = 0; i < x.size(); ++i)
      falls[i] = (sum / square * x[i] - falls[i]) * factors[i];
    // The first change is so large that a rough one would leave values below 0.
    Doubles next =
        multigrid.solve(std::move(falls), round == 0 ? 1e-3 * sum / square : HUGE_VAL, {});
    std::ranges::transform(next, x, next.begin(), std::plus());
    if (!std::ranges::all_of(next, [](double value) { return value > 0; })) break;
    x = std::move(next);
  }
  std::ranges::transform(x, means, x.begin(), std::multiplies());
  return x;
}

/// Noda's iteration. Scaled by any positive vector, the matrix's least and greatest row sums bound
/// its largest eigenvalue, and inverse iteration just above the greatest improves the vector.
double largest_eigenvalue(const MoveGraph& one_class) {
  constexpr int kMostRounds = 10'000;
  // Each iteration may widen the vector's range by 1e15, and together they must fit a double.
  constexpr int kSolvesPerRound = 16;
  // The vector of a drifting piece spans far more than that.
  const Doubles guess = near_eigenvector(one_class);
  std::vector<Probability> scale(guess.begin(), guess.end());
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
    if (most - least <= kDecayGap * most) {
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

Cost decay_cost(const BoardBatch& batch) {
  const Moves& moves = batch.moves;
  const Window window = within_reach(batch);
  const Board board(static_cast<int>(window.rows()), static_cast<int>(window.cols()));
  const double fold = Symmetry::quick_fold(batch.board, moves);
  const double reached = reachable_cells(batch);
  const double states = std::min(reached, static_cast<double>(batch.board.open_cells()) / fold);
  const Window offsets = offsets_of(moves);
  // States are numbered across the shorter side.
  const bool by_columns = batch.board.cols() > batch.board.rows();
  const double line = reached / (by_columns ? board.cols() : board.rows());
  const auto span = static_cast<double>(by_columns ? offsets.cols() : offsets.rows());
  const double band = std::min(states, span * line / std::sqrt(fold));
  const double bytes = states * (450 + 60 * move_count(moves));
  const double step_seconds = kSecondsPerProduct * states * move_count(moves);
  const double crossing = crossing_steps(board, moves);
  // Such a chain suits multigrid, and Chebyshev's polynomials find its median. On a larger one
  // the decay rate may need the band after all.
  constexpr double kMostStatesWithoutBand = 2e6;
  if (can_retrace(moves) && states <= kMostStatesWithoutBand)
    return {step_seconds * (3000 + 10 * std::sqrt(crossing)), bytes};
  return {kSecondsPerProduct * states * band * band + step_seconds * crossing,
          bytes + 8 * states * band};
}

}  // namespace knightwalk::exact_detail
