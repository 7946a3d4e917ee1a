// How a chain describes itself.
#include <fmt/format.h>

#include <algorithm>

#include "knightwalk/base/text.hpp"
#include "knightwalk/model/kinds.hpp"
#include "model/src/chains/reading.hpp"

namespace knightwalk {

ChainModel::ChainModel(Chain transitions, Settings origin)
    : ModelKind(std::move(origin)), chain(std::move(transitions)) {
  for (State state = 0; !chain.matrix().gaps.empty() && state < chain.states(); ++state) {
    if (!chain.is_gap(state)) states_.push_back(state);
  }
}

std::string ChainModel::name() const { return "chain of " + counted(start_count(), "state"); }

std::vector<ModelField> ChainModel::fields() const {
  using enum ModelField::Place;
  using enum ModelField::Audience;
  return {
      {"chain", hash_text(chain.fingerprint()), ModelField::Place::size, tables},
      {"states", std::int64_t{chain.states_without_gaps()}, ModelField::Place::size},
      {"target", value_in(origin(), "target").value_or("given").substr(0, 200), rule, people,
       !chain.has_targets()},
      {"leaking_rows", std::int64_t{chain.leaking_rows()}, rule, tables, chain.leaking_rows() == 0},
      {"first_return", std::int64_t{chain.is_first_return()}, appended, people,
       !chain.is_first_return()}};
}

Settings ChainModel::settings() const {
  Settings all = origin();
  if (all.empty()) all.push_back({"chain", "FILE"});
  if (chain.is_first_return()) all.push_back({"first_return"});
  return all;
}

// Saved results and stores hold hashes of this form: a shape, a fingerprint and a piece.
Fingerprint ChainModel::hash() const {
  Fingerprint hash;
  hash.add(chain.states()).add(1).add(chain.fingerprint());
  Moves().add_to(hash);
  return hash;
}

ModelSize ChainModel::size() const {
  return {.states = static_cast<double>(chain.states()),
          .transitions = static_cast<double>(chain.transitions()),
          .longest_row = static_cast<double>(chain.matrix().longest_row) + 1,
          .least_chance = chain.matrix().least_chance,
          .fastest = chain.fastest()};
}

Start ChainModel::start_at(std::uint64_t index) const {
  return Start::state(states_.empty() ? static_cast<State>(index) : states_[index]);
}

void ChainModel::require_start(const Start& start) const {
  if (start.is_uniform()) {
    if (chain.states_not_lost() > 0) return;
    throw BadInput("every state is lost, so there is no uniform start; leave one open");
  }
  if (start.coordinates() != 1 || start.state() >= chain.states()) {
    throw BadInput(fmt::format("start {} does not suit the {}; give a state from 0 to {}",
                               to_string(start), name(), chain.states() - 1));
  }
  model_detail::require_no_gap(chain, start.state());
}

std::vector<StartRule> ChainModel::parse_starts(std::string_view text) const {
  // A file may have a start in each of millions of rows, so one state needs no list.
  const bool is_keyword = text == "all" || text == "uniform";
  const std::optional<State> only = is_keyword ? std::nullopt : chain.find_state(text);
  if (only && !chain.labels().contains(text)) return {Start::state(*only)};
  if (folded(text) == "all" || folded(text) == "uniform") return {StartRule::parse(text)};
  std::vector<StartRule> rules;
  for (const State state : parse_states(text, chain)) rules.emplace_back(Start::state(state));
  if (rules.empty())
    throw BadInput(fmt::format("no state has the label {}; choose another start", in_quotes(text)));
  return rules;
}

std::vector<StartRule> ChainModel::usual_starts() const {
  const auto first = chain.labels().find("init");
  return parse_starts(first != chain.labels().end() && !first->second.empty() ? "init" : "all");
}

std::string ChainModel::how_to_end_at(std::span<const Cell> places) const {
  // The option replaces the lost states, so the remedy lists those too.
  std::vector<State> lost;
  for (State state = 0; state < chain.states(); ++state) {
    if (chain.kind(state) == StateKind::lost && !chain.is_gap(state)) lost.push_back(state);
  }
  const bool has_ends = !lost.empty();
  for (const Cell place : places) lost.push_back(static_cast<State>(place.row));
  std::ranges::sort(lost);
  if (lost.size() <= 8 && lost.size() < start_count() && states_text(lost, chain).size() < 200)
    return fmt::format("To end it there, set `lost` to {}.", in_quotes(states_text(lost, chain)));
  return has_ends ? "To end it there, list such states with `lost`, beside those that end it now."
                  : "To end it, name some state with `lost` or `target`.";
}

std::optional<Diagram> ChainModel::diagram(std::size_t most_states) const {
  if (start_count() > most_states) return std::nullopt;
  Diagram found;
  for (std::size_t node = 0; node < start_count(); ++node) {
    const State state = start_at(node).state();
    const StateKind kind = chain.kind(state);
    const bool is_left =
        kind == StateKind::open || (kind == StateKind::target && chain.is_first_return());
    const Chain::Row row = chain.row(state);
    found.nodes.push_back({start_at(node).cell(), kind, is_left ? row.leak : 0});
    for (std::size_t i = 0; is_left && i < row.to.size(); ++i) {
      const std::size_t to =
          states_.empty() ? row.to[i] : std::ranges::find(states_, row.to[i]) - states_.begin();
      if (has_rates() && to == node && row.to.size() == 1) continue;
      found.arrows.push_back({node, to, row.weights[i] / (has_rates() ? 1 : row.total)});
    }
  }
  return found;
}

}  // namespace knightwalk
