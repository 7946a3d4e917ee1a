/// The readers of each format of hazards. They throw BadInput.
#pragma once

#include <istream>
#include <vector>

#include "knightwalk/model/hazards.hpp"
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

/// A matrix or a raster.
[[nodiscard]] HazardMatrix read_text_matrix(Lines& lines);

inline constexpr std::string_view kNpyMark = "\x93NUMPY";
/// It begins after the mark.
[[nodiscard]] HazardMatrix read_npy(std::istream& bytes);

}  // namespace knightwalk::model_detail
