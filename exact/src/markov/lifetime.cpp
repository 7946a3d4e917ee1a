#include "knightwalk/exact/lifetime.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>

#include "exact/src/markov/decay.hpp"
#include "exact/src/markov/elimination.hpp"
#include "exact/src/methods.hpp"
#include "exact/src/window.hpp"
#include "knightwalk/base/limits.hpp"
#include "knightwalk/base/resources.hpp"

namespace knightwalk {

using namespace exact_detail;

namespace {

/// Any other move, taken often enough in a row, leaves the board.
bool only_stays(const Moves& moves) {
  return moves.list().size() == 1 && moves.list().front() == Move{0, 0};
}

struct Moments {
  std::vector<double> means;
  std::vector<double> variances;
};

/// Where every walk from a state has the same length, its mean is a whole number. Rounding would
/// leave it a variance of 1e-32.
void round_certain_means(const MoveGraph& chain, const std::vector<double>& leaks,
                         std::vector<double>& means) {
  std::vector<std::size_t> order(chain.states());
  std::iota(order.begin(), order.end(), 0);
  std::sort(order.begin(), order.end(), [&](auto a, auto b) { return means[a] < means[b]; });
  std::vector<bool> is_certain(chain.states());
  for (const std::size_t state : order) {
    const double whole = std::round(means[state]);
    const auto leaves_one_less = [&](MoveGraph::Edge edge) {
      return is_certain[edge.to] && means[edge.to] == whole - 1;
    };
    const auto& edges = chain.edges[state];
    is_certain[state] = (edges.empty() || leaks[state] == 0) &&
                        std::all_of(edges.begin(), edges.end(), leaves_one_less);
    if (is_certain[state]) means[state] = whole;
  }
}

Moments moments_of(const MoveGraph& chain) {
  const auto total = static_cast<double>(chain.total_weight);
  std::vector<double> leaks(chain.states(), total);
  for (std::size_t state = 0; state < chain.states(); ++state) {
    for (const MoveGraph::Edge edge : chain.edges[state]) leaks[state] -= edge.weight;
  }
  const Elimination system(
      chain, [](std::size_t /*state*/, MoveGraph::Edge edge) { return edge.weight; }, leaks);
  std::vector<double> means = system.solve(std::vector(chain.states(), total));
  round_certain_means(chain, leaks, means);

  // The variance is the sum, along the walk, of how much each move changes the mean that is left.
  std::vector<double> squared_changes(chain.states());
  for (std::size_t state = 0; state < chain.states(); ++state) {
    const auto squared = [&](double left) { return std::pow(left - means[state] + 1, 2); };
    squared_changes[state] = leaks[state] * squared(0);
    for (const MoveGraph::Edge edge : chain.edges[state]) {
      squared_changes[state] += edge.weight * squared(means[edge.to]);
    }
  }
  return {means, system.solve(squared_changes)};
}

/// A start, as a distribution over the states.
using Mixture = std::vector<std::pair<int, double>>;

Mixture mixture_of(const BoardChain& board, Start start, std::int64_t open_cells) {
  if (!start.is_uniform()) return {{board.state_of(start.cell()), 1}};
  Mixture mixture;
  for (int state = 0; state < std::ssize(board.chain().edges); ++state) {
    mixture.emplace_back(state, board.images(state) / static_cast<double>(open_cells));
  }
  return mixture;
}

double mean_over(const Mixture& mixture, const std::vector<double>& values) {
  double sum = 0;
  for (const auto& part : mixture) sum += part.second * values[part.first];
  return sum;
}

/// Takes steps until at most half survive from every start.
void find_medians(const MoveGraph& chain, const std::vector<Mixture>& starts,
                  std::vector<Lifetime>& lifetimes, const Progress& progress) {
  constexpr double kHalf = 0.5 + 1e-13;  // Exactly half may have been rounded up.
  std::vector<std::size_t> open(starts.size());
  double longest = 0;
  for (std::size_t i = 0; i < open.size(); ++i) {
    open[i] = i;
    longest = std::max(longest, lifetimes[i].mean);
  }
  std::vector<double> now(chain.states(), 1);
  std::vector<double> next = now;
  for (std::int64_t step = 1; !open.empty(); ++step) {
    if (progress && step % 64 == 0) progress(std::min(1.0, static_cast<double>(step) / longest));
    for (std::size_t state = 0; state < now.size(); ++state) {
      double sum = 0;
      for (const MoveGraph::Edge edge : chain.edges[state]) sum += edge.weight * now[edge.to];
      next[state] = sum / static_cast<double>(chain.total_weight);
    }
    now.swap(next);
    std::erase_if(open, [&](std::size_t i) {
      if (mean_over(starts[i], now) <= kHalf) lifetimes[i].median = step;
      return lifetimes[i].median.has_value();
    });
  }
}

}  // namespace

double exact_detail::plain_lifetime_seconds(const Batch& batch) {
  constexpr std::string_view kJob = "the lifetime";
  constexpr std::string_view kRemedy = "choose a smaller board";
  const Moves& moves = batch.moves;
  const Batch endless{batch.board, moves, batch.starts, {kMaxSteps}};
  const Window window = within_reach(endless);
  if (only_stays(moves)) return 1e-6;
  const Board board(static_cast<int>(window.rows()), static_cast<int>(window.cols()));
  const double fold = Symmetry::quick_fold(batch.board, moves);
  const double reached = reachable_cells(endless);
  const double states = std::min(reached, static_cast<double>(batch.board.open_cells()) / fold);
  const Window offsets = offsets_of(moves);
  // States are numbered across the shorter side.
  const bool by_columns = batch.board.cols() > batch.board.rows();
  const double line = reached / (by_columns ? board.cols() : board.rows());
  const auto span = static_cast<double>(by_columns ? offsets.cols() : offsets.rows());
  const double band = std::min(states, span * line / std::sqrt(fold));
  require_memory(states * (8 * band + 300 + 60 * move_count(moves)), kJob, kRemedy);
  const double seconds = 4e-10 * states * band * band +
                         4e-10 * states * move_count(moves) * crossing_steps(board, moves);
  require_time(seconds, kJob, kRemedy);
  return seconds;
}

std::vector<Lifetime> exact_detail::plain_lifetimes(const Batch& batch, const Progress& progress) {
  if (only_stays(batch.moves)) {
    constexpr double kForEver = std::numeric_limits<double>::infinity();
    return std::vector<Lifetime>(batch.starts.size(), {kForEver, kForEver, std::nullopt, 1});
  }

  const BoardChain board(batch, kMaxSteps);
  const Moments moments = moments_of(board.chain());
  const std::vector<double> decays = decay_rates(board.chain());
  std::vector<Mixture> starts;
  std::vector<Lifetime> found;
  for (const Start start : batch.starts) {
    const Mixture& mixture =
        starts.emplace_back(mixture_of(board, start, batch.board.open_cells()));
    Lifetime& lifetime = found.emplace_back();
    // The shares sum to 1 only nearly, which must not make equal means seem to vary.
    const double first_mean = moments.means[mixture.front().first];
    for (const auto& part : mixture)
      lifetime.mean += part.second * (moments.means[part.first] - first_mean);
    lifetime.mean += first_mean;
    for (const auto& part : mixture) {
      const double gap = moments.means[part.first] - lifetime.mean;
      lifetime.variance += part.second * (moments.variances[part.first] + gap * gap);
      lifetime.decay = std::max(lifetime.decay, decays[part.first]);
    }
  }
  find_medians(board.chain(), starts, found, progress);
  return found;
}

}  // namespace knightwalk
