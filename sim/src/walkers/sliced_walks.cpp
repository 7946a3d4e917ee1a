#include "sim/src/walkers/sliced_walks.hpp"

namespace knightwalk::sim_detail {
namespace {

Board turned_board(const Board& board) {
  std::vector<Cell> blocked = board.blocked_cells();
  for (Cell& cell : blocked) cell = turned(board, cell);
  return {board.rows(), board.cols(), blocked};
}

}  // namespace

SlicedWalks::SlicedWalks(const Board& board, const Moves& moves, InstructionSet set,
                         Pairing pairing)
    : board_(board),
      is_turned_(pairing == Pairing::mirrored),
      plan_(is_turned_ ? turned_board(board) : board, moves),
      kernels_(kernels_for(plan_, set)),
      work_(plan_) {
  work_.draws_for_all = pairing != Pairing::none;
}

void SlicedWalks::begin(const Block& block, std::uint64_t group, std::size_t walks) {
  work_.random.seed(block.key, group);
  work_.walkers.keep_first(walks);
  if (block.start.is_uniform()) {
    if (!uniform_start_) uniform_start_ = uniform_start_sampler(board_, plan_, is_turned_);
    kernels_.scatter(*uniform_start_, work_);
  } else {
    const Cell cell = block.start.cell();
    kernels_.place(plan_.position(is_turned_ ? turned(board_, cell) : cell), work_.walkers);
  }
}

}  // namespace knightwalk::sim_detail
