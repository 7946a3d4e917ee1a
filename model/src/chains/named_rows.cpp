#include "model/src/chains/named_rows.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "knightwalk/base/parse_number.hpp"
#include "knightwalk/base/table.hpp"
#include "knightwalk/base/text.hpp"
#include "model/src/chains/reading.hpp"

namespace knightwalk {
namespace model_detail {
namespace {

/// Numbers are kept while their gaps take little memory, or little beside that of the states.
bool are_dense(std::uint64_t end, std::uint64_t states) {
  return end <= std::min<std::uint64_t>(kMaxStates, 100'000 + 10 * states);
}

/// What two spellings of one name share. They may differ in the case of letters, in the form of a
/// number or of an accent, and in R's point for a space.
std::string loose_spelling(std::string_view name) {
  const std::string text = folded(plain_number(name));
  std::string loose;
  for (std::size_t at = 0; at < text.size(); ++at) {
    const auto byte = static_cast<unsigned char>(text[at]);
    const bool is_accented_letter = byte >= 0xC3 && byte <= 0xC5;
    if (is_accented_letter || byte == 0xCC) {
      // The other is a combining accent, which follows its letter.
      if (!is_accented_letter && !loose.empty()) loose.pop_back();
      loose += '\1';
      ++at;
    } else {
      loose += byte == '.' ? ' ' : text[at];
    }
  }
  return loose.erase(loose.find_last_not_of(' ') + 1);
}

double value_of(double cell) { return cell; }
double value_of(std::string_view cell) { return number_in(cell).value_or(std::nan("")); }

template <class Cell>
bool ends_in_its_total(std::span<const Cell> cells) {
  double sum = 0;
  for (const Cell& cell : cells.first(cells.size() - 1)) sum += value_of(cell);
  return std::abs(sum - value_of(cells.back())) <= kMostRounding * sum;
}

template <class Cell>
bool is_a_hole(Cell cell) {
  if constexpr (std::is_same_v<Cell, std::string_view>) {
    if (cell.empty()) return true;
    if (cell.front() >= '0' && cell.front() <= '9') return false;
    return std::isnan(number_in(cell).value_or(0));
  } else {
    return std::isnan(cell);
  }
}

[[noreturn]] void refuse_name_twice(std::string_view name, std::string_view axis) {
  throw BadInput(fmt::format("the name {} comes twice among the {}; give each state one",
                             in_quotes(name), axis));
}

}  // namespace

std::string plain_number(std::string_view name) {
  const std::optional<std::uint64_t> number = whole_number_in(name);
  return number ? std::to_string(*number) : std::string(name);
}

State NamedTransitions::state(std::string_view name, std::uint32_t line) {
  std::uint64_t number = 0;
  bool is_plain = !name.empty() && name.size() <= 8 && (name.front() != '0' || name.size() == 1);
  for (std::size_t at = 0; is_plain && at < name.size(); ++at) {
    is_plain = name[at] >= '0' && name[at] <= '9';
    number = 10 * number + (name[at] - '0');
  }
  if (is_plain && number < kMaxStates) return static_cast<State>(number);
  return stand_in_for(name, line);
}

State NamedTransitions::stand_in_for(std::string_view name, std::uint32_t line) {
  if (const auto known = stand_ins_.find(name); known != stand_ins_.end()) return known->second;
  require_name(name);
  if (is_spreadsheet_error(name))
    throw BadInput(fmt::format("{} stands in the place of a state; correct it", in_quotes(name)));
  if (names_.size() == kMaxStates)
    throw BadInput(fmt::format("a chain has at most {} states", grouped(kMaxStates)));
  const auto stand_in = static_cast<State>(kMaxStates + names_.size());
  stand_ins_.emplace(names_.emplace_back(Name{std::string(name), line}).text, stand_in);
  return stand_in;
}

std::vector<std::string> NamedTransitions::order_by_number(std::span<const std::uint64_t> numbers) {
  const auto number_of = [&](State state) -> std::uint64_t {
    return state < kMaxStates ? state : numbers[state - kMaxStates];
  };
  const auto for_each_number = [&](auto visit) {
    for (const std::span<const State> states : {builder.sources(), builder.successors()}) {
      for (const State state : states) visit(number_of(state));
    }
  };
  // Such numbers are dense, whatever they are.
  if (numbers.empty() && are_dense(builder.states_seen(), 0)) return {};
  std::uint64_t last = numbers.empty() ? builder.states_seen() - 1 : 0;
  if (!numbers.empty())
    for_each_number([&](std::uint64_t number) { last = std::max(last, number); });
  if (last < kMaxStates && are_dense(last + 1, 2 * builder.size())) {
    std::vector<bool> is_used(last + 1);
    for_each_number([&](std::uint64_t number) { is_used[number] = true; });
    if (are_dense(last + 1, std::count(is_used.begin(), is_used.end(), true))) {
      if (!numbers.empty())
        builder.renumber([&](State state) { return static_cast<State>(number_of(state)); });
      return {};
    }
  }
  std::vector<std::uint64_t> used;
  for_each_number([&](std::uint64_t number) {
    if (used.empty() || used.back() != number) used.push_back(number);
  });
  std::ranges::sort(used);
  used.erase(std::unique(used.begin(), used.end()), used.end());
  builder.renumber([&](State state) {
    return static_cast<State>(std::ranges::lower_bound(used, number_of(state)) - used.begin());
  });
  std::vector<std::string> names(used.size());
  std::ranges::transform(used, names.begin(), [](auto number) { return std::to_string(number); });
  return names;
}

std::vector<std::string> NamedTransitions::order_by_row(Source source) {
  constexpr State kUnseen = kMaxStates;
  std::vector<State> of_names(names_.size(), kUnseen);
  std::unordered_map<State, State> of_numbers;
  std::vector<std::string> names;
  std::vector<std::uint32_t> lines;
  const auto final_state = [&](State stand_in) {
    const bool is_number = stand_in < kMaxStates;
    State& state = is_number ? of_numbers.try_emplace(stand_in, kUnseen).first->second
                             : of_names[stand_in - kMaxStates];
    if (state != kUnseen) return state;
    names.push_back(is_number ? std::to_string(stand_in) : names_[stand_in - kMaxStates].text);
    lines.push_back(is_number ? 0 : names_[stand_in - kMaxStates].line);
    return state = static_cast<State>(names.size() - 1);
  };
  for (const State state : builder.sources()) final_state(state);
  const std::size_t with_rows = names.size();
  builder.renumber(final_state);
  if (source != Source::table) return names;
  std::vector<bool> is_entered(names.size());
  for (const State state : builder.successors()) is_entered[state] = true;
  if (with_rows == names.size() && std::ranges::count(is_entered, false) == 0) return names;

  // A slip in a table would otherwise make a state of its own, which no walk leaves or none enters.
  std::unordered_map<std::string, std::size_t> first_alike;
  for (std::size_t state = 0; state < names.size(); ++state) {
    const std::size_t other =
        first_alike.try_emplace(loose_spelling(names[state]), state).first->second;
    if (other == state || (state < with_rows && is_entered[state] && is_entered[other])) continue;
    throw LineFault(std::max(lines[state], lines[other]),
                    fmt::format("{} may be another spelling of {}; spell them alike, or give each "
                                "a transition to itself, even of 0",
                                in_quotes(names[state]), in_quotes(names[other])));
  }
  return names;
}

Chain NamedTransitions::finish(Source source, std::optional<Entries> entries) && {
  std::vector<std::uint64_t> numbers;
  for (const Name& name : names_) {
    if (const auto number = whole_number_in(name.text)) numbers.push_back(*number);
  }
  for (const Name& name : names_) {
    if (numbers.size() + 1 == names_.size() && is_among(name.text, "|na|nan|n/a|<na>|") &&
        source == Source::table)
      throw LineFault(name.line, "a state is missing; give its number, or remove the transition");
  }
  std::vector<std::string> names =
      numbers.size() == names_.size() ? order_by_number(numbers) : order_by_row(source);
  const State states = builder.states_seen();
  const Chain chain(std::move(builder).infer(states, source, entries, names));
  return names.empty() ? chain : chain.with_names(std::move(names));
}

NamedMatrix::NamedMatrix(std::vector<std::string> columns, std::size_t width, std::uint32_t line)
    : columns_(std::move(columns)), width_(width), heading_line_(line), has_row_(width) {
  transitions_.builder.skip_zeros();
  try {
    index_columns();
  } catch (const BadInput& fault) {
    throw LineFault(line, fault.what());
  }
}

void NamedMatrix::index_columns() {
  place_of_name_.clear();
  for (State place = 0; place < columns_.size(); ++place) {
    require_name(columns_[place]);
    if (!place_of_name_.emplace(columns_[place], place).second)
      refuse_name_twice(columns_[place], "columns");
  }
}

std::optional<State> NamedMatrix::column_named(std::string_view name) const {
  if (const auto found = place_of_name_.find(std::string(name)); found != place_of_name_.end())
    return found->second;
  const auto is_alike = [loose = loose_spelling(name)](const std::string& column) {
    return loose_spelling(column) == loose;
  };
  if (std::ranges::count_if(columns_, is_alike) != 1) return std::nullopt;
  return static_cast<State>(std::ranges::find_if(columns_, is_alike) - columns_.begin());
}

/// R and pandas number an axis that has no names, and R puts a V or an X before a column's number.
void NamedMatrix::align_first_row(std::string_view name) {
  are_rows_aligned_ = column_named(name).has_value();
  if (are_rows_aligned_ || columns_.empty()) return;
  std::vector<std::string> numbers = columns_;
  if (std::ranges::all_of(columns_, [](const std::string& column) {
        return (column[0] == 'V' || column[0] == 'X') && whole_number_in(column.substr(1));
      })) {
    for (std::string& number : numbers) number.erase(0, 1);
  }
  const std::optional<std::uint64_t> index = whole_number_in(name);
  if (index && std::ranges::count(numbers, std::to_string(*index)) > 0) {
    columns_ = std::move(numbers);
    index_columns();
    are_rows_aligned_ = true;
  } else if (index && *index <= 1) {
    first_index_ = static_cast<State>(*index);
  } else if (!index && counts_up(numbers)) {
    columns_.clear();
    index_columns();
  } else {
    are_rows_aligned_ = true;
  }
}

std::optional<State> NamedMatrix::place_of_row(std::optional<std::string_view> name) {
  if (name && rows_ == 0) align_first_row(*name);
  if (name && are_rows_aligned_) {
    const std::optional<State> column = column_named(*name);
    if (!column && names_totals(*name) && rows_ > 0) return std::nullopt;
    if (!column) {
      require_name(*name);
      throw BadInput(fmt::format(
          "the row {} has no column, so the names of the rows and the columns differ; the nearest "
          "are {}. Correct it, or add a column of zeros for a state that no walk enters",
          in_quotes(*name), nearest_names(*name, columns_)));
    }
    if (has_row_[*column]) refuse_name_twice(*name, "rows");
    // R and spreadsheets change headings, so the row has the true spelling.
    if (!whole_number_in(*name)) columns_[*column] = *name;
    return column;
  }
  if (rows_ == width_) {
    throw BadInput(fmt::format(
        "the matrix is not square, for it has more rows than its {}; give each state a row and a "
        "column",
        counted(width_, "column")));
  }
  if (name && first_index_ && whole_number_in(*name) != *first_index_ + rows_) {
    throw BadInput(fmt::format(
        "the row {} has no column, and the rows are not just counted; name them as the columns are",
        in_quotes(*name)));
  }
  if (name && !first_index_) {
    require_name(*name);
    if (!place_of_name_.emplace(*name, rows_).second) refuse_name_twice(*name, "rows");
    row_names_.emplace_back(*name);
  }
  return rows_;
}

template <class Cell>
void NamedMatrix::add_row(std::optional<std::string_view> name, std::span<const Cell> cells,
                          std::uint32_t line) {
  if (name && rows_ == 0 && cells.size() == columns_.size() && cells.size() > 1 &&
      names_totals(columns_.back()) && ends_in_its_total(cells)) {
    has_totals_ = true;
    columns_.pop_back();
    index_columns();
    --width_;
  }
  const std::optional<State> from = place_of_row(name);
  if (!from) return;
  if (const std::size_t width = width_ + (has_totals_ ? 1 : 0); cells.size() != width) {
    throw BadInput(fmt::format(
        "it has {} where {} belong, so the matrix is not square or has a hole; give each column "
        "one, with 0 for no transition",
        counted(cells.size(), "number"), width));
  }
  if (has_totals_ && !ends_in_its_total(cells))
    throw BadInput("its total is not the sum of its numbers; correct it, or remove that column");
  ChainBuilder& builder = transitions_.builder;
  const std::size_t before = builder.size();
  for (State to = 0; to < width_; ++to) {
    if (is_a_hole(cells[to])) {
      throw BadInput(fmt::format(
          "the matrix has a hole in column {}; fill in missing values, with 0 for no transition",
          columns_.empty() ? std::to_string(to + 1) : in_quotes(columns_[to])));
    }
    builder.add(*from, to, cells[to], line);
  }
  if (builder.size() == before) builder.add_state(*from, line);
  has_row_[*from] = true;
  ++rows_;
}

template void NamedMatrix::add_row(std::optional<std::string_view>, std::span<const double>,
                                   std::uint32_t);
template void NamedMatrix::add_row(std::optional<std::string_view>, Fields, std::uint32_t);

Chain NamedMatrix::finish(std::optional<Entries> entries) && {
  if (rows_ < width_ && !are_rows_aligned_) {
    throw BadInput(fmt::format(
        "the matrix is not square, for it has {} and {}; give each state a row, or leave out rows "
        "only where both they and the columns have names",
        counted(rows_, "row"), counted(width_, "column")));
  }
  const std::vector<std::string>& names = columns_.empty() ? row_names_ : columns_;
  std::vector<State> states(width_);
  for (State place = 0; place < width_; ++place) {
    if (!has_row_[place]) transitions_.builder.add_state(place, heading_line_);
    states[place] = names.empty() ? place : transitions_.state(names[place]);
  }
  if (!names.empty()) transitions_.builder.renumber([&](State place) { return states[place]; });
  return std::move(transitions_).finish(Source::numbered_matrix, entries);
}

}  // namespace model_detail

using namespace model_detail;

Chain Chain::from_matrix(std::vector<std::string> names,
                         const std::vector<std::vector<double>>& rows,
                         std::optional<Entries> entries) {
  const std::size_t width = names.empty() ? rows.size() : names.size();
  NamedMatrix matrix(std::move(names), width);
  for (const std::vector<double>& row : rows) matrix.add_row<double>({}, row);
  return std::move(matrix).finish(entries);
}

Chain Chain::from_transitions(const std::vector<Transition>& transitions,
                              std::optional<Entries> entries) {
  NamedTransitions named;
  for (const Transition& each : transitions) {
    const State from = named.state(each.from);
    named.builder.add(from, named.state(each.to), each.weight);
  }
  return std::move(named).finish(Source::table, entries);
}

Chain aligned_chain(std::span<const std::string> rows, std::vector<std::string> columns,
                    std::span<const double> values, std::optional<Entries> entries) {
  const std::size_t width = columns.size();
  if (values.size() != rows.size() * width)
    throw BadInput("the matrix has not one value for each row and column; make the sizes agree");
  NamedMatrix matrix(std::move(columns), width);
  for (std::size_t row = 0; row < rows.size(); ++row)
    matrix.add_row(rows[row], values.subspan(row * width, width));
  return std::move(matrix).finish(entries);
}

}  // namespace knightwalk
