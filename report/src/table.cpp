#include "report/src/table.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numbers>

#include "knightwalk/base/limits.hpp"
#include "knightwalk/base/portable_math.hpp"

namespace knightwalk::report_detail {

Value::Value(Probability given)
    : Value(given.fits_double() && std::isfinite(given.mantissa())
                ? of_double(given.to_double(), Kind::wide_number)
                : Value(to_string(given), Kind::wide_number)) {}

Value Value::of_double(double number, Kind kind) {
  Value value("", kind);
  value.number_ = number;
  return value;
}

const std::string& Value::text() const {
  if (number_ && text_.empty()) text_ = fmt::format("{}", *number_);
  return text_;
}

Value literal(std::string json) { return {std::move(json), Value::Kind::literal}; }

Value number(double value) { return literal(fmt::format("{}", value)); }

Value significant(Probability value, std::optional<int> digits) {
  return digits ? Value(to_string(value, *digits), Value::Kind::wide_number) : Value(value);
}

Value log10_of(Probability value) {
  if (value.mantissa() <= 0 || !std::isfinite(value.mantissa())) return {"", Value::Kind::nullable};
  // The mantissa is scaled to about 1, so that near 1 the exponent is 0 and nothing cancels.
  constexpr double kLog10Of2 = 0.30102999566398120;
  const int shift = std::ilogb(value.mantissa() * std::numbers::sqrt2);
  const double rest = portable_log(std::ldexp(value.mantissa(), -shift)) * std::numbers::log10e;
  const double log10 = static_cast<double>(value.exponent() + shift) * kLog10Of2 + rest;
  // Rounding to 15 digits makes that of a power of ten whole. Doubles hold those up to 1e22.
  double scale = 1;
  while (std::abs(log10) * scale < 1e14 && scale <= 1e22) scale *= 10;
  return Value::of_double(scale <= 1e22 ? std::round(log10 * scale) / scale : log10,
                          Value::Kind::literal);
}

Fields joined(Fields first, const Fields& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

namespace {

Value count(std::int64_t whole) { return literal(std::to_string(whole)); }

Value board_fingerprint(const Problem& problem) {
  return fmt::format("h{:016x}", problem.board.fingerprint());
}

Value hazard_fingerprint(const Problem& problem) {
  const auto& hazards = problem.board.lattice().hazards;
  return hazards ? fmt::format("h{:016x}", hazards->fingerprint()) : "";
}

Traps traps_of(const Problem& problem) { return problem.board.lattice().traps.value_or(Traps()); }

Value density_of(const Problem& problem) { return number(traps_of(problem).density); }

/// As it was typed for a chain, and the first few cells of a lattice.
Value target_of(const Problem& problem) {
  constexpr std::size_t kMostListed = 20;
  const Board& board = problem.board;
  if (const Chain* const chain = board.chain()) {
    constexpr std::string_view kOption = "--target=";
    for (const std::string& word : chain->arguments()) {
      if (word.starts_with(kOption)) return word.substr(kOption.size(), 200);
    }
    return "given";
  }
  std::string text;
  for (const Cell cell : board.targets().first(std::min(kMostListed, board.targets().size())))
    text.append(text.empty() ? "" : " ").append(to_string(cell, board.dimensions()));
  return board.targets().size() > kMostListed ? text + " ..." : text;
}

/// Each shows only where the grid's first board has such a rule.
Table<Problem> lattice_columns(const Board& first) {
  const auto only_if = [](bool holds, Formats formats = 0) {
    return Style{.formats = holds ? formats | kData | kHtmlCsv : 0, .added = kLatticeColumns};
  };
  const Lattice& rules = first.lattice();
  const bool has_traps = first.has_layouts();
  return {
      {"layers", only_if(first.dimensions() == 3, kHtml),
       [](auto& p) { return count(p.board.layers()); }, true},
      {"edges", only_if(rules.edges != Boundary::lose, kHtml),
       [](auto& p) { return name_in(kEdgeRules, p.board.lattice().edges); }, true},
      {"walls", only_if(rules.walls != Boundary::lose, kHtml),
       [](auto& p) { return name_in(kWallRules, p.board.lattice().walls); }, true},
      {"hazard", {rules.hazards ? kJson : 0}, hazard_fingerprint, true},
      {"traps", only_if(has_traps, kHtml), density_of, true},
      {"layouts", only_if(has_traps),
       [](auto& p) { return count(static_cast<std::int64_t>(traps_of(p).layouts)); }, true},
      {"trap_chance", only_if(has_traps), [](auto& p) { return number(traps_of(p).chance); }, true},
      {"target", only_if(first.has_targets(), kHtml), target_of, true},
      {"chain", only_if(!first.is_plain()), board_fingerprint, true}};
}

}  // namespace

Table<Problem> problem_columns(const Grid& grid, bool has_steps) {
  std::size_t width = 0;
  bool any_holes = false;
  for (const Board& board : grid.boards) {
    width = std::max(width, to_string(board).size());
    any_holes |= board.has_blocked_cells();
  }
  const auto start = [](const Problem& problem) { return to_string(problem.start); };
  // Spelling a piece is slow, and nearly every row has the grid's.
  const auto moves = [usual = grid.moves, text = to_string(grid.moves)](const Problem& problem) {
    return problem.moves == usual ? text : to_string(problem.moves);
  };
  const auto blocked = [](const Problem& problem) {
    // The letter keeps a spreadsheet from reading hexadecimal digits as a number.
    const Board& board = problem.board;
    return board.has_blocked_cells() ? fmt::format("h{:016x}", board.blocked_fingerprint()) : "";
  };
  const auto steps = [](const Problem& problem) {
    return problem.steps == kEndless ? "inf" : count(problem.steps);
  };
  constexpr Formats kFull = kData | kPage;
  const Style for_steps{has_steps ? kFull | kText : 0, steps_text(grid.steps.last()).size(),
                        Align::right};
  const Board first = grid.boards.empty() ? Board() : grid.boards.front();
  if (const Chain* const chain = first.chain()) {
    return {{"start", {kText, 8}, start, true},
            {"chain", {kData | kHtmlCsv}, board_fingerprint, true},
            {"states",
             {kFull},
             [](auto& p) { return count(p.board.chain()->states_without_gaps()); },
             true},
            {"steps", for_steps, steps},
            {"start", {kFull}, start, true},
            {"target", {first.has_targets() ? kFull : 0}, target_of, true},
            {"leaking_rows",
             {chain->leaking_rows() > 0 ? kData : 0},
             [](auto& p) { return count(p.board.chain()->leaking_rows()); },
             true}};
  }
  std::size_t piece_width = 0;
  for (const Grid& part : by_piece(grid))
    piece_width = std::max(piece_width, to_string(part.moves).size());
  Table<Problem> columns{
      {"moves", {grid.more_pieces.empty() ? 0 : kText, piece_width}, moves, true},
      {"board", {kText, width}, [](auto& p) { return to_string(p.board); }, true},
      {"traps", {first.has_layouts() ? kText : 0, 7}, density_of, true},
      {"start", {kText, std::max(width, to_string(Start::uniform()).size())}, start, true},
      {"rows", {kFull}, [](auto& p) { return count(p.board.rows()); }, true},
      {"cols", {kFull}, [](auto& p) { return count(p.board.cols()); }, true},
      {"steps", for_steps, steps},
      {"start", {kFull}, start, true},
      {"moves", {kFull}, moves, true},
      {"blocked", {any_holes ? kFull : 0}, blocked, true}};
  const Table<Problem> rules = lattice_columns(first);
  columns.insert(columns.end(), rules.begin(), rules.end());
  return columns;
}

std::string reading_text(const Grid& grid) {
  const Chain* const chain = grid.boards.empty() ? nullptr : grid.boards.front().chain();
  return chain != nullptr ? knightwalk::reading_text(*chain) : "";
}

std::string board_name(const Board& board) {
  const std::optional<Traps>& traps = board.lattice().traps;
  return traps ? fmt::format("{} with traps at {}", to_string(board), traps->density)
               : to_string(board);
}

Wording wording_for(const Board& board) {
  return board.has_targets() ? Wording{"chance of reaching a target", "reached a target",
                                       "reach a target", "miss the targets"}
                             : Wording{"chance of survival", "survived", "survive", "be lost"};
}

}  // namespace knightwalk::report_detail
