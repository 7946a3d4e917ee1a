#pragma once

#include <optional>
#include <utility>

#include "knightwalk/subjects/solver.hpp"

namespace knightwalk::subjects_detail {

/// The cases of a run in the order in which they are asked. A copy goes on from the same place.
class CaseStream {
 public:
  explicit CaseStream(Solver::Upcoming upcoming)
      : upcoming_(std::move(upcoming)), batch_(upcoming_()) {}

  [[nodiscard]] bool is_done() const { return !batch_; }
  [[nodiscard]] Problem current() const {
    return batch_->problem(index_ % batch_->starts.size(), index_ / batch_->starts.size());
  }
  void advance() {
    if (++index_ < batch_->starts.size() * batch_->steps.size()) return;
    index_ = 0;
    batch_ = upcoming_();
  }

 private:
  Solver::Upcoming upcoming_;
  std::optional<Batch> batch_;
  std::size_t index_ = 0;
};

}  // namespace knightwalk::subjects_detail
