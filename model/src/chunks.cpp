#include "knightwalk/model/chunks.hpp"

#include <algorithm>
#include <tuple>
#include <utility>

namespace knightwalk {
namespace {

std::uint64_t batch_starts(const Grid& grid, const StartList& starts, Chunks::Limits limits) {
  const std::uint64_t most = limits.most_starts(grid.steps);
  if (!limits.is_even) return std::min(starts.size(), most);
  const std::uint64_t batches = (starts.size() + most - 1) / most;
  return (starts.size() + batches - 1) / batches;
}

}  // namespace

Batch BatchPlace::batch() const {
  return {*model, StartList(*model, grid->starts).part(first, starts), grid->steps, grid->quantity};
}

std::function<std::optional<BatchPlace>()> places_in(std::span<const Grid> grids,
                                                     Chunks::Limits limits) {
  return [grids, limits, model = std::size_t{0}, first = std::uint64_t{0},
          held = std::uint64_t{0}]() mutable -> std::optional<BatchPlace> {
    if (grids.empty()) return std::nullopt;
    const Grid& grid = grids.front();
    const StartList starts(grid.models[model], grid.starts);
    const std::uint64_t taken = std::min(batch_starts(grid, starts, limits), starts.size() - first);
    if (model + first == 0 || held + taken > limits.most_starts(grid.steps)) held = 0;
    const BatchPlace place{&grid, &grid.models[model], first, taken, held == 0};
    held += taken;
    first = (first + taken) % starts.size();
    if (first == 0) model = (model + 1) % grid.models.size();
    if (first == 0 && model == 0) grids = grids.subspan(1);
    return place;
  };
}

Batch middle_batch(const Grid& grid, const Model& model, Chunks::Limits limits) {
  const StartList starts(model, grid.starts);
  const std::uint64_t taken = batch_starts(grid, starts, limits);
  return {model, starts.part((starts.size() - taken) / 2, taken), grid.steps, grid.quantity};
}

Batches batches_of(const Cases& cases, Chunks::Limits limits) {
  return [places = places_in(cases.grids(), limits)] {
    const std::optional<BatchPlace> place = places();
    return place ? std::optional(place->batch()) : std::nullopt;
  };
}

Chunks::Chunks(const Grid& grid, Limits limits, Seconds seconds)
    : grid_(grid), limits_(limits), seconds_(std::move(seconds)) {
  grid_.models = models_of(grid);
  std::ignore = count_cases(grid_);
  for (const Model& model : grid_.models) {
    const Batch middle = middle_batch(grid_, model, limits);
    total_seconds_ += seconds_(middle) * static_cast<double>(StartList(model, grid.starts).size()) /
                      static_cast<double>(middle.starts.size());
  }
}

void Chunks::for_each(const Visit& visit, const Progress& progress) const {
  std::vector<Batch> chunk;
  Stages stages(progress, total_seconds_);
  const auto hand_over = [&] {
    visit(chunk, stages.next(sum_over_batches(chunk, seconds_)));
    chunk.clear();
  };
  const auto places = places_in({&grid_, 1}, limits_);
  while (const std::optional<BatchPlace> place = places()) {
    if (place->begins_chunk && !chunk.empty()) hand_over();
    chunk.push_back(place->batch());
  }
  hand_over();
}

double sum_over_starts(const Batch& batch, const std::function<double(const Case&)>& seconds) {
  constexpr std::size_t kSamples = 37;  // A prime, so that they rarely all fall in one column.
  const std::size_t starts = batch.starts.size();
  const std::size_t samples = std::min(starts, kSamples);
  double sum = 0;
  for (std::size_t sample = 0; sample < samples; ++sample) {
    sum += seconds(batch.problem(sample * starts / samples, batch.steps.size() - 1));
  }
  return sum / static_cast<double>(samples) * static_cast<double>(starts);
}

double sum_over_batches(std::span<const Batch> chunk, const Chunks::Seconds& seconds) {
  double sum = 0;
  for (const Batch& batch : chunk) sum += seconds(batch);
  return sum;
}

}  // namespace knightwalk
