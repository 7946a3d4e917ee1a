// Square matrices, and tables of from, to and p.
#include <fmt/format.h>

#include <algorithm>
#include <cctype>

#include "knightwalk/base/parse_number.hpp"
#include "knightwalk/base/table.hpp"
#include "knightwalk/base/text.hpp"
#include "model/src/chains/formats.hpp"
#include "model/src/chains/named_rows.hpp"

namespace knightwalk {
namespace model_detail {
namespace {

/// The words of "channel_from", "toState" or "Probability (%)".
std::vector<std::string> words_of_heading(std::string_view heading) {
  std::string spaced;
  for (const unsigned char letter : heading) {
    if (std::isupper(letter) != 0 && !spaced.empty() && spaced.back() >= 'a') spaced += ' ';
    spaced += static_cast<char>(letter);
  }
  return split(spaced, " _.-()[]%");
}

/// The one heading that is among `words`, or else among `whole`, or else has one of `words` at an
/// end.
std::optional<std::size_t> place_of(Fields headings, std::string_view words,
                                    std::string_view whole = {}) {
  for (int test = 0; test < 3; ++test) {
    const auto fits = [&](std::string_view heading) {
      const std::vector<std::string> parts = words_of_heading(heading);
      if (test < 2) return parts.size() == 1 && is_among(parts[0], test == 0 ? words : whole);
      return !parts.empty() && (is_among(parts.front(), words) || is_among(parts.back(), words));
    };
    const auto count = std::ranges::count_if(headings, fits);
    if (count == 1) return std::ranges::find_if(headings, fits) - headings.begin();
    if (count > 1) break;
  }
  return std::nullopt;
}

struct KnownColumns {
  explicit KnownColumns(Fields headings)
      : from(place_of(headings, "|from|source|src|origin|current|", "|state|i|row|")),
        to(place_of(headings, "|to|target|dst|dest|destination|next|successor|", "|j|col|column|")),
        chance(place_of(headings, "|p|prob|probability|chance|weight|percent|", "|value|x|")),
        count(place_of(headings, "|count|counts|")),
        rate(place_of(headings, "|rate|rates|")) {}

  std::optional<std::size_t> from, to, chance, count, rate;
};

std::vector<std::string_view> views_of(std::span<const std::string> texts) {
  return {texts.begin(), texts.end()};
}

/// In a count, a mark before three digits may group them or begin a fraction.
void require_plain_count(std::string_view text) {
  if (text.size() < 5 || text.size() > 7 || text[0] == '0' || text[text.size() - 4] != ',') return;
  throw BadInput(fmt::format(
      "the count {} may be thousands or a fraction; write it without the comma", in_quotes(text)));
}

Chain read_transitions(Table& table, const TableColumns& columns, bool are_columns_known) {
  const auto [from, to, number] = columns.places;
  const std::size_t width = std::max<std::size_t>(table.headings().size(), 3);
  NamedTransitions named;
  table.for_each_row([&, from = from, to = to, number = number](const Table::Row& row) {
    const Fields fields = row.fields;
    if (fields.size() > width || fields.size() <= std::max({from, to, number})) {
      throw BadInput(fmt::format(
          "it has {} where {} belong; complete it, or quote a value that holds the separator",
          counted(fields.size(), "field"), width));
    }
    if (fields[to].empty() && names_totals(fields[from])) return;
    const auto state = [&](std::string_view name) {
      const State found = named.state(name, row.line.number);
      if (found < kMaxStates || are_columns_known || !is_number(name) ||
          whole_number_in(name.substr(name.starts_with('-') ? 1 : 0)))
        return found;
      throw BadInput(fmt::format(
          "{} is no state of a table from,to,p, and as a matrix the file is not square; correct it",
          in_quotes(name)));
    };
    if (columns.entries == Entries::counts) require_plain_count(fields[number]);
    const State source = state(fields[from]);
    named.builder.add(source, state(fields[to]), fields[number], row.line.number);
  });
  return std::move(named).finish(Source::table, columns.entries);
}

/// Columns that are not named in a known way are from, to and p, in that order.
Chain read_transitions_in_order(Table& table, GivenEntries entries) {
  const std::vector<std::string> first = table.row(0);
  if (const std::vector<std::string>& top = table.headings();
      !top.empty() &&
      (top.back().find_first_of("0123456789") == 0 || std::ranges::any_of(top, is_number) ||
       std::ranges::find_first_of(top, first) != top.end()))
    table.take_headings_as_a_row();
  std::vector<std::string_view> headings = views_of(table.headings());
  headings.resize(std::max<std::size_t>(headings.size(), 3));
  const std::size_t from = headings.size() - 3;
  const KnownColumns known(headings);
  if (known.from.value_or(from) != from || known.to.value_or(from + 1) != from + 1 ||
      known.chance.value_or(from + 2) != from + 2 || (from > 0 && !headings[0].empty()))
    throw LineFault(table.heading_line(), "these headings are not known; name them from, to and p");
  headings[from] = "from";
  headings[from + 1] = "to";
  if (!known.count && !known.rate) headings[from + 2] = "p";
  const TableColumns in_order{{from, from + 1, from + 2}, entries};
  return read_transitions(table, table_columns(headings, entries).value_or(in_order), false);
}

/// pandas may save its index without any headings.
bool has_bare_index(const Table& table) {
  std::vector<std::string> column;
  for (std::size_t at = 0; at < std::min<std::size_t>(table.rows_at_hand(), 4); ++at)
    column.push_back(table.row(at).empty() ? "" : table.row(at).front());
  return table.headings().empty() && column.size() > 2 && counts_up(column) &&
         (!table.is_all_at_hand() || table.rows_at_hand() + 1 == table.row(0).size());
}

struct MatrixColumns {
  /// That of the rows' names.
  std::optional<std::size_t> names{};
  /// It, and any of notes.
  std::vector<std::size_t> texts{};

  [[nodiscard]] bool holds_numbers(std::size_t column) const {
    return std::ranges::find(texts, column) == texts.end();
  }
};

MatrixColumns matrix_columns(const Table& table) {
  MatrixColumns columns;
  if (table.has_row_names() || has_bare_index(table)) columns = {0, {0}};
  const std::vector<std::string>& headings = table.headings();
  // The names may come last, under an empty heading.
  if (const std::vector<std::string> first = table.row(0);
      first.size() == headings.size() + 1 && !number_in(first.back()) &&
      std::ranges::count(headings, first.back()) > 0)
    return {headings.size(), {headings.size()}};
  std::vector<std::vector<std::string>> rows;
  for (std::size_t at = 0; at < std::min<std::size_t>(table.rows_at_hand(), 50); ++at)
    rows.emplace_back(table.row(at)).resize(headings.size());
  for (std::size_t at = 0; at < headings.size() && rows.size() > 1; ++at) {
    const auto has_a_value = [&](const auto& row) { return number_in(row[at]).has_value(); };
    const auto has_a_word = [&](const auto& row) { return row[at].size() > 1; };
    const auto names_a_state = [&](std::size_t column) {
      const std::string& field = rows[0][column];
      return !field.empty() && !number_in(field) && std::ranges::count(headings, field) > 0;
    };
    const bool has_names = names_a_state(at) && !(columns.names && names_a_state(*columns.names));
    if (has_names) columns.names = at;
    const bool has_notes =
        std::ranges::none_of(rows, has_a_value) && std::ranges::any_of(rows, has_a_word);
    if ((has_names || has_notes) && columns.holds_numbers(at)) columns.texts.push_back(at);
  }
  return columns;
}

Chain read_matrix(Table& table, GivenEntries entries) {
  const std::vector<std::string>& headings = table.headings();
  // Numbers that look like headings are a row if the matrix needs it.
  if (table.is_all_at_hand() && table.rows_at_hand() + 1 == headings.size() &&
      is_number(headings.front()))
    table.take_headings_as_a_row();
  const MatrixColumns columns = matrix_columns(table);
  std::vector<std::string> names;
  for (std::size_t at = 0; at < headings.size(); ++at) {
    if (columns.holds_numbers(at)) names.push_back(headings[at]);
  }
  const std::size_t width =
      headings.empty() ? table.row(0).size() - columns.texts.size() : names.size();
  NamedMatrix matrix(std::move(names), width, table.heading_line());
  std::vector<std::string_view> cells;
  table.for_each_row([&](const Table::Row& row) {
    cells.clear();
    for (std::size_t at = 0; at < row.fields.size(); ++at) {
      if (columns.holds_numbers(at)) cells.push_back(row.fields[at]);
    }
    if (entries == Entries::counts) std::ranges::for_each(cells, require_plain_count);
    if (headings.empty() && row.ends_with_an_empty_field && table.rows_at_hand() > cells.size())
      throw BadInput(
          "the matrix has a hole at the end of this row; fill it, with 0 for no transition");
    std::optional<std::string_view> name;
    if (columns.names) name = *columns.names < row.fields.size() ? row.fields[*columns.names] : "";
    matrix.add_row(name, Fields(cells), row.line.number);
  });
  return std::move(matrix).finish(entries);
}

/// Three columns may be a table or a matrix, so both are tried.
Chain read_either(Table& table, GivenEntries entries) {
  const std::vector<std::string> headings = table.headings();
  const std::vector<std::string> first = table.row(0);
  const auto is_fraction = [](const std::string& field) {
    return is_number(field) && !whole_number_in(field);
  };
  bool looks_like_a_matrix =
      !headings.empty() && !is_number(headings[0]) && std::ranges::count(headings, first[0]) > 0;
  for (std::size_t at = 0; at < 3; ++at) {
    const std::vector<std::string> row = table.row(at);
    looks_like_a_matrix |= row.size() > 1 && (is_fraction(row[0]) || is_fraction(row[1]));
  }
  std::optional<Chain> matrix;
  std::exception_ptr matrix_fault;
  try {
    matrix = read_matrix(table, entries);
    if (!headings.empty() && !std::ranges::all_of(headings, is_number)) return *matrix;
  } catch (const BadInput&) {
    matrix_fault = std::current_exception();
  }
  try {
    Chain listed = read_transitions_in_order(table, entries);
    if (!matrix) return listed;
  } catch (const BadInput&) {
    if (matrix) return *matrix;
    if (looks_like_a_matrix) std::rethrow_exception(matrix_fault);
    throw;
  }
  throw BadInput(
      "these rows may be a table or a matrix; put from,to,p above a table, or the names of the "
      "states above a matrix");
}

}  // namespace

Chain read_chain_table(Lines& lines, GivenEntries entries) {
  Table table(lines,
              [](Fields names) { return table_columns(names, Entries::chances).has_value(); });
  const std::vector<std::string>& headings = table.headings();
  const std::vector<std::string> first = table.row(0);
  if (first.empty() || (first.size() == 1 && headings.size() < 2 && table.rows_at_hand() > 1)) {
    throw BadInput(
        "the file holds no chain in a format that is read here; give a square matrix, a table of "
        "from,to,p, or a .tra, .drn or Matrix Market file");
  }
  // The states of a matrix may have any names.
  const bool names_a_column = std::ranges::count(headings, first[0]) > 0 && !first[0].empty();
  if (const auto columns =
          names_a_column ? std::nullopt : table_columns(views_of(headings), entries))
    return read_transitions(table, *columns, true);
  const bool has_index = !headings.empty() && headings[0].empty();
  if (has_index && headings.size() == 4 && first.size() == 4 && !number_in(first[1]) &&
      !number_in(first[2]) && whole_number_in(first[0]))
    return read_transitions_in_order(table, entries);
  if (has_index || first.size() != 3 || headings.size() > 3) return read_matrix(table, entries);
  return table.is_all_at_hand() ? read_either(table, entries)
                                : read_transitions_in_order(table, entries);
}

Chain read_chain_array(const NpyArray& array, GivenEntries entries) {
  if (array.shape().size() != 2)
    throw BadInput("the array is no matrix; save one with a row and a column for each state");
  std::vector<double> row(array.shape()[1]);
  NamedMatrix matrix({}, row.size());
  for (std::size_t index = 0; index < array.size();) {
    for (double& value : row) value = array[index++];
    matrix.add_row<double>({}, row);
  }
  return std::move(matrix).finish(entries);
}

}  // namespace model_detail

using namespace model_detail;

std::optional<TableColumns> table_columns(std::span<const std::string_view> names,
                                          GivenEntries entries) {
  KnownColumns known(names);
  if (!known.from || !known.to || known.from == known.to) return std::nullopt;
  for (auto* const number : {&known.chance, &known.count, &known.rate}) {
    if (*number == known.from || *number == known.to) number->reset();
  }
  const auto with = [&](std::size_t number, GivenEntries kind) {
    return TableColumns{{*known.from, *known.to, number}, kind};
  };
  if (known.count && (entries == Entries::counts || (!known.chance && !known.rate)))
    return with(*known.count, entries.value_or(Entries::counts));
  if (known.rate && (entries == Entries::rates || !known.chance))
    return with(*known.rate, entries.value_or(Entries::rates));
  if (known.chance) return with(*known.chance, entries);
  // A third column can only be the number, whatever it is called.
  const std::size_t first = names.front().empty() ? 1 : 0;
  if (names.size() != first + 3) return std::nullopt;
  return with(3 * first + 3 - *known.from - *known.to, entries);
}

}  // namespace knightwalk
