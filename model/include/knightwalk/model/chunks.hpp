/// Cuts a grid into chunks that are small enough to hold, and large enough to keep threads busy.
#pragma once

#include <algorithm>
#include <cstdint>
#include <functional>
#include <optional>
#include <span>

#include "knightwalk/base/progress.hpp"
#include "knightwalk/model/grid.hpp"

namespace knightwalk {

class Chunks {
 public:
  using Seconds = std::function<double(const Batch&)>;
  using Visit = std::function<void(std::span<const Batch>, const Progress&)>;

  /// A chunk holds one start's whole curve, whatever the limits.
  struct Limits {
    std::uint64_t cases = 1U << 19U;
    std::uint64_t starts = 1U << 14U;
    /// Cuts a model into batches of one size, for work whose cost is that of a batch's
    /// surroundings.
    bool is_even = false;

    [[nodiscard]] std::uint64_t most_starts(const Steps& steps) const {
      return std::clamp<std::uint64_t>(cases / steps.size(), 1, starts);
    }
  };

  /// Checks the grid, and puts a batch of each model to `seconds`, which may refuse it.
  Chunks(const Grid& grid, Limits limits, Seconds seconds);

  /// The estimate for the whole grid.
  [[nodiscard]] double seconds() const { return total_seconds_; }

  void for_each(const Visit& visit, const Progress& progress) const;

 private:
  Grid grid_;
  Limits limits_;
  Seconds seconds_;
  double total_seconds_ = 0;
};

/// A batch from the middle of the model's starts, which has the widest reach and the longest walks.
[[nodiscard]] Batch middle_batch(const Grid& grid, const Model& model, Chunks::Limits limits);

/// Where a batch lies in a grid. It lists no starts, so a whole run's are cheap to hold.
struct BatchPlace {
  const Grid* grid = nullptr;
  const Model* model = nullptr;
  std::uint64_t first = 0;
  std::uint64_t starts = 0;
  bool begins_chunk = false;

  [[nodiscard]] Batch batch() const;
};

/// Gives the place of each batch in turn, and then nothing. The grids must list their models, and
/// outlive it.
[[nodiscard]] std::function<std::optional<BatchPlace>()> places_in(std::span<const Grid> grids,
                                                                   Chunks::Limits limits);

/// Gives each batch in turn, and then nothing. A copy goes on by itself.
using Batches = std::function<std::optional<Batch>()>;

/// The batches that Chunks with these limits hand over, grid by grid. `cases` must outlive it.
[[nodiscard]] Batches batches_of(const Cases& cases, Chunks::Limits limits);

/// The sum of `seconds` over the batch's starts at its last step, judged by a few of them.
[[nodiscard]] double sum_over_starts(const Batch& batch,
                                     const std::function<double(const Case&)>& seconds);

[[nodiscard]] double sum_over_batches(std::span<const Batch> chunk, const Chunks::Seconds& seconds);

}  // namespace knightwalk
