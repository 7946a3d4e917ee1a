/// Judges the answers to a chunk, on all threads.
#pragma once

#include <deque>
#include <functional>
#include <span>
#include <vector>

#include "knightwalk/subjects/replies.hpp"
#include "validate/src/reference_data.hpp"

namespace knightwalk::validate_detail {

using TakeCase = std::function<void(const JudgedCase&)>;

struct AnsweredBatch {
  const Batch* batch = nullptr;
  /// The number of its first start in the stretch.
  std::size_t first_start = 0;
  /// For each solver. Only a lone solver's are ever cut short.
  std::vector<Replies> replies{};
};

/// The verdicts, and the order in which cases are handed on, never depend on the threads.
class ChunkJudge {
 public:
  /// The first three must outlive it. Throws as a Judge does.
  ChunkJudge(const Cases& cases, const ValidateOptions& options,
             const std::vector<PlannedMethod>& methods, std::size_t solvers);

  void judge(std::span<const AnsweredBatch> chunk, const ReferenceData& reference,
             const TakeCase& take);

  /// For each solver, of the cases so far.
  [[nodiscard]] const std::vector<Verdict>& verdicts() const { return verdicts_; }
  /// For use between chunks.
  [[nodiscard]] Judge& judge() { return judges_.front(); }

 private:
  /// Some cases of one batch, numbered by start and then by steps.
  struct Task {
    const AnsweredBatch* answered;
    std::size_t first;
    std::size_t end;
    std::vector<Verdict> verdicts{};
    /// Those to hand on.
    std::vector<JudgedCase> listed{};
  };

  void run(Task& task, const ReferenceData& reference, Judge& judge, bool is_taken) const;

  const Cases* cases_;
  const ValidateOptions* options_;
  /// One for each thread.
  std::deque<Judge> judges_;
  std::vector<Verdict> verdicts_;
};

}  // namespace knightwalk::validate_detail
