#include "knightwalk/model/parse.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <map>
#include <numeric>
#include <set>
#include <tuple>
#include <utility>

#include "knightwalk/base/errors.hpp"
#include "knightwalk/base/limits.hpp"
#include "knightwalk/base/parse_number.hpp"
#include "knightwalk/base/resources.hpp"
#include "model/src/ranges.hpp"

namespace knightwalk {

using namespace model_detail;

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

/// The cells from one corner to the other.
struct CellRange {
  Cell first;
  Cell last;

  [[nodiscard]] double cells() const {
    return (last.row - first.row + 1.0) * (last.col - first.col + 1) *
           (last.layer - first.layer + 1);
  }
};

CellRange parse_cell_range(std::string_view text, const Board& board, std::string_view what) {
  if (std::count(text.begin(), text.end(), ',') != board.dimensions() - 1) {
    throw BadInput(fmt::format("cannot read the cell {}; write {}", in_quotes(text),
                               board.dimensions() == 3 ? "ROW,COL,LAYER, as in 0,3,1 or 0..2,3,1"
                                                       : "ROW,COL, as in 0,3 or 0..2,3"));
  }
  CellRange range;
  const auto read = [&](int Cell::*axis, std::string_view name) {
    const std::string_view item = text.substr(0, text.find(','));
    text.remove_prefix(std::min(text.size(), item.size() + 1));
    const Range ends = parse_range(item, name, 0, kMaxSide);
    range.first.*axis = static_cast<int>(ends.first);
    range.last.*axis = static_cast<int>(ends.last);
  };
  read(&Cell::row, "a row");
  read(&Cell::col, "a column");
  if (board.dimensions() == 3) read(&Cell::layer, "a layer");
  board.require_on_board(range.last, what);
  return range;
}

void add_open_cells(const CellRange& range, const Board& board, std::vector<Cell>& cells) {
  const std::size_t before = cells.size();
  for (Cell cell = range.first; cell.row <= range.last.row; ++cell.row) {
    for (cell.col = range.first.col; cell.col <= range.last.col; ++cell.col) {
      for (cell.layer = range.first.layer; cell.layer <= range.last.layer; ++cell.layer) {
        if (!board.is_blocked(cell)) cells.push_back(cell);
      }
    }
  }
  // Whoever needs an open cell then refuses this one by name.
  if (cells.size() == before) cells.push_back(range.first);
}

/// In lowest terms.
struct Weight {
  std::int64_t above = 1;
  std::int64_t below = 1;
};

constexpr std::int64_t kFinestWeight = 1'000'000'000;

[[noreturn]] void refuse_weights(std::string_view text) {
  throw BadInput(fmt::format(
      "{} is too fine, for as whole numbers the weights would pass {}; give fewer digits, or "
      "fractions such as 1/3",
      in_quotes(text), grouped(kMaxWeight)));
}

Weight parse_weight(std::string_view text) {
  const auto whole = [](std::string_view part) {
    return static_cast<std::int64_t>(parse_count(part, "a move's weight", 1, kMaxWeight));
  };
  Weight weight;
  if (const std::size_t bar = text.find('/'); bar != std::string_view::npos) {
    weight = {whole(text.substr(0, bar)), whole(text.substr(bar + 1))};
  } else if (text.find_first_of(".-%") == std::string_view::npos) {
    weight.above = whole(text);
  } else {
    const double value = parse_ratio(text, "a move's weight");
    if (value == 0 || value > kMaxWeight) weight.above = whole(text);
    const auto scaled = [&] { return value * static_cast<double>(weight.below); };
    for (; std::abs(scaled() - std::round(scaled())) > 1e-15 * scaled(); weight.below *= 10) {
      if (weight.below == kFinestWeight) refuse_weights(text);
    }
    weight.above = std::llround(scaled());
  }
  const std::int64_t common = std::gcd(weight.above, weight.below);
  return {weight.above / common, weight.below / common};
}

struct WrittenMove {
  Move move;
  Weight weight;
  int dimensions;
};

WrittenMove parse_move(std::string_view item) {
  const std::size_t star = std::min(item.find('*'), item.size());
  const std::string_view offsets = item.substr(0, star);
  const auto colons = static_cast<int>(std::count(offsets.begin(), offsets.end(), ':'));
  if (colons < 1 || colons > 2) {
    throw BadInput(fmt::format(
        "cannot read the move {}; write ROWS:COLS or ROWS:COLS*WEIGHT, as in \"1:2 -1:0*3\"",
        in_quotes(item)));
  }
  const auto read = [&](std::size_t from) {
    return parse_signed(offsets.substr(from, offsets.find(':', from) - from), "a move's offset",
                        kMaxOffset);
  };
  return {{read(0), read(offsets.find(':') + 1), 1, colons == 2 ? read(offsets.rfind(':') + 1) : 0},
          star < item.size() ? parse_weight(item.substr(star + 1)) : Weight(),
          colons + 1};
}

}  // namespace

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

double model_detail::to_digits(double value, int digits) {
  const std::string text = fmt::format("{:.{}g}", value, digits);
  std::from_chars(text.data(), text.data() + text.size(), value);
  return value;
}

std::vector<double> model_detail::times_between(double first, double last, double stride) {
  const double strides = std::floor((last - first + last * 1e-15) / stride);
  require_listable(static_cast<std::int64_t>(std::min(strides, 1e18)) + 1);
  std::vector<double> times{first};
  while (static_cast<double>(times.size()) <= strides)
    times.push_back(to_digits(first + static_cast<double>(times.size()) * stride, 15));
  return times;
}

Steps parse_times(std::string_view text) {
  const auto read = [&](std::string_view number) {
    const std::string word = folded(number);
    const std::optional<Probability> time =
        word.ends_with('%') ? std::nullopt : parse_probability(word);
    if (!time || !time->fits_double() || !time->is_finite()) {
      throw BadInput(fmt::format(
          "cannot read the time {}; write a number in the unit of the rates, as in 0.5, "
          "0..100:0.5 or inf",
          in_quotes(number)));
    }
    return Horizon::at(time->to_double()).length();
  };
  std::vector<double> times;
  for (const std::string& item : list_items(text, "time")) {
    const std::size_t dots = item.find("..");
    if (dots == std::string::npos || dots != item.rfind("..")) {
      times.push_back(item == "inf" ? HUGE_VAL : read(item));
      continue;
    }
    const std::size_t colon = item.find(':', dots);
    const double first = read(item.substr(0, dots));
    const double last = read(item.substr(dots + 2, colon - dots - 2));
    const double stride = colon == std::string::npos ? 1 : read(item.substr(colon + 1));
    if (first > last || stride == 0 || (first < last && first + stride > last * (1 + 1e-15))) {
      throw BadInput(
          fmt::format("the range {} does not go forwards by its stride; write it as in 0..1:0.25",
                      in_quotes(item)));
    }
    std::ranges::copy(times_between(first, last, stride), std::back_inserter(times));
    require_listable(std::ssize(times));
  }
  return Steps::at(times);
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

std::vector<Cell> parse_cells(std::string_view text) { return parse_cells(text, Board(kMaxSide)); }

std::vector<Cell> parse_cells(std::string_view text, const Board& board, std::string_view what) {
  std::vector<CellRange> ranges;
  double count = 0;
  for (const std::string& item : split(text, " \t\r\n;"))
    count += ranges.emplace_back(parse_cell_range(item, board, what)).cells();
  if (count > kMaxCells) {
    throw BadInput(fmt::format("the ranges {} name more than {} cells; name each cell only once",
                               in_quotes(text), grouped(kMaxCells)));
  }
  require_memory(count * sizeof(Cell), "the list of cells", "name fewer");
  std::vector<Cell> cells;
  cells.reserve(static_cast<std::size_t>(count));
  for (const CellRange& range : ranges) add_open_cells(range, board, cells);
  return cells;
}

Edges parse_edges(std::string_view text, const Board& board) {
  std::vector<Boundary> rules;
  for (const std::string& name : split(text, ", "))
    rules.push_back(value_named(kEdgeRules, name, "rule for edges"));
  if (rules.size() == 1 && text.find(',') == std::string_view::npos) return rules[0];
  if (std::ssize(rules) == board.dimensions()) return {rules[0], rules[1], rules.back()};
  throw BadInput(fmt::format(
      "the edges {} do not suit the {} board; give one rule for all axes, or one each for {}",
      in_quotes(text), to_string(board),
      board.dimensions() == 3 ? "rows, columns and layers, as in wrap,wrap,lose"
                              : "rows and columns, as in wrap,lose"));
}

Moves parse_moves(std::string_view text) { return parse_moves(text, Board()); }

Moves parse_moves(std::string_view text, const Board& board) {
  if (text.find_first_of("0123456789") == std::string_view::npos)
    return value_named(board.dimensions() == 3 ? named_box_pieces() : named_pieces(), text,
                       "piece");
  std::vector<WrittenMove> written;
  std::int64_t above = 0;
  std::int64_t below = 1;
  for (const std::string& item : split(text, " \t\r\n,;")) {
    const WrittenMove& last = written.emplace_back(parse_move(item));
    if (last.dimensions != written.front().dimensions) {
      throw BadInput(fmt::format("the move {} has {} offsets, and the first has {}; give all alike",
                                 in_quotes(item), last.dimensions, written.front().dimensions));
    }
    above = std::gcd(above, last.weight.above);
    below = std::lcm(below, last.weight.below);
    if (below > kFinestWeight) refuse_weights(text);
  }
  std::vector<Move> moves;
  for (WrittenMove& one : written) {
    const std::int64_t share = one.weight.above / std::max<std::int64_t>(above, 1);
    if (share > kMaxWeight / (below / one.weight.below)) refuse_weights(text);
    one.move.weight = static_cast<int>(share * (below / one.weight.below));
    moves.push_back(one.move);
  }
  return {std::move(moves), written.front().dimensions};
}

}  // namespace knightwalk
