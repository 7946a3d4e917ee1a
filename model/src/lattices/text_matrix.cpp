// Matrices in text. No row or column that may hold cells is taken for anything else.
#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "knightwalk/base/table.hpp"
#include "knightwalk/base/text.hpp"
#include "model/src/grouping.hpp"
#include "model/src/lattices/cell_formats.hpp"

namespace knightwalk::model_detail {
namespace {

constexpr std::string_view kFillOrRemove =
    "give each cell a number, or if that is no part of the board, remove it or give the size with "
    "`board`";

/// Whether the first column only rises or only falls, as coordinates do.
bool has_steady_column(const Table& table) {
  std::vector<double> values(table.rows_at_hand());
  for (std::size_t at = 0; at < table.rows_at_hand(); ++at)
    values[at] = number_in(table.row(at).at(0)).value_or(0);
  return values.size() > 1 &&
         (std::ranges::adjacent_find(values, std::greater_equal()) == values.end() ||
          std::ranges::adjacent_find(values, std::less_equal()) == values.end());
}

/// Takes the headings back as a row where they are one, and refuses them where they may be.
void settle_headings(Table& table, const std::optional<Board>& board, const CellSink& sink) {
  const std::vector<std::string> headings = table.headings();
  const auto refuse = [&](const std::string& fault) {
    throw LineFault(table.heading_line(), fault);
  };
  if (headings.size() > 1 && heads_places(headings[0]) && heads_places(headings[1]))
    refuse("these head a list of cells; give a matrix, with a line for each row");
  const bool has_names = table.has_row_names();
  const std::span columns = std::span(headings).subspan(has_names ? 1 : 0);
  const auto may_be_a_cell = [&](const std::string& heading) {
    const std::optional<double> value = number_in(heading);
    return value && !(*value > sink.most);
  };
  // A word that fills a row stands for a value.
  if (headings.size() > 1 && std::ranges::count(headings, headings[0]) == std::ssize(headings))
    return table.take_headings_as_a_row();
  if (std::ranges::none_of(columns, may_be_a_cell)) return;
  if (!std::ranges::all_of(columns, is_number)) return table.take_headings_as_a_row();
  if (!may_be_a_cell(columns.front()) || !may_be_a_cell(columns.back())) return;

  const bool is_counted = counts_up(columns) && columns.back().find('.') == std::string::npos;
  if (has_names) {
    const std::vector<std::string> first{table.row(0).at(0)};
    if (board || !number_in(first[0]) || (is_counted && counts_up(first))) return;
    refuse(
        fmt::format("this row is no {}s, nor headings that fit the next; correct it", sink.noun));
  }
  const bool may_be_pandas = is_counted && headings[0] == "0" && table.separator() != ' ';
  if (may_be_pandas && !board) {
    refuse(fmt::format(
        "this row may be {}s, or pandas' numbers for the columns; write 0.0 for its 0, remove it, "
        "or give the size with `board`",
        sink.noun));
  }
  const auto cells_with_it =
      static_cast<std::int64_t>((table.rows_at_hand() + 1) * headings.size());
  if (!may_be_pandas || (board && table.is_all_at_hand() && cells_with_it == board->cells()))
    table.take_headings_as_a_row();
}

/// In one column, a blank line may be an empty cell. Parts of one height may be several matrices.
void require_one_matrix(std::span<const std::int64_t> rows_after_blanks,
                        std::span<const std::int64_t> shape) {
  const std::int64_t parts = std::ssize(rows_after_blanks) + 1;
  if (parts == 1 || parts == shape[0]) return;
  bool are_alike = true;
  for (std::int64_t part = 1; part < parts; ++part)
    are_alike &= rows_after_blanks[part - 1] * parts == part * shape[0];
  if (!are_alike && shape[1] > 1) return;
  throw BadInput(fmt::format(
      "blank lines cut the file into {} parts; remove them, or give the size with `board`", parts));
}

void require_no_places(const Table& table, std::string_view noun) {
  const std::vector<std::string>& headings = table.headings();
  if (headings.size() < 2 || is_number(headings[0]) || is_a_series(headings) ||
      !has_steady_column(table))
    return;
  throw LineFault(table.heading_line(),
                  fmt::format("the column {} may hold {}s, or the places of the rows; leave its "
                              "heading empty if it holds places, and otherwise give the size with "
                              "`board`",
                              in_quotes(headings[0]), noun));
}

/// Where nothing else shows the width, an empty field at the end may be a cell.
void require_width(const Table::Row& row, std::size_t width, bool is_width_open) {
  if (row.ends_with_an_empty_field && (row.fields.size() < width || is_width_open))
    throw BadInput(fmt::format("it ends with an empty field; {}", kFillOrRemove));
  if (row.fields.size() == width) return;
  throw BadInput(fmt::format("it has {}, but the first row has {}; give each cell one",
                             counted(row.fields.size(), "value"), width));
}

}  // namespace

void read_text_matrix(Lines& lines, const std::optional<Board>& board, CellMatrix& matrix) {
  Table table(lines);
  if (table.row(0).empty())
    throw BadInput(fmt::format("the file holds no {}s; give a row of numbers", matrix.sink->noun));
  if (!table.headings().empty()) settle_headings(table, board, *matrix.sink);
  const std::vector<std::string>& headings = table.headings();
  const std::size_t names = table.has_row_names() ? 1 : 0;
  const bool are_names_words =
      names > 0 && !number_in(table.row(0).at(0)) && (headings.empty() || !headings[0].empty());
  const std::size_t width = headings.empty() ? table.row(0).size() : headings.size();
  const auto require_no_empty_row = [&](const Lines::Blanks& blanks) {
    if (!board && blanks.empty_row > 0 && blanks.separator == table.separator())
      throw LineFault(blanks.empty_row, fmt::format("this row is empty; {}", kFillOrRemove));
  };
  const std::size_t totals = headings.size() > names + 1 && names_totals(headings.back()) ? 1 : 0;
  matrix.shape = {0, static_cast<std::int64_t>(width - names - totals)};
  std::vector<std::int64_t> rows_after_blanks;
  const Grouping grouping(table);
  require_no_empty_row(table.for_each_row([&](const Table::Row& row) {
    if (names > 0 && names_totals(row.fields.front())) return;
    require_no_empty_row(row.line.blanks);
    if (row.line.blanks.any && matrix.shape[0] > 0) rows_after_blanks.push_back(matrix.shape[0]);
    ++matrix.shape[0];
    if (are_names_words && number_in(row.fields.front()))
      throw BadInput("its first field is a number, but a word above; correct the first column");
    require_width(row, width, !board && headings.empty());
    for (const std::string_view field : row.fields.subspan(names, matrix.shape[1]))
      matrix.add(grouping.checked(field));
  }));
  if (board) return;
  require_one_matrix(rows_after_blanks, matrix.shape);
  if (names == 0) require_no_places(table, matrix.sink->noun);
}

}  // namespace knightwalk::model_detail
