/// A rectangle of coloured tiles: a board, a grid of cases, or a table.
#pragma once

#include <optional>
#include <string>
#include <vector>

namespace knightwalk::report_detail {

/// Both run from light to dark or the reverse, so they survive colour-blindness and grey print.
enum class Ramp { viridis, blues };

/// For a share from 0 to 1.
[[nodiscard]] std::string shade(Ramp ramp, double share);

inline constexpr auto kRejectedFill = "url(#rejected)";
inline constexpr auto kUnresolvedFill = "url(#unresolved)";
inline constexpr auto kBlockedFill = "url(#blocked)";

struct HeatMap {
  struct Tile {
    std::string fill;
    /// Shown on hover.
    std::string tip;
    /// Written on the tile, if there is room.
    std::string text{};
    bool is_dark = false;
  };
  struct Side {
    std::string label;
    /// One for each row or column. As many are written as fit.
    std::vector<std::string> names;
  };
  struct Bar {
    Ramp ramp;
    std::string label;
    std::string low;
    std::string high;
  };
  struct Key {
    std::string fill;
    std::string name;
  };

  Side rows;
  Side cols;
  /// Row by row.
  std::vector<Tile> tiles{};
  std::string heading{};
  std::optional<Bar> bar{};
  std::vector<Key> keys{};
  /// A tile to draw a ring around.
  std::optional<std::size_t> ringed{};
  bool has_square_tiles = false;

  [[nodiscard]] std::string svg() const;
};

}  // namespace knightwalk::report_detail
