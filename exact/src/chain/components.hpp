/// The strongly connected components of a graph, by Tarjan's search in Pearce's form.
#pragma once

#include <algorithm>
#include <cstdint>
#include <utility>
#include <vector>

namespace knightwalk::exact_detail {

/// Numbers the components of the wanted nodes from 0, so that no edge leads to a later one.
/// `successors(node)` gives a range that can be indexed.
struct Components {
  static constexpr std::uint32_t kNone = ~std::uint32_t{0};

  Components(const std::vector<bool>& is_wanted, const auto& successors) : of(is_wanted.size()) {
    // Until the end, a node has 0 before it is met, then the least rank that it is known to reach,
    // and at last a mark above every rank.
    for (std::size_t node = 0; node < of.size(); ++node) of[node] = is_wanted[node] ? 0 : kNone;
    // Models are mostly listed as they were explored, so this order finds successors done.
    for (auto root = static_cast<std::uint32_t>(of.size()); root-- > 0;) {
      if (of[root] == 0) search(root, successors);
    }
    for (std::uint32_t& mark : of) mark = mark == kNone ? kNone : kNone - 1 - mark;
  }

  /// Each node's component, or kNone.
  std::vector<std::uint32_t> of;
  std::vector<std::uint32_t> sizes;

 private:
  struct Step {
    std::uint32_t node;
    std::uint32_t rank;
    std::uint32_t edge;
  };

  void enter(std::uint32_t node) {
    open_.push_back(node);
    path_.push_back({node, of[node] = static_cast<std::uint32_t>(open_.size()), 0});
  }

  void search(std::uint32_t root, const auto& successors) {
    for (enter(root); !path_.empty();) {
      Step& step = path_.back();
      const auto next = successors(step.node);
      std::uint32_t& least = of[step.node];
      for (; step.edge < next.size() && of[next[step.edge]] != 0; ++step.edge)
        least = std::min(least, of[next[step.edge]]);
      if (step.edge < next.size()) {
        enter(next[step.edge]);
        continue;
      }
      if (least == step.rank) {
        const auto mark = static_cast<std::uint32_t>(kNone - 1 - sizes.size());
        sizes.push_back(static_cast<std::uint32_t>(open_.size()) + 1 - step.rank);
        for (; open_.size() >= step.rank; open_.pop_back()) of[open_.back()] = mark;
      }
      path_.pop_back();
    }
  }

  /// The nodes that have been met and have no component. A node's rank is its place here, from 1.
  std::vector<std::uint32_t> open_;
  std::vector<Step> path_;
};

}  // namespace knightwalk::exact_detail
