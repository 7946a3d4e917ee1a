// The only part of a store that asks what kind a model is.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <charconv>

#include "knightwalk/base/parse_number.hpp"
#include "knightwalk/model/chain_builder.hpp"
#include "knightwalk/model/kinds.hpp"
#include "knightwalk/model/parse.hpp"
#include "knightwalk/model/prism.hpp"
#include "knightwalk/sim/prism.hpp"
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
    text += fmt::format("/edges={}", to_string(rules.edges, board.dimensions()));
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
  if (rules.conductances)
    text += fmt::format("/conductances={}", fmt::join(rules.conductances->values(), ","));
  if (rules.first_return) text += "/first_return=1";
  return text;
}

void decode_rule(std::string_view name, std::string_view value, const Board& board,
                 Lattice& rules) {
  if (name == "edges") {
    rules.edges = parse_edges(value, board);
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
  } else if (name == "conductances") {
    std::vector<double> values;
    while (!value.empty()) values.push_back(take_number<double>(value));
    rules.conductances = std::make_shared<const Conductances>(std::move(values));
  } else if (name == "first_return") {
    rules.first_return = true;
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

std::string encoded_board(const Board& board) {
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

constexpr std::string_view kChainMark = "chain:";

/// Removes it from `text`, with the separator before it.
std::string_view take_part(std::string_view& text, char separator) {
  const std::string_view part = text.substr(1, text.find(separator, 1) - 1);
  text.remove_prefix(1 + part.size());
  return part;
}

[[noreturn]] void refuse_chain() {
  throw BadInput("its chain cannot be read; the store is damaged");
}

/// In place of a StateKind's digit.
constexpr char kGap = '3';

std::string head_of(const Chain& chain) {
  const Chain::Reading& reading = chain.matrix().reading;
  const bool is_usual = reading.least_leak == kUsualLeastLeak;
  std::string head{is_usual ? '1' : '0', chain.has_targets() ? 't' : 's'};
  if (reading.is_transposed) head += 'c';
  if (chain.ends_by_absorption()) head += 'a';
  if (chain.is_first_return()) head += 'r';
  if (reading.has_rates) head += 'q';
  if (reading.least_leak && !is_usual) head += fmt::format(">{}", *reading.least_leak);
  return head;
}

Chain::Reading reading_in(std::string_view head) {
  if (head.find_first_of("012") != 0) refuse_chain();
  Chain::Reading reading{.is_transposed = head.find('c') != std::string_view::npos,
                         .empty_rows_absorb = head.find_first_of("aq") != std::string_view::npos,
                         .has_rates = head.find('q') != std::string_view::npos};
  if (head.front() == '1') reading.least_leak = kUsualLeastLeak;
  if (const std::size_t mark = head.find('>'); mark != std::string_view::npos)
    reading.least_leak = parse_ratio(head.substr(mark + 1), "a stored chain's least leak");
  return reading;
}

/// Comes before each state's name, after all the rows.
constexpr char kNameMark = '|';

/// A model is one word in lower case, so all other bytes are written as in "%57".
std::string encoded_name(std::string_view name) {
  std::string text;
  for (const char letter : name) {
    const bool is_plain = (letter >= 'a' && letter <= 'z') || (letter >= '0' && letter <= '9');
    text +=
        is_plain ? std::string{letter} : fmt::format("%{:02x}", static_cast<unsigned char>(letter));
  }
  return text;
}

std::string decoded_name(std::string_view text) {
  std::string name;
  while (!text.empty()) {
    auto byte = static_cast<unsigned char>(text.front());
    const std::size_t length = byte == '%' ? 3 : 1;
    if (length > text.size() ||
        (byte == '%' && std::from_chars(&text[1], &text[1] + 2, byte, 16).ptr != &text[1] + 2))
      refuse_chain();
    name += static_cast<char>(byte);
    text.remove_prefix(length);
  }
  return name;
}

std::string encoded_chain(const Chain& chain) {
  std::string text = std::string(kChainMark) + head_of(chain);
  for (State state = 0; state < chain.states(); ++state) {
    text += ';';
    text +=
        chain.is_gap(state) ? kGap : static_cast<char>('0' + static_cast<int>(chain.kind(state)));
    const std::span<const State> to = chain.row(state).to;
    for (std::size_t i = 0; i < to.size(); ++i) {
      for (const std::string& term : split(chain.written_weight(state, i), " ")) {
        if (term != "+") text += fmt::format(",{}={}", to[i], term);
      }
    }
  }
  for (const std::string& name : chain.names()) text += kNameMark + encoded_name(name);
  return text;
}

Chain decoded_chain(std::string_view text) {
  if (const std::size_t mark = text.find(kNameMark); mark != std::string_view::npos) {
    std::vector<std::string> names;
    for (std::string_view rest = text.substr(mark); !rest.empty();)
      names.push_back(decoded_name(take_part(rest, kNameMark)));
    return decoded_chain(text.substr(0, mark)).with_names(std::move(names));
  }
  text.remove_prefix(kChainMark.size() - 1);
  const std::string_view head = take_part(text, ';');
  const Chain::Reading reading = reading_in(head);
  const auto states = static_cast<State>(std::count(text.begin(), text.end(), ';'));
  ChainBuilder builder;
  builder.sum_repeats();
  std::vector<State> lost;
  std::vector<State> targets;
  std::vector<bool> gaps;
  for (State state = 0; state < states; ++state) {
    std::string_view row = take_part(text, ';');
    if (row.find_first_of("0123") != 0) refuse_chain();
    if (row.front() == kGap) {
      gaps.resize(states);
      gaps[state] = true;
    } else if (const auto kind = static_cast<StateKind>(row.front() - '0');
               kind != StateKind::open) {
      (kind == StateKind::lost ? lost : targets).push_back(state);
    }
    for (row.remove_prefix(1); !row.empty();) {
      const std::string_view entry = take_part(row, ',');
      const std::size_t equals = entry.find('=');
      builder.add(state, state_in(entry.substr(0, equals), states), entry.substr(equals + 1), 0);
    }
  }
  if (!gaps.empty() && gaps.back()) refuse_chain();
  Chain chain(std::move(builder).finish(states, reading, std::move(gaps)));
  if (head.find('a') != std::string_view::npos) return chain;
  const bool has_targets = head.find('t') != std::string_view::npos;
  chain = chain.with_ends(lost, has_targets ? std::optional(targets) : std::nullopt);
  return head.find('r') != std::string_view::npos ? chain.with_first_return() : chain;
}

constexpr std::string_view kPrismMark = "prism:";

/// The file's name and its text, and then each option as NAME=VALUE.
std::string encoded_program(const PrismProgram& program) {
  std::string text = std::string(kPrismMark) + encoded_name(program.file_name) + kNameMark +
                     encoded_name(program.texts->all.front().text);
  for (const auto& [name, value] : program.options)
    text += kNameMark + name + (value ? '=' + encoded_name(*value) : "");
  return text;
}

Model decoded_program(std::string_view text, const Settings& origin) {
  text.remove_prefix(kPrismMark.size() - 1);
  const std::string name = decoded_name(take_part(text, kNameMark));
  if (text.empty()) refuse_chain();
  const std::string source = decoded_name(take_part(text, kNameMark));
  Settings options;
  while (!text.empty()) {
    const std::string_view option = take_part(text, kNameMark);
    const std::size_t equals = option.find('=');
    options.push_back({std::string(option.substr(0, equals))});
    if (equals != std::string_view::npos)
      options.back().value = decoded_name(option.substr(equals + 1));
  }
  return parse_prism_model(source, options, value_in(origin, "model").value_or(name)).front();
}

[[noreturn]] void refuse_model(const Model& model) {
  throw BadInput(fmt::format(
      "the model {} exists only in this process, so no store or helper can hold it; run it without "
      "`store`, or list its states as a chain",
      in_quotes(model.name())));
}

}  // namespace

void require_encodable(const Cases& cases) {
  for (const Model& model : cases.outline().models) {
    if (model.as<GeneratorModel>() != nullptr && model.as<PrismModel>() == nullptr)
      refuse_model(model);
  }
}

ModelText encoded(const Model& model) {
  if (const auto* const listed = model.as<ChainModel>()) return {encoded_chain(listed->chain)};
  if (const auto* const written = model.as<PrismModel>())
    return {encoded_program(*written->program)};
  const auto* const piece = model.as<BoardModel>();
  if (piece == nullptr) refuse_model(model);
  return {encoded_board(piece->board), to_string(piece->moves)};
}

Model decoded_model(const ModelText& text, const Settings& origin, const std::string& hazard_file) {
  if (text.board.starts_with(kChainMark)) return {decoded_chain(text.board), origin};
  if (text.board.starts_with(kPrismMark)) return decoded_program(text.board, origin);
  Board board = decoded_board(text.board);
  if (Lattice rules = board.lattice(); rules.hazards) {
    rules.hazard_file = hazard_file;
    board = board.with_rules(std::move(rules));
  }
  return {board, parse_moves(text.moves, board), origin};
}

std::string encoded(const Quantity& quantity) {
  if (!quantity.is_total()) return {};
  const Reward& reward = quantity.reward();
  if (reward.is_time()) return fmt::format("{};time", quantity.discount());
  if (reward.is_of_the_model()) {
    return fmt::format("{};m{},{},{:d},{}", quantity.discount(), reward.least(), reward.most(),
                       reward.is_earned_by_transitions(), encoded_name(reward.name()));
  }
  std::string text = fmt::format("{};{};", quantity.discount(), reward.places().size());
  for (const double value : reward.places()) text += fmt::format("{},", value);
  for (const auto& [from, to, value] : reward.transitions())
    text += fmt::format("{}>{}:{},", from, to, value);
  return text;
}

std::string encoded(const Steps& steps) {
  return (steps.has_times() ? "t" : "") + to_string(steps);
}

Steps decoded_steps(std::string_view text) {
  return text.starts_with('t') ? parse_times(text.substr(1)) : parse_steps(text);
}

Quantity decoded_quantity(std::string_view text, const std::string& name,
                          const std::string& origin) {
  if (text.empty()) return {};
  const auto discount = take_number<double>(text);
  if (text == "time") return {Reward::time(), discount};
  if (text.starts_with('m')) {
    text.remove_prefix(1);
    const auto least = take_number<double>(text);
    const auto most = take_number<double>(text);
    const bool has_transitions = take_number<int>(text) != 0;
    return {Reward::of_the_model(decoded_name(text), least, most, has_transitions), discount};
  }
  std::vector<double> places;
  for (auto left = take_number<std::uint32_t>(text); left > 0; --left)
    places.push_back(take_number<double>(text));
  std::vector<Reward::Transition> transitions;
  while (!text.empty())
    transitions.push_back(
        {take_number<State>(text), take_number<State>(text), take_number<double>(text)});
  return {Reward(name, std::move(places), std::move(transitions)), discount, origin};
}

std::optional<std::string> hazard_file_of(const Model& model) {
  const auto* const piece = model.as<BoardModel>();
  if (piece == nullptr || !piece->board.lattice().hazards) return std::nullopt;
  return piece->board.lattice().hazard_file;
}

}  // namespace knightwalk::store_detail
