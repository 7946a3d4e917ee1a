#include "knightwalk/model/start.hpp"

#include <fmt/format.h>

#include "knightwalk/base/errors.hpp"

namespace knightwalk {

std::string to_string(Start start) {
  if (start.is_state()) return std::to_string(start.cell().row);
  return start.is_uniform() ? "uniform" : to_string(start.cell());
}

void require_open(const Board& board, Start start) {
  const Chain* const chain = board.chain();
  if (start.is_uniform() && chain != nullptr && chain->states_not_lost() == 0)
    throw BadInput("every state is lost, so there is no uniform start; leave one open");
  if (start.is_uniform()) return;
  const Cell cell = start.cell();
  if (chain != nullptr ? !start.is_state() || static_cast<State>(cell.row) >= chain->states()
                       : start.is_state()) {
    throw BadInput(
        fmt::format("start {} does not suit the {}; give {}", to_string(start), to_string(board),
                    chain != nullptr ? fmt::format("a state from 0 to {}", board.rows() - 1)
                                     : "a row and a column"));
  }
  if (cell.row < 0 || cell.row >= board.rows() || cell.col < 0 || cell.col >= board.cols()) {
    throw BadInput(fmt::format(
        "start {} is off the {} board; rows and columns count from 0, so the last cell is {},{}",
        to_string(cell), to_string(board), board.rows() - 1, board.cols() - 1));
  }
  if (board.is_blocked(cell)) {
    throw BadInput(fmt::format("start {} is a blocked cell; choose an open one, such as {}",
                               to_string(cell), to_string(board.open_cell(0))));
  }
}

}  // namespace knightwalk
