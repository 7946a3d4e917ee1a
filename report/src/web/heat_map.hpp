/// A rectangle of coloured tiles: a board, a grid of cases, or a table.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "knightwalk/base/probability.hpp"

namespace knightwalk::report_detail {

/// Each changes steadily in lightness, so it can be read with colour-blindness or in grey print.
enum class ColourMap { viridis, blues, oranges };

/// The colour at a share from 0 to 1.
[[nodiscard]] std::string colour_at(ColourMap colours, double share);

inline constexpr auto kRejectedFill = "url(#rejected)";
inline constexpr auto kUnresolvedFill = "url(#unresolved)";
inline constexpr auto kBlockedFill = "url(#blocked)";

struct HeatMap {
  struct Tile {
    std::string fill;
    /// Shown on hover.
    std::string tooltip;
    /// Written on the tile, if there is room.
    std::string text{};
    bool is_dark = false;
  };
  struct Labels {
    std::string label;
    /// One for each row or column. As many are written as fit.
    std::vector<std::string> names;
  };
  struct ColourBar {
    ColourMap colours;
    std::string label;
    std::string low;
    std::string high;
  };
  struct LegendEntry {
    std::string fill;
    std::string name;
  };

  Labels rows;
  Labels cols;
  /// Row by row.
  std::vector<Tile> tiles{};
  std::string heading{};
  std::optional<ColourBar> bar{};
  std::vector<LegendEntry> legend{};
  /// A tile to draw a ring around.
  std::optional<std::size_t> highlighted{};
  bool has_square_tiles = false;

  [[nodiscard]] std::string svg() const;
};

/// Places values between 0 and the greatest, or on a logarithmic scale from the least above 0.
class ColourScale {
 public:
  void add(Probability value);

  [[nodiscard]] Probability most() const { return most_; }
  /// Whether a linear scale would give the smaller values all one colour.
  [[nodiscard]] bool needs_logarithms() const { return most_ > least_ * 100.0; }
  /// From 0 to 1, for a value above 0.
  [[nodiscard]] double share_of(Probability value, bool is_logarithmic) const;
  [[nodiscard]] HeatMap::ColourBar bar(ColourMap colours, const std::string& quantity,
                                       bool is_logarithmic) const;

 private:
  Probability least_;
  Probability most_;
};

}  // namespace knightwalk::report_detail
