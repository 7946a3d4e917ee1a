#pragma once

#include <cstdint>
#include <functional>
#include <vector>

#include "knightwalk/validate/grid.hpp"

namespace knightwalk {

/// What a solver is tried on: several grids, or only some of their cases.
class Cases {
 public:
  using Filter = std::function<bool(const Problem&)>;

  /// These throw as count_cases() does.
  Cases(Grid grid);  // NOLINT(*-explicit-*)
  explicit Cases(std::vector<Grid> grids);
  /// Only the `count` cases that `filter` keeps.
  Cases(std::vector<Grid> grids, Filter filter, std::uint64_t count);

  [[nodiscard]] const std::vector<Grid>& grids() const { return grids_; }
  [[nodiscard]] std::uint64_t count() const { return count_; }
  [[nodiscard]] bool is_filtered() const { return filter_ != nullptr; }
  /// For a case of one of the grids.
  [[nodiscard]] bool includes(const Problem& problem) const { return !filter_ || filter_(problem); }

  /// The same cases, with a grid for each board and each doubling of the listed steps.
  [[nodiscard]] Cases in_short_runs() const;

  /// A grid with all the boards and the last step, for laying out a table.
  [[nodiscard]] Grid outline() const;
  [[nodiscard]] bool has_rectangles() const;
  [[nodiscard]] bool has_several_pieces() const;

 private:
  std::vector<Grid> grids_;
  Filter filter_;
  std::uint64_t count_ = 0;
};

/// The classic grid, and then rectangles, holes, other pieces and uniform starts.
[[nodiscard]] Cases thorough_cases();

/// A few hundred cases of the knight that expose every planted mistake; but swapped axes only
/// `with_rectangles`.
[[nodiscard]] Cases quick_cases(bool with_rectangles = true);

/// A few hundred of the grid's cases, spread over its boards, starts and steps.
[[nodiscard]] Cases quick_cases_of(const Grid& grid);

}  // namespace knightwalk
