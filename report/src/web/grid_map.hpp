#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "knightwalk/model/grid.hpp"
#include "report/src/web/page.hpp"

namespace knightwalk::report_detail {

/// A tile for each board and step count, which shows the worst of its starts. Where there are many
/// of either, neighbours share a tile. A chain has its starts in place of boards.
class GridMap {
 public:
  explicit GridMap(const Cases& cases);

  /// An `error` of 0 is not put on the colour scale.
  void add(const Problem& problem, Outcome outcome, Probability error);

  /// `quantity` names the error, and `nothing` labels a tile whose error is 0.
  [[nodiscard]] Section section(const std::string& quantity, const std::string& nothing,
                                const std::optional<Problem>& highlighted) const;

 private:
  /// Of a row: a board's rows, columns and layers, with 0 for a rectangle's. On a chain, whether
  /// the start is uniform, and its state.
  using Label = std::array<int, 3>;

  struct Tile {
    std::uint64_t cases = 0;
    std::uint64_t rejected = 0;
    std::uint64_t unresolved = 0;
    /// The largest error among the cases that passed.
    Probability worst;
  };

  [[nodiscard]] Label row_of(const Problem& problem) const;
  [[nodiscard]] std::string name_of(Label row) const;
  [[nodiscard]] std::size_t tile_of(const Problem& problem) const;

  bool is_chain_;
  /// The first board size or start of each row, and the first step count of each column.
  std::vector<Label> sizes_;
  std::vector<std::int64_t> steps_;
  bool is_binned_ = false;
  std::vector<Tile> tiles_;
};

}  // namespace knightwalk::report_detail
