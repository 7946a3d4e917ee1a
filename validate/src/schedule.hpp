/// The order of a validation's work, and what it costs.
#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <vector>

#include "knightwalk/model/chunks.hpp"
#include "validate/src/budget.hpp"

namespace knightwalk::validate_detail {

/// Estimated seconds on one core.
struct ValidationCost {
  /// Of the tables, one solver and the judging.
  double judging = 0;
  /// Of the methods that answer many starts in one pass.
  double passes = 0;
  /// Of those that take each start by itself.
  double walks = 0;

  [[nodiscard]] double total() const { return judging + passes + walks; }
  void add(const ValidationCost& other, double times = 1) {
    judging += times * other.judging;
    passes += times * other.passes;
    walks += times * other.walks;
  }
};

/// Batches that the solver is asked, and that are walked and judged, together. Stores and shards
/// rest on how they are cut, so that never changes.
struct Chunk {
  std::vector<Batch> batches;
  ValidationCost cost;
};

/// Chunks that share their tables and passes. Those cost a batch's surroundings too, so one for
/// each chunk would take time by the square of a board's cells.
struct Stretch {
  std::vector<Chunk> chunks;
  /// The same starts, with one batch for each board.
  std::vector<Batch> batches;
  ValidationCost cost;
};

class Schedule {
 public:
  /// For all of `cases`, which must outlive it. Throws TooExpensive for a board that the table
  /// cannot take.
  Schedule(const Cases& cases, const std::vector<PlannedMethod>& methods, CostModel model);

  /// The part of each batch, ascending. Shards go by it, so with CostModel::formula it never
  /// changes.
  [[nodiscard]] std::vector<std::uint64_t> parts_of_batches(std::uint64_t parts) const;
  /// The cost of the largest of that many parts.
  [[nodiscard]] double largest_part(std::uint64_t parts) const;
  /// Drops the batches of the other parts.
  void keep(GridPart part, const std::vector<std::uint64_t>& parts_of_batches);

  [[nodiscard]] ValidationCost cost() const;
  /// The schedule must outlive it.
  [[nodiscard]] Batches batches() const;
  void for_each_stretch(const std::function<void(const Stretch&)>& visit) const;

 private:
  /// A batch, without the list of its starts.
  struct Entry {
    const Grid* grid;
    const Board* board;
    std::uint64_t first;
    std::uint64_t starts;
    bool begins_chunk;
    ValidationCost cost;

    [[nodiscard]] Batch batch() const;
  };

  [[nodiscard]] static Stretch stretch_of(std::span<const Entry> entries);

  std::vector<Entry> entries_;
};

}  // namespace knightwalk::validate_detail
