#pragma once

#include "base/src/resources.hpp"
#include "model/src/chunks.hpp"

namespace knightwalk::experiments_detail {

inline constexpr std::uint64_t kCasesTogether = 1U << 22U;

/// For work that is done batch by batch. Each batch of a board repeats the pass over it, so they
/// hold many cases.
inline void for_each_batch(const Grid& grid, std::uint64_t most_cases,
                           const model_detail::Chunks::Seconds& seconds,
                           const std::function<void(const Batch&, const Progress&)>& visit,
                           const Progress& progress) {
  const model_detail::Chunks chunks(grid, {.cases = most_cases, .starts = 1U << 20U}, seconds);
  base_detail::require_time(chunks.seconds(), "this grid", "ask for fewer boards, starts or steps");
  const auto visit_chunk = [&](std::span<const Batch> chunk, const Progress& chunk_progress) {
    Stages stages(chunk_progress, model_detail::sum_over_batches(chunk, seconds));
    for (const Batch& batch : chunk) visit(batch, stages.next(seconds(batch)));
  };
  chunks.for_each(visit_chunk, progress);
}

}  // namespace knightwalk::experiments_detail
