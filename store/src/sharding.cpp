// A deal lists, for each item of a request, the number of the shard that gets each of its equal
// parts, and then 0. Items that are answered together count as one.
#include <algorithm>
#include <cmath>

#include "knightwalk/sim/passes.hpp"
#include "store/src/executors.hpp"

namespace knightwalk::store_detail {
namespace {

std::uint64_t grains_of(const WorkRequest& work, std::size_t item) {
  return (work.range_of(item).end + work.grain_of(item) - 1) / work.grain_of(item);
}

WalkRange part_of(const WorkRequest& work, std::size_t item, std::uint64_t part,
                  std::uint64_t parts) {
  const auto edge = [&](std::uint64_t index) {
    return std::min(work.range_of(item).end,
                    grains_of(work, item) * index / parts * work.grain_of(item));
  };
  return {edge(part), edge(part + 1)};
}

/// Of that range of the item, and of all that are answered with it.
double group_seconds(const WorkRequest& work, std::size_t item, std::size_t end, WalkRange range) {
  return static_cast<double>(range.size()) * work.unit_seconds(item) *
         static_cast<double>(end - item);
}

/// Cuts large items into parts, and gives each to the shard with the least so far. It goes by
/// estimates alone, so all shards of one version deal alike.
Division deal(const WorkRequest& work, std::vector<double> loads) {
  double seconds = 0;
  for (const WorkRequest::Item& item : work.items) seconds += item.seconds;
  const double part_seconds = seconds / static_cast<double>(20 * loads.size());
  Division owners;
  for (std::size_t item = 0, end = 0; item < work.items.size(); item = end) {
    end = group_end(work, item);
    const double wanted =
        std::ceil(group_seconds(work, item, end, work.range_of(item)) / part_seconds);
    const auto parts = std::min<std::uint64_t>(
        {grains_of(work, item), loads.size(), static_cast<std::uint64_t>(std::max(1.0, wanted))});
    for (std::uint64_t part = 0; part < parts; ++part) {
      const auto lightest = std::ranges::min_element(loads);
      *lightest += group_seconds(work, item, end, part_of(work, item, part, parts));
      owners.push_back(lightest - loads.begin() + 1);
    }
    owners.push_back(0);
  }
  return owners;
}

}  // namespace

std::vector<WorkPiece> dealt_to(std::uint64_t number, std::vector<double>& loads, Plan* plan,
                                const WorkRequest& work, std::span<const WorkPiece> pieces) {
  if (loads.size() == 1) return {pieces.begin(), pieces.end()};
  // Whole items are dealt, since shards differ in the pieces that their stores lack.
  Fingerprint request;
  request.add(loads.size());
  for (std::size_t item = 0; item < work.items.size(); ++item)
    request.add(job_name(work, item)).add(work.range_of(item).end);
  const Division owners =
      planned(plan, {"shards", request.value()}, [&] { return deal(work, loads); });
  std::vector<std::vector<WalkRange>> own;
  for (auto owner = owners.begin(); owner < owners.end() && own.size() < work.items.size();
       ++owner) {
    const std::size_t item = own.size();
    const std::size_t end = group_end(work, item);
    const std::uint64_t parts = std::find(owner, owners.end(), 0) - owner;
    std::vector<WalkRange> ranges;
    for (std::uint64_t part = 0; part < parts; ++part, ++owner) {
      const WalkRange range = part_of(work, item, part, parts);
      loads.at(*owner - 1) += group_seconds(work, item, end, range);
      if (*owner == number) ranges.push_back(range);
    }
    own.resize(end, ranges);
  }
  std::vector<WorkPiece> kept;
  for (const WorkPiece& piece : pieces) {
    for (const WalkRange range : own.at(piece.item)) {
      const WalkRange both{std::max(range.first, piece.range.first),
                           std::min(range.end, piece.range.end)};
      if (both.first < both.end) kept.push_back({piece.item, both});
    }
  }
  return kept;
}

}  // namespace knightwalk::store_detail
