/// Solves a chain's equations to a proved relative error.
#pragma once

#include <map>
#include <optional>
#include <queue>
#include <utility>

#include "exact/src/chain/equations.hpp"

namespace knightwalk::exact_detail {

/// Gaussian elimination in the form of Grassmann, Taksar and Heyman, which never subtracts. So its
/// relative error is at most a few times the unknowns cubed, in units of the last bit, however long
/// a walk lasts (O'Cinneide, 1993). States with few neighbours go first, which keeps the rows
/// short.
template <class Number>
class StateElimination {
 public:
  static constexpr double kBytesPerEntry = 160;

  explicit StateElimination(const Equations& equations) : nodes_(equations.states.size()) {
    for (State place = 0; place < nodes_.size(); ++place) {
      const WholeRow row(*equations.chain, equations.states[place]);
      const std::span<const State> to = equations.chain->row(equations.states[place]).to;
      mpz_class leaving = row.total;
      for (std::size_t i = 0; i < to.size(); ++i) {
        const State next = equations.places[to[i]];
        if (next == Equations::kKnown) continue;
        leaving -= row.weights[i];
        add(place, next, quotient<Number>(row.weights[i], row.total));
      }
      nodes_[place].leaving = quotient<Number>(leaving, row.total);
    }
    for (State place = 0; place < nodes_.size(); ++place) queue_.emplace(work_of(place), place);
  }

  /// Goes on until it has done that many products in all, or memory runs short. Returns whether it
  /// has finished.
  bool run(double most_work, const Progress& progress) {
    while (order_.size() < nodes_.size()) {
      const auto [work, place] = queue_.top();
      // A state is queued again whenever its work changes.
      if (nodes_[place].is_done || work != work_of(place)) {
        queue_.pop();
        continue;
      }
      if (work_ + work > most_work) return false;
      if (work_ + work >= next_poll_) {
        if (!fits_memory(2 * kBytesPerEntry * (entries_ + work))) return false;
        if (progress)
          progress(static_cast<double>(order_.size()) / static_cast<double>(nodes_.size()));
        next_poll_ = work_ + 1e5;
      }
      work_ += work + 1;
      eliminate(place);
    }
    return true;
  }

  /// Once it has finished.
  [[nodiscard]] std::vector<Number> solve(std::vector<Number> b) const {
    for (const State place : order_) {
      for (const auto& entry : nodes_[place].multipliers) b[entry.first] += entry.second * b[place];
    }
    for (std::size_t turn = order_.size(); turn-- > 0;) {
      const State place = order_[turn];
      for (const auto& entry : nodes_[place].row) b[place] += entry.second * b[entry.first];
      b[place] /= nodes_[place].leaving;
    }
    return b;
  }

 private:
  struct Node {
    /// The chances to other unknowns.
    std::map<State, Number> row;
    /// The chance to leave the unknowns. Once it is done, the chance to leave this one.
    Number leaving = quotient<Number>(0, 1);
    /// It keeps those that are done, unlike their count.
    std::vector<State> predecessors;
    std::size_t predecessor_count = 0;
    std::vector<std::pair<State, Number>> multipliers;
    bool is_done = false;
  };

  [[nodiscard]] double work_of(State place) const {
    return static_cast<double>(nodes_[place].predecessor_count * nodes_[place].row.size());
  }

  /// A loop is left out, since what it lacks of 1 is the sum of the rest.
  void add(State from, State to, const Number& chance) {
    if (from == to) return;
    const auto [entry, is_new] = nodes_[from].row.try_emplace(to, chance);
    if (!is_new) {
      entry->second += chance;
      return;
    }
    nodes_[to].predecessors.push_back(from);
    ++nodes_[to].predecessor_count;
    ++entries_;
  }

  void eliminate(State place) {
    Node& node = nodes_[place];
    const Number leaving_all = node.leaving;
    for (const auto& entry : node.row) node.leaving += entry.second;
    Number product = leaving_all;
    for (const State from : std::exchange(node.predecessors, {})) {
      if (nodes_[from].is_done) continue;
      const Number multiplier = nodes_[from].row.extract(place).mapped() / node.leaving;
      for (const auto& entry : node.row)
        add(from, entry.first, product = multiplier * entry.second);
      nodes_[from].leaving += multiplier * leaving_all;
      node.multipliers.emplace_back(from, multiplier);
      queue_.emplace(work_of(from), from);
    }
    for (const auto& entry : node.row) {
      --nodes_[entry.first].predecessor_count;
      queue_.emplace(work_of(entry.first), entry.first);
    }
    node.is_done = true;
    order_.push_back(place);
  }

  using Candidate = std::pair<double, State>;
  std::vector<Node> nodes_;
  std::priority_queue<Candidate, std::vector<Candidate>, std::greater<>> queue_;
  std::vector<State> order_;
  double entries_ = 0;
  double work_ = 0;
  double next_poll_ = 0;
};

/// Elimination is quick where it keeps the rows
/// short, and iteration where walks end soon, so the two take turns with ever more time.
class ProvedSolver {
 public:
  /// The equations must outlive it.
  ProvedSolver(const Equations& equations, Progress progress)
      : equations_(&equations), progress_(std::move(progress)) {}

  /// Every unknown must come out above 0, and `error` be at least elimination's, which is 1e-32.
  /// Throws TooExpensive if neither method gets there.
  [[nodiscard]] LongVector solve(const LongVector& b, double error);

 private:
  const Equations* equations_;
  Progress progress_;
  std::optional<StateElimination<mpf_class>> elimination_;
  /// Each round allows four times the work of the last.
  int round_ = 0;
};

}  // namespace knightwalk::exact_detail
