#include "knightwalk/model/reward_file.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>
#include <sstream>

#include "knightwalk/base/files.hpp"
#include "knightwalk/base/parse_number.hpp"
#include "knightwalk/base/table.hpp"
#include "knightwalk/base/text.hpp"
#include "knightwalk/model/board_matrix.hpp"
#include "knightwalk/model/kinds.hpp"
#include "model/src/chains/formats.hpp"
#include "model/src/grouping.hpp"

namespace knightwalk {

using namespace model_detail;

double model_detail::reward_in(std::string_view text) {
  if (!is_number(text)) {
    throw BadInput(fmt::format("the reward {} is no finite number; write one, or 0 for none",
                               in_quotes(text)));
  }
  const double value = number_in(text).value();
  require_reward(value);
  return value;
}

namespace {

/// The rewards of a chain's states and transitions, as a file names them.
class ChainRewards {
 public:
  explicit ChainRewards(const Chain& chain) : chain_(&chain) {}

  void add(State state, double value) {
    places_.resize(chain_->states());
    is_given_.resize(chain_->states());
    if (is_given_[state])
      throw BadInput(fmt::format("the state {} has a reward already; give it one", name(state)));
    is_given_[state] = true;
    places_[state] = value;
  }

  void add(State from, State to, double value) {
    if (!pairs_.emplace(from, to).second) {
      throw BadInput(fmt::format("the transition from {} to {} has a reward already; give it one",
                                 name(from), name(to)));
    }
    if (value != 0) transitions_.push_back({from, to, value});
  }

  /// A list of states that lacks one has more likely lost a row than meant 0.
  void require_every_state() const {
    for (State state = 0; state < chain_->states(); ++state) {
      if (!is_left(state) || (state < is_given_.size() && is_given_[state])) continue;
      throw BadInput(fmt::format(
          "no reward is given for the state {}, from which walks go on; give it one, or 0",
          name(state)));
    }
  }

  [[nodiscard]] Reward finish(std::string called, const RewardFileOptions& options) && {
    for (State state = 0; options.warn && state < places_.size(); ++state) {
      if (places_[state] == 0 || is_left(state)) continue;
      options.warn(
          fmt::format("walks end in {}, so none earns its reward; to pay it on arrival, "
                      "give it to the transitions that lead there",
                      name(state)));
      break;
    }
    const auto is_impossible = [&](const Reward::Transition& each) {
      return !std::ranges::binary_search(chain_->row(each.from).to, each.to);
    };
    if (options.warn && !transitions_.empty() && std::ranges::all_of(transitions_, is_impossible))
      options.warn("the chain has none of the transitions that the rewards name");
    return {std::move(called), std::move(places_), std::move(transitions_)};
  }

  [[nodiscard]] const Chain& chain() const { return *chain_; }

 private:
  [[nodiscard]] std::string name(State state) const { return in_quotes(chain_->name_of(state)); }
  [[nodiscard]] bool is_left(State state) const {
    return chain_->kind(state) == StateKind::open ||
           (chain_->kind(state) == StateKind::target && chain_->is_first_return());
  }

  const Chain* chain_;
  std::vector<double> places_;
  std::vector<bool> is_given_;
  std::vector<Reward::Transition> transitions_;
  std::set<std::pair<State, State>> pairs_;
};

/// The states in their order, of which a vector or a matrix without names must have each.
std::vector<State> states_in_order(const Chain& chain, std::size_t values) {
  if (values != chain.states_without_gaps()) {
    throw BadInput(fmt::format("there are {} for {}; give one for each, or name their states",
                               counted(values, "reward"),
                               counted(chain.states_without_gaps(), "state")));
  }
  std::vector<State> states;
  for (State state = 0; state < chain.states(); ++state) {
    if (!chain.is_gap(state)) states.push_back(state);
  }
  return states;
}

void read_reward_array(const NpyArray& array, ChainRewards& rewards) {
  const std::vector<std::int64_t>& shape = array.shape();
  if (shape.empty() || shape.size() > 2 || shape.front() != shape.back())
    throw BadInput("the rewards are neither a vector nor a square matrix; give one for each state");
  const std::vector<State> states = states_in_order(rewards.chain(), shape.front());
  for (std::size_t i = 0; i < array.size(); ++i) {
    if (shape.size() == 1) rewards.add(states[i], array[i]);
    if (shape.size() == 2 && array[i] != 0)
      rewards.add(states[i / states.size()], states[i % states.size()], array[i]);
  }
}

/// The numbers of states and of lines, and then a line for each reward that is not 0.
void read_prism_rewards(Lines& lines, std::size_t width, ChainRewards& rewards) {
  const Chain& chain = rewards.chain();
  if (!lines.next_data() || lines.words().size() != 2 || !is_whole_numbers(lines.text()))
    throw BadInput("it must begin with the numbers of states and of rewards, as PRISM's files do");
  if (parse_count(lines.words()[0], "the number of states", 0, kMaxStates) != chain.states()) {
    throw BadInput(fmt::format("it is for {} states, but the chain has {}; export both together",
                               lines.words()[0], chain.states()));
  }
  const auto promised = parse_count(lines.words()[1], "the number of rewards", 0, kMaxTransitions);
  std::uint64_t found = 0;
  for (; lines.next_data(); ++found) {
    const Fields words = lines.words();
    if (words.size() != width) {
      throw BadInput(fmt::format("it has {} where {} belong, so the file may be cut short",
                                 counted(words.size(), "field"), width));
    }
    const State from = state_in(words[0], chain.states());
    width == 2 ? rewards.add(from, reward_in(words[1]))
               : rewards.add(from, state_in(words[1], chain.states()), reward_in(words[2]));
  }
  require_count(found, promised, "rewards");
}

class RewardTable {
 public:
  RewardTable(Lines& lines, ChainRewards& rewards)
      : table_(lines, heads_rewards), grouping_(table_), rewards_(&rewards) {
    if (are_headings_a_row()) table_.take_headings_as_a_row();
    if (table_.row(0).empty()) throw BadInput("the file holds no reward; give rows of state,value");
    headings_.assign(table_.headings().begin(), table_.headings().end());
    width_ = headings_.empty() ? table_.row(0).size() : headings_.size();
  }

  void read(const std::string& column) {
    const std::vector<std::string> first = table_.row(0);
    const bool is_one_row = table_.rows_at_hand() == 1;
    const bool has_corner = width_ > 2 && !headings_.empty() && !is_state(headings_.front());
    const Fields across = Fields(headings_).subspan(has_corner ? 1 : 0);
    if (column.empty() && across.size() > 1 && are_states(across) &&
        (is_one_row || (has_corner && is_state(first.front()))))
      return read_across(across);
    const bool is_a_list = headings_.empty() && is_one_row && is_number(first.front()) &&
                           width_ == chain().states_without_gaps();
    width_ == 1 || is_a_list ? read_vector() : read_down(column);
  }

 private:
  static bool heads_rewards(Fields names) {
    return names.size() > 1 && (std::ranges::any_of(names, heads_states) ||
                                table_columns(names, Entries::counts).has_value());
  }
  static bool heads_states(std::string_view name) {
    return is_among(name, "|state|states|name|s|");
  }

  [[nodiscard]] bool are_headings_a_row() const {
    const std::vector<std::string>& top = table_.headings();
    // pandas heads the values of a Series with a 0, beside an empty corner or alone.
    if (top.empty() || top.front().empty()) return false;
    if (top.size() == 1)
      return number_in(top[0]) && table_.rows_at_hand() < chain().states_without_gaps();
    if (number_in(top.back())) return top.size() <= 3 || chain().names().empty();
    return is_state(top.front()) && !is_state(top.back());
  }

  [[nodiscard]] bool are_states(Fields names) const {
    return std::ranges::all_of(names, [&](auto name) { return is_state(name); });
  }
  [[nodiscard]] double value_in(std::string_view field) const {
    return reward_in(grouping_.checked(field));
  }
  [[nodiscard]] const Chain& chain() const { return rewards_->chain(); }
  [[nodiscard]] bool is_state(std::string_view name) const {
    return chain().find_state(name).has_value();
  }

  /// Notes at the end of a row may be left out.
  void for_each_row(std::size_t least_width, const std::function<void(Fields)>& take) {
    table_.for_each_row([&](const Table::Row& row) {
      if (row.fields.size() > width_ || row.fields.size() < least_width) {
        throw BadInput(
            fmt::format("it has {} where {} belong; give each reward, or quote a value that holds "
                        "the separator",
                        counted(row.fields.size(), "field"), width_));
      }
      take(row.fields);
    });
  }

  void read_vector() {
    std::vector<double> values;
    for_each_row(width_, [&](Fields row) {
      for (const std::string_view field : row) values.push_back(value_in(field));
    });
    const std::vector<State> states = states_in_order(chain(), values.size());
    for (std::size_t i = 0; i < states.size(); ++i) rewards_->add(states[i], values[i]);
  }

  /// States head the columns. One row has their own rewards, and several those of transitions.
  void read_across(Fields states) {
    const bool is_matrix = table_.rows_at_hand() > 1;
    for_each_row(width_, [&](Fields row) {
      for (std::size_t i = 0; i < states.size(); ++i) {
        const double value = value_in(row.last(states.size())[i]);
        is_matrix ? rewards_->add(chain().state(row.front()), chain().state(states[i]), value)
                  : rewards_->add(chain().state(states[i]), value);
      }
    });
    if (!is_matrix) rewards_->require_every_state();
  }

  /// A row for each state or transition.
  void read_down(const std::string& column) {
    const std::vector<std::size_t> keys = key_columns();
    const std::size_t value = value_column(keys, column);
    for_each_row(1 + std::max(value, std::ranges::max(keys)), [&](Fields row) {
      const State from = chain().state(row[keys.front()]);
      keys.size() == 1 ? rewards_->add(from, value_in(row[value]))
                       : rewards_->add(from, chain().state(row[keys[1]]), value_in(row[value]));
    });
    if (keys.size() == 1) rewards_->require_every_state();
  }

  /// That of the state, or those of from and to.
  [[nodiscard]] std::vector<std::size_t> key_columns() const {
    if (headings_.empty()) {
      if (width_ > 3)
        throw BadInput("these columns have no headings; name them, as in state,value");
      return width_ == 2 ? std::vector<std::size_t>{0} : std::vector<std::size_t>{0, 1};
    }
    std::vector<std::string_view> names = headings_;
    for (const std::string_view more : {"", "count"}) {
      if (!more.empty()) names.push_back(more);
      if (const auto known = table_columns(names, Entries::counts))
        return {known->places[0], known->places[1]};
    }
    const auto named = std::ranges::find_if(headings_, heads_states);
    if (named != headings_.end()) return {static_cast<std::size_t>(named - headings_.begin())};
    // The first column may only count the rows.
    const std::vector<std::string> first = table_.row(0);
    return {headings_.front().empty() && first.size() > 2 && !is_number(first[1]) ? 1U : 0U};
  }

  /// Whether no row at hand has a number or a state in that column.
  [[nodiscard]] bool holds_notes(std::size_t column) const {
    for (std::size_t at = 0; at < table_.rows_at_hand(); ++at) {
      const std::vector<std::string> row = table_.row(at);
      if (column < row.size() && (number_in(row[column]) || is_state(row[column]))) return false;
    }
    return true;
  }

  [[nodiscard]] std::size_t value_column(std::span<const std::size_t> keys,
                                         const std::string& column) const {
    if (headings_.empty() && column.empty()) return width_ - 1;
    std::vector<std::size_t> others;
    std::vector<std::string> names;
    for (std::size_t i = 0; i < headings_.size(); ++i) {
      if (std::ranges::count(keys, i) > 0 || (i == 0 && headings_[i].empty())) continue;
      if (!column.empty() && folded(headings_[i]) == folded(column)) return i;
      if (holds_notes(i) && headings_.size() > keys.size() + 1) continue;
      others.push_back(i);
      names.push_back(in_quotes(headings_[i]));
    }
    if (column.empty() && others.size() == 1) return others.front();
    const std::string choices = alternatives({names.begin(), names.end()});
    throw LineFault(
        table_.heading_line(),
        names.empty() ? "no column of rewards has a heading; give a table such as state,cost"
        : column.empty()
            ? fmt::format("the rewards may be {}; choose with FILE:COLUMN", choices)
            : fmt::format("there is no column {}; choose {}", in_quotes(column), choices));
  }

  Table table_;
  Grouping grouping_;
  ChainRewards* rewards_;
  std::vector<std::string_view> headings_;
  std::size_t width_ = 0;
};

Reward read_chain_rewards(std::streambuf& bytes, const std::filesystem::path& path,
                          const Chain& chain, const RewardFileOptions& options) {
  const std::string source = path.empty() ? "the rewards" : in_quotes(path.string());
  const std::string extension = folded(path.extension().string());
  ChainRewards rewards(chain);
  if (const std::optional<NpyArray> array = NpyArray::in(bytes, source)) {
    read_reward_array(*array, rewards);
  } else {
    read_numbered(bytes, 0, source, [&](Lines& lines) {
      if (extension != ".srew" && extension != ".trew")
        return RewardTable(lines, rewards).read(options.column);
      read_prism_rewards(lines, extension == ".srew" ? 2 : 3, rewards);
    });
  }
  const std::string name = path.empty() ? "given" : path.filename().string();
  return std::move(rewards).finish(options.column.empty() ? name : name + ":" + options.column,
                                   options);
}

/// `read(board, sink)` reads the matrix.
Reward read_board_rewards(std::string name, const Model& model, const RewardFileOptions& options,
                          const auto& read) {
  if (model.geometry() == nullptr) {
    throw BadInput(
        fmt::format("the states of the model {} have no names for a table of rewards; "
                    "use `reward time`",
                    in_quotes(model.name())));
  }
  if (!options.column.empty())
    throw BadInput("a board's rewards are a matrix of its shape; leave out the column");
  const Board& board = model.geometry()->board;
  std::vector<double> values(board.cells());
  const auto take = [&](std::int64_t index, double value) {
    require_reward(value);
    values.at(index) = value;
  };
  if (read(board, CellSink{.noun = "reward", .take = take}).open_cells() < board.open_cells())
    throw BadInput("some open cells have no data for their rewards; give them 0, or block them");
  return {std::move(name), std::move(values)};
}

}  // namespace

Reward read_reward_file(const std::filesystem::path& path, const Model& model,
                        const RewardFileOptions& options) {
  const auto* const listed = model.as<ChainModel>();
  if (listed == nullptr) {
    return read_board_rewards(path.filename().string(), model, options,
                              [&](auto&&... given) { return read_board_matrix(path, given...); });
  }
  std::optional<Reward> reward;
  with_file(path, "file", "save it as plain text", [&](std::streambuf& bytes) {
    reward = read_chain_rewards(bytes, path, listed->chain, options);
  });
  return std::move(reward).value();
}

Reward parse_reward(std::string_view bytes, const Model& model, const RewardFileOptions& options) {
  const auto* const listed = model.as<ChainModel>();
  if (listed == nullptr) {
    return read_board_rewards("given", model, options,
                              [&](auto&&... given) { return parse_board_matrix(bytes, given...); });
  }
  std::stringbuf text{std::string(bytes)};
  return read_chain_rewards(text, {}, listed->chain, options);
}

}  // namespace knightwalk
