/// Random streams and stores depend on these, so what they give must never change.
#pragma once

#include "base/src/fingerprint.hpp"
#include "knightwalk/model/problem.hpp"

namespace knightwalk::model_detail {

[[nodiscard]] inline base_detail::Fingerprint hash_of(const Board& board, const Moves& moves) {
  base_detail::Fingerprint hash;
  hash.add(board.rows()).add(board.cols()).add(board.fingerprint()).add(moves.list().size());
  for (const Move& move : moves.list()) {
    hash.add(move.rows).add(move.cols).add(move.weight);
    if (moves.dimensions() == 3) hash.add(move.layers);
  }
  return hash;
}

inline void add_cell(base_detail::Fingerprint& hash, Start start) {
  hash.add(start.is_uniform() ? -1 : start.cell().row).add(start.cell().col);
  if (start.coordinates() == 3) hash.add(start.cell().layer);
}

}  // namespace knightwalk::model_detail
