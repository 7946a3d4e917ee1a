/// What the piece can do, within the limits of limits.hpp.
#pragma once

#include <compare>
#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "knightwalk/base/fingerprint.hpp"
#include "knightwalk/base/named.hpp"

namespace knightwalk {

/// An offset, picked with a chance in proportion to its weight.
struct Move {
  int rows = 0;
  int cols = 0;
  int weight = 1;
  int layers = 0;
  friend auto operator<=>(const Move&, const Move&) = default;
};

/// The moves of a piece. Immutable and cheap to copy.
///
/// Held in one canonical form (sorted, repeats merged, weights in lowest terms), so two spellings
/// of one piece give the same results and the same name.
class Moves {
 public:
  /// The knight.
  Moves();
  /// Throws std::invalid_argument for an empty list, or one past the limits.
  explicit Moves(std::vector<Move> moves);
  /// A piece has three dimensions if a move changes the layer, or if it is told so here.
  Moves(std::vector<Move> moves, int dimensions);

  /// Every reflection and rotation of the offset (a, b): the knight is leaper(1, 2).
  [[nodiscard]] static Moves leaper(int a, int b);

  [[nodiscard]] std::span<const Move> list() const { return piece_->list; }
  [[nodiscard]] std::int64_t total_weight() const { return piece_->total_weight; }
  [[nodiscard]] int dimensions() const { return piece_->dimensions; }
  /// True only for the knight of two dimensions.
  [[nodiscard]] bool is_knight() const;

  /// Random streams and stores depend on what this adds, so it must never change.
  void add_to(Fingerprint& hash) const;

  friend bool operator==(const Moves& a, const Moves& b) {
    return a.piece_ == b.piece_ ||
           (a.piece_->list == b.piece_->list && a.dimensions() == b.dimensions());
  }

 private:
  struct Piece {
    std::vector<Move> list;
    std::int64_t total_weight = 0;
    int dimensions = 2;
  };
  std::shared_ptr<const Piece> piece_;
};

/// Knight, king, wazir, ferz, camel and zebra.
[[nodiscard]] const std::vector<Named<Moves>>& named_pieces();
/// The same for a box, where they have 24, 26, 6, 12, 24 and 24 moves.
[[nodiscard]] const std::vector<Named<Moves>>& named_box_pieces();

/// As parse_moves() reads them: "1:2 0:0 -1:0*3".
[[nodiscard]] std::string offsets_text(const Moves& moves);

/// The piece's name, or else its offsets.
[[nodiscard]] std::string to_string(const Moves& moves);

}  // namespace knightwalk
