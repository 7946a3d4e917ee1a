// The lifetime on a plain rectangle, whose matrix is a band that doubles can eliminate.
#include <algorithm>
#include <cmath>
#include <functional>

#include "exact/src/rectangle/move_graph.hpp"

namespace knightwalk::exact_detail {
namespace {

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

/// For each state, the largest eigenvalue among the classes that it reaches, to 14 digits.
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

}  // namespace

Moments band_moments(const MoveGraph& chain, std::span<const int> lengths) {
  const auto total = static_cast<double>(chain.total_weight);
  std::vector<double> leaks(chain.states(), total);
  for (std::size_t state = 0; state < chain.states(); ++state) {
    for (const MoveGraph::Edge edge : chain.edges[state]) leaks[state] -= edge.weight;
  }
  const Elimination system(
      chain, [](std::size_t /*state*/, MoveGraph::Edge edge) { return edge.weight; }, leaks);
  std::vector<double> means = system.solve(std::vector(chain.states(), total));
  // Rounding would leave a variance of 1e-32 where every walk has the same length.
  for (std::size_t state = 0; state < means.size(); ++state) {
    if (lengths[state] >= 0) means[state] = lengths[state];
  }

  // The variance is the sum, along the walk, of how much each move changes the mean that is left.
  std::vector<double> squared_changes(chain.states());
  for (std::size_t state = 0; state < chain.states(); ++state) {
    const auto squared = [&](double left) { return std::pow(left - means[state] + 1, 2); };
    squared_changes[state] = leaks[state] * squared(0);
    for (const MoveGraph::Edge edge : chain.edges[state]) {
      squared_changes[state] += edge.weight * squared(means[edge.to]);
    }
  }
  const std::vector<double> variances = system.solve(squared_changes);
  Moments found{{}, {}, 1e-40, decay_rates(chain)};
  for (std::size_t state = 0; state < means.size(); ++state) {
    const LongFloat& mean = found.means.emplace_back(means[state]);
    found.squares.emplace_back(mean * mean + variances[state]);
  }
  return found;
}

Cost band_cost(const BoardBatch& batch) {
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
  return {4e-10 * states * (band * band + move_count(moves) * crossing_steps(board, moves)),
          states * (8 * band + 450 + 60 * move_count(moves))};
}

}  // namespace knightwalk::exact_detail
