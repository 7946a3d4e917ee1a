#include "support/scenes.hpp"

#include "knightwalk/base/fingerprint.hpp"
#include "knightwalk/base/limits.hpp"
#include "knightwalk/model/board_file.hpp"
#include "knightwalk/model/parse.hpp"

namespace knightwalk::test {

namespace {

/// Too irregular for a circuit, so that walkers look each cell up.
Board riddled(int rows, int cols) {
  std::vector<bool> blocked(static_cast<std::size_t>(rows) * cols);
  for (std::size_t i = 1; i < blocked.size(); ++i) {
    blocked[i] = Fingerprint().add(i).value() % 16 == 0;
  }
  return Board::from_mask(rows, cols, blocked);
}

Moves most_moves() {
  std::vector<Move> moves;
  moves.reserve(kMaxMoves);
  for (int i = 0; i < kMaxMoves; ++i) {
    moves.push_back({i / 16 - 7, i % 16 - 9, kMaxWeight - 3'001 * i});
  }
  return Moves(moves);
}

}  // namespace

std::vector<Scene> scenes() {
  const Start uniform = Start::uniform();
  const Steps few = Steps::range(0, 6);
  const Moves lopsided = parse_moves("1:2*3 -1:0*2 0:-1*4 2:-1 -2:1*2 0:1");
  return {
      {"chessboard", {Board(8), {{0, 0}, {3, 4}, uniform}, Steps::range(0, 20)}},
      {"smallest", {Board(3), {{0, 1}, {1, 1}, uniform}, few}},
      {"rectangle", {Board(5, 9), {{4, 0}, {2, 7}, uniform}, few}},
      {"long walks", {Board(25), {{12, 12}}, {1, 17, 50, 100}}},
      {"wider than a byte", {Board(6, 300), {{3, 255}, {2, 298}, uniform}, few}},
      {"widest", {Board(kMaxSide), {{9'997, 9'996}}, few}},
      {"keypad", {parse_board_drawing("...\n...\n...\n#.#"), {{3, 1}, uniform}, few}},
      {"three moves", {{Board(7, 4), parse_moves("-1:-1 -1:1 1:0")}, {{1, 2}, uniform}, few}},
      {"one row", {{Board(1, 6), parse_moves("0:1*9 0:-1 0:0")}, {{0, 0}, uniform}, few}},
      {"weights and holes",
       {{Board(20, 30, {{3, 4}, {11, 17}}), lopsided}, {{10, 15}}, {1, 5, 30}}},
      {"many holes", {{riddled(70, 90), parse_moves("king")}, {{0, 0}, uniform}, few}},
      {"many holes, far apart", {riddled(300, 270), {uniform}, {1, 3}}},
      {"most moves", {{Board(30, 25), most_moves()}, {{12, 20}}, few}},
      {"long moves",
       {{Board(3, 2100), parse_moves("0:1000 1:-999*2 0:5*3 -1000:0")}, {{0, 1050}, uniform}, few}},
  };
}

}  // namespace knightwalk::test
