// The explicit formats of PRISM and Storm.
#include <fmt/format.h>

#include "knightwalk/base/limits.hpp"
#include "knightwalk/base/parse_number.hpp"
#include "knightwalk/base/text.hpp"
#include "model/src/chains/formats.hpp"

namespace knightwalk::model_detail {
namespace {

State count_of_states(std::string_view text) {
  return static_cast<State>(parse_count(text, "the number of states", 1, kMaxStates));
}

/// These begin as a .tra file does, and differ from their second line on.
void refuse_lookalikes(std::span<const std::string_view> fields) {
  if (fields.size() > 1 && fields[1].find(':') != std::string_view::npos)
    refuse_format("in PRISM's format by rows");
  if (!fields.empty() && (fields[0] == "module" || fields[0] == "const"))
    refuse_format("in the PRISM language");
}

/// A line of a .tra file. A fourth field is the name of an action.
void add_transition(Lines& lines, std::uint64_t states, ChainBuilder& builder) {
  const Fields fields = lines.words();
  if (builder.size() == 0) refuse_lookalikes(fields);
  if (fields.size() < 3) {
    throw BadInput(
        "it is no whole transition, so the file may be cut short; write from, to and the chance");
  }
  if (fields.size() > 3 && fields[3].find_first_of(".0123456789") == 0) refuse_other_models("mdp");
  // PRISM lists a transition once for each action that takes it.
  if (fields.size() > 3) builder.sum_repeats();
  builder.add(state_in(fields[0], states), state_in(fields[1], states), fields[2], lines.number());
}

/// The reward models of a .drn file, whose values follow each state and action in brackets.
class DrnRewards {
 public:
  void name(Fields names) { names_.assign(names.begin(), names.end()); }

  /// `line` is that of the state, or of its action.
  void add(std::string_view line, State state, bool is_action) {
    const std::size_t opening = line.find(" [");
    if (opening == std::string_view::npos) return;
    const std::size_t closing = std::min(line.find(']', opening), line.size());
    const std::vector<std::string> values =
        split(line.substr(opening + 2, closing - opening - 2), ", \t");
    // Storm writes no name for a model that has none.
    if (names_.size() + 1 == values.size() && models_.empty())
      names_.insert(names_.begin(), "default");
    if (values.size() != names_.size()) {
      throw BadInput(fmt::format("it has {}, but @reward_models names {}; export the model again",
                                 counted(values.size(), "reward"), names_.size()));
    }
    models_.resize(names_.size());
    for (std::size_t i = 0; i < values.size(); ++i) {
      std::vector<double>& list = is_action ? models_[i].of_actions : models_[i].of_states;
      list.resize(state + 1);
      list[state] = reward_in(values[i]);
    }
  }

  [[nodiscard]] std::vector<Reward> finish(const Chain& chain) && {
    models_.resize(names_.size());
    std::vector<Reward> all;
    for (auto& [of_states, of_actions] : models_) {
      of_states.resize(chain.states());
      // A sum of the two in doubles would not be the sum of their decimals.
      std::vector<Reward::Transition> transitions;
      for (State state = 0; state < of_actions.size(); ++state) {
        if (of_states[state] == 0 && !chain.has_rates())
          std::swap(of_states[state], of_actions[state]);
        if (of_actions[state] == 0) continue;
        for (const State to : chain.row(state).to)
          transitions.push_back({state, to, of_actions[state]});
      }
      all.emplace_back(names_[all.size()], std::move(of_states), std::move(transitions));
    }
    return all;
  }

 private:
  struct Values {
    std::vector<double> of_states{};
    std::vector<double> of_actions{};
  };

  std::vector<std::string> names_;
  std::vector<Values> models_;
};

/// Up to @model. Returns the number of states.
State read_drn_header(Lines& lines, DrnRewards& rewards, GivenEntries& entries) {
  std::optional<State> states;
  std::string section;
  for (; !lines.text().starts_with("@model"); lines.next_data()) {
    const std::vector<std::string> words = split(lines.text(), ": \t");
    if (words.empty()) throw BadInput("the file ends before @model, so it may be cut short");
    const bool is_heading = words[0].starts_with('@');
    if (is_heading) section = words[0];
    if (is_heading && words.size() == 1) continue;
    if (section == "@type") {
      entries = entries_in(words.back(), entries);
      if (words.back() != "dtmc" && words.back() != "ctmc")
        throw BadInput("its type is not known here; export a DTMC or a CTMC");
    }
    if (section == "@reward_models") rewards.name(lines.words());
    if (section == "@nr_states") states = count_of_states(words.back());
    if (section == "@parameters" || section == "@placeholders")
      throw BadInput("the model has parameters; give them values, and export it again");
  }
  if (!states) throw BadInput("no @nr_states comes before it; add that, and the number below it");
  return *states;
}

/// After "state 3": perhaps its rewards in brackets, and then its labels.
void add_drn_labels(std::span<const std::string_view> words, State state, Chain::Labels& labels) {
  bool is_reward = false;
  for (const std::string_view word : words) {
    // An exit rate, which its row implies; and not a label such as !(up).
    if (word.starts_with('!') && word.find_first_of("0123456789") == 1) continue;
    is_reward |= word.starts_with('[');
    if (!is_reward) labels[std::string(word)].push_back(state);
    is_reward &= !word.ends_with(']');
  }
}

/// "#DECLARATION", the names and "#END".
void read_storm_declaration(Lines& lines, Chain::Labels& labels) {
  while (lines.next() && !lines.text().starts_with("#END")) {
    for (const std::string_view name : lines.words()) labels[std::string(name)];
  }
  if (lines.text().empty()) throw BadInput("#END is missing, so the file may be cut short");
}

/// 0="init" 1="deadlock".
std::map<std::string, std::string, std::less<>> prism_names(std::string_view text) {
  std::map<std::string, std::string, std::less<>> names;
  while (!text.empty()) {
    const std::size_t opening = text.find("=\"");
    const std::size_t closing = text.find('"', std::min(opening, text.size()) + 2);
    if (closing == std::string_view::npos)
      throw BadInput(R"(it declares no labels; begin with 0="init", or with #DECLARATION)");
    names[folded(text.substr(0, opening))] = text.substr(opening + 2, closing - opening - 2);
    text.remove_prefix(closing + 1);
  }
  return names;
}

}  // namespace

void refuse_other_models(std::string_view type) {
  const std::string word = folded(type);
  if (word == "mdp" || word == "pomdp" || word == "imdp" || word == "smg" || word == "lts" ||
      word == "ma" || word == "markovautomaton" || word == "automaton") {
    throw BadInput(
        "this is a decision process, but only chains are taken; fix a strategy, and export the "
        "chain that it induces");
  }
}

GivenEntries entries_in(std::string_view type, GivenEntries entries) {
  refuse_other_models(type);
  const std::string word = folded(type);
  if (word != "ctmc" && word != "dtmc") return entries;
  if (entries && (word == "ctmc") != (entries == Entries::rates)) {
    throw BadInput(fmt::format("the file says {}, so its numbers are no {}; leave out `entries`",
                               word, name_in(kEntries, *entries)));
  }
  return word == "ctmc" ? Entries::rates : entries;
}

MatrixPtr read_prism(Lines& lines, GivenEntries entries) {
  if (lines.words().size() > 2 && is_whole_numbers(lines.text())) refuse_other_models("mdp");
  if (lines.words().size() != 2)
    throw BadInput("a .tra file begins with dtmc, ctmc, or its numbers of states and transitions");
  const State states = count_of_states(lines.words()[0]);
  const auto transitions =
      parse_count(lines.words()[1], "the number of transitions", 0, kMaxTransitions);
  ChainBuilder builder;
  builder.reserve(room_for(transitions, lines));
  while (builder.size() <= transitions && lines.next_data()) add_transition(lines, states, builder);
  require_count(builder.size(), transitions, "transitions");
  return std::move(builder).infer(states, Source::model_checker, entries);
}

MatrixPtr read_storm(Lines& lines, GivenEntries entries) {
  ChainBuilder builder;
  while (lines.next_data()) add_transition(lines, kMaxStates, builder);
  const State states = builder.states_seen();
  return std::move(builder).infer(states, Source::model_checker, entries);
}

Chain read_drn(Lines& lines, GivenEntries entries) {
  Chain::Labels labels;
  DrnRewards rewards;
  const State states = read_drn_header(lines, rewards, entries);
  ChainBuilder builder;
  State begun = 0;
  int actions = 0;
  while (lines.next_data()) {
    const Fields words = lines.words();
    const std::size_t colon = lines.text().find(':');
    if (words.size() >= 2 && words[0] == "state") {
      if (state_in(words[1], states) != begun)
        throw BadInput(fmt::format("state {} must come next; list each once, in order", begun));
      rewards.add(lines.text(), begun, false);
      add_drn_labels(words.subspan(2), begun++, labels);
      actions = 0;
    } else if (words[0] == "action") {
      if (++actions > 1) refuse_other_models("mdp");
      if (begun > 0) rewards.add(lines.text(), begun - 1, true);
    } else if (begun > 0 && colon != std::string_view::npos) {
      builder.add(begun - 1, state_in(folded(lines.text().substr(0, colon)), states),
                  folded(lines.text().substr(colon + 1)), lines.number());
    } else {
      throw BadInput("it is no state, action or 'to : chance', so the file may be cut short");
    }
  }
  require_count(begun, states, "states");
  const Chain chain(std::move(builder).infer(states, Source::model_checker, entries));
  return chain.with_labels(std::move(labels)).with_rewards(std::move(rewards).finish(chain));
}

void read_labels(Lines& lines, const Chain& chain, Chain::Labels& labels) {
  const auto is_storms = [&] { return lines.text().starts_with("#DECLARATION"); };
  while (lines.next() && is_comment(lines.text()) && !is_storms()) continue;
  if (lines.text().empty()) return;
  std::map<std::string, std::string, std::less<>> names;
  if (is_storms()) {
    read_storm_declaration(lines, labels);
    for (const auto& label : labels) names[label.first] = label.first;
  } else {
    names = prism_names(lines.text());
    for (const auto& name : names) labels[name.second];
  }
  while (lines.next_data()) {
    const Fields words = lines.words();
    const std::string_view own =
        words[0].substr(0, words[0].size() - (words[0].ends_with(':') ? 1 : 0));
    const State state = chain.names().empty() ? state_in(own, chain.states()) : chain.state(own);
    for (const std::string_view word : words.subspan(1)) {
      const auto name = names.find(word);
      if (name == names.end()) {
        throw BadInput(
            fmt::format("the label {} is not declared; add it at the top", in_quotes(word)));
      }
      labels[name->second].push_back(state);
    }
  }
}

}  // namespace knightwalk::model_detail
