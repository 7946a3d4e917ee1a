#include "validate/src/schedule.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "knightwalk/base/resources.hpp"
#include "knightwalk/sim/cost.hpp"

namespace knightwalk::validate_detail {

namespace {

constexpr Chunks::Limits kChunkLimits{.cases = 1U << 18U};

/// A stretch takes about 45 bytes for a probability, 150 for a total, and 500 for a start.
Chunks::Limits stretch_limits(const Cases& cases) {
  const bool has_totals = std::ranges::any_of(cases.grids(), &Quantity::is_total, &Grid::quantity);
  return {.cases = 1U << (has_totals ? 20U : 22U), .starts = 1U << 17U, .is_even = true};
}

ValidationCost batch_cost(const Batch& batch, const std::vector<PlannedMethod>& methods) {
  constexpr double kSecondsToJudge = 1e-7;
  // No other method can stand in for the table.
  const double table =
      with_remedy("a validation needs it, so ask for a shorter horizon or a smaller model",
                  [&] { return solve_seconds(batch, reference_method(batch)); });
  ValidationCost cost{(batch.quantity.is_total() ? 4 : 2) * table +
                      kSecondsToJudge *
                          static_cast<double>(batch.starts.size() * batch.steps.size())};
  for (const PlannedMethod& method : methods)
    (method.is_pass ? cost.passes : cost.walks) += method.seconds(batch);
  return cost;
}

/// Whether the two differ only by a little in their size.
bool is_alike(const Model& a, const Model& b) {
  const auto is_near = [](int x, int y) { return 10 * std::abs(x - y) < x; };
  return a.fingerprint() == 0 && b.fingerprint() == 0 &&
         field_text(a, "moves") == field_text(b, "moves") &&
         std::ranges::equal(a.extent(), b.extent(), is_near);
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

PlannedMethod::PlannedMethod(SimMethod listed, std::optional<std::uint64_t> given)
    : method(std::move(listed)),
      estimator(&estimator_of(method)),
      walks(given),
      is_pass(estimator->run && estimator->run->answers_all_starts) {
  if (estimator->noise == nullptr)
    throw BadInput("the estimator has no noise model; leave its default");
  if (!is_built_in(*estimator) && !estimator->counts_survivors() && !estimator->noise->test(0.5, 0))
    runs = std::max<std::uint64_t>(estimator->budget.runs, 2);
}

double PlannedMethod::seconds(const Batch& batch) const {
  const std::uint64_t all =
      walks.value_or(estimator->budget.goes_by_cells ? kMaxWalks : kDefaultWalks);
  return static_cast<double>(runs) *
         cost_of(batch, *estimator, estimator->walks_of_a_run(all, runs)).seconds;
}

Schedule::Schedule(const Cases& cases, const std::vector<PlannedMethod>& methods, Plan* plan)
    : stretch_limits_(planned_limits(plan, "stretches", stretch_limits(cases))) {
  const auto places = places_in(cases.grids(), planned_limits(plan, "chunks", kChunkLimits));
  BatchPlace estimated;
  ValidationCost of_a_start;
  while (const std::optional<BatchPlace> place = places()) {
    const Grid& grid = *place->grid;
    // An estimate lists its starts, so of many large boards only a few get their own.
    if (place->first == 0 &&
        (estimated.grid != &grid || StartList(*place->model, grid.starts).size() < 5'000 ||
         !is_alike(*place->model, *estimated.model))) {
      if (const auto listed = grid.steps.list(); !listed.empty())
        require_steps_one_by_one(listed.back(), "a validation");
      const Batch middle = middle_batch(grid, *place->model, stretch_limits_);
      of_a_start = {};
      of_a_start.add(batch_cost(middle, methods), 1 / static_cast<double>(middle.starts.size()));
      estimated = *place;
    }
    entries_.emplace_back(Entry{*place}).cost.add(of_a_start, static_cast<double>(place->starts));
  }
}

Division Schedule::cut_into(std::uint64_t parts) const {
  std::vector<double> costs;
  costs.reserve(entries_.size());
  for (const Entry& entry : entries_) costs.push_back(entry.cost.total());
  const std::vector<std::uint64_t> owners = even_parts(costs, parts);
  Division firsts;
  for (std::uint64_t part = 0; part <= parts; ++part)
    firsts.push_back(std::ranges::lower_bound(owners, part) - owners.begin());
  return firsts;
}

double Schedule::largest_part(std::uint64_t parts) const {
  const Division firsts = cut_into(parts);
  double largest = 0;
  for (std::uint64_t part = 0; part < parts; ++part) {
    double cost = 0;
    for (std::size_t i = firsts[part]; i < firsts[part + 1]; ++i) cost += entries_[i].cost.total();
    largest = std::max(largest, cost);
  }
  return largest;
}

void Schedule::keep(std::size_t first, std::size_t end) {
  entries_.resize(std::min(end, entries_.size()));
  entries_.erase(entries_.begin(),
                 entries_.begin() + static_cast<std::ptrdiff_t>(std::min(first, entries_.size())));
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
                    static_cast<double>(stretch_limits_.most_starts(entry.grid->steps));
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
  const Model* previous = nullptr;
  for (const Entry& entry : entries) {
    if (entry.begins_chunk) stretch.chunks.emplace_back();
    const Batch& batch = stretch.chunks.back().batches.emplace_back(entry.batch());
    stretch.chunks.back().cost.add(entry.cost);
    stretch.cost.add(entry.cost);
    if (std::exchange(previous, entry.model) != entry.model)
      stretch.batches.push_back({batch.model, {}, batch.steps, batch.quantity});
    std::vector<Start>& starts = stretch.batches.back().starts;
    starts.insert(starts.end(), batch.starts.begin(), batch.starts.end());
  }
  return stretch;
}

}  // namespace knightwalk::validate_detail
