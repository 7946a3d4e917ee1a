#include "knightwalk/model/moves.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <functional>
#include <numeric>
#include <set>

#include "knightwalk/base/errors.hpp"
#include "knightwalk/base/limits.hpp"

namespace knightwalk {
namespace {

void require_within_limits(const Move& move) {
  if (std::min(move.rows, move.cols) < -kMaxOffset || std::max(move.rows, move.cols) > kMaxOffset) {
    throw BadInput(fmt::format("move {}:{} is too long; keep offsets within {}", move.rows,
                               move.cols, grouped(kMaxOffset)));
  }
  if (move.weight < 1 || move.weight > kMaxWeight) {
    throw BadInput(fmt::format("move {}:{} has weight {}; give it 1 to {}", move.rows, move.cols,
                               move.weight, grouped(kMaxWeight)));
  }
}

const Moves& knight() { return named_pieces().front().value; }

}  // namespace

Moves::Moves() : Moves(knight()) {}

Moves::Moves(std::vector<Move> moves) {
  if (moves.empty() || moves.size() > kMaxMoves) {
    throw BadInput(
        fmt::format("a piece cannot have {} moves; give it 1 to {}", moves.size(), kMaxMoves));
  }
  // Descending, so that the text rarely opens with a minus, which shells and spreadsheets misread.
  std::sort(moves.begin(), moves.end(), std::greater<>());
  Piece piece;
  for (const Move& move : moves) {
    require_within_limits(move);
    if (!piece.list.empty() && piece.list.back().rows == move.rows &&
        piece.list.back().cols == move.cols) {
      piece.list.back().weight += move.weight;
    } else {
      piece.list.push_back(move);
    }
  }
  int common = 0;
  for (const Move& move : piece.list) common = std::gcd(common, move.weight);
  for (Move& move : piece.list) {
    move.weight /= common;
    require_within_limits(move);
    piece.total_weight += move.weight;
  }
  piece_ = std::make_shared<const Piece>(std::move(piece));
}

Moves Moves::leaper(int a, int b) {
  require_within_limits({a, b});
  const std::set<Move> moves{{a, b}, {a, -b}, {-a, b}, {-a, -b},
                             {b, a}, {b, -a}, {-b, a}, {-b, -a}};
  return Moves(std::vector<Move>(moves.begin(), moves.end()));
}

bool Moves::is_knight() const { return *this == knight(); }

const std::vector<Named<Moves>>& named_pieces() {
  static const std::vector<Named<Moves>> pieces{
      {"knight", Moves::leaper(1, 2)},
      {"king", Moves({{-1, -1}, {-1, 0}, {-1, 1}, {0, -1}, {0, 1}, {1, -1}, {1, 0}, {1, 1}})},
      {"wazir", Moves::leaper(0, 1)},
      {"ferz", Moves::leaper(1, 1)},
      {"camel", Moves::leaper(1, 3)},
      {"zebra", Moves::leaper(2, 3)}};
  return pieces;
}

std::string to_string(const Moves& moves) {
  for (const auto& piece : named_pieces()) {
    if (piece.value == moves) return std::string(piece.name);
  }
  return offsets_text(moves);
}

std::string offsets_text(const Moves& moves) {
  std::string text;
  for (const Move& move : moves.list()) {
    text += fmt::format("{}{}:{}", text.empty() ? "" : " ", move.rows, move.cols);
    if (move.weight != 1) text += fmt::format("*{}", move.weight);
  }
  return text;
}

}  // namespace knightwalk
