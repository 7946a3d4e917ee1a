#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "knightwalk/base/limits.hpp"
#include "knightwalk/base/parse_number.hpp"
#include "knightwalk/model/parse.hpp"

namespace knightwalk {
namespace {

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
