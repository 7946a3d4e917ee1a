#include "knightwalk/model/parse.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>
#include <tuple>
#include <utility>

#include "knightwalk/base/errors.hpp"
#include "knightwalk/base/limits.hpp"
#include "knightwalk/base/parse_number.hpp"
#include "model/src/listed_steps.hpp"
#include "model/src/ranges.hpp"

namespace knightwalk {

using namespace model_detail;

Range model_detail::parse_range(std::string_view item, std::string_view what, std::int64_t least,
                                std::int64_t most) {
  const auto read = [&](std::string_view text) {
    return static_cast<std::int64_t>(parse_count(text, what, least, most));
  };
  // "0...5" would otherwise end in ".5", and "1...0" in 0.
  const std::size_t dots = item.find("..");
  if (dots == std::string_view::npos || dots != item.rfind("..")) return {read(item), read(item)};
  const Range range{read(item.substr(0, dots)), read(item.substr(dots + 2))};
  if (range.first > range.last) {
    throw BadInput(fmt::format("the range {} runs backwards; write {}..{}", in_quotes(item),
                               range.last, range.first));
  }
  return range;
}

namespace {

std::vector<std::string> list_items(std::string_view text, std::string_view what) {
  std::vector<std::string> items = split(text, ",");
  if (items.empty()) {
    throw BadInput(fmt::format("no {} given; write a number, such as 8", what));
  }
  for (std::size_t i = 1; i < items.size(); ++i) {
    if (items[i].size() >= 3 && items[i][0] == '0' && items[i][1] != '.') {
      throw BadInput(fmt::format(
          "commas separate a list, so {} is ambiguous; write thousands as 1000, 1_000 or 1e3",
          in_quotes(text)));
    }
  }
  return items;
}

int parse_side(std::string_view text) {
  return static_cast<int>(parse_count(text, "the side of a board", 1, kMaxSide));
}

Cell parse_cell_on(std::string_view text, const Board& board) {
  const Start start = parse_start(text);
  if (start.coordinates() == board.dimensions()) return start.cell();
  throw BadInput(
      fmt::format("cannot read the cell {}; write {}", in_quotes(text),
                  board.dimensions() == 3 ? "ROW,COL,LAYER, as in 0,3,1" : "ROW,COL, as in 0,3"));
}

}  // namespace

Board parse_board(std::string_view text) {
  std::string word = folded(text);
  for (std::size_t at = 0; (at = word.find("×")) != std::string::npos;)
    word.erase(at, std::string_view("×").size() - 1)[at] = 'x';
  const std::size_t first = word.find('x');
  if (first == std::string::npos) return Board(parse_side(text));
  const std::size_t second = word.find('x', first + 1);
  const int rows = parse_side(word.substr(0, first));
  const int cols = parse_side(word.substr(first + 1, second - first - 1));
  return second == std::string::npos ? Board(rows, cols)
                                     : Board::box(rows, cols, parse_side(word.substr(second + 1)));
}

std::vector<Board> parse_boards(std::string_view text) {
  std::map<std::tuple<int, int, int, int>, Board> by_size;
  const auto add = [&](const Board& board) {
    by_size.try_emplace({board.dimensions(), board.rows(), board.cols(), board.layers()}, board);
  };
  for (const std::string& item : list_items(text, "board")) {
    if (item.find("..") == std::string::npos) {
      add(parse_board(item));
      continue;
    }
    const Range sides = parse_range(item, "the side of a board", 1, kMaxSide);
    for (auto side = static_cast<int>(sides.first); side <= sides.last; ++side) add(Board(side));
  }
  std::vector<Board> boards;
  boards.reserve(by_size.size());
  for (const auto& entry : by_size) boards.push_back(entry.second);
  if (boards.front().dimensions() != boards.back().dimensions())
    throw BadInput("the boards have two dimensions and three; give each kind a run of its own");
  return boards;
}

Steps parse_steps(std::string_view text) {
  std::vector<std::int64_t> counts;
  bool has_ever = false;
  for (const std::string& item : list_items(text, "steps")) {
    has_ever |= item == "inf";
    if (item == "inf") continue;
    const std::size_t colon = item.find(':', item.find(".."));
    const auto stride = static_cast<std::int64_t>(
        colon == std::string::npos ? 1
                                   : parse_count(item.substr(colon + 1), "a stride", 1, kMaxSteps));
    const Range range = parse_range(item.substr(0, colon), "the number of steps", 0, kMaxSteps);
    require_listable(std::ssize(counts) + (range.last - range.first) / stride + 1);
    for (std::int64_t count = range.first; count <= range.last; count += stride)
      counts.push_back(count);
  }
  return Steps(std::move(counts), has_ever);
}

std::vector<std::uint64_t> parse_budgets(std::string_view text, std::string_view what) {
  std::set<std::uint64_t> budgets;
  for (const std::string& item : list_items(text, "walks")) {
    const Range range = parse_range(item, what, 1, kMaxWalks);
    const auto last = static_cast<std::uint64_t>(range.last);
    for (std::uint64_t walks = range.first; walks < last; walks *= 10) budgets.insert(walks);
    budgets.insert(last);
  }
  return {budgets.begin(), budgets.end()};
}

Start parse_start(std::string_view text) {
  const std::size_t first = text.find(',');
  const std::size_t last = text.rfind(',');
  if (first == std::string_view::npos || std::count(text.begin(), text.end(), ',') > 2) {
    throw BadInput(
        fmt::format("cannot read the cell {}; write ROW,COL, as in 0,3", in_quotes(text)));
  }
  const auto read = [&](std::size_t from, std::string_view what) {
    return static_cast<int>(
        parse_count(text.substr(from, text.find(',', from) - from), what, 0, kMaxSide));
  };
  const int row = read(0, "a row");
  const int col = read(first + 1, "a column");
  return first == last ? Start(row, col) : Start(row, col, read(last + 1, "a layer"));
}

Cell parse_cell(std::string_view text) { return parse_cell_on(text, Board()); }

std::vector<Cell> parse_cells(std::string_view text) { return parse_cells(text, Board()); }

std::vector<Cell> parse_cells(std::string_view text, const Board& board) {
  std::vector<Cell> cells;
  for (const std::string& item : split(text, " \t\r\n;"))
    cells.push_back(parse_cell_on(item, board));
  return cells;
}

}  // namespace knightwalk
