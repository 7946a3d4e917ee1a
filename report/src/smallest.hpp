#pragma once

#include <algorithm>
#include <utility>
#include <vector>

#include "knightwalk/model/problem.hpp"

namespace knightwalk::report_detail {

/// Keeps an item for each of the few smallest problems, in the order of is_smaller().
template <class Item>
class Smallest {
 public:
  using Entry = std::pair<Problem, Item>;

  explicit Smallest(std::size_t most) : most_(most) {}

  /// Whether add() would keep it, so that an item is made only when it is needed.
  [[nodiscard]] bool wants(const Problem& problem) const {
    return entries_.size() < most_ || is_smaller(problem, entries_.back().first);
  }

  void add(const Problem& problem, Item item) {
    const auto is_before = [&](const Entry& kept) { return !is_smaller(problem, kept.first); };
    entries_.emplace(std::partition_point(entries_.begin(), entries_.end(), is_before), problem,
                     std::move(item));
    if (entries_.size() > most_) entries_.pop_back();
  }

  [[nodiscard]] const std::vector<Entry>& entries() const { return entries_; }

 private:
  std::size_t most_;
  std::vector<Entry> entries_;
};

}  // namespace knightwalk::report_detail
