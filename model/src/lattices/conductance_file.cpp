#include "knightwalk/model/conductance_file.hpp"

#include "knightwalk/model/board_matrix.hpp"

namespace knightwalk {
namespace {

/// `read(sink)` gives the board.
Board with_conductances(const auto& read) {
  std::vector<double> values;
  const auto take = [&](std::int64_t /*index*/, double value) {
    values.push_back(Conductances::checked(value));
  };
  const Board board = read(CellSink{.noun = "conductance", .take = take});
  Lattice rules = board.lattice();
  rules.conductances = std::make_shared<const Conductances>(std::move(values));
  return board.with_rules(std::move(rules));
}

}  // namespace

Board read_conductance_file(const std::filesystem::path& path, const std::optional<Board>& board) {
  return with_conductances(
      [&](const CellSink& sink) { return read_board_matrix(path, board, sink); });
}

Board parse_conductances(std::string_view text, const std::optional<Board>& board) {
  return with_conductances(
      [&](const CellSink& sink) { return parse_board_matrix(text, board, sink); });
}

}  // namespace knightwalk
