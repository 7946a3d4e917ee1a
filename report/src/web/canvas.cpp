#include "report/src/web/canvas.hpp"

#include <fmt/format.h>
#include <array>

#include "report/src/formats.hpp"

namespace knightwalk::report_detail {

double Canvas::width_of(std::string_view text) {
  double width = 0;
  for (const char letter : text)
    width += std::string_view(" .,:;()-^fijlrt").find(letter) != std::string_view::npos ? 4.8 : 8.4;
  return width;
}

void Canvas::line(Position from, Position to, std::string_view colour) {
  add(fmt::format("<path d=\"M{:.1f} {:.1f}L{:.1f} {:.1f}\" stroke=\"{}\"/>\n", from.x, from.y,
                  to.x, to.y, colour));
}

void Canvas::box(Position corner, Position size, std::string_view fill, std::string_view stroke) {
  add(
      fmt::format("<rect x=\"{:.1f}\" y=\"{:.1f}\" width=\"{:.1f}\" height=\"{:.1f}\" fill=\"{}\" "
                  "stroke=\"{}\"/>\n",
                  corner.x, corner.y, size.x, size.y, fill, stroke));
}

void Canvas::text(Position at, std::string_view words, Anchor anchor, std::string_view attributes) {
  constexpr std::array<std::string_view, 3> kAnchors{"start", "middle", "end"};
  std::string markup = xml_text(words);
  if (words.starts_with("10^")) {
    markup =
        fmt::format(R"(10<tspan dy="-5" font-size="11">{}</tspan>)", xml_text(words.substr(3)));
  }
  add(fmt::format("<text x=\"{:.1f}\" y=\"{:.1f}\" text-anchor=\"{}\" {}>{}</text>\n", at.x,
                  at.y + 5, kAnchors[static_cast<std::size_t>(anchor)], attributes, markup));
}

void Canvas::vertical_text(Position centre, std::string_view words) {
  text(centre, words, Anchor::middle,
       fmt::format("transform=\"rotate(-90 {:.1f} {:.1f})\"", centre.x, centre.y));
}

Position Canvas::legend_entry(double top, std::string_view name) {
  constexpr double kSymbolWidth = 36;
  const double width = kSymbolWidth + width_of(name) + 10;
  if (next_entry_.x > 0 && next_entry_.x + width > kWidth)
    next_entry_ = {0, next_entry_.y + kLineHeight};
  const Position left{next_entry_.x + 4, top + next_entry_.y + kLineHeight / 2};
  text({left.x + kSymbolWidth, left.y}, name);
  next_entry_.x += width;
  return {left.x + kSymbolWidth / 2 - 2, left.y};
}

std::string Canvas::svg(double height, std::string_view description) const {
  return fmt::format(
      "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{0}\" height=\"{1:.0f}\" viewBox=\"0 0 "
      "{0} {1:.0f}\" role=\"img\" aria-label=\"{2}\" font-family=\"Helvetica, Arial, sans-serif\" "
      "font-size=\"14\" fill=\"#1a1a1a\">\n<rect width=\"100%\" height=\"100%\" "
      "fill=\"#fff\"/>\n{3}</svg>\n",
      kWidth, height, xml_text(description), body_);
}

}  // namespace knightwalk::report_detail
