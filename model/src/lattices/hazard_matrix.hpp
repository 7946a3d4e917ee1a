/// The readers of each format of hazards. They throw BadInput.
#pragma once

#include <istream>
#include <vector>

#include "knightwalk/model/lattice.hpp"
#include "model/src/lines.hpp"

namespace knightwalk::model_detail {

struct HazardMatrix {
  /// Adds the next cell in reading order.
  void add(double chance, bool is_blocked = false) {
    if (std::ssize(blocked) == kMaxCells)
      throw BadInput("there are more than 1e8 cells; give a smaller matrix");
    hazards.add(std::ssize(blocked), Hazard(chance));
    blocked.push_back(is_blocked);
  }

  std::vector<std::int64_t> shape;
  Hazards hazards;
  std::vector<bool> blocked;
};

/// NaN for the words that stand for a missing number.
[[nodiscard]] std::optional<double> number_in(std::string_view text);
[[nodiscard]] double hazard_in(std::string_view text);

/// A matrix or a raster. Where the size is given, it shows whether empty fields were cells.
[[nodiscard]] HazardMatrix read_text_matrix(Lines& lines, bool is_size_given);

/// Whether the line belongs to a raster's header, which read_raster() begins on.
[[nodiscard]] bool is_raster_key(Lines& lines);
[[nodiscard]] HazardMatrix read_raster(Lines& lines);

inline constexpr std::string_view kNpyMark = "\x93NUMPY";
/// Reads from after the mark.
[[nodiscard]] HazardMatrix read_npy(std::istream& bytes);

}  // namespace knightwalk::model_detail
