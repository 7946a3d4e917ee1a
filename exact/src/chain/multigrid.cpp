#include "exact/src/chain/multigrid.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <type_traits>

#include "knightwalk/base/threads.hpp"

namespace knightwalk::exact_detail {
namespace {

/// The same number of links for each row (the ELLPACK format), so that a sweep has no branch. Short
/// rows are padded with weights of 0.
struct Triangle {
  std::vector<std::uint32_t> to;
  Doubles weights;

  /// A function that adds a row's product with x to a sum.
  [[nodiscard]] auto times(const double* x, auto width) const {
    return [x, width, columns = to.data(), factors = weights.data()](double sum, std::size_t row) {
      for (std::size_t i = 0; i < width; ++i)
        sum += factors[row * width + i] * x[columns[row * width + i]];
      return sum;
    };
  }
};

/// Holds nearly all links on either side of the diagonal, with at most about as much padding.
std::size_t width_for(const Links& links) {
  std::vector<std::uint32_t> counts(links.rows());
  for (std::uint32_t row = 0; row < counts.size(); ++row) {
    const auto first = links.to.begin() + links.first[row];
    const auto end = links.to.begin() + links.first[row + 1];
    const auto below = std::count_if(first, end, [&](std::uint32_t to) { return to < row; });
    counts[row] = std::max(below, end - first - below);
  }
  const auto most = counts.begin() + std::ssize(counts) * 19 / 20;
  std::ranges::nth_element(counts, most);
  return std::clamp<std::size_t>(*most, 2, 2 + links.to.size() / links.rows());
}

}  // namespace

/// The equations x = b + (lower + upper + rest) x. Gauss-Seidel sweeps each block of nodes alone,
/// and takes the rest of the links from the sweep before. The blocks depend only on the size.
struct Multigrid::Level {
  static constexpr std::size_t kMostBlocks = 16;
  using Sums = std::array<double, 4>;
  struct Link {
    std::uint32_t from;
    std::uint32_t to;
    double weight;
  };
  /// A step of the Krylov method, and what it takes off the residual.
  struct Step {
    Doubles x;
    Doubles image;
  };

  Level(const Network& network, const Links& links, int thread_count)
      : block_size(std::max<std::size_t>(1U << 14U, network.size() / kMostBlocks + 1)),
        width(width_for(links)),
        threads(thread_count),
        lower{std::vector<std::uint32_t>(width * network.size()), Doubles(width * network.size())},
        upper(lower),
        outflows(network.size()) {
    for_each_block([&](std::size_t first, std::size_t end) {
      for (std::uint32_t node = first; node < end; ++node) {
        outflows[node] = network.outflow(node);
        add_row(links, node, first, end);
      }
    });
  }

  /// The node lies in the block from `first` up to `end`.
  void add_row(const Links& links, std::uint32_t node, std::size_t first, std::size_t end) {
    std::fill_n(&lower.to[node * width], width, end - 1);
    std::fill_n(&upper.to[node * width], width, first);
    // The node that a sweep has just set tends to come last, so the sum waits least for it.
    std::size_t below = 0;
    std::size_t above = 0;
    for (std::uint32_t i = links.first[node]; i < links.first[node + 1]; ++i) {
      const Link link{node, links.to[i], links.weights[i] / outflows[node]};
      const bool is_lower = link.to < node;
      if (link.to < first || link.to >= end || (is_lower ? below : above) == width) {
        rest.at(first / block_size).push_back(link);
        continue;
      }
      const std::size_t place = node * width + (is_lower ? below++ : width - ++above);
      (is_lower ? lower : upper).to[place] = link.to;
      (is_lower ? lower : upper).weights[place] = link.weight;
    }
  }

  [[nodiscard]] std::size_t size() const { return outflows.size(); }

  /// Calls `visit(first, end)` on each block of nodes.
  void for_each_block(const auto& visit) const {
    if (size() <= block_size) return visit(0, size());
    parallel_for((size() - 1) / block_size + 1, 1, threads, [&](std::size_t from, std::size_t to) {
      for (std::size_t block = from; block < to; ++block)
        visit(block * block_size, std::min(size(), (block + 1) * block_size));
    });
  }

  /// The same for `visit(first, end, width)`, where the usual widths are constants.
  void sweep(const auto& visit) const {
    for_each_block([&](std::size_t first, std::size_t end) {
      if (width == 2) return visit(first, end, std::integral_constant<std::size_t, 2>());
      if (width == 3) return visit(first, end, std::integral_constant<std::size_t, 3>());
      visit(first, end, width);
    });
  }

  /// The sums of the terms that `terms(node)` gives, in an order that the threads leave alone.
  Sums sum(const auto& terms) const {
    const auto add = [](Sums& sums, const Sums& more) {
      std::ranges::transform(sums, more, sums.begin(), std::plus());
    };
    std::array<Sums, kMostBlocks> parts{};
    for_each_block([&](std::size_t first, std::size_t end) {
      Sums part{};
      for (std::size_t node = first; node < end; ++node) add(part, terms(node));
      parts.at(first / block_size) = part;
    });
    Sums all{};
    for (const Sums& part : parts) add(all, part);
    return all;
  }

  void add_rest(std::size_t first, double sign, const double* from, double* sums) const {
    for (const Link& link : rest.at(first / block_size))
      sums[link.from] += sign * link.weight * from[link.to];
  }

  std::size_t block_size;
  std::size_t width;
  int threads;
  Triangle lower;
  Triangle upper;
  std::array<std::vector<Link>, kMostBlocks> rest;
  Doubles outflows;
  /// Each node's node in the next level.
  std::vector<std::uint32_t> coarse;
  /// The steps that it takes for each of the level before.
  std::size_t turns = 1;

  Doubles solution;
  Doubles residual;
  Step now;
  Step before;
  /// The inner product of the last step's image with its test vector.
  double last_size = 0;
};

Multigrid::Multigrid(Network network, bool is_transposed, int threads)
    : step_work_(static_cast<double>(network.links.to.size() + network.size())) {
  // A reversible chain can be made symmetric, and then suits conjugate gradients.
  std::optional<Doubles> factors = network.symmetrising_factors();
  is_symmetric_ = factors.has_value();
  if (!factors) factors = network.balancing_factors();
  network.scale_rows(*factors);
  if (is_transposed) factors_ = *std::move(factors);
  factors.reset();
  const auto work_of = [](const Network& one) { return one.links.to.size() + 4 * one.size(); };
  for (std::size_t allowance = work_of(network);; allowance = allowance * 4 / 5) {
    std::vector<std::uint32_t> coarse;
    Network next = network.size() > 1 ? network.aggregated(coarse) : Network();
    Level& level = is_transposed && !is_symmetric_
                       ? levels_.emplace_back(network, network.links.transposed(), threads)
                       : levels_.emplace_back(network, network.links, threads);
    if (level.size() == 1) break;
    level.coarse = std::move(coarse);
    // A level takes two steps for one only while the levels' work still falls geometrically, or is
    // a trifle.
    if (2 * work_of(network) <= allowance || work_of(network) < 200) allowance /= level.turns = 2;
    network = std::move(next);
  }
}

Multigrid::~Multigrid() = default;

/// A sweep forwards, a correction from the next level, and a sweep backwards.
void Multigrid::cycle(std::size_t depth) {
  Level& level = levels_[depth];
  const double* const b = level.residual.data();
  double* const x = level.now.x.data();
  double* const y = level.now.image.data();
  if (level.size() == 1) {
    x[0] = y[0] = b[0];
    return;
  }
  level.sweep([&](std::size_t first, std::size_t end, auto width) {
    const auto lower = level.lower.times(x, width);
    const auto upper = level.upper.times(x, width);
    for (std::size_t i = first; i < end; ++i) x[i] = lower(b[i], i);
    for (std::size_t i = first; i < end; ++i) y[i] = upper(0, i);
  });
  level.for_each_block([&](std::size_t first, std::size_t) { level.add_rest(first, 1, x, y); });

  Level& next = levels_[depth + 1];
  std::ranges::fill(next.residual, 0);
  for (std::size_t i = 0; i < level.size(); ++i)
    next.residual[level.coarse[i]] += level.outflows[i] * y[i];
  for (std::size_t i = 0; i < next.size(); ++i) next.residual[i] /= next.outflows[i];
  for (std::size_t turn = 0; turn < next.turns && !has_diverged_; ++turn)
    improve(depth + 1, turn, 0);

  level.for_each_block([&](std::size_t first, std::size_t end) {
    for (std::size_t i = first; i < end; ++i) x[i] += next.solution[level.coarse[i]];
    std::copy(b + first, b + end, y + first);
  });
  level.for_each_block([&](std::size_t first, std::size_t) { level.add_rest(first, 1, x, y); });
  // The sweep leaves x - upper x in y, so the image needs no pass over the upper links.
  level.sweep([&](std::size_t first, std::size_t end, auto width) {
    const auto lower = level.lower.times(x, width);
    const auto upper = level.upper.times(x, width);
    for (std::size_t i = end; i-- > first;) x[i] = upper(y[i] = lower(y[i], i), i);
    for (std::size_t i = first; i < end; ++i) y[i] -= lower(0, i);
  });
  level.for_each_block([&](std::size_t first, std::size_t) { level.add_rest(first, -1, x, y); });
}

/// One step of conjugate gradients, or else of conjugate residuals.
Multigrid::Misses Multigrid::improve(std::size_t depth, std::size_t turn, double tolerance) {
  using Sums = Level::Sums;
  Level& level = levels_[depth];
  if (turn > 0) std::swap(level.now, level.before);
  cycle(depth);
  Level::Step& now = level.now;
  // The first step has none before it, and takes a share of 0 of itself.
  const Level::Step& before = turn > 0 ? level.before : now;
  const auto [size, gain, overlap, old_gain] = level.sum([&](std::size_t i) {
    const double test = is_symmetric_ ? level.outflows[i] * now.x[i] : now.image[i];
    const double old = is_symmetric_ ? level.outflows[i] * before.x[i] : before.image[i];
    return Sums{test * now.image[i], test * level.residual[i], old * now.image[i],
                old * level.residual[i]};
  });
  double share = turn > 0 && level.last_size > 0 ? overlap / level.last_size : 0;
  level.last_size = size - share * overlap;
  double length = level.last_size > 0 ? (gain - share * old_gain) / level.last_size : 0;
  // The least residual is often that of no step at all, where the cycle's own would do well.
  if (!is_symmetric_) length = std::clamp(length, 0.7, 2.5);
  if (has_diverged_) {
    share = 0;
    length = 1;
  }
  if (turn == 0) std::ranges::fill(level.solution, 0);
  const bool is_scaled = depth == 0 && !factors_.empty();
  const Sums sums = level.sum([&](std::size_t i) {
    const double value = level.solution[i] += length * (now.x[i] -= share * before.x[i]);
    const double left = level.residual[i] -= length * (now.image[i] -= share * before.image[i]);
    const double excess =
        (std::abs(left) - 0x1p-52 * std::abs(value)) * (is_scaled ? factors_[i] : 1);
    return Sums{left * left, std::max(excess - tolerance, 0.0)};
  });
  return {sums[0], sums[1] > 0};
}

Doubles Multigrid::solve(Doubles b, double tolerance, const Progress& progress) {
  // The residual must halve within that many steps.
  constexpr std::size_t kPatience = 100;
  for (std::size_t node = 0; node < factors_.size(); ++node) b[node] /= factors_[node];
  Level& top = levels_.front();
  top.residual = std::move(b);
  for (Level& level : levels_) {
    level.residual.resize(level.size());
    for (Doubles* each :
         {&level.solution, &level.now.x, &level.now.image, &level.before.x, &level.before.image})
      each->assign(level.size(), 0);
  }
  double best = HUGE_VAL;
  for (std::size_t turn = 0, last_gain = 0; turn - last_gain < kPatience; ++turn) {
    if (progress) progress(0);
    work_ += step_work_;
    const Misses left = improve(0, turn, tolerance);
    if (!(left.square < 1e12 * best)) {
      has_diverged_ = true;
      std::ranges::fill(top.solution, 0);
      break;
    }
    if (!left.has_any) break;
    if (4 * left.square >= best) continue;
    best = left.square;
    last_gain = turn;
  }
  // The caller's long floats need the room.
  top.now = {};
  top.before = {};
  top.residual = Doubles();
  for (std::size_t node = 0; node < factors_.size(); ++node) top.solution[node] *= factors_[node];
  return std::move(top.solution);
}

}  // namespace knightwalk::exact_detail
