#include "exact/src/chain/network.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

namespace knightwalk::exact_detail {
namespace {

constexpr std::uint32_t kNoNode = ~std::uint32_t{0};

/// Pairs each node with a strong neighbour, or adds it to a pair if those are taken. It stays alone
/// if its links are weak beside the `masses` of the nodes that it stands for, since a sweep cannot
/// smooth an error across such a link. Returns the number of pairs.
std::uint32_t choose_pairs(const Links& links, const Doubles& masses,
                           std::vector<std::uint32_t>& pair_of) {
  struct Choice {
    std::uint32_t node = kNoNode;
    double weight = -1;
  };
  pair_of.assign(links.rows(), kNoNode);
  std::uint32_t pairs = 0;
  for (std::uint32_t node = 0; node < pair_of.size(); ++node) {
    if (pair_of[node] != kNoNode) continue;
    Choice any;
    Choice free;
    for (std::uint32_t i = links.first[node]; i < links.first[node + 1]; ++i) {
      const Choice next{links.to[i], links.weights[i]};
      if (next.weight > any.weight) any = next;
      // Near ties go to the first, so that the pairs of a lattice line up.
      if (pair_of[next.node] == kNoNode && next.weight > 1.25 * free.weight) free = next;
    }
    const double least =
        masses.empty() ? 0 : 0.6 * masses[node] / (links.first[node + 1] - links.first[node] + 1);
    const Choice mate = free.weight >= std::max(least, any.weight / 4) ? free : any;
    const std::uint32_t other = mate.weight >= least ? mate.node : node;
    if (pair_of[other] == kNoNode) pair_of[other] = pairs++;
    pair_of[node] = pair_of[other];
  }
  return pairs;
}

Network paired(const Network& network, const Doubles& masses, std::vector<std::uint32_t>& pair_of) {
  const std::uint32_t pairs = choose_pairs(network.links, masses, pair_of);
  // Each pair's members, as a linked list.
  std::vector<std::uint32_t> head(pairs, kNoNode);
  std::vector<std::uint32_t> next(pair_of.size());
  for (std::uint32_t node = pair_of.size(); node-- > 0;)
    next[node] = std::exchange(head[pair_of[node]], node);
  Network joined{{}, Doubles(pairs)};
  Links& sums = joined.links;
  sums.reserve(pairs, network.links.to.size());
  // One past the latest link to each pair.
  std::vector<std::uint32_t> latest(pairs);
  for (std::uint32_t pair = 0; pair < pairs; ++pair) {
    for (std::uint32_t node = head[pair]; node != kNoNode; node = next[node]) {
      joined.leaks[pair] += network.leaks[node];
      for (std::uint32_t i = network.links.first[node]; i < network.links.first[node + 1]; ++i) {
        const std::uint32_t to = pair_of[network.links.to[i]];
        if (to == pair) continue;
        if (latest[to] <= sums.first.back()) {
          sums.add(to, 0);
          latest[to] = static_cast<std::uint32_t>(sums.to.size());
        }
        sums.weights[latest[to] - 1] += network.links.weights[i];
      }
    }
    sums.end_row();
  }
  return joined;
}

}  // namespace

double Links::row_sum(std::size_t row) const {
  return std::accumulate(weights.begin() + first[row], weights.begin() + first[row + 1], 0.0);
}

Links Links::transposed() const {
  Links other{std::vector<std::uint32_t>(first.size()), to, weights};
  for (const std::uint32_t column : to) ++other.first[column];
  std::partial_sum(other.first.begin(), other.first.end(), other.first.begin());
  for (std::size_t row = rows(); row-- > 0;) {
    for (std::uint32_t i = first[row]; i < first[row + 1]; ++i) {
      const std::uint32_t place = --other.first[to[i]];
      other.to[place] = static_cast<std::uint32_t>(row);
      other.weights[place] = weights[i];
    }
  }
  return other;
}

void Network::scale_rows(const Doubles& factors) {
  for (std::size_t node = 0; node < size(); ++node) {
    leaks[node] *= factors[node];
    for (std::uint32_t i = links.first[node]; i < links.first[node + 1]; ++i)
      links.weights[i] *= factors[node];
  }
}

std::optional<Doubles> Network::symmetrising_factors() const {
  Doubles factors(size());
  std::vector<std::uint32_t> queue;
  queue.reserve(size());
  for (std::uint32_t root = 0, done = 0; root < size(); ++root) {
    if (factors[root] > 0) continue;
    factors[root] = 1;
    for (queue.push_back(root); done < queue.size(); ++done) {
      const std::uint32_t from = queue[done];
      for (std::uint32_t i = links.first[from]; i < links.first[from + 1]; ++i) {
        const std::uint32_t to = links.to[i];
        const auto end = links.to.begin() + links.first[to + 1];
        const auto back = std::lower_bound(links.to.begin() + links.first[to], end, from);
        if (back == end || *back != from) return std::nullopt;
        const double factor =
            factors[from] * links.weights[i] / links.weights[back - links.to.begin()];
        if (factors[to] == 0) factors[queue.emplace_back(to)] = factor;
        if (!(factor > 1e-12 && factor < 1e12 && std::abs(factors[to] - factor) < 1e-11 * factor))
          return std::nullopt;
      }
    }
  }
  return factors;
}

// A few steps of the lazy walk level out the neighbourhoods, which is all that aggregates need.
Doubles Network::balancing_factors() const {
  constexpr int kSteps = 10;
  Doubles factors(size(), 1);
  for (int step = 0; step < kSteps; ++step) {
    Doubles inflows(size());
    for (std::size_t node = 0; node < size(); ++node) {
      for (std::uint32_t i = links.first[node]; i < links.first[node + 1]; ++i)
        inflows[links.to[i]] += links.weights[i] * factors[node];
    }
    for (std::size_t node = 0; node < size(); ++node)
      factors[node] = (factors[node] * (1 + leaks[node]) + inflows[node]) / 2;
  }
  return factors;
}

Network Network::aggregated(std::vector<std::uint32_t>& aggregate_of) const {
  const Network pairs = paired(*this, {}, aggregate_of);
  Doubles masses(pairs.size());
  for (std::size_t node = 0; node < size(); ++node)
    masses[aggregate_of[node]] += links.row_sum(node);
  std::vector<std::uint32_t> of_pair;
  Network fours = paired(pairs, masses, of_pair);
  for (std::uint32_t& node : aggregate_of) node = of_pair[node];
  return fours;
}

}  // namespace knightwalk::exact_detail
