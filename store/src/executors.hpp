/// The three stages through which a Coordinator passes its work: the store, the shard and the
/// workers.
#pragma once

#include <vector>

#include "store/src/ledger.hpp"

namespace knightwalk::store_detail {

/// The same in every store. A count in blocks leaves its walks out, for more of them only add
/// blocks.
[[nodiscard]] std::string job_name(const WorkRequest& work, std::size_t item);

/// Those of `stored`, which are in order, that cover the most of `total` walks without overlapping.
/// A partial block counts only at the very end. Stored ranges may overlap, for rounds end where the
/// clock says.
[[nodiscard]] std::vector<WalkRange> best_cover(std::vector<WalkRange> stored, std::uint64_t total,
                                                std::uint64_t grain);

/// What `cover`, which is in order, leaves of `wanted`. A partial block stands alone, so that the
/// rest is still of use if the walks are raised.
[[nodiscard]] std::vector<WalkRange> gaps_in(WalkRange wanted, const std::vector<WalkRange>& cover,
                                             std::uint64_t grain);

using DoPieces = std::function<void(std::span<const WorkPiece>, const Executor::Take&)>;

/// Hands over what the ledger holds, passes the rest to `next`, and adds that to the ledger if it
/// can.
void run_cached(Ledger& ledger, const WorkRequest& work, std::span<const WorkPiece> pieces,
                const Executor::Take& take, const DoPieces& next);

/// The parts of the pieces that the plan deals to the shard with that number. `loads` holds the
/// estimated cost that each shard has been dealt so far.
[[nodiscard]] std::vector<WorkPiece> dealt_to(std::uint64_t number, std::vector<double>& loads,
                                              Plan* plan, const WorkRequest& work,
                                              std::span<const WorkPiece> pieces);

/// Works in rounds of about a second, here and on the workers, so that results arrive steadily.
/// `pace` is the estimated seconds that a thread gets in a round, and is corrected by the clock.
void run_in_rounds(const WorkerPool& workers, double& pace, const WorkRequest& work,
                   std::span<const WorkPiece> pieces, const Executor::Take& take,
                   const Progress& progress);

/// A validation of a built-in solver, of which each process solves, simulates and judges a part.
/// `take` gets only the cases that do not pass.
[[nodiscard]] Verdict validate_on(const WorkerPool& workers, const Run& run,
                                  const std::function<void(const JudgedCase&)>& take,
                                  const Progress& progress);

}  // namespace knightwalk::store_detail
