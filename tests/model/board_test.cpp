#include "knightwalk/model/board_file.hpp"
#include "support/property.hpp"
#include "support/refusal.hpp"

namespace knightwalk::test {
namespace {

std::string refusal_of(const std::string& drawing) {
  return refusal([&] { return parse_board_drawing(drawing); });
}

std::string utf16(std::string_view text, bool little_endian) {
  std::string bytes;
  for (const char letter : text) {
    bytes += little_endian ? std::string{letter, '\0'} : std::string{'\0', letter};
  }
  return bytes;
}

TEST(Board, ListsItsOpenCellsInReadingOrder) {
  for_all([] {
    const Board board = any_board(20);
    std::int64_t index = 0;
    for (int row = 0; row < board.rows(); ++row) {
      for (int col = 0; col < board.cols(); ++col) {
        if (!board.is_blocked({row, col}) && board.open_cell(index++) != Cell{row, col}) {
          return false;
        }
      }
    }
    return index == board.open_cells();
  });
}

TEST(Board, RefusesHolesThatMakeNoSense) {
  EXPECT_THAT(refusal([] { return Board(2, 3, {{2, 0}}); }), HasSubstr("last cell is 1,2"));
  EXPECT_THAT(refusal([] { return Board(1, 1, {{0, 0}}); }), HasSubstr("leave at least one open"));
}

TEST(Board, TellsDrawingsApartByFingerprint) {
  EXPECT_EQ(parse_board_drawing("..\n..").blocked_fingerprint(), 0U);
  EXPECT_NE(parse_board_drawing(".#\n..").blocked_fingerprint(),
            parse_board_drawing("..\n#.").blocked_fingerprint());
  EXPECT_NE(parse_board_drawing(".#\n..").blocked_fingerprint(),
            parse_board_drawing(".#..").blocked_fingerprint());
}

TEST(BoardFile, IsTheSameHoweverItWasSaved) {
  const Board expected(2, 3, {{1, 0}});
  for (const std::string& drawing : std::vector<std::string>{
           "...\n#..\n", "...\n#..", "...\r\n#..\r\n", "...\r#..\r", "\xEF\xBB\xBF...\n#..\n",
           "\n\n  . . . \n\t#\t.\t.\n\n", "\".\",\".\",\".\"\n#;.;.\n", "…\n#..",
           "\xFF\xFE" + utf16("...\r\n#..\r\n", true), "\xFE\xFF" + utf16("...\n#..", false)}) {
    EXPECT_EQ(parse_board_drawing(drawing), expected) << drawing;
  }
}

TEST(BoardFile, NamesTheLineOfAFault) {
  EXPECT_THAT(refusal_of("...\r\n\r\n..\r\n"), AllOf(HasSubstr("line 3"), HasSubstr("2 cells")));
  EXPECT_THAT(refusal_of("...\n.x.\n"), AllOf(HasSubstr("line 2"), HasSubstr("'x'")));
  EXPECT_THAT(refusal_of(" \n"), HasSubstr("has no cells"));
  EXPECT_THAT(refusal([] { return read_board_file("/"); }), HasSubstr("directory"));
}

TEST(BoardFile, StopsAtTheLongestSide) {
  EXPECT_EQ(parse_board_drawing(std::string(10'000, '.')), Board(1, 10'000));
  EXPECT_THAT(refusal_of(std::string(10'001, '.')), HasSubstr("limit of 10,000"));
  EXPECT_THAT(refusal_of(std::string(2'000'000, ' ')), HasSubstr("blank"));
}

TEST(BoardFile, RefusesAnEmptyFieldThatMayBeACell) {
  for (const std::string drawing :
       {".,,#\n.,,.\n", "#;.;.\n;.;#;.\n", "|.| |#|\n", ".\t\t#\n.\t.\t\n"})
    EXPECT_THAT(refusal_of(drawing), HasSubstr("empty field")) << drawing;
  EXPECT_EQ(parse_board_drawing(",.,#,,\n,.,.,,\n"), Board(2, 2, {{0, 1}}));
}

TEST(BoardFile, RefusesBlanksThatMayMeanSomething) {
  EXPECT_THAT(refusal_of("..\n.#\n\n..\n..\n\n#.\n..\n"), HasSubstr("3 parts"));
  EXPECT_THAT(refusal([] { return parse_board_drawing("FF\nFH\n\nFF\nFF\n", {}, "H"); }),
              HasSubstr("2 parts"));
  EXPECT_THAT(refusal_of("#.#\n.  #.\n"), AllOf(HasSubstr("line 2"), HasSubstr("unevenly")));
  EXPECT_EQ(parse_board_drawing("\n. . .\n\n. # .\n\n. . .\n\n"), Board(3, 3, {{1, 1}}));
}

}  // namespace
}  // namespace knightwalk::test
