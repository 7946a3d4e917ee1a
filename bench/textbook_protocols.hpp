/// Loops written by hand for two models of the Quantitative Verification Benchmark Set. Each
/// returns the share of its walks that reach the target.
#pragma once

#include <cstdint>

namespace knightwalk::bench {

/// Crowds, whose target is that the sender is seen twice.
[[nodiscard]] double textbook_crowds(int runs, int size, std::int64_t walks);
/// NAND multiplexing, whose target is that under a tenth of the outputs are wrong.
[[nodiscard]] double textbook_nand(int gates, int restoring_stages, std::int64_t walks);

}  // namespace knightwalk::bench
