#include <fmt/format.h>

#include <charconv>

#include "knightwalk/model/parse.hpp"
#include "store/src/chain_codec.hpp"
#include "store/src/codec.hpp"

namespace knightwalk::store_detail {
namespace {

/// Takes a number from the front, and the character after it.
template <class Number>
Number take_number(std::string_view& text) {
  Number number{};
  const auto result = std::from_chars(text.data(), text.data() + text.size(), number);
  if (result.ec != std::errc()) throw BadInput("a stored board is damaged");
  text.remove_prefix(std::min<std::size_t>(text.size(), result.ptr - text.data() + 1));
  return number;
}

std::string encoded_rules(const Board& board) {
  const Lattice& rules = board.lattice();
  std::string text;
  if (rules.edges != Boundary::lose)
    text += fmt::format("/edges={}", name_in(kEdgeRules, rules.edges));
  if (rules.walls != Boundary::lose)
    text += fmt::format("/walls={}", name_in(kWallRules, rules.walls));
  if (rules.hazards) {
    text += "/hazards=";
    rules.hazards->for_each(0, board.cells(), [&](std::int64_t index, Hazard hazard) {
      text += fmt::format("{}:{},", index, hazard.packed());
    });
  }
  if (const std::optional<Traps>& traps = rules.traps) {
    text += fmt::format("/traps={},{},{},{}", traps->density, traps->chance, traps->layouts,
                        traps->seed);
    if (traps->layout) text += fmt::format(",{},{}", *traps->layout, traps->cleared);
  }
  return text;
}

void decode_rule(std::string_view name, std::string_view value, const Board& board,
                 Lattice& rules) {
  if (name == "edges") {
    rules.edges = value_named(kEdgeRules, value, "rule");
  } else if (name == "walls") {
    rules.walls = value_named(kWallRules, value, "rule");
  } else if (name == "hazards") {
    Hazards hazards;
    while (!value.empty()) {
      const auto index = take_number<std::uint32_t>(value);
      if (index >= board.cells()) throw BadInput("a stored hazard is off its board");
      hazards.add(index, Hazard::unpacked(take_number<double>(value)));
    }
    rules.hazards = std::make_shared<const Hazards>(std::move(hazards));
  } else if (name == "traps") {
    Traps& traps = rules.traps.emplace(Traps{take_number<double>(value), take_number<double>(value),
                                             take_number<std::uint64_t>(value),
                                             take_number<std::uint64_t>(value)});
    if (value.empty()) return;
    traps.layout = take_number<std::uint64_t>(value);
    traps.cleared = take_number<std::int64_t>(value);
  } else {
    throw BadInput("a stored board has a rule that this version lacks; use a newer one");
  }
}

}  // namespace

std::string encoded(const Board& board) {
  if (board.chain() != nullptr) return encoded(*board.chain());
  std::string text = to_string(board);
  if (board.has_blocked_cells()) {
    std::vector<bool> blocked(board.cells());
    for (std::size_t index = 0; index < blocked.size(); ++index)
      blocked[index] = board.is_blocked_at(index);
    text += ':' + encoded(blocked);
  }
  for (const Cell target : board.targets()) text += ';' + to_string(target, board.dimensions());
  return text + encoded_rules(board);
}

Board decoded_board(std::string_view text) {
  if (text.starts_with(kChainMark)) return Board::of(decoded_chain(text));
  if (const std::size_t mark = text.find('/'); mark != std::string_view::npos) {
    const Board board = decoded_board(text.substr(0, mark));
    Lattice rules;
    for (const std::string& rule : split(text.substr(mark), "/")) {
      const std::size_t equals = rule.find('=');
      decode_rule(std::string_view(rule).substr(0, equals),
                  std::string_view(rule).substr(equals + 1), board, rules);
    }
    return board.with_rules(std::move(rules));
  }
  if (const std::size_t mark = text.find(';'); mark != std::string_view::npos) {
    const Board board = decoded_board(text.substr(0, mark));
    return board.with_targets(parse_cells(text.substr(mark), board));
  }
  const std::size_t colon = text.find(':');
  Board plain = parse_board(text.substr(0, colon));
  if (colon == std::string_view::npos) return plain;
  return plain.with_mask(decoded_bits(text.substr(colon + 1), plain.cells()));
}

}  // namespace knightwalk::store_detail
