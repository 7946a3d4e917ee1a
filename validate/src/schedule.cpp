#include "validate/src/schedule.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "knightwalk/base/resources.hpp"
#include "sim/src/cost.hpp"

namespace knightwalk::validate_detail {

namespace {

constexpr Chunks::Limits kChunkLimits{.cases = 1U << 18U};
/// A stretch takes about 45 bytes for a case, and 500 for a start.
constexpr Chunks::Limits kStretchLimits{.cases = 1U << 22U, .starts = 1U << 17U, .is_even = true};

ValidationCost batch_cost(const Batch& batch, const std::vector<PlannedMethod>& methods,
                          CostModel model) {
  constexpr double kSecondsToJudge = 1e-7;
  // No other method can stand in for the table.
  const double table =
      with_remedy("a validation needs it, so ask for fewer steps or a smaller board or chain",
                  [&] { return solve_seconds(batch, ExactMethod::table); });
  ValidationCost cost{
      2 * table + kSecondsToJudge * static_cast<double>(batch.starts.size() * batch.steps.size())};
  for (const PlannedMethod method : methods) {
    const Estimator& estimator = *method.estimator;

    (estimator.pass ? cost.passes : cost.walks) +=
        sim_detail::batch_seconds(batch, estimator, method.likely_walks(), model);
  }
  return cost;
}

bool is_alike(const Board& a, const Board& b) {
  return a.fingerprint() == 0 && b.fingerprint() == 0 &&
         10 * std::abs(a.rows() - b.rows()) < a.rows() &&
         10 * std::abs(a.cols() - b.cols()) < a.cols();
}

/// For each weight, which of `parts` runs of equal weight its middle falls in.
std::vector<std::uint64_t> even_parts(const std::vector<double>& weights, std::uint64_t parts) {
  const double total = std::accumulate(weights.begin(), weights.end(), 0.0);
  std::vector<std::uint64_t> found;
  double before = 0;
  for (const double weight : weights) {
    const double place = (before + weight / 2) / total * static_cast<double>(parts);
    found.push_back(std::min(static_cast<std::uint64_t>(place), parts - 1));
    before += weight;
  }
  return found;
}

}  // namespace

Schedule::Schedule(const Cases& cases, const std::vector<PlannedMethod>& methods, CostModel model) {
  for (const Grid& grid : cases.grids()) {
    require_steps_one_by_one(grid.steps.last(), "a validation");
    const std::uint64_t most = kChunkLimits.most_starts(grid.steps);
    std::uint64_t held = most;
    ValidationCost of_a_start;
    const Board* estimated = nullptr;
    for (const Board& board : grid.boards) {
      const std::uint64_t starts = StartList(board, grid.starts).size();
      // An estimate lists its starts, so of many large boards only a few get their own.
      if (estimated == nullptr || starts < 5'000 || !is_alike(board, *estimated)) {
        const Batch middle = middle_batch(grid, board, kStretchLimits);
        of_a_start = {};
        of_a_start.add(batch_cost(middle, methods, model),
                       1 / static_cast<double>(middle.starts.size()));
        estimated = &board;
      }
      for (std::uint64_t first = 0; first < starts; first += most) {
        const std::uint64_t taken = std::min(most, starts - first);
        Entry& entry =
            entries_.emplace_back(Entry{&grid, &board, first, taken, held + taken > most, {}});
        held = (entry.begins_chunk ? 0 : held) + taken;
        entry.cost.add(of_a_start, static_cast<double>(taken));
      }
    }
  }
}

Batch Schedule::Entry::batch() const {
  return {*board, grid->moves, StartList(*board, grid->starts).part(first, starts), grid->steps};
}

std::vector<std::uint64_t> Schedule::parts_of_batches(std::uint64_t parts) const {
  std::vector<double> costs;
  costs.reserve(entries_.size());
  for (const Entry& entry : entries_) costs.push_back(entry.cost.total());
  return even_parts(costs, parts);
}

double Schedule::largest_part(std::uint64_t parts) const {
  std::vector<double> costs(parts);
  std::size_t batch = 0;
  for (const std::uint64_t part : parts_of_batches(parts))
    costs[part] += entries_[batch++].cost.total();
  return *std::max_element(costs.begin(), costs.end());
}

void Schedule::keep(GridPart part, const std::vector<std::uint64_t>& parts_of_batches) {
  const auto own = std::equal_range(parts_of_batches.begin(), parts_of_batches.end(), part.index);
  entries_ = {entries_.begin() + (own.first - parts_of_batches.begin()),
              entries_.begin() + (own.second - parts_of_batches.begin())};
  if (!entries_.empty()) entries_.front().begins_chunk = true;
}

ValidationCost Schedule::cost() const {
  ValidationCost sum;
  for (const Entry& entry : entries_) sum.add(entry.cost);
  return sum;
}

Batches Schedule::batches() const {
  return [this, next = std::size_t{0}]() mutable {
    return next < entries_.size() ? std::optional(entries_[next++].batch()) : std::nullopt;
  };
}

void Schedule::for_each_stretch(const std::function<void(const Stretch&)>& visit) const {
  // Of each chunk: its first batch, and the share of a stretch that it fills.
  std::vector<std::size_t> firsts;
  std::vector<double> sizes;
  for (std::size_t batch = 0; batch < entries_.size(); ++batch) {
    const Entry& entry = entries_[batch];
    if (entry.begins_chunk) firsts.push_back(batch);
    sizes.resize(firsts.size());
    sizes.back() += static_cast<double>(entry.starts) /
                    static_cast<double>(kStretchLimits.most_starts(entry.grid->steps));
  }
  firsts.push_back(entries_.size());
  const std::vector<std::uint64_t> stretches = even_parts(
      sizes,
      static_cast<std::uint64_t>(std::ceil(std::accumulate(sizes.begin(), sizes.end(), 0.0))));
  for (std::size_t first = 0, end = 0; first < stretches.size(); first = end) {
    while (end < stretches.size() && stretches[end] == stretches[first]) ++end;
    visit(stretch_of(std::span(entries_).subspan(firsts[first], firsts[end] - firsts[first])));
  }
}

Stretch Schedule::stretch_of(std::span<const Entry> entries) {
  Stretch stretch;
  const Board* previous = nullptr;
  for (const Entry& entry : entries) {
    if (entry.begins_chunk) stretch.chunks.emplace_back();
    const Batch& batch = stretch.chunks.back().batches.emplace_back(entry.batch());
    stretch.chunks.back().cost.add(entry.cost);
    stretch.cost.add(entry.cost);
    if (std::exchange(previous, entry.board) != entry.board)
      stretch.batches.push_back({batch.board, batch.moves, {}, batch.steps});
    std::vector<Start>& starts = stretch.batches.back().starts;
    starts.insert(starts.end(), batch.starts.begin(), batch.starts.end());
  }
  return stretch;
}

}  // namespace knightwalk::validate_detail
