#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "knightwalk/model/cases.hpp"

namespace knightwalk::subjects_detail {

/// Text with placeholders for the parts of a case.
class CaseTemplate {
 public:
  enum class Part { none, n, rows, cols, k, row, col, start, moves, offsets };
  /// A command may hold braces of its own, and gets each value as one word.
  enum class Kind { line, command };

  /// Throws std::invalid_argument for an unknown placeholder or a line break in a line.
  CaseTemplate(std::string_view text, Kind kind);

  [[nodiscard]] bool has_placeholders() const { return pieces_.size() > 1; }
  [[nodiscard]] bool has(Part part) const;

  void append_to(std::string& text, const Problem& problem) const;

  /// Throws std::invalid_argument unless each case reads as itself, and as no other.
  void require_distinct(const Cases& cases) const;

 private:
  struct Piece {
    std::string before;
    Part part = Part::none;
  };

  std::string text_;
  Kind kind_;
  std::vector<Piece> pieces_{1};
};

}  // namespace knightwalk::subjects_detail
