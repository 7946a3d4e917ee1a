// Tables of from, to and p, as spreadsheets, R, pandas and NumPy save them.
#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "knightwalk/base/limits.hpp"
#include "knightwalk/base/parse_number.hpp"
#include "knightwalk/base/text.hpp"
#include "model/src/chains/formats.hpp"

namespace knightwalk {
namespace model_detail {
namespace {

constexpr std::string_view kNoSquareMatrix =
    "a square matrix is read only from a Matrix Market file, or as an array in Python";

/// Nothing unless exactly one of the names is among `known`.
std::optional<std::size_t> place_of(std::span<const std::string_view> names,
                                    std::string_view known) {
  const auto fits = [&](std::string_view name) {
    return !name.empty() && known.find(' ' + folded(name) + ' ') != std::string_view::npos;
  };
  if (std::count_if(names.begin(), names.end(), fits) != 1) return std::nullopt;
  return std::find_if(names.begin(), names.end(), fits) - names.begin();
}

/// The comma comes late, for beside another separator it is a decimal one.
char table_separator(std::string_view line) {
  std::vector<std::string_view> fields;
  for (const char separator : {';', '\t', ','}) {
    split_fields(line, separator, fields);
    if (fields.size() >= 3) return separator;
  }
  return ' ';
}

struct TableLayout {
  TableColumns columns;
  std::size_t width = 3;
  char separator = ',';
  bool is_named = false;
};

std::optional<TableLayout> layout_named_by(std::string_view line, GivenEntries entries) {
  // A title's quotes need not come in pairs.
  if (std::count(line.begin(), line.end(), '"') % 2 != 0) return std::nullopt;
  const char separator = table_separator(line);
  std::vector<std::string_view> names;
  split_fields(line, separator, names);
  const std::optional<TableColumns> columns = table_columns(names, entries);
  if (!columns) return std::nullopt;
  return TableLayout{*columns, names.size(), separator, true};
}

/// Goes past any title and the names of the columns, to the first transition.
TableLayout read_layout(Lines& lines, std::string_view comment, GivenEntries entries) {
  const auto is_a_transition = [&] { return lines.text().find_first_of("0123456789") <= 1; };
  if (lines.text().size() == 5 && folded(lines.text()).starts_with("sep=")) lines.next_data();
  if (is_a_transition()) {
    TableLayout layout =
        layout_named_by(comment, entries).value_or(TableLayout{{.entries = entries}});
    layout.separator = table_separator(lines.whole_line());
    return layout;
  }
  const std::uint32_t first = lines.number();
  for (; !lines.text().empty() && !is_a_transition(); lines.next_data()) {
    const std::optional<TableLayout> layout = layout_named_by(lines.whole_line(), entries);
    if (!layout) continue;
    lines.next_data();
    // R's write.table gives the names of its rows no heading. Between commas and without quotes, a
    // field too many is rather half of a decimal.
    const auto& fields = lines.fields(layout->separator);
    if (fields.size() != layout->width + 1 || fields.back().empty() ||
        (layout->separator == ',' && !lines.text().starts_with('"')))
      return *layout;
    TableLayout shifted = *layout;
    ++shifted.width;
    for (std::size_t& place : shifted.columns.places) ++place;
    return shifted;
  }
  throw EarlierFault(first, fmt::format("this is in no format of a chain that is read here; name a "
                                        "table's columns from, to and p, and note that {}",
                                        kNoSquareMatrix));
}

void require_width(std::span<const std::string_view> fields, const TableLayout& layout,
                   bool may_be_a_decision_process) {
  const auto& places = layout.columns.places;
  const auto is_filled = [](std::string_view field) { return !field.empty(); };
  const bool is_long = fields.size() > layout.width &&
                       std::any_of(&fields[layout.width], &fields.back() + 1, is_filled);
  if (!is_long && fields.size() > *std::max_element(places.begin(), places.end())) return;
  if (is_long && may_be_a_decision_process) refuse_other_models("mdp");
  throw BadInput(fmt::format(
      "it has {} where {} belong; complete it, or quote a value that holds the separator{}",
      counted(fields.size(), "field"), layout.width,
      layout.is_named ? "" : fmt::format(". Note that {}", kNoSquareMatrix)));
}

/// Three rows of three numbers are a table, but they are a matrix too.
void refuse_if_a_matrix(const std::vector<double>& numbers, GivenEntries entries) {
  constexpr double kMostChances = 1 + kMostRounding;
  bool are_rows_chances = true;
  bool are_columns_chances = true;
  for (std::size_t i = 0; i < 3; ++i) {
    are_rows_chances &= numbers[3 * i] + numbers[3 * i + 1] + numbers[3 * i + 2] <= kMostChances;
    are_columns_chances &=
        std::abs(numbers[i] + numbers[i + 3] + numbers[i + 6] - 1) <= kMostRounding;
  }
  if (!are_rows_chances && !are_columns_chances && entries != Entries::counts) return;
  throw BadInput(fmt::format(
      "these three rows may be a table or a matrix; put from,to,p above a table, and note that {}",
      kNoSquareMatrix));
}

}  // namespace

MatrixPtr read_transition_table(Lines& lines, std::string_view comment, GivenEntries entries) {
  const TableLayout layout = read_layout(lines, comment, entries);
  const auto& places = layout.columns.places;
  // A decision process begins with its three sizes, and its other lines have four numbers.
  const bool begins_with_sizes = !layout.is_named && is_whole_numbers(lines.text());
  ChainBuilder builder;
  std::vector<double> first_numbers;
  for (; !lines.text().empty(); lines.next_data()) {
    const auto& fields = lines.fields(layout.separator);
    require_width(fields, layout, begins_with_sizes && builder.size() == 1);
    builder.add(state_in(fields[places[0]], kMaxStates), state_in(fields[places[1]], kMaxStates),
                fields[places[2]], lines.number());
    for (std::size_t i = 0; builder.size() <= 3 && i < 3; ++i)
      first_numbers.push_back(parse_probability(fields[places[i]]).value_or(0.0).to_double());
  }
  if (!layout.is_named && builder.size() == 3) refuse_if_a_matrix(first_numbers, entries);
  const State states = builder.states_seen();
  return std::move(builder).infer(states, Source::table, layout.columns.entries);
}

}  // namespace model_detail

using namespace model_detail;

std::optional<TableColumns> table_columns(std::span<const std::string_view> names,
                                          GivenEntries entries) {
  const auto from = place_of(names, " from source src state i row ");
  const auto to = place_of(names, " to target dst dest destination next successor j col column ");
  const auto chance = place_of(names, " p prob probability chance value weight x ");
  const auto count = place_of(names, " count counts ");
  const auto rate = place_of(names, " rate rates ");
  if (!from || !to) return std::nullopt;
  if (count && (entries == Entries::counts || (!chance && !rate)))
    return TableColumns{{*from, *to, *count}, entries.value_or(Entries::counts)};
  if (chance) return TableColumns{{*from, *to, *chance}, entries};
  if (!rate) return std::nullopt;
  if (!entries) refuse_rates("the table has a column of rates");
  return TableColumns{{*from, *to, *rate}, entries};
}

}  // namespace knightwalk
