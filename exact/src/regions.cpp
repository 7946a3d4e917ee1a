#include "exact/src/regions.hpp"

#include <algorithm>
#include <functional>
#include <numeric>
#include <span>

#include "exact/src/window.hpp"

namespace knightwalk::exact_detail {
namespace {

/// Below this many cells for each start, there is too little between the starts to save.
constexpr double kSparseCells = 16;

/// Cuts the starts across the longer side of their box, and keeps the cut if it saves cells.
std::vector<Region> divided(const Batch& batch, std::span<std::size_t> starts) {
  const auto cell_of = [&](std::size_t start) { return batch.starts[start].cell(); };
  Window box{cell_of(starts.front()), cell_of(starts.front())};
  for (const std::size_t start : starts) box.stretch_to(cell_of(start));
  const auto cells = static_cast<double>(
      within_reach(batch.board, box, offsets_of(batch.moves), batch.steps.last()).cells());
  if (box.cells() > 1 && cells > kSparseCells * static_cast<double>(starts.size())) {
    int Cell::*const axis = box.rows() > box.cols() ? &Cell::row : &Cell::col;
    const int middle = (box.first.*axis + box.last.*axis) / 2;
    const auto second = std::partition(starts.begin(), starts.end(), [&](std::size_t start) {
      return cell_of(start).*axis <= middle;
    });
    std::vector<Region> parts = divided(batch, {starts.begin(), second});
    for (Region& part : divided(batch, {second, starts.end()})) parts.push_back(std::move(part));
    if (cells_in(parts) < cells) return parts;
  }
  return {{{starts.begin(), starts.end()}, cells}};
}

}  // namespace

std::vector<Region> regions_of(const Batch& batch) {
  Region all{std::vector<std::size_t>(batch.starts.size()),
             static_cast<double>(within_reach(batch).cells())};
  std::iota(all.starts.begin(), all.starts.end(), 0);
  if (batch.starts.empty() ||
      std::any_of(batch.starts.begin(), batch.starts.end(), std::mem_fn(&Start::is_uniform))) {
    return {std::move(all)};
  }
  return divided(batch, all.starts);
}

double cells_in(const std::vector<Region>& regions) {
  double cells = 0;
  for (const Region& region : regions) cells += region.cells;
  return cells;
}

}  // namespace knightwalk::exact_detail
