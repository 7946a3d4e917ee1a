/// A solver's answers to a batch, of which it may have given only the first few.
#pragma once

#include <cstddef>
#include <memory>
#include <optional>
#include <utility>

#include "knightwalk/subjects/solver.hpp"

namespace knightwalk::subjects_detail {

struct Replies {
  /// A curve for each start, with 0 where there is no answer.
  Solver::Answers answers;
  /// How many there are, in the order in which cases are asked: by steps, and then by starts.
  std::size_t count = 0;
  /// Present if the rest are lacking because the solver broke. Otherwise a store lacks them.
  std::optional<SolverError> error{};

  [[nodiscard]] bool has(std::size_t start, std::size_t step) const {
    return step * answers.size() + start < count;
  }
};

/// What a solver throws so that the answers that it has already given are judged.
class CutShort : public SolverError {
 public:
  CutShort(const SolverError& cause, Replies replies)
      : SolverError(cause), replies_(std::make_shared<const Replies>(std::move(replies))) {}

  [[nodiscard]] const Replies& replies() const { return *replies_; }

 private:
  std::shared_ptr<const Replies> replies_;
};

/// Asks a batch, and never throws SolverError.
[[nodiscard]] inline Replies replies_to(const Batch& batch, const Solver::BatchFunction& ask,
                                        const Progress& progress) {
  try {
    return {ask(batch, progress), batch.starts.size() * batch.steps.size()};
  } catch (const CutShort& cut) {
    return cut.replies();
  } catch (const SolverError& error) {
    return {Solver::Answers(batch.starts.size(), {batch.steps}), 0, error};
  }
}

}  // namespace knightwalk::subjects_detail
