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

namespace knightwalk {

using namespace model_detail;

double model_detail::reward_in(std::string_view text) {
  if (!is_number(text)) {
    throw BadInput(fmt::format("the reward {} is no finite number; write one, or 0 for none",
                               in_quotes(text)));
  }
  // Costs are often written so, and chances never.
  const std::size_t comma = text.find(',');
  const std::size_t first = text.find_first_not_of("+-");
  if (comma != std::string_view::npos && comma + 4 == text.size() && comma - first <= 3 &&
      text[first] != '0') {
    throw BadInput(
        fmt::format("the reward {} may be thousands or a fraction; write it without the comma",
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
  RewardTable(Lines& lines, ChainRewards& rewards) : table_(lines), rewards_(&rewards) {
    const std::vector<std::string>& top = table_.headings();
    // pandas heads the values of a Series with a 0, beside an empty corner.
    if (!top.empty() && !top.front().empty() && number_in(top.back()) &&
        (top.size() <= 3 || chain().names().empty()) &&
        (top.size() > 1 || top.front() != "0" ||
         table_.rows_at_hand() < chain().states_without_gaps()))
      table_.take_headings_as_a_row();
    if (table_.row(0).empty()) throw BadInput("the file holds no reward; give rows of state,value");
    headings_.assign(table_.headings().begin(), table_.headings().end());
    width_ = headings_.empty() ? table_.row(0).size() : headings_.size();
  }

  void read(const std::string& column) {
    const bool has_corner = width_ > 2 && !headings_.empty() && !is_state(headings_.front());
    const Fields across = Fields(headings_).subspan(has_corner ? 1 : 0);
    if (column.empty() && across.size() > 1 &&
        std::ranges::all_of(across, [&](auto name) { return is_state(name); }) &&
        (has_corner || table_.rows_at_hand() == 1) &&
        (!has_corner || is_state(table_.row(0).front()) || table_.rows_at_hand() == 1))
      return read_across(across);
    if (column.empty() && headings_.empty() &&
        (width_ == 1 || (table_.rows_at_hand() == 1 && width_ == chain().states_without_gaps() &&
                         is_number(table_.row(0).front()))))
      return read_vector();
    if (width_ == 1) return read_vector();
    read_down(column);
  }

 private:
  [[nodiscard]] const Chain& chain() const { return rewards_->chain(); }
  [[nodiscard]] bool is_state(std::string_view name) const {
    return chain().find_state(name).has_value();
  }

  void for_each_row(const std::function<void(Fields)>& take) {
    table_.for_each_row([&](const Table::Row& row) {
      if (row.fields.size() != width_) {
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
    for_each_row(
        [&](Fields row) { std::ranges::transform(row, std::back_inserter(values), reward_in); });
    const std::vector<State> states = states_in_order(chain(), values.size());
    for (std::size_t i = 0; i < states.size(); ++i) rewards_->add(states[i], values[i]);
  }

  /// States head the columns. One row has their own rewards, and several those of transitions.
  void read_across(Fields states) {
    const bool is_matrix = table_.rows_at_hand() > 1;
    for_each_row([&](Fields row) {
      for (std::size_t i = 0; i < states.size(); ++i) {
        const double value = reward_in(row.last(states.size())[i]);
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
    for_each_row([&](Fields row) {
      const State from = chain().state(row[keys.front()]);
      keys.size() == 1 ? rewards_->add(from, reward_in(row[value]))
                       : rewards_->add(from, chain().state(row[keys[1]]), reward_in(row[value]));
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
    const auto named = std::ranges::find_if(
        headings_, [](auto name) { return is_among(name, "|state|states|name|s|"); });
    if (named != headings_.end()) return {static_cast<std::size_t>(named - headings_.begin())};
    // The first column may only count the rows.
    const std::vector<std::string> first = table_.row(0);
    return {headings_.front().empty() && first.size() > 2 && !is_number(first[1]) ? 1U : 0U};
  }

  [[nodiscard]] std::size_t value_column(std::span<const std::size_t> keys,
                                         const std::string& column) const {
    if (headings_.empty() && column.empty()) return width_ - 1;
    std::vector<std::size_t> others;
    std::vector<std::string> names;
    for (std::size_t i = 0; i < headings_.size(); ++i) {
      if (std::ranges::count(keys, i) > 0 || (i == 0 && headings_[i].empty())) continue;
      if (!column.empty() && folded(headings_[i]) == folded(column)) return i;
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
