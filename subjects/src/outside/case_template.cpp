#include "knightwalk/subjects/case_template.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <iterator>
#include <sstream>

#include "knightwalk/base/errors.hpp"
#include "knightwalk/base/named.hpp"
#include "knightwalk/model/kinds.hpp"

namespace knightwalk {
namespace {

using Part = CaseTemplate::Part;

constexpr std::array<Named<Part>, 14> kParts{{{"{n}", Part::n},
                                              {"{rows}", Part::rows},
                                              {"{cols}", Part::cols},
                                              {"{layers}", Part::layers},
                                              {"{k}", Part::k},
                                              {"{t}", Part::t},
                                              {"{row}", Part::row},
                                              {"{col}", Part::col},
                                              {"{layer}", Part::layer},
                                              {"{start}", Part::start},
                                              {"{moves}", Part::moves},
                                              {"{offsets}", Part::offsets},
                                              {"{walks}", Part::walks},
                                              {"{seed}", Part::seed}}};

Moves piece_of(const Model& model) {
  return model.geometry() != nullptr ? model.geometry()->moves : Moves();
}

std::string value_of(Part part, const RunRequest& asked) {
  const Case& problem = asked.problem;
  switch (part) {
    case Part::n:
    case Part::rows:
      return std::to_string(problem.model.extent()[0]);
    case Part::cols:
      return std::to_string(problem.model.extent()[1]);
    case Part::layers:
      return std::to_string(problem.model.extent()[2]);
    case Part::layer:
      return std::to_string(problem.start.cell().layer);
    case Part::k:
    case Part::t:
      return to_string(problem.horizon());
    case Part::row:
      return std::to_string(problem.start.cell().row);
    case Part::col:
      return std::to_string(problem.start.cell().col);
    case Part::start:
      return problem.model.start_text(problem.start);
    case Part::moves:
      return to_string(piece_of(problem.model));
    case Part::offsets:
      return offsets_text(piece_of(problem.model));
    case Part::walks:
      return std::to_string(asked.walks);
    case Part::seed:
      return std::to_string(asked.seed);
    default:
      return {};
  }
}

/// What differs between some two cases.
struct Variety {
  bool rows = false;
  bool cols = false;
  bool layers = false;
  bool pieces = false;
  bool traps = false;
  bool steps = false;
  bool start_row = false;
  bool start_col = false;
  bool start_layer = false;
  /// Whether some start is uniform or a mixture, and whether there is another beside it.
  bool any_random = false;
  bool starts = false;

  explicit Variety(const Cases& cases) {
    const Grid& first = cases.grids().front();
    std::optional<Start> first_start;
    for (const Grid& grid : cases.grids()) {
      steps |= grid.steps.size() > 1 || grid.steps != first.steps;
      for (const Model& model : grid.models) {
        const std::array extent = model.extent();
        const std::array first_extent = first.models.front().extent();
        rows |= extent[0] != first_extent[0] && model.constants().empty();
        cols |= extent[1] != first_extent[1];
        layers |= extent[2] != first_extent[2];
        pieces |= piece_of(model) != piece_of(first.models.front());
        traps |= model.sampling().has_value();
        // Enough of them to leave the first row, and the last, which may be random.
        const StartList listed(model, grid.starts);
        for (const Start& start : listed.part(0, extent[1] * extent[2] + 1))
          add(start, first_start);
        add(listed.part(listed.size() - 1, 1).front(), first_start);
      }
    }
  }

  void add(const Start& start, std::optional<Start>& first) {
    if (!first) first = start;
    any_random |= !start.is_fixed();
    starts |= start != *first;
    start_row |= start.cell().row != first->cell().row;
    start_col |= start.cell().col != first->cell().col;
    start_layer |= start.cell().layer != first->cell().layer;
  }
};

/// Why the template cannot tell the starts apart. Empty if it can.
std::string_view fault_in_starts(const CaseTemplate& asked, const Variety& varies,
                                 const Model& model) {
  const bool has_start = asked.has(Part::start);
  if (varies.start_layer && !asked.has(Part::layer) && !has_start)
    return "the starts differ; add {layer}";
  if (varies.any_random &&
      (asked.has(Part::row) || asked.has(Part::col) || (!has_start && varies.starts)))
    return "a uniform start or a mixture has no row and column; use {start} in their place";
  if (has_start) return {};
  const bool lacks_row = varies.start_row && !asked.has(Part::row);
  if (lacks_row && model.middle().coordinates() == 1) return "the starts differ; add {start}";
  if (lacks_row || (varies.start_col && !asked.has(Part::col)))
    return "the starts differ; add {row} and {col}";
  return {};
}

}  // namespace

std::vector<std::string> words_of_template(std::string text, std::string_view separators) {
  for (const char separator : separators) std::ranges::replace(text, separator, ' ');
  std::istringstream words(text);
  return {std::istream_iterator<std::string>(words), {}};
}

const Constant* constant_in(std::string_view word, std::span<const Constant> constants) {
  const auto found = std::ranges::find_if(
      constants, [&](const Constant& each) { return word.starts_with(each.placeholder()); });
  return found != constants.end() ? &*found : nullptr;
}

CaseTemplate::CaseTemplate(std::string_view text, Kind kind, bool is_simulator,
                           std::span<const Constant> constants)
    : text_(text), kind_(kind) {
  const auto parts =
      std::span(kParts).first(kind == Kind::text ? 0 : kParts.size() - (is_simulator ? 0 : 2));
  while (!text.empty()) {
    const auto part = std::find_if(parts.begin(), parts.end(),
                                   [&](const auto& entry) { return text.starts_with(entry.name); });
    // In a command, ${n} is the shell's.
    const Constant* const constant = constant_in(text, constants);
    if ((part != parts.end() || constant != nullptr) &&
        !(kind == Kind::command && pieces_.back().before.ends_with('$'))) {
      pieces_.back().part = constant != nullptr ? Part::constant : part->value;
      pieces_.back().constant = constant != nullptr ? constant - constants.data() : 0;
      pieces_.emplace_back();
      text.remove_prefix(text.find('}') + 1);
      continue;
    }
    const std::size_t word_end =
        text.find_first_not_of("abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ_", 1);
    const bool is_unknown =
        text[0] == '{' && word_end > 1 && word_end < text.size() && text[word_end] == '}';
    if (kind == Kind::line && is_unknown) {
      throw BadInput(
          fmt::format("the question {} may hold only the placeholders {}, and those of `const`",
                      in_quotes(text_), choices(parts)));
    }
    const bool breaks_the_line = kind == Kind::line && text.starts_with("\\n");
    pieces_.back().before += breaks_the_line ? '\n' : text[0];
    text.remove_prefix(breaks_the_line ? 2 : 1);
  }
}

bool CaseTemplate::has(Part part) const {
  return std::any_of(pieces_.begin(), pieces_.end(),
                     [&](const Piece& piece) { return piece.part == part; });
}

bool CaseTemplate::has_constant(std::size_t index) const {
  return std::ranges::any_of(pieces_, [&](const Piece& piece) {
    return piece.part == Part::constant && piece.constant == index;
  });
}

std::vector<Part> CaseTemplate::parts() const {
  std::vector<Part> all;
  for (const Piece& piece : std::span(pieces_).first(pieces_.size() - 1)) all.push_back(piece.part);
  return all;
}

void CaseTemplate::append_to(std::string& text, const RunRequest& asked) const {
  for (const Piece& piece : pieces_) {
    text += piece.before;
    if (piece.part == Part::constant) {
      const Constant& constant = asked.problem.model.constants()[piece.constant];
      text +=
          constant.is_real ? fmt::to_string(constant.value) : fmt::format("{:.0f}", constant.value);
    }
    if (piece.part == Part::none || piece.part == Part::constant) continue;
    text +=
        kind_ == Kind::line ? value_of(piece.part, asked) : shell_word(value_of(piece.part, asked));
  }
}

void CaseTemplate::require_distinct(const Cases& cases) const {
  const auto require = [&](bool holds, std::string_view fault) {
    if (holds) return;
    throw BadInput(fmt::format("{} cannot tell these cases apart: {}", in_quotes(text_), fault));
  };
  for (std::size_t i = 1; i + 1 < pieces_.size(); ++i) {
    require(pieces_[i].before.find_first_not_of("0123456789") != std::string::npos,
            "its numbers run together; put a space between the placeholders");
  }
  const std::vector<Model> models = cases.outline().models;
  const std::span<const Constant> constants = models.front().constants();
  for (std::size_t i = 0; i < constants.size(); ++i) {
    const auto differs = [&](const Model& model) {
      return model.constants()[i].text != constants[i].text;
    };
    require(has_constant(i) || std::ranges::none_of(models, differs),
            "the constants differ; add " + constants[i].placeholder());
  }
  const Variety varies(cases);
  if (cases.has_rectangles()) {
    require(!has(Part::n) && (!varies.rows || has(Part::rows)) && (!varies.cols || has(Part::cols)),
            fmt::format(
                "a rectangle has no {{n}}; use `ask` '{{rows}} {{cols}} {{k}} {{row}} {{col}}{}{}'",
                has(Part::walks) ? " {walks}" : "", has(Part::seed) ? " {seed}" : ""));
  }
  require(!varies.rows || has(Part::n) || has(Part::rows) || has(Part::cols),
          "the boards differ; add {n}");
  require(!varies.traps, "a program cannot be told the layouts of random traps; use `hazard`");
  require(!varies.layers || has(Part::layers) || has(Part::n), "the boards differ; add {layers}");
  const bool has_rates = models.front().has_rates();
  require(!has(has_rates ? Part::k : Part::t),
          has_rates ? "a model with rates has times, and no {k}; use {t}"
                    : "only a model with rates has a time {t}; use {k} for the steps");
  require(!varies.steps || has(Part::k) || has(Part::t),
          has_rates ? "the times differ; add {t}" : "the steps differ; add {k}");
  const std::string_view fault = fault_in_starts(*this, varies, models.front());
  require(fault.empty(), fault);
  require(!varies.pieces || has(Part::moves) || has(Part::offsets),
          "the pieces differ; add {moves}");
}

}  // namespace knightwalk
