// libFuzzer's entry for all that reads users' text. The first byte picks the parser. A refusal is
// fine; any other exception, or a value that changes when written and read again, is a finding.
#include <cmath>
#include <numeric>
#include <regex>
#include <sstream>

#include "knightwalk/base/parse_number.hpp"
#include "knightwalk/knightwalk.hpp"
#include "knightwalk/subjects/replies.hpp"

namespace knightwalk {
namespace {

void insist(bool holds) {
  if (!holds) throw std::logic_error("a parser broke its promise");
}

void read_answers(const std::string& text) {
  std::stringbuf bytes(text);
  AnswerContext context;
  if (text.ends_with('\r')) context.board = Board(4, 3, {{3, 0}, {3, 2}});
  if (text.ends_with('\t'))
    context = {.models = {Chain::from_transitions({{"a", "1", 1}})}, .steps = Horizon(1)};
  const AnswerFile file(bytes, "fuzz", context);
  const Cases cases = file.cases();
  insist(cases.count() > 0);
  try {
    file.solver().admit(cases);
  } catch (const std::invalid_argument&) {
    insist(false);
  }
}

void read_answer(const std::string& text) {
  insist(last_place_of(answer_in(text)) >= kExactPlace);
  const std::optional<Probability> value = parse_probability(text);
  if (!value || value->is_zero()) return;
  insist(std::isfinite(value->mantissa()));
  const std::optional<Probability> again = parse_probability(to_string(*value));
  // A quotient may have too long an exponent to be read back.
  insist(!again || std::abs((*again / *value).to_double() - 1) < 1e-15);
}

void insist_on_one_value(const Case& problem) {
  if (problem.model.has_rates()) return;
  const Probability table = solve(problem, ExactMethod::table);
  const Probability fraction = solve_as_fraction(problem).probability();
  insist(table <= fraction * (1 + 1e-13) && table >= fraction * (1 - 1e-13));
}

/// Any labels follow a '^'.
void read_chain(std::string_view text) {
  const std::size_t bar = std::min(text.find('^'), text.size());
  // Matrix Market's header may claim any number of states, and each state takes memory.
  if (text.find("%%") != std::string_view::npos &&
      std::regex_search(text.begin(), text.end(), std::regex("[0-9_]{6}|[eE][+0-9]")))
    return;
  // Few random rows sum to 1, so the length also picks what the numbers are.
  const std::size_t kind = text.size() % (kEntries.size() + 1);
  const Chain chain =
      parse_chain(text.substr(0, bar), text.substr(std::min(bar + 1, text.size())),
                  kind < kEntries.size() ? std::optional(kEntries[kind].value) : std::nullopt);
  for (const auto& label : chain.labels())
    insist(!chain.names().empty() || parse_states(label.first, chain) == label.second);
  if (chain.states() > 100) return;
  std::vector<State> all(chain.names().size());
  std::iota(all.begin(), all.end(), 0);
  insist(all.empty() || parse_states(states_text(all, chain), chain) == all);
  const Case problem{chain, Start::state(chain.states() - 1), 2};
  insist_on_one_value(problem);
}

void read_hazards(std::string_view text) {
  const Board board = parse_hazards(text);
  if (board.cells() > 100) return;
  const Case problem{{board, parse_moves("king", board)}, Start::uniform(), 2};
  insist_on_one_value(problem);
}

void read_reward(std::string_view text) {
  const Model model = Chain::from_transitions({{"a", "b", 1}, {"b", "a", 0.5}, {"b", "c", 0.5}});
  insist(solve(Case{model, Start::state(0), {2, parse_reward(text, model)}}).is_finite());
}

void read_model(const std::string& text) {
  const Model model = parse_prism_model(text, {{"const", "N=2"}, {"lost", "x=N"}}).front();
  const Case problem{model, model.start_at(0), model.horizon_at(2)};
  insist(simulate(problem, {.walks = 3, .machine = {1}}).survivors <= 3);
  insist_on_one_value(problem);
}

void read(int parser, const std::string& text) {
  if (parser == 'm') return read_model(text);
  if (parser == 'h') return read_hazards(text);
  if (parser == 'r') return read_reward(text);
  if (parser == 'c') return read_chain(text);
  switch ((parser - '0' + 100) % 10) {
    case 0:
      return read_answers(text);
    case 1:
      return read_answer(text);
    case 2:
      return insist(
          parse_board_drawing(text, {},
                              text.ends_with('H') ? std::optional<std::string>("H1") : std::nullopt)
              .open_cells() > 0);
    case 3:
      return insist(!parse_boards(text).empty());
    case 4:
      if (text.size() % 2 == 0) return insist(parse_times(text).horizon(0).length() >= 0);
      return insist(parse_steps(text).horizon(0) >= 0);
    case 5:
      return insist(!parse_budgets(text, "walks").empty());
    case 6:
      return insist(parse_moves(to_string(parse_moves(text))) == parse_moves(text));
    case 7:
      return insist(StartList(Model(), Model().parse_starts(text)).size() > 0);
    case 8:
      return insist(Board(8, 8, parse_cells(text, Board())).open_cells() > 0);
    default:
      return insist(parse_seconds(text, "time") >= 0 && parse_ratio(text, "ratio") >= 0);
  }
}

}  // namespace
}  // namespace knightwalk

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer's name.
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  try {
    if (size > 0) knightwalk::read(data[0], {data + 1, data + size});
  } catch (const std::invalid_argument&) {
    return 0;
  }
  return 0;
}
