/// Many cases at once, up to kMaxCases in a grid, described without listing them.
#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <vector>

#include "knightwalk/model/problem.hpp"

namespace knightwalk {

/// Every model with every start and every horizon. Cases come in that order.
struct Grid {
  /// The short way to speak of boards: these two count only if `models` is empty. Read a grid's
  /// models with models_of().
  std::vector<Board> boards{Board(8)};
  Moves moves{};
  std::vector<Model> models{};
  std::vector<StartRule> starts{StartRule::all()};
  Steps steps{10};
  Quantity quantity{};
};

[[nodiscard]] std::vector<Model> models_of(const Grid& grid);

/// The knight on 1x1 to 25x25, from every cell, for 0 to 100 steps: 558,025 cases.
[[nodiscard]] Grid classic_grid();

/// A grid of that one case.
[[nodiscard]] Grid grid_of(const Case& problem);

/// Throws BadInput if there are none, more than kMaxCases, or a start does not suit every model.
[[nodiscard]] std::uint64_t count_cases(const Grid& grid);

/// The options that choose the grid again. Empty if none can.
[[nodiscard]] Settings settings_of(const Grid& grid);

/// The starts that some rules give on one model: ascending, distinct, and not held in memory if
/// they are all that it has.
class StartList {
 public:
  StartList(Model model, std::span<const StartRule> rules);

  [[nodiscard]] std::uint64_t size() const { return every_start_ + named_.size(); }
  /// Up to `most` starts, from the one numbered `first`.
  [[nodiscard]] std::vector<Start> part(std::uint64_t first, std::uint64_t most) const;

 private:
  Model model_;
  std::uint64_t every_start_ = 0;
  std::vector<Start> named_;
};

/// What a solver is tried on: several grids, or only some of their cases.
class Cases {
 public:
  using Filter = std::function<bool(const Case&)>;

  /// These throw as count_cases() does.
  Cases(Grid grid);  // NOLINT(*-explicit-*)
  explicit Cases(std::vector<Grid> grids);
  /// Only the cases that `filter` keeps. `count` must be their number, for it is not checked.
  Cases(std::vector<Grid> grids, Filter filter, std::uint64_t count);

  /// Each lists its `models`.
  [[nodiscard]] const std::vector<Grid>& grids() const { return grids_; }
  [[nodiscard]] std::uint64_t count() const { return count_; }
  [[nodiscard]] bool is_filtered() const { return filter_ != nullptr; }
  /// For a case of one of the grids.
  [[nodiscard]] bool includes(const Case& problem) const { return !filter_ || filter_(problem); }

  /// A grid with all the models and the longest horizon, for laying out a table.
  [[nodiscard]] Grid outline() const;
  /// Whether some board's sides differ; and whether all models are flat boards whose sides do not.
  [[nodiscard]] bool has_rectangles() const;
  [[nodiscard]] bool has_only_squares() const;

 private:
  std::vector<Grid> grids_;
  Filter filter_;
  std::uint64_t count_ = 0;
};

}  // namespace knightwalk
