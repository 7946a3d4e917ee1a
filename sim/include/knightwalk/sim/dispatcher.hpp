/// The executor that a run's options name.
#pragma once

#include <span>

#include "knightwalk/sim/executor.hpp"
#include "knightwalk/sim/plan.hpp"

namespace knightwalk {

/// Raised whenever a seed would give other counts. Stores mark their work with it.
inline constexpr int kStreamsVersion = 3;

/// Decides where a run's walks are done and kept. Unless execute() is overridden, they are done
/// here.
class Dispatcher : public Executor {
 public:
  void execute(const WorkRequest& work, std::span<const WorkPiece> pieces, const Take& take,
               const Progress& progress) override {
    local_executor().execute(work, pieces, take, progress);
  }

  /// The plan that the run follows, and adds its new decisions to. Null if none is kept.
  [[nodiscard]] virtual Plan* plan() { return nullptr; }
};

/// The dispatcher, or the local executor if that is null.
[[nodiscard]] inline Executor& executor_of(Dispatcher* dispatcher) {
  return dispatcher != nullptr ? *dispatcher : local_executor();
}

[[nodiscard]] inline Plan* plan_of(Dispatcher* dispatcher) {
  return dispatcher != nullptr ? dispatcher->plan() : nullptr;
}

}  // namespace knightwalk
