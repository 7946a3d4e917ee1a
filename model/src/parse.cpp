#include "knightwalk/model/parse.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>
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

Move parse_move(std::string_view item) {
  const std::size_t colon = item.find(':');
  const std::size_t star = std::min(item.find('*'), item.size());
  if (colon == std::string_view::npos || star < colon) {
    throw BadInput(fmt::format(
        "cannot read the move {}; write ROWS:COLS or ROWS:COLS*WEIGHT, as in \"1:2 -1:0*3\"",
        in_quotes(item)));
  }
  Move move{parse_signed(item.substr(0, colon), "a move's offset", kMaxOffset),
            parse_signed(item.substr(colon + 1, star - colon - 1), "a move's offset", kMaxOffset)};
  if (star < item.size()) {
    move.weight =
        static_cast<int>(parse_count(item.substr(star + 1), "a move's weight", 1, kMaxWeight));
  }
  return move;
}

}  // namespace

Board parse_board(std::string_view text) {
  const std::string word = folded(text);
  for (const std::string_view times : {"x", "×"}) {
    if (const std::size_t at = word.find(times); at != std::string::npos) {
      return {parse_side(word.substr(0, at)), parse_side(word.substr(at + times.size()))};
    }
  }
  return Board(parse_side(text));
}

std::vector<Board> parse_boards(std::string_view text) {
  std::set<std::pair<int, int>> sizes;
  for (const std::string& item : list_items(text, "board")) {
    if (item.find("..") == std::string::npos) {
      const Board board = parse_board(item);
      sizes.emplace(board.rows(), board.cols());
      continue;
    }
    const Range sides = parse_range(item, "the side of a board", 1, kMaxSide);
    for (auto side = static_cast<int>(sides.first); side <= sides.last; ++side) {
      sizes.emplace(side, side);
    }
  }
  std::vector<Board> boards;
  boards.reserve(sizes.size());
  for (const auto& size : sizes) boards.emplace_back(size.first, size.second);
  return boards;
}

Steps parse_steps(std::string_view text) {
  std::vector<std::int64_t> counts;
  for (const std::string& item : list_items(text, "steps")) {
    const Range range = item == "inf" ? Range{kEndless, kEndless}
                                      : parse_range(item, "the number of steps", 0, kMaxSteps);
    require_listable(std::ssize(counts) + range.last - range.first + 1);
    for (std::int64_t count = range.first; count <= range.last; ++count) counts.push_back(count);
  }
  return Steps(std::move(counts));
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

Cell parse_cell(std::string_view text) {
  const std::size_t comma = text.find(',');
  if (comma == std::string_view::npos || comma != text.rfind(',')) {
    throw BadInput(
        fmt::format("cannot read the cell {}; write ROW,COL, as in 0,3", in_quotes(text)));
  }
  return {static_cast<int>(parse_count(text.substr(0, comma), "a row", 0, kMaxSide)),
          static_cast<int>(parse_count(text.substr(comma + 1), "a column", 0, kMaxSide))};
}

std::vector<Cell> parse_cells(std::string_view text) {
  std::vector<Cell> cells;
  for (const std::string& item : split(text, " \t\r\n;")) cells.push_back(parse_cell(item));
  return cells;
}

Moves parse_moves(std::string_view text) {
  if (text.find_first_of("0123456789") == std::string_view::npos) {
    return value_named(named_pieces(), text, "piece");
  }
  std::vector<Move> moves;
  for (const std::string& item : split(text, " \t\r\n,;")) moves.push_back(parse_move(item));
  return Moves(std::move(moves));
}

}  // namespace knightwalk
