/// Gaussian elimination in the form of Grassmann, Taksar and Heyman, which never subtracts. Each
/// product then adds at most a few units of the last bit to the relative error, however long a walk
/// lasts (O'Cinneide, 1993). States with few neighbours go first, which keeps the rows short.
#pragma once

#include <algorithm>
#include <queue>
#include <span>
#include <utility>
#include <vector>

#include "exact/src/chain/equations.hpp"
#include "exact/src/chain/exact_rows.hpp"
#include "knightwalk/base/resources.hpp"

namespace knightwalk::exact_detail {

template <class Number>
class StateElimination {
 public:
  static constexpr double kBytesPerEntry = 160;

  /// Begins afresh, in the memory of any component before. A protocol repeats one small component
  /// many thousand times, so the factors stay if the weights are the same.
  void load(const Component& component, ExactRows<Number>& rows) {
    const State size = component.size();
    spare_.clear();
    if (size <= kMostReused) {
      for_each_link(component, rows, [&](State /*from*/, State to, const Number& weight) {
        spare_.push_back({to, weight});
      });
      if (spare_ == loaded_) return;
    }
    loaded_.swap(spare_);
    if (nodes_.size() < size) nodes_.resize(size);
    for (Node& node : std::span(nodes_).first(size)) node.reset();
    size_ = size;
    work_ = next_poll_ = 0;
    next_ = 0;
    incoming_.assign(1, {});
    pivots_.clear();
    pivots_.reserve(size);
    factors_.clear();
    queue_ = {};
    for_each_link(component, rows, [&](State from, State to, const Number& more) {
      (to < size ? weight(from, to) : nodes_[from].exit) += more;
    });
  }

  /// Goes on while it can hope to finish with that many products in all, and memory lasts. Returns
  /// whether it has finished.
  bool run(double most_work, const Progress& progress) {
    if (pivots_.size() == size_) return true;
    // States that fill nothing in need no queue. They are all of a line or a tree.
    for (; next_ < size_; ++next_) {
      if (work_of(next_) <= nodes_[next_].successors + nodes_[next_].predecessors) eliminate(next_);
    }
    for (State index = queue_.empty() ? 0 : size_; index < size_; ++index) enqueue(index);
    while (pivots_.size() < size_) {
      const auto [work, index] = queue_.top();
      // A state is queued again whenever its work changes.
      if (nodes_[index].is_done || work != work_of(index)) {
        queue_.pop();
        continue;
      }
      if (work_ + work * static_cast<double>(size_ - pivots_.size()) / 3 > most_work) return false;
      if (work_ + work >= next_poll_ + 1e6) {
        if (!fits_memory(2 * kBytesPerEntry * (static_cast<double>(incoming_.size()) + work)))
          return false;
        if (progress) progress(0);
        next_poll_ = work_;
      }
      eliminate(index);
    }
    if (size_ > kMostReused) {
      nodes_ = std::vector<Node>();
      incoming_ = std::vector<Incoming>();
      queue_ = {};
    }
    return true;
  }

  /// Once it has finished, turns the right-hand sides `at(index)` into the solution.
  void solve(const auto& at, Direction direction) const {
    if (direction == Direction::forwards) return solve_transposed(at);
    for (const Pivot& pivot : pivots_) {
      Number& value = at(pivot.index);
      for (const Entry& entry : earlier(pivot)) value += entry.weight * at(entry.to);
      value *= pivot.inverse;
    }
    for (auto pivot = pivots_.rbegin(); pivot != pivots_.rend(); ++pivot) {
      Number& value = at(pivot->index);
      for (const Entry& entry : later(*pivot)) value += entry.weight * at(entry.to);
    }
  }

 private:
  static constexpr State kEmpty = ~State{0};
  /// The nodes of a component up to this size keep their memory for the next.
  static constexpr State kMostReused = 1000;

  struct Entry {
    State to = kEmpty;
    Number weight{};

    bool operator==(const Entry&) const = default;
  };

  struct Node {
    /// A hash table with linear probing, so that a hub's long row is as quick as any.
    std::vector<Entry> row;
    /// The weight of leaving the component.
    Number exit{};
    std::uint32_t entries = 0;
    /// These two count only the states that are not yet done.
    std::uint32_t successors = 0;
    std::uint32_t predecessors = 0;
    std::uint32_t last_incoming = 0;
    bool is_done = false;

    void reset() {
      row.assign(2, {});
      exit = Number();
      entries = successors = predecessors = last_incoming = 0;
      is_done = false;
    }
    Entry& slot(State to) {
      for (std::size_t hash = to * 0x9E3779B97F4A7C15 >> 32U;; ++hash) {
        Entry& entry = row[hash & (row.size() - 1)];
        if (entry.to == to || entry.to == kEmpty) return entry;
      }
    }
  };

  /// A linked list of predecessors, which ends at 0.
  struct Incoming {
    State from = 0;
    std::uint32_t previous = 0;
  };

  /// Its factors are the weights to earlier pivots, and then the chances to later ones.
  struct Pivot {
    State index;
    std::uint32_t first;
    std::uint32_t middle;
    std::uint32_t end;
    Number inverse;
  };

  /// Calls `visit(from, to, weight)`, with the component's size for a way out. A row ends with its
  /// leak, whose `to` is kEmpty.
  static void for_each_link(const Component& component, ExactRows<Number>& rows,
                            const auto& visit) {
    for (State from = 0; from < component.size(); ++from) {
      const ExactRow<Number>& row = rows(component.state(from));
      for (std::size_t i = 0; i < row.to.size(); ++i) {
        const State to = std::min(component.index_of(row.to[i]), component.size());
        if (to != from) visit(from, to, row.weights[i]);
      }
      visit(from, kEmpty, row.leak);
    }
  }

  [[nodiscard]] std::span<const Entry> earlier(const Pivot& pivot) const {
    return std::span(factors_).subspan(pivot.first, pivot.middle - pivot.first);
  }
  [[nodiscard]] std::span<const Entry> later(const Pivot& pivot) const {
    return std::span(factors_).subspan(pivot.middle, pivot.end - pivot.middle);
  }

  void solve_transposed(const auto& at) const {
    for (const Pivot& pivot : pivots_) {
      for (const Entry& entry : later(pivot)) at(entry.to) += entry.weight * at(pivot.index);
    }
    for (auto pivot = pivots_.rbegin(); pivot != pivots_.rend(); ++pivot) {
      const Number& value = at(pivot->index) *= pivot->inverse;
      for (const Entry& entry : earlier(*pivot)) at(entry.to) += entry.weight * value;
    }
  }

  [[nodiscard]] double work_of(State index) const {
    return static_cast<double>(nodes_[index].predecessors) * nodes_[index].successors;
  }
  void enqueue(State index) {
    if (!nodes_[index].is_done) queue_.emplace(work_of(index), index);
  }

  /// A new one is 0. No row holds its loop, since the rest makes up what that lacks of 1.
  Number& weight(State from, State to) {
    Node& node = nodes_[from];
    if (Entry& entry = node.slot(to); entry.to == to) return entry.weight;
    if (4 * ++node.entries > 3 * node.row.size()) {
      spare_.assign(2 * node.row.size(), {});
      spare_.swap(node.row);
      for (Entry& entry : spare_) {
        if (entry.to != kEmpty) std::swap(node.slot(entry.to), entry);
      }
    }
    ++node.successors;
    ++nodes_[to].predecessors;
    incoming_.push_back({from, std::exchange(nodes_[to].last_incoming, incoming_.size())});
    Entry& entry = node.slot(to);
    entry.to = to;
    return entry.weight;
  }

  /// Moves the state's row into the factors.
  const Pivot& add_pivot(State index) {
    Node& node = nodes_[index];
    const auto first = static_cast<std::uint32_t>(factors_.size());
    const std::uint32_t middle = first + node.entries - node.successors;
    factors_.resize(first + node.entries);
    Number outflow = node.exit;
    std::uint32_t next_earlier = first;
    std::uint32_t next_later = middle;
    for (Entry& entry : node.row) {
      if (entry.to == kEmpty) continue;
      if (!nodes_[entry.to].is_done) outflow += entry.weight;
      factors_[nodes_[entry.to].is_done ? next_earlier++ : next_later++] = std::move(entry);
    }
    if (size_ > kMostReused) node.row = std::vector<Entry>();
    const Pivot& pivot = pivots_.emplace_back(Pivot{index, first, middle, next_later, 1 / outflow});
    for (Entry& entry : std::span(factors_).subspan(middle)) entry.weight *= pivot.inverse;
    node.exit *= pivot.inverse;
    return pivot;
  }

  void eliminate(State index) {
    work_ += work_of(index) + 1;
    const std::span<const Entry> onward = later(add_pivot(index));
    Node& node = nodes_[index];
    node.is_done = true;
    const bool is_queued = next_ == size_;
    for (std::uint32_t link = node.last_incoming; link != 0; link = incoming_[link].previous) {
      const State from = incoming_[link].from;
      if (nodes_[from].is_done) continue;
      const Number through = nodes_[from].slot(index).weight;
      for (const Entry& entry : onward) {
        if (entry.to != from) weight(from, entry.to) += through * entry.weight;
      }
      nodes_[from].exit += through * node.exit;
      --nodes_[from].successors;
      if (is_queued) enqueue(from);
    }
    for (const Entry& entry : onward) {
      --nodes_[entry.to].predecessors;
      if (is_queued) enqueue(entry.to);
    }
  }

  using Candidate = std::pair<double, State>;
  State size_ = 0;
  /// The first state that has not had its turn without the queue.
  State next_ = 0;
  std::vector<Node> nodes_;
  /// The links of the last component, if it was small.
  std::vector<Entry> loaded_;
  std::vector<Entry> spare_;
  std::vector<Incoming> incoming_;
  std::priority_queue<Candidate, std::vector<Candidate>, std::greater<>> queue_;
  std::vector<Pivot> pivots_;
  std::vector<Entry> factors_;
  double work_ = 0;
  double next_poll_ = 0;
};

}  // namespace knightwalk::exact_detail
