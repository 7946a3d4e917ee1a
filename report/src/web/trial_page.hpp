/// What the pages of a validation and of a check share.
#pragma once

#include <array>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "report/src/board.hpp"
#include "report/src/document.hpp"

namespace knightwalk::report_detail {

/// Of `got` against `truth`, as a share of `scale` if that is given. It is 1 for a wrong answer
/// where the truth is 0 or infinite, or for no number.
[[nodiscard]] double relative_error(Probability got, Probability truth,
                                    std::optional<Probability> scale = {});

/// A tile for each board and step count, which shows the worst of its starts. Where there are many
/// of either, neighbours share a tile. A model without labels has its starts in place of boards.
class GridMap {
 public:
  explicit GridMap(const Cases& cases);

  /// An `error` of 0 is not put on the colour scale.
  void add(const Case& problem, Outcome outcome, Probability error);

  /// `quantity` names the error, and `nothing` labels a tile whose error is 0.
  [[nodiscard]] Section section(const std::string& quantity, const std::string& nothing,
                                const std::optional<Case>& highlighted) const;

 private:
  /// Of a row: a model's extent, or else whether a start is uniform, and its state.
  using Label = std::array<int, 3>;

  struct Tile {
    std::uint64_t cases = 0;
    std::uint64_t rejected = 0;
    std::uint64_t unresolved = 0;
    /// The largest error among the cases that passed.
    Probability worst;
  };

  [[nodiscard]] std::string caption() const;
  [[nodiscard]] Label row_of(const Case& problem) const;
  [[nodiscard]] std::size_t tile_of(const Case& problem) const;

  bool by_starts_;
  /// The place of each model that has constants, by its hash.
  std::map<std::uint64_t, int> order_;
  /// The first board size or start of each row, and the first step count of each column.
  std::vector<Label> sizes_;
  Model model_;
  std::vector<Horizon> steps_;
  std::vector<std::string> names_;
  bool is_binned_ = false;
  std::vector<Tile> tiles_;
};

/// Keeps the map of the grid, and the failures.
class TrialPage {
 public:
  explicit TrialPage(const Cases& cases)
      : has_only_squares_(cases.has_only_squares()), cases_(cases.count()), map_(cases) {}

  /// Calls `rows` for a sample of the cases that is spread over all of them, and has the last.
  void add_values(const std::function<std::vector<Fields>()>& rows);
  /// `caption` says what the rows hold.
  [[nodiscard]] Section values(const std::string& caption) const;

  /// `mapped` is what the map shows of the case. `error` is relative, and nothing if all work is
  /// missing. `row` gives a failure's entry in the table, and is called only if that lists it.
  void add(const Case& problem, Outcome outcome, Probability mapped, std::optional<double> error,
           const std::function<Fields()>& row);
  [[nodiscard]] std::optional<Case> smallest_failure() const;

  /// Of a pass, the page repeats only the first line of the verdict.
  [[nodiscard]] Page opening(const Judgement& judgement, std::vector<std::string> limits) const;
  /// As for GridMap::section().
  [[nodiscard]] Section map(const std::string& quantity, const std::string& nothing) const {
    return map_.section(quantity, nothing, smallest_failure());
  }
  /// Adds the failures, or else the exact values on the board of that case, as add_survival_map()
  /// does.
  void close(Page& page, const Case& shown, const FigureSources& sources,
             bool and_ever = false) const;

 private:
  bool has_only_squares_;
  std::uint64_t cases_;
  std::uint64_t seen_ = 0;
  std::uint64_t sampled_ = 0;
  std::vector<Fields> values_;
  GridMap map_;
  FailureMap failure_map_;
  Smallest<Fields> failures_{100};
  std::uint64_t failed_ = 0;
};

}  // namespace knightwalk::report_detail
