#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "store/src/codec.hpp"
#include "store/src/executors.hpp"

namespace knightwalk::store_detail {

std::vector<WalkRange> best_cover(std::vector<WalkRange> stored, std::uint64_t total,
                                  std::uint64_t grain) {
  std::erase_if(stored, [&](WalkRange range) {
    return range.first >= range.end || range.end > total || range.first % grain != 0 ||
           (range.end % grain != 0 && range.end != total);
  });
  const auto next_after = [&](std::size_t index) -> std::size_t {
    return std::lower_bound(stored.begin(), stored.end(), WalkRange{stored[index].end, 0}) -
           stored.begin();
  };
  // The most that the ranges from each one on can cover.
  std::vector<std::uint64_t> most(stored.size() + 1);
  for (std::size_t i = stored.size(); i-- > 0;) {
    most[i] = std::max(most[i + 1], stored[i].end - stored[i].first + most[next_after(i)]);
  }
  std::vector<WalkRange> cover;
  for (std::size_t i = 0; i < stored.size();) {
    const bool is_taken = most[i] > most[i + 1];
    if (is_taken) cover.push_back(stored[i]);
    i = is_taken ? next_after(i) : i + 1;
  }
  return cover;
}

std::vector<WalkRange> gaps_in(WalkRange wanted, const std::vector<WalkRange>& cover,
                               std::uint64_t grain) {
  std::vector<WalkRange> gaps;
  const auto leave_up_to = [&](std::uint64_t end) {
    end = std::min(end, wanted.end);
    for (const std::uint64_t cut : {end - end % grain, end}) {
      if (wanted.first < cut) gaps.push_back({std::exchange(wanted.first, cut), cut});
    }
  };
  for (const WalkRange range : cover) {
    leave_up_to(range.first);
    wanted.first = std::max(wanted.first, range.end);
  }
  leave_up_to(wanted.end);
  return gaps;
}

std::string job_name(const WorkRequest& work, std::size_t item) {
  const SimJob& job = work.items[item].job;
  return fmt::format("{} {:016x} {} {}", work.estimator->name, fingerprint_of(job),
                     work.items[item].replicate,
                     work.estimator->budget.block_walks ? 0 : job.walks);
}

void run_cached(Ledger& ledger, const WorkRequest& work, std::span<const WorkPiece> pieces,
                const Executor::Take& take, const DoPieces& next) {
  // For each item, last first.
  std::vector<std::vector<WalkRange>> stored(work.items.size());
  std::vector<WorkPiece> lacking;
  for (const WorkPiece& piece : pieces) {
    const std::uint64_t grain = work.grain_of(piece.item);
    std::vector<WalkRange> held = ledger.ranges_of(job_name(work, piece.item));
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
      const Json record = ledger.record(job_name(work, item), piece.range);
      take(piece, decoded_result(record.at("values").get_ref<const std::string&>(), work, piece));
    }
  };
  const auto keep = [&](const WorkPiece& piece, PieceResult result) {
    if (ledger.can_write())
      ledger.add(job_name(work, piece.item), piece.range, {{"values", encoded(result)}});
    take_stored_before(piece.item, piece.range.first);
    take(piece, std::move(result));
  };
  next(lacking, keep);
  for (std::size_t item = 0; item < stored.size(); ++item)
    take_stored_before(item, work.range_of(item).end);
}

}  // namespace knightwalk::store_detail
