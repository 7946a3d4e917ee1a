/// The cases of a check or a validation, with up to kMaxCases in each grid.
#pragma once

#include <cstdint>
#include <functional>
#include <vector>

#include "knightwalk/model/grid.hpp"

namespace knightwalk {

/// What a solver is tried on: several grids, or only some of their cases.
class Cases {
 public:
  using Filter = std::function<bool(const Problem&)>;

  /// These throw as count_cases() does.
  Cases(Grid grid);  // NOLINT(*-explicit-*)
  explicit Cases(std::vector<Grid> grids);
  /// Only the cases that `filter` keeps. `count` must be their number, for it is not checked.
  Cases(std::vector<Grid> grids, Filter filter, std::uint64_t count);

  /// Each has one piece.
  [[nodiscard]] const std::vector<Grid>& grids() const { return grids_; }
  [[nodiscard]] std::uint64_t count() const { return count_; }
  [[nodiscard]] bool is_filtered() const { return filter_ != nullptr; }
  /// For a case of one of the grids.
  [[nodiscard]] bool includes(const Problem& problem) const { return !filter_ || filter_(problem); }

  /// A grid with all the boards and pieces and the last step, for laying out a table.
  [[nodiscard]] Grid outline() const;
  /// If they are whole grids that differ only in their piece.
  [[nodiscard]] std::optional<Grid> as_one_grid() const;
  [[nodiscard]] bool has_rectangles() const;
  /// A chain is neither.
  [[nodiscard]] bool has_only_squares() const;
  [[nodiscard]] bool has_several_pieces() const;

 private:
  std::vector<Grid> grids_;
  Filter filter_;
  std::uint64_t count_ = 0;
};

}  // namespace knightwalk
