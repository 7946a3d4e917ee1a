#include "report/src/text_table.hpp"

#include <algorithm>
#include <utility>

#include "report/src/checked_write.hpp"

namespace knightwalk {
namespace {

using Columns = std::vector<TextTable::Column>;

Columns after_case_columns(const Grid& grid, const Columns& more) {
  const std::size_t board_width = widest_board(grid);
  Columns columns{{"board", board_width},
                  {"start", std::max(board_width, to_string(Start::uniform()).size())},
                  {"steps", std::to_string(grid.steps.last()).size(), TextTable::Align::right}};
  columns.insert(columns.end(), more.begin(), more.end());
  return columns;
}

}  // namespace

std::size_t widest_board(const Grid& grid) {
  std::size_t width = 0;
  for (const Board& board : grid.boards) width = std::max(width, to_string(board).size());
  return width;
}

TextTable::TextTable(std::ostream& out, std::vector<Column> columns)
    : out_(&out), columns_(std::move(columns)) {
  for (Column& column : columns_) column.width = std::max(column.width, column.heading.size());
}

TextTable::TextTable(std::ostream& out, const Grid& grid, const std::vector<Column>& columns)
    : TextTable(out, after_case_columns(grid, columns)) {}

void TextTable::add(const std::vector<std::string>& cells) {
  if (rows_++ == 0) {
    std::vector<std::string> headings;
    headings.reserve(columns_.size());
    for (const Column& column : columns_) headings.push_back(column.heading);
    write_row(headings);
  }
  write_row(cells);
}

void TextTable::add(const Problem& problem, std::vector<std::string> cells) {
  cells.insert(cells.begin(),
               {to_string(problem.board), to_string(problem.start), std::to_string(problem.steps)});
  add(cells);
}

void TextTable::write_row(const std::vector<std::string>& cells) {
  std::string line;
  for (std::size_t i = 0; i < cells.size(); ++i) {
    const std::size_t padding = columns_[i].width - std::min(columns_[i].width, cells[i].size());
    const std::size_t before = columns_[i].align == Align::right ? padding : 0;
    line.append(before, ' ').append(cells[i]).append(padding - before + 2, ' ');
  }
  line.erase(line.find_last_not_of(' ') + 1);
  write_checked(*out_, line += '\n');
}

}  // namespace knightwalk
