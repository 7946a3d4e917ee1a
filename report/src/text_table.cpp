#include "text_table.hpp"

#include <algorithm>

#include "knightwalk/report/format.hpp"

namespace knightwalk {

TextTable::TextTable(std::ostream& out, const Grid& grid, const std::vector<Column>& columns)
    : out_(&out) {
  std::size_t board_width = 0;
  for (const Board& board : grid.boards)
    board_width = std::max(board_width, to_string(board).size());
  columns_ = {{"board", board_width},
              {"start", std::max(board_width, to_string(Start::uniform()).size())},
              {"steps", std::to_string(grid.steps.last()).size(), Align::right}};
  columns_.insert(columns_.end(), columns.begin(), columns.end());
  for (Column& column : columns_) column.width = std::max(column.width, column.heading.size());
}

void TextTable::add(const Problem& problem, std::vector<std::string> cells) {
  if (rows_++ == 0) {
    std::vector<std::string> headings;
    headings.reserve(columns_.size());
    for (const Column& column : columns_) headings.emplace_back(column.heading);
    write_row(headings);
  }
  cells.insert(cells.begin(),
               {to_string(problem.board), to_string(problem.start), std::to_string(problem.steps)});
  write_row(cells);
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
