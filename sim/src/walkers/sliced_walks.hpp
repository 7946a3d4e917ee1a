#pragma once

#include <optional>

#include "knightwalk/sim/estimator.hpp"
#include "sim/src/walkers/kernels.hpp"

namespace knightwalk::sim_detail {

/// A block of walkers on one board, with the kernels that move them.
class SlicedWalks {
 public:
  /// Mirrored walks start on the same cells and draw the same bits, but take the opposite of each
  /// move. That is to take the same moves on the board turned half round.
  enum class Pairing { none, first, mirrored };

  SlicedWalks(const Board& board, const Moves& moves, InstructionSet set,
              Pairing pairing = Pairing::none);

  /// Puts `walks` on the block's start. Each group of a block has random bits of its own.
  void begin(const Block& block, std::uint64_t group, std::size_t walks);

  /// As in Kernels.
  void advance(std::span<std::uint64_t> alive_after, unsigned counted) {
    kernels_.advance(plan_, work_, alive_after, counted);
  }
  void compact() { kernels_.compact(work_.walkers); }
  void restart(std::size_t walks, std::size_t first) {
    kernels_.restart(work_.walkers, walks, first);
  }

  /// Whether it may take several steps at a time.
  [[nodiscard]] bool is_plain_knight() const { return plan_.plain_knight; }
  [[nodiscard]] WalkerBlock& walkers() { return work_.walkers; }

 private:
  Board board_;
  bool is_turned_;
  Plan plan_;
  Kernels kernels_;
  Workspace work_;
  std::optional<MoveSampler> uniform_start_;
};

}  // namespace knightwalk::sim_detail
