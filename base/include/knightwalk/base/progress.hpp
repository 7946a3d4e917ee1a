/// Watching long calls, and stopping them. The shares are estimates.
#pragma once

#include <algorithm>
#include <functional>
#include <utility>

namespace knightwalk {

/// Told the share of the work that is done, from 0 to 1. May be empty.
///
/// It is called often, and only on the thread that started the work. If it throws, the work stops
/// and the exception reaches the caller.
using Progress = std::function<void(double done)>;

/// Divides the progress of some work among its stages, by their costs.
class Stages {
 public:
  Stages(Progress whole, double total_cost) : whole_(std::move(whole)), total_cost_(total_cost) {}

  /// The progress of the stage that comes next.
  [[nodiscard]] Progress next(double cost) {
    const double from = done_;
    done_ = std::min(1.0, done_ + cost / total_cost_);
    if (!whole_) return {};
    return [whole = whole_, from, to = done_](double done) { whole(from + done * (to - from)); };
  }

 private:
  Progress whole_;
  double total_cost_;
  double done_ = 0;
};

}  // namespace knightwalk
