#include <fmt/format.h>

#include "knightwalk/knightwalk.hpp"
#include "support/property.hpp"
#include "support/refusal.hpp"
#include "support/shell.hpp"

namespace knightwalk::test {
namespace {

std::string drawn(const Board& board, const std::string& open, const std::string& blocked,
                  const std::string& between, const std::string& line_end = "\n") {
  std::string text;
  for (int row = 0; row < board.rows(); ++row, text += line_end) {
    for (int col = 0; col < board.cols(); ++col)
      text.append(col > 0 ? between : "") += board.is_blocked({row, col}) ? blocked : open;
  }
  return text;
}

std::string packed(const Board& board) {
  const int bytes_of_a_row = (board.cols() + 7) / 8;
  std::string bytes(static_cast<std::size_t>(bytes_of_a_row) * board.rows(), '\0');
  for (const Cell hole : board.blocked_cells()) {
    char& byte = bytes[hole.row * bytes_of_a_row + hole.col / 8];
    byte = static_cast<char>(byte | 0x80 >> hole.col % 8);
  }
  return bytes;
}

TEST(Maps, GiveOneBoardInEveryFormatAndAlphabet) {
  for_all([] {
    const Board board = any_board(19);
    const std::string end = any_between(0, 1) == 0 ? "\n" : "\r\n";
    const auto is_it = [&](const std::string& text,
                           const std::optional<std::string>& blocked_by = {}) {
      return parse_board_drawing(text, {}, blocked_by) == board;
    };
    const std::string header = fmt::format("type octile{0}height {1}{0}width {2}{0}map{0}", end,
                                           board.rows(), board.cols());
    const std::string size =
        fmt::format("{0}# by hand{0}{1} {2}\n", end, board.cols(), board.rows());
    return is_it(header + drawn(board, ".", "T", "", end)) &&
           is_it(header + drawn(board, "W", ".", "", end), ".") &&
           is_it("P1" + size + drawn(board, "0", "1", " ", end)) &&
           is_it("\xEF\xBB\xBFP1" + size + drawn(board, "0", "1", "")) &&
           is_it("P4" + size + packed(board)) &&
           is_it(drawn(board, "0", "1", " ", " " + end), "1") &&
           is_it(drawn(board, "1", "0", ", ", end), "0") &&
           is_it(drawn(board, "P", "\u2588", "", end) + end, "H\u2588");
  });
}

TEST(Maps, MayHaveSpacesAsCells) {
  const Board maze = parse_board_drawing("#####\n#..#.\n.....\n#.###");
  EXPECT_EQ(parse_board_drawing("#####\n#  # \n     \n# ###\n", {}, "#"), maze);
  // As an editor leaves it.
  EXPECT_EQ(parse_board_drawing("\n#####\n#  #\n\n# ###\n\n", {}, "#"), maze);
  EXPECT_EQ(parse_board_drawing("#####  \n#  #\n\n# ###\n  \n", {}, "#"), maze);
  std::string warning;
  EXPECT_EQ(parse_board_drawing(
                "# # \n##  \n", [&](const std::string& text) { warning = text; }, "#")
                .cols(),
            4);
  EXPECT_THAT(warning, HasSubstr("makes it 2x4"));
  EXPECT_EQ(parse_board_drawing("o o\noo\n", {}, " "), parse_board_drawing(".#.\n..#"));
}

TEST(Maps, AreReadAsArraysArePrintedAndWarnWhereTheyMayBeMisread) {
  EXPECT_EQ(parse_board_drawing("[[0 0 0]\n [1 0 1]]", {}, "1"), parse_board_drawing("...\n#.#"));
  for (const auto& map :
       {std::pair("0 0 0\n0 0 0\n-1 0 -1", "-1"), {"2 3\n...\n#.#", "#"}, {"...\nx.x", "X"}}) {
    int warnings = 0;
    std::ignore = parse_board_drawing(
        map.first, [&](const std::string& /*text*/) { ++warnings; }, map.second);
    EXPECT_EQ(warnings, 1) << map.first;
  }
}

TEST(Maps, AreRefusedWithTheCause) {
  const auto fault = [](const std::string& text,
                        const std::optional<std::string>& blocked_by = {}) {
    return refusal([&] { return parse_board_drawing(text, {}, blocked_by); });
  };
  EXPECT_THAT(fault("0 1\n0 0"), HasSubstr("`blocked_by 1`"));
  EXPECT_THAT(fault("SFH"), HasSubstr("`blocked_by`"));
  EXPECT_THAT(fault("SFH\nSF\n", "H"), HasSubstr("line 2"));
  EXPECT_THAT(fault("0,1,0\n0,,0\n", "1"), HasSubstr("one character"));
  EXPECT_THAT(fault("0,10\n0,1\n", "1"), HasSubstr("one character"));
  EXPECT_THAT(fault("type octile\nheight 2\nwidth 2\nmap\n..\n"), HasSubstr("header"));
  EXPECT_THAT(fault("type octile\nheight 2\nwidth 2\nmap\n...\n.\n"), HasSubstr("line 5"));
  EXPECT_THAT(fault("type octile\nheight 99999\nwidth 2\nmap\n"), HasSubstr("height"));
  EXPECT_THAT(fault("P1 2 2 0 0 0"), HasSubstr("header"));
  EXPECT_THAT(fault("P1 2 1 0 0 0"), HasSubstr("header"));
  EXPECT_THAT(fault("P4 9 2\nabc"), HasSubstr("header"));
}

TEST(Maps, KeepTheirAlphabetInAReplay) {
  const Shell shell;
  std::vector<Cell> holes;
  holes.reserve(120);
  for (int cell = 0; cell < 120; ++cell) holes.push_back({4 + cell / 12, cell % 12});
  shell.write("lake", drawn(Board(14, 12, holes), "F", "H", ""));
  const Ran ran = shell.run(
      "knightwalk check --board-file lake --blocked-by H --steps 1 --plant extra-step | sed -n 's/ "
      "*replay//p' >again; cat again; sh again");
  EXPECT_THAT(ran.out, HasSubstr("--board-file lake --blocked-by H"));
  EXPECT_EQ(ran.status, 1) << ran.err;
}

}  // namespace
}  // namespace knightwalk::test
