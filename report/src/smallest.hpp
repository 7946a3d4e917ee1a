#pragma once

#include <algorithm>
#include <vector>

#include "knightwalk/model/problem.hpp"

namespace knightwalk {

/// The few smallest of the cases that it is offered, in order. An `Entry` has a `problem`.
template <class Entry>
class Smallest {
 public:
  explicit Smallest(std::size_t most) : most_(most) {}

  [[nodiscard]] bool wants(const Problem& problem) const {
    return entries_.size() < most_ || is_smaller(problem, entries_.back().problem);
  }

  void add(Entry entry) {
    const auto is_before = [&](const Entry& kept) {
      return !is_smaller(entry.problem, kept.problem);
    };
    const auto place = std::partition_point(entries_.begin(), entries_.end(), is_before);
    entries_.insert(place, std::move(entry));
    if (entries_.size() > most_) entries_.pop_back();
  }

  [[nodiscard]] const std::vector<Entry>& entries() const { return entries_; }

 private:
  std::size_t most_;
  std::vector<Entry> entries_;
};

}  // namespace knightwalk
