#include "report/src/web/state_diagram.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "report/src/formats.hpp"
#include "report/src/rounding.hpp"
#include "report/src/web/drawing.hpp"

namespace knightwalk::report_detail {
namespace {

using Arrow = Diagram::Arrow;

constexpr double kMiddle = Canvas::kWidth / 2;
constexpr double kNameWidth = 176;
constexpr double kNodeGap = 34;
constexpr double kSmallText = 12.0 / 14;

/// To three digits, or as many more as tell it from 1.
std::string chance_text(double chance) {
  return to_string(chance, chance < 1 ? std::min(digits_to_tell_apart(chance, 1.0, 3), 12) : 3);
}

/// One line or two.
std::vector<std::string> wrapped(std::string_view name) {
  std::size_t cut = 0;
  for (std::size_t at = 0; at < name.size(); ++at) {
    if (Canvas::width_of(name.substr(0, at)) > kNameWidth) break;
    if (name[at] == ' ') cut = at;
  }
  if (cut == 0 || Canvas::width_of(name) <= kNameWidth) return {Canvas::fitted(name, kNameWidth)};
  return {Canvas::fitted(name.substr(0, cut), kNameWidth),
          Canvas::fitted(name.substr(cut + 1), kNameWidth)};
}

std::size_t span_of(const Arrow& arrow) {
  return std::max(arrow.from, arrow.to) - std::min(arrow.from, arrow.to);
}

/// For each arrow, how many layers of arrows on its side it must pass outside of. An arrow between
/// neighbours has none, and is straight.
std::vector<int> depths_of(const std::vector<Arrow>& shortest_first) {
  std::vector<int> depths;
  for (const Arrow& outer : shortest_first) {
    int depth = span_of(outer) > 1 ? 1 : 0;
    for (std::size_t i = 0; i < depths.size(); ++i) {
      const Arrow& inner = shortest_first[i];
      const bool is_within =
          outer.from < outer.to
              ? outer.from <= inner.from && inner.from < inner.to && inner.to <= outer.to
              : outer.to <= inner.to && inner.to < inner.from && inner.from <= outer.from;
      if (is_within) depth = std::max(depth, depths[i] + 1);
    }
    depths.push_back(depth);
  }
  return depths;
}

/// Without the loops. First comes the likeliest way into each state, and then the others by chance.
std::vector<Arrow> by_importance(const Diagram& graph) {
  std::vector<Arrow> arrows = graph.arrows;
  std::erase_if(arrows, [](const Arrow& arrow) { return arrow.from == arrow.to; });
  std::ranges::stable_sort(arrows, {}, span_of);
  std::ranges::stable_sort(arrows, std::greater(), &Arrow::chance);
  std::vector<bool> is_entered(graph.nodes.size());
  auto others = arrows.begin();
  for (auto arrow = arrows.begin(); arrow != arrows.end(); ++arrow) {
    if (is_entered[arrow->to]) continue;
    is_entered[arrow->to] = true;
    std::rotate(others++, arrow, arrow + 1);
  }
  return arrows;
}

class DiagramDrawing {
 public:
  explicit DiagramDrawing(const StateDiagram& diagram) : diagram_(&diagram) {
    for (const std::string& name : diagram.names) {
      const std::vector<std::string>& lines = lines_.emplace_back(wrapped(name));
      size_.y = std::max(size_.y, 17 * static_cast<double>(lines.size()) + 25);
      for (const std::string& line : lines)
        size_.x = std::max(size_.x, Canvas::width_of(line) + 16);
    }
    for (std::size_t node = 0; node < lines_.size(); ++node)
      size_.x = std::max(size_.x, kSmallText * Canvas::width_of(note_of(node)) + 16);
  }

  /// Nothing if the arrows are too many to follow, or their labels find no room.
  [[nodiscard]] std::optional<std::string> svg(std::vector<Arrow> arrows) && {
    std::ranges::stable_sort(arrows, {}, span_of);
    const std::vector<int> depths = depths_of(arrows);
    const int deepest = depths.empty() ? 1 : std::max(1, std::ranges::max(depths));
    const double layer = std::min(44.0, (kMiddle - size_.x / 2 - 30) / deepest);
    if (layer < 14) return std::nullopt;
    std::vector<Position> labels;
    labels.reserve(arrows.size());
    for (const Arrow& arrow : arrows)
      labels.push_back(draw_arrow(arrow, layer * depths[labels.size()]));
    for (std::size_t node = 0; node < lines_.size(); ++node) draw_node(node);
    for (std::size_t i = 0; i < arrows.size(); ++i) {
      if (!draw_label(labels[i], chance_text(arrows[i].chance))) return std::nullopt;
    }
    return canvas_.svg(y_of(lines_.size() - 1) + size_.y / 2 + 6,
                       "the states and their transitions");
  }

 private:
  [[nodiscard]] double y_of(std::size_t node) const {
    return 6 + size_.y / 2 + static_cast<double>(node) * (size_.y + kNodeGap);
  }

  /// What kind of end it is, and its chance of staying.
  [[nodiscard]] std::string note_of(std::size_t node) const {
    const StateKind kind = diagram_->graph.nodes[node].kind;
    std::string note = kind == StateKind::lost ? "lost" : "";
    if (kind == StateKind::target) note = "target";
    for (const Arrow& arrow : diagram_->graph.arrows) {
      if (arrow.from == node && arrow.to == node)
        note += (note.empty() ? "stays " : ", stays ") + chance_text(arrow.chance);
    }
    return note;
  }

  void draw_node(std::size_t node) {
    const StateKind kind = diagram_->graph.nodes[node].kind;
    const char* const end_fill = kind == StateKind::lost ? "#fdeee3" : "#dff3ec";
    const auto outline = [&](double inset) {
      canvas_.add(fmt::format(
          "<rect x=\"{:.1f}\" y=\"{:.1f}\" width=\"{:.1f}\" height=\"{:.1f}\" rx=\"{}\" "
          "fill=\"{}\" stroke=\"#1a1a1a\"><title>{}</title></rect>\n",
          kMiddle - size_.x / 2 + inset, y_of(node) - size_.y / 2 + inset, size_.x - 2 * inset,
          size_.y - 2 * inset, 9 - inset, kind == StateKind::open ? "#e8f3fa" : end_fill,
          xml_text(diagram_->names[node])));
    };
    outline(0);
    if (kind != StateKind::open) outline(2.5);
    const std::string note = note_of(node);
    double y = y_of(node) - 8.5 * static_cast<double>(lines_[node].size() - (note.empty() ? 1 : 0));
    for (const std::string& line : lines_[node])
      canvas_.text({kMiddle, std::exchange(y, y + 17)}, line, Canvas::Anchor::middle);
    if (!note.empty())
      canvas_.text({kMiddle, y - 2}, note, Canvas::Anchor::middle,
                   R"(font-size="12" fill="#4a4a4a")");
  }

  /// `reach` is how far it bulges. Returns the place for its label.
  Position draw_arrow(const Arrow& arrow, double reach) {
    // An arrow that goes up is one that goes down, turned by half a circle.
    const double sign = arrow.from < arrow.to ? 1 : -1;
    const bool is_straight = reach == 0;
    const double x = kMiddle + sign * (is_straight ? 10 : size_.x / 2);
    const double inset = sign * size_.y / (is_straight ? 2 : 5);
    const Position from{x, y_of(arrow.from) + inset};
    const Position to{x, y_of(arrow.to) - inset};
    const std::string path = is_straight
                                 ? fmt::format("V{:.1f}", to.y - 7 * sign)
                                 : fmt::format("h{:.0f}a{:.1f} {:.1f} 0 0 1 0 {:.1f}", 8 * sign,
                                               reach, std::abs(to.y - from.y) / 2, to.y - from.y);
    canvas_.add(
        fmt::format("<path d=\"M{:.1f} {:.1f}{}\" fill=\"none\" stroke=\"#555\" "
                    "stroke-width=\"{:.1f}\"><title>{} to {}: {}</title></path>\n",
                    from.x, from.y, path, 0.6 + 1.9 * std::sqrt(arrow.chance),
                    xml_text(diagram_->names[arrow.from]), xml_text(diagram_->names[arrow.to]),
                    chance_text(arrow.chance)));
    canvas_.add(
        fmt::format("<path transform=\"translate({:.1f} {:.1f})rotate({:.0f})\" d=\"M0 "
                    "0l9-4.5v9z\" fill=\"#555\"/>\n",
                    to.x, to.y, is_straight ? -90 * sign : 90 - 90 * sign));
    const double aside =
        is_straight ? 8 + kSmallText * Canvas::width_of(chance_text(arrow.chance)) / 2 : 8 + reach;
    return {x + sign * aside, (from.y + to.y) / 2};
  }

  /// False if there is no room.
  bool draw_label(Position at, const std::string& text) {
    const double half = kSmallText * Canvas::width_of(text) / 2;
    at.x = std::clamp(at.x, half, Canvas::kWidth - half);
    const auto is_free = [&](double y) {
      return std::ranges::none_of(taken_, [&](const auto& other) {
        return std::abs(other.first.y - y) < 15 &&
               std::abs(other.first.x - at.x) < half + other.second;
      });
    };
    // An arc is nearly upright around its middle, so its label may slide along it.
    for (const double y : {at.y, at.y - 16, at.y + 16}) {
      if (!is_free(y)) continue;
      taken_.emplace_back(Position{at.x, y}, half);
      canvas_.box({at.x - half, y - 7}, {2 * half, 15}, "#fff");
      canvas_.text({at.x, y}, text, Canvas::Anchor::middle, R"(font-size="12")");
      return true;
    }
    return false;
  }

  const StateDiagram* diagram_;
  Canvas canvas_;
  std::vector<std::vector<std::string>> lines_;
  /// Of every node.
  Position size_{90, 0};
  /// The middle and the half-width of each label.
  std::vector<std::pair<Position, double>> taken_;
};

}  // namespace

std::optional<StateDiagram> StateDiagram::of(const Model& model) {
  constexpr std::size_t kMostStates = 12;
  std::optional<Diagram> graph = model.diagram(kMostStates);
  if (!graph) return std::nullopt;
  StateDiagram diagram{*graph};
  for (const Diagram::Node& node : graph->nodes) {
    if (node.leak > 0)
      diagram.graph.arrows.push_back({diagram.names.size(), graph->nodes.size(), node.leak});
    diagram.names.push_back(model.place_text(node.place));
  }
  if (diagram.graph.arrows.size() > graph->arrows.size()) {
    diagram.graph.nodes.push_back({{}, StateKind::lost});
    diagram.names.emplace_back("(leak)");
  }
  diagram.has_rates = model.has_rates();
  return diagram;
}

Section StateDiagram::section() const {
  constexpr std::size_t kMostArrows = 28;
  Section section{
      "state-diagram", "The chain",
      fmt::format("Each arrow has its {}. A double border marks a state that ends the walk.",
                  has_rates ? "rate" : "chance in one step")};
  const std::string_view noun = has_rates ? "rate" : "chance";
  section.svg = DiagramDrawing(*this).svg({}).value_or("");
  std::vector<Arrow> drawn;
  std::vector<double> left_out;
  for (const Arrow& arrow : by_importance(graph)) {
    drawn.push_back(arrow);
    const auto svg = drawn.size() <= kMostArrows ? DiagramDrawing(*this).svg(drawn) : std::nullopt;
    if (svg) {
      section.svg = *svg;
    } else {
      drawn.pop_back();
      left_out.push_back(arrow.chance);
    }
  }
  if (!left_out.empty()) {
    section.caption += fmt::format(
        " To stay legible it leaves out {} of the {} arrows, with {}s of at most {}; the CSV "
        "file has them all.",
        left_out.size(), left_out.size() + drawn.size(), noun,
        chance_text(std::ranges::max(left_out)));
  }
  for (const Arrow& arrow : graph.arrows)
    section.data.push_back(
        {{"from", names[arrow.from]}, {"to", names[arrow.to]}, {noun, real(arrow.chance, 15)}});
  return section;
}

}  // namespace knightwalk::report_detail
