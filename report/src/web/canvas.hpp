#pragma once

#include <string>
#include <string_view>

namespace knightwalk::report_detail {

struct Position {
  double x = 0;
  double y = 0;
};

/// An SVG picture. All have one width, at which their text is legible on a phone and in one column
/// of a paper.
class Canvas {
 public:
  static constexpr double kWidth = 480;
  static constexpr double kLineHeight = 19;
  enum class Anchor { start, middle, end };

  /// About how wide text() draws it, erring on the wide side.
  [[nodiscard]] static double width_of(std::string_view text);

  /// `markup` is not escaped.
  void add(std::string_view markup) { body_ += markup; }
  void line(Position from, Position to, std::string_view colour);
  void box(Position corner, Position size, std::string_view fill, std::string_view stroke = "none");
  /// Vertically centred on `at`. What follows "10^" becomes a superscript.
  void text(Position at, std::string_view words, Anchor anchor = Anchor::start,
            std::string_view attributes = "");
  void vertical_text(Position centre, std::string_view words);

  /// Finds room for the next entry of a legend that begins at `top`, and writes its name. Returns
  /// the centre of the space for its symbol.
  Position legend_entry(double top, std::string_view name);
  [[nodiscard]] double legend_height() const {
    return next_entry_.x > 0 ? next_entry_.y + kLineHeight : 0;
  }

  [[nodiscard]] std::string svg(double height, std::string_view description) const;

 private:
  std::string body_;
  Position next_entry_;
};

}  // namespace knightwalk::report_detail
