#include "report/src/web/drawing.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

#include "report/src/formats.hpp"

namespace knightwalk::report_detail {
namespace {

constexpr auto kPatterns = R"svg(<defs>
<pattern id="rejected" width="5" height="5" patternUnits="userSpaceOnUse" patternTransform="rotate(45)"><path d="M0 0h5v5H0z" fill="#ef7b1a"/><path d="M0 0h1.2v5H0z"/></pattern>
<pattern id="unresolved" width="4" height="4" patternUnits="userSpaceOnUse"><path d="M0 0h4v4H0z" fill="#f0e442"/><circle cx="2" cy="2" r=".8"/></pattern>
<pattern id="blocked" width="5" height="5" patternUnits="userSpaceOnUse" patternTransform="rotate(-45)"><path d="M0 0h5v5H0z" fill="#ddd"/><path d="M0 0h1v5H0z" fill="#666"/></pattern>
</defs>
)svg";

constexpr double kWidestName = 200;

double widest_name(const HeatMap::Labels& side) {
  double width = 0;
  for (const std::string& name : side.names) width = std::max(width, Canvas::width_of(name));
  return std::min(width, kWidestName);
}

/// The least round number of tiles that spans `room`, for spacing labels.
std::size_t stride_for(double room, double tile) {
  for (const std::size_t stride : {1, 2, 3, 4, 5, 10, 20, 25}) {
    if (static_cast<double>(stride) * tile >= room) return stride;
  }
  return 50;
}

struct Layout {
  explicit Layout(const HeatMap& map)
      : rows(static_cast<double>(map.rows.names.size())),
        cols(static_cast<double>(map.cols.names.size())),
        corner{widest_name(map.rows) + 34, map.heading.empty() ? 10.0 : 28.0} {
    const double room = Canvas::kWidth - corner.x - std::max(10.0, widest_name(map.cols) / 2);
    tile = {room / cols, std::clamp(340 / rows, 5.0, 48.0)};
    if (map.has_square_tiles) tile.x = tile.y = std::min({tile.x, 340 / rows, 90.0});
    corner.x += (room - tile.x * cols) / 2;
    // A short map needs a margin to fit its vertical label.
    margin = std::max(0.0, Canvas::width_of(map.rows.label) - rows * tile.y) / 2;
    corner.y += margin;
  }

  [[nodiscard]] Position at(double row, double col) const {
    return {corner.x + col * tile.x, corner.y + row * tile.y};
  }
  [[nodiscard]] Position within(std::size_t index, double share) const {
    const auto row = std::floor(static_cast<double>(index) / cols);
    return at(row + share, static_cast<double>(index) - row * cols + share);
  }

  double rows;
  double cols;
  Position corner;
  Position tile;
  double margin = 0;
};

void draw_tiles(Canvas& canvas, const HeatMap& map, const Layout& layout) {
  canvas.add("<g class=\"tiles\" shape-rendering=\"crispEdges\">\n");
  for (std::size_t i = 0; i < map.tiles.size(); ++i) {
    const Position at = layout.within(i, 0);
    // Tiles overlap a little, or hairlines would show between them.
    canvas.add(
        fmt::format("<rect x=\"{:.1f}\" y=\"{:.1f}\" width=\"{:.1f}\" height=\"{:.1f}\" "
                    "fill=\"{}\"><title>{}</title></rect>\n",
                    at.x, at.y, layout.tile.x + 0.3, layout.tile.y + 0.3, map.tiles[i].fill,
                    xml_text(map.tiles[i].tooltip)));
  }
  canvas.add("</g>\n");
  for (std::size_t i = 0; i < map.tiles.size(); ++i) {
    const HeatMap::Tile& tile = map.tiles[i];
    if (tile.text.empty() || Canvas::width_of(tile.text) + 2 > layout.tile.x) continue;
    canvas.text(layout.within(i, 0.5), tile.text, Canvas::Anchor::middle,
                tile.is_dark ? R"(fill="#fff")" : "");
  }
  canvas.box(layout.corner, {layout.cols * layout.tile.x, layout.rows * layout.tile.y}, "none",
             "#555");
  if (!map.highlighted) return;
  const Position at = layout.within(*map.highlighted, 0.5);
  for (const auto* stroke :
       {R"(stroke="#fff" stroke-width="4.5")", R"(stroke="#000" stroke-width="2")"}) {
    canvas.add(fmt::format("<circle cx=\"{:.1f}\" cy=\"{:.1f}\" r=\"9\" fill=\"none\" {}/>\n", at.x,
                           at.y, stroke));
  }
}

void draw_labels(Canvas& canvas, const HeatMap& map, const Layout& layout) {
  const auto& rows = map.rows.names;
  for (std::size_t i = 0; i < rows.size(); i += stride_for(17, layout.tile.y)) {
    const Position at = layout.at(static_cast<double>(i) + 0.5, 0);
    canvas.line({at.x - 3, at.y}, at, "#555");
    canvas.text({at.x - 6, at.y}, Canvas::fitted(rows[i], kWidestName), Canvas::Anchor::end);
  }
  const auto& cols = map.cols.names;
  for (std::size_t i = 0; i < cols.size();
       i += stride_for(widest_name(map.cols) + 6, layout.tile.x)) {
    const Position at = layout.at(layout.rows, static_cast<double>(i) + 0.5);
    canvas.line(at, {at.x, at.y + 3}, "#555");
    canvas.text({at.x, at.y + 13}, cols[i], Canvas::Anchor::middle);
  }
  const Position middle = layout.at(layout.rows / 2, layout.cols / 2);
  canvas.vertical_text({layout.corner.x - widest_name(map.rows) - 23, middle.y}, map.rows.label);
  canvas.text({middle.x, layout.at(layout.rows, 0).y + 32}, map.cols.label, Canvas::Anchor::middle);
}

void draw_colour_bar(Canvas& canvas, const HeatMap::ColourBar& bar, double top) {
  constexpr int kSteps = 40;
  constexpr double kLeft = 160;
  constexpr double kStepWidth = 4;
  for (int i = 0; i < kSteps; ++i) {
    canvas.box({kLeft + i * kStepWidth, top + 21}, {kStepWidth + 0.8, 12},
               colour_at(bar.colours, i / (kSteps - 1.0)));
  }
  canvas.text({Canvas::kWidth / 2, top + 9}, bar.label, Canvas::Anchor::middle);
  canvas.text({kLeft - 6, top + 27}, bar.low, Canvas::Anchor::end, R"(class="low")");
  canvas.text({kLeft + kSteps * kStepWidth + 6, top + 27}, bar.high, Canvas::Anchor::start,
              R"(class="high")");
}

}  // namespace

double Canvas::width_of(std::string_view text) {
  double width = 0;
  for (const char letter : text) {
    const auto byte = static_cast<unsigned char>(letter);
    if (byte >= 0x80) {
      // In UTF-8, the letters of alphabets begin from 0xC0, and those of East Asia from 0xE0.
      width += byte >= 0xE0 ? 15 : 10 * static_cast<int>(byte >= 0xC0);
    } else if (letter >= '@' && letter <= 'Z') {
      width += letter == '@' || letter == 'M' || letter == 'W' ? 13.5 : 10.2;
    } else {
      width +=
          std::string_view(" .,:;()-^fijlrt").find(letter) != std::string_view::npos ? 4.8 : 8.4;
    }
  }
  return width;
}

std::string Canvas::fitted(std::string_view text, double width) {
  if (width_of(text) <= width) return std::string(text);
  const auto kept = [&](const auto& first, const auto& last, double room) {
    auto next = first;
    while (next != last && (room -= width_of({&*next, 1})) >= 0) ++next;
    return static_cast<std::size_t>(next - first);
  };
  const double room = width - width_of("...");
  const std::size_t head = kept(text.begin(), text.end(), 0.6 * room);
  std::size_t tail = text.size() - kept(text.rbegin(), text.rend(), 0.4 * room);
  while (tail < text.size() && (static_cast<unsigned char>(text[tail]) & 0xC0U) == 0x80U) ++tail;
  return fmt::format("{}...{}", text.substr(0, head), text.substr(tail));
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
  if (words.starts_with("10^") &&
      words.find_first_not_of("-0123456789", 3) == std::string_view::npos) {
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
  const std::string shown = fitted(name, kWidth - kSymbolWidth - 10);
  const double width = kSymbolWidth + width_of(shown) + 10;
  if (next_entry_.x > 0 && next_entry_.x + width > kWidth)
    next_entry_ = {0, next_entry_.y + kLineHeight};
  const Position left{next_entry_.x + 4, top + next_entry_.y + kLineHeight / 2};
  text({left.x + kSymbolWidth, left.y}, shown);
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

std::string colour_at(ColourMap colours, double share) {
  using Stops = std::array<std::uint32_t, 5>;
  const Stops stops = std::array{
      Stops{0x440154, 0x3b528b, 0x21918c, 0x5ec962, 0xfde725},
      Stops{0xdeebf7, 0x9ecae1, 0x4292c6, 0x1361a9, 0x08306b},
      Stops{0xfdae6b, 0xfd8d3c, 0xe6550d, 0xa63603, 0x7f2704}}[static_cast<std::size_t>(colours)];
  const double place = 4 * std::clamp(share, 0.0, 1.0);
  const auto below = std::min<std::size_t>(static_cast<std::size_t>(place), 3);
  std::string colour = "#";
  for (const unsigned shift : {16U, 8U, 0U}) {
    colour += fmt::format("{:02x}", std::lround(std::lerp(stops[below] >> shift & 0xFFU,
                                                          stops[below + 1] >> shift & 0xFFU,
                                                          place - static_cast<double>(below))));
  }
  return colour;
}

void ColourScale::add(Probability value) {
  lowest_ = std::min(lowest_, value);
  if (value <= 0.0 || value == HUGE_VAL) return;
  least_ = least_.is_zero() ? value : std::min(least_, value);
  most_ = std::max(most_, value);
}

void ColourScale::limit_decades(double decades) {
  const Probability floor = most_ * std::pow(0.1, decades);
  is_limited_ = least_ < floor;
  least_ = std::max(least_, floor);
}

double ColourScale::share_of(Probability value, bool is_logarithmic) const {
  if (!is_logarithmic || least_ == most_)
    return ((value - lowest_) / (most_ - lowest_)).to_double();
  return std::max(0.0, (value / least_).log10()) / (most_ / least_).log10();
}

HeatMap::ColourBar ColourScale::bar(ColourMap colours, const std::string& quantity,
                                    bool is_logarithmic) const {
  return {colours, is_logarithmic ? quantity + ", on a logarithmic scale" : quantity,
          to_string(is_logarithmic ? least_ : lowest_, 3) +
              (is_logarithmic && is_limited_ ? " or less" : ""),
          to_string(most_, 3)};
}

std::string HeatMap::svg() const {
  const Layout layout(*this);
  Canvas canvas;
  canvas.add(kPatterns);
  if (!heading.empty())
    canvas.text({Canvas::kWidth / 2, 12}, heading, Canvas::Anchor::middle, R"(class="heading")");
  draw_tiles(canvas, *this, layout);
  draw_labels(canvas, *this, layout);
  double top = layout.at(layout.rows, 0).y + std::max(46.0, layout.margin);
  if (bar) draw_colour_bar(canvas, *bar, std::exchange(top, top + 42));
  for (const LegendEntry& entry : legend) {
    const Position at = canvas.legend_entry(top, entry.name);
    canvas.box({at.x - 4, at.y - 7}, {18, 14}, entry.fill, "#555");
  }
  return canvas.svg(top + canvas.legend_height() + 2,
                    (bar ? bar->label : "tiles") + " by " + rows.label + " and " + cols.label);
}

}  // namespace knightwalk::report_detail
