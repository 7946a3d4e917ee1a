#include "knightwalk/model/moves.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>
#include <set>
#include <tuple>

#include "knightwalk/base/errors.hpp"
#include "knightwalk/base/limits.hpp"

namespace knightwalk {
namespace {

std::string offset_text(const Move& move, int dimensions) {
  return dimensions == 2 ? fmt::format("{}:{}", move.rows, move.cols)
                         : fmt::format("{}:{}:{}", move.rows, move.cols, move.layers);
}

auto offset_of(const Move& move) { return std::tuple(move.rows, move.cols, move.layers); }

void require_within_limits(const Move& move, int dimensions = 2) {
  if (std::min({move.rows, move.cols, move.layers}) < -kMaxOffset ||
      std::max({move.rows, move.cols, move.layers}) > kMaxOffset) {
    throw BadInput(fmt::format("move {} is too long; keep offsets within {}",
                               offset_text(move, dimensions), grouped(kMaxOffset)));
  }
  if (move.weight < 1 || move.weight > kMaxWeight) {
    throw BadInput(fmt::format("move {} has weight {}; give it 1 to {}",
                               offset_text(move, dimensions), move.weight, grouped(kMaxWeight)));
  }
}

/// Every reflection and rotation of those offsets, whose coordinates must ascend.
Moves box_piece(const std::vector<std::array<int, 3>>& offsets) {
  std::set<Move> moves;
  for (std::array<int, 3> offset : offsets) {
    do {
      for (unsigned signs = 0; signs < 8; ++signs) {
        const auto along = [&](unsigned axis) {
          return ((signs >> axis) & 1U) != 0 ? -offset[axis] : offset[axis];
        };
        moves.insert({along(0), along(1), 1, along(2)});
      }
    } while (std::next_permutation(offset.begin(), offset.end()));
  }
  return Moves(std::vector<Move>(moves.begin(), moves.end()));
}

const Moves& knight() { return named_pieces().front().value; }

}  // namespace

Moves::Moves() : Moves(knight()) {}

Moves::Moves(std::vector<Move> moves) : Moves(std::move(moves), 2) {}

Moves::Moves(std::vector<Move> moves, int dimensions) {
  if (moves.empty() || moves.size() > kMaxMoves) {
    throw BadInput(
        fmt::format("a piece cannot have {} moves; give it 1 to {}", moves.size(), kMaxMoves));
  }
  // Descending, so that the text rarely opens with a minus, which shells and spreadsheets misread.
  std::sort(moves.begin(), moves.end(),
            [](const Move& a, const Move& b) { return offset_of(a) > offset_of(b); });
  Piece piece;
  for (const Move& move : moves) {
    if (dimensions == 3 || move.layers != 0) piece.dimensions = 3;
    require_within_limits(move, piece.dimensions);
    if (!piece.list.empty() && offset_of(piece.list.back()) == offset_of(move)) {
      piece.list.back().weight += move.weight;
    } else {
      piece.list.push_back(move);
    }
  }
  int common = 0;
  for (const Move& move : piece.list) common = std::gcd(common, move.weight);
  for (Move& move : piece.list) {
    move.weight /= common;
    require_within_limits(move, piece.dimensions);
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

void Moves::add_to(Fingerprint& hash) const {
  hash.add(list().size());
  for (const Move& move : list()) {
    hash.add(move.rows).add(move.cols).add(move.weight);
    if (dimensions() == 3) hash.add(move.layers);
  }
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

const std::vector<Named<Moves>>& named_box_pieces() {
  static const std::vector<Named<Moves>> pieces{
      {"knight", box_piece({{0, 1, 2}})}, {"king", box_piece({{0, 0, 1}, {0, 1, 1}, {1, 1, 1}})},
      {"wazir", box_piece({{0, 0, 1}})},  {"ferz", box_piece({{0, 1, 1}})},
      {"camel", box_piece({{0, 1, 3}})},  {"zebra", box_piece({{0, 2, 3}})}};
  return pieces;
}

std::string to_string(const Moves& moves) {
  for (const auto& piece : moves.dimensions() == 2 ? named_pieces() : named_box_pieces()) {
    if (piece.value == moves) return std::string(piece.name);
  }
  return offsets_text(moves);
}

std::string offsets_text(const Moves& moves) {
  std::string text;
  for (const Move& move : moves.list()) {
    text.append(text.empty() ? "" : " ").append(offset_text(move, moves.dimensions()));
    if (move.weight != 1) text += fmt::format("*{}", move.weight);
  }
  return text;
}

}  // namespace knightwalk
