#include "knightwalk/model/hazard_file.hpp"

#include "knightwalk/model/board_matrix.hpp"

namespace knightwalk {
namespace {

Board with_hazards(const std::function<Board(const CellSink&)>& read, std::string path) {
  Hazards hazards;
  const Board board =
      read({.noun = "hazard",
            .take = [&](std::int64_t index, double chance) { hazards.add(index, Hazard(chance)); },
            .most = 1});
  Lattice lattice = board.lattice();
  lattice.hazards = std::make_shared<const Hazards>(std::move(hazards));
  lattice.hazard_file = std::move(path);
  return board.with_rules(std::move(lattice));
}

}  // namespace

Board read_hazard_file(const std::filesystem::path& path, const std::optional<Board>& board) {
  return with_hazards([&](const CellSink& sink) { return read_board_matrix(path, board, sink); },
                      path.string());
}

Board parse_hazards(std::string_view text, const std::optional<Board>& board) {
  return with_hazards([&](const CellSink& sink) { return parse_board_matrix(text, board, sink); },
                      "");
}

}  // namespace knightwalk
