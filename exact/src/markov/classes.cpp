#include "exact/src/markov/classes.hpp"

#include <boost/graph/adjacency_list.hpp>
#include <boost/graph/strong_components.hpp>
#include <numeric>

#include "knightwalk/base/limits.hpp"

namespace knightwalk::exact_detail {
namespace {

Groups strong_groups(const MoveGraph& chain, bool both_ways) {
  boost::adjacency_list<boost::vecS, boost::vecS, boost::directedS> graph(chain.states());
  for (std::size_t state = 0; state < chain.states(); ++state) {
    for (const MoveGraph::Edge edge : chain.edges[state]) {
      boost::add_edge(state, edge.to, graph);
      if (both_ways) boost::add_edge(edge.to, state, graph);
    }
  }
  std::vector<int> group_of(chain.states());
  Groups groups(boost::strong_components(graph, group_of.data()));
  for (int state = 0; state < std::ssize(group_of); ++state)
    groups[group_of[state]].push_back(state);
  return groups;
}

/// The greatest common divisor of the lengths of a class's cycles; 0 if it has none.
std::int64_t period_of(const MoveGraph& one_class) {
  std::vector<int> depth(one_class.states(), -1);
  std::vector<int> queue{0};
  depth[0] = 0;
  int period = 0;
  for (std::size_t next = 0; next < queue.size(); ++next) {
    const int state = queue[next];
    for (const MoveGraph::Edge edge : one_class.edges[state]) {
      if (depth[edge.to] < 0) {
        depth[edge.to] = depth[state] + 1;
        queue.push_back(edge.to);
      }
      period = std::gcd(period, depth[state] + 1 - depth[edge.to]);
    }
  }
  return period;
}

}  // namespace

Groups classes_of(const MoveGraph& chain) { return strong_groups(chain, false); }

Groups components_of(const MoveGraph& chain) { return strong_groups(chain, true); }

std::int64_t common_period(const MoveGraph& chain) {
  std::int64_t common = 1;
  for (const std::vector<int>& states : classes_of(chain)) {
    const std::int64_t period = std::max<std::int64_t>(1, period_of(chain.part(states)));
    const std::int64_t factor = period / std::gcd(common, period);
    if (factor > kMaxSteps / common) return kMaxSteps;
    common *= factor;
  }
  return common;
}

}  // namespace knightwalk::exact_detail
