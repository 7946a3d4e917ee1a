/// What can be proved of whether walks end, before any is taken.
#pragma once

#include <vector>

#include "knightwalk/model/model.hpp"

namespace knightwalk::sim_detail {

/// A bound on the mean length of a walk, wherever it begins. It is infinite unless the edges of a
/// board prove one.
[[nodiscard]] double longest_mean_length(const Model& model);

/// The states where walks cannot end, by the stepper's numbers. None is known on a model that is
/// too large to search, or lists no states.
class TrapSearch {
 public:
  static constexpr double kMostTransitions = 3e7;

  TrapSearch(const Model& model, bool is_listed);

  /// Whether its walks can reach no target, or without targets cannot be lost.
  [[nodiscard]] bool is_settled(State state) const {
    return !is_settled_.empty() && is_settled_[state + 1];
  }
  [[nodiscard]] bool may_last(State state) const {
    return !may_last_.empty() && may_last_[state + 1];
  }
  /// A chain's crowd knows its absorbing states, but no crowd knows any other trap.
  [[nodiscard]] bool holds_crowds() const { return holds_crowds_; }

 private:
  /// By the numbers of a whole Network.
  std::vector<bool> is_settled_;
  std::vector<bool> may_last_;
  bool holds_crowds_ = false;
};

}  // namespace knightwalk::sim_detail
