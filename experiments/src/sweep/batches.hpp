#pragma once

#include "knightwalk/base/resources.hpp"
#include "knightwalk/model/chunks.hpp"

namespace knightwalk::experiments_detail {

inline constexpr std::uint64_t kCasesTogether = 1U << 22U;

/// For work that is done batch by batch. Each batch of a board repeats the pass over it, so they
/// hold many cases.
inline void for_each_batch(const Grid& grid, std::uint64_t most_cases,
                           const Chunks::Seconds& seconds,
                           const std::function<void(const Batch&, const Progress&)>& visit,
                           const Progress& progress) {
  const Chunks chunks(grid, {.cases = most_cases, .starts = 1U << 20U}, seconds);
  require_time(chunks.seconds(), "this grid", "ask for fewer boards, starts or steps");
  const auto visit_chunk = [&](std::span<const Batch> chunk, const Progress& chunk_progress) {
    Stages stages(chunk_progress, sum_over_batches(chunk, seconds));
    for (const Batch& batch : chunk) visit(batch, stages.next(seconds(batch)));
  };
  chunks.for_each(visit_chunk, progress);
}

}  // namespace knightwalk::experiments_detail
