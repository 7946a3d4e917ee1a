#include <fmt/format.h>

#include <algorithm>

#include "store/src/codec.hpp"
#include "store/src/executors.hpp"
#include "store/src/walk_ranges.hpp"

namespace knightwalk::store_detail {
namespace {

/// A count in blocks leaves its walks out, for more of them only add blocks.
std::string job_name(const WorkRequest& work, std::size_t item) {
  const SimJob& job = work.items[item].job;
  return fmt::format("{} {:016x} {} {}", work.estimator->name,
                     fingerprint_of(job.board, job.moves, {&job.start, 1}, job.steps),
                     work.items[item].replicate, work.estimator->block_walks ? 0 : job.walks);
}

}  // namespace

void CachingExecutor::execute(const WorkRequest& work, std::span<const WorkPiece> pieces,
                              const Take& take, const Progress& progress) {
  // For each item, last first.
  std::vector<std::vector<WalkRange>> stored(work.items.size());
  std::vector<WorkPiece> lacking;
  for (const WorkPiece& piece : pieces) {
    const std::uint64_t grain = work.grain_of(piece.item);
    std::vector<WalkRange> held = ledger_->ranges_of(job_name(work, piece.item));
    std::erase_if(held, [&](WalkRange range) { return range.first < piece.range.first; });
    held = best_cover(std::move(held), piece.range.end, grain);
    stored[piece.item].insert(stored[piece.item].begin(), held.rbegin(), held.rend());
    for (const WalkRange gap : gaps_in(piece.range, held, grain))
      lacking.push_back({piece.item, gap});
  }

  // Runs must be handed over in order, so the stored ones take their turn among the new.
  const auto take_stored_before = [&](std::size_t item, std::uint64_t first) {
    for (auto& ranges = stored[item]; !ranges.empty() && ranges.back().first < first;
         ranges.pop_back()) {
      const WorkPiece piece{item, ranges.back()};
      const Json record = ledger_->record(job_name(work, item), piece.range);
      take(piece, decoded_result(record.at("values").get_ref<const std::string&>(), work, piece));
    }
  };
  const auto keep = [&](const WorkPiece& piece, PieceResult result) {
    if (ledger_->can_write())
      ledger_->add(job_name(work, piece.item), piece.range, {{"values", encoded(result)}});
    take_stored_before(piece.item, piece.range.first);
    take(piece, std::move(result));
  };
  next_->execute(work, lacking, keep, progress);
  for (std::size_t item = 0; item < stored.size(); ++item)
    take_stored_before(item, work.range_of(item).end);
}

}  // namespace knightwalk::store_detail
