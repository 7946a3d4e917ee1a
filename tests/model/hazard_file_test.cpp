#include <fmt/format.h>

#include <bit>

#include "knightwalk/knightwalk.hpp"
#include "knightwalk/model/board_matrix.hpp"
#include "support/property.hpp"
#include "support/refusal.hpp"

namespace knightwalk::test {
namespace {

template <class Number>
std::string npy_of(const std::string& header, std::initializer_list<Number> values) {
  std::string bytes =
      std::string("\x93NUMPY\x01\x00", 8) + static_cast<char>(header.size()) + '\0' + header;
  for (const Number value : values) {
    const auto own = std::bit_cast<std::array<char, sizeof(Number)>>(value);
    bytes += header.find('>') == std::string::npos ? std::string(own.begin(), own.end())
                                                   : std::string(own.rbegin(), own.rend());
  }
  return bytes;
}

TEST(HazardFile, IsTheSameHoweverItWasSaved) {
  const Board clean = parse_hazards("0 0.1 1\n0.25 0 0.9\n");
  EXPECT_EQ(to_string(clean), "2x3");
  EXPECT_EQ(clean.lattice().hazards->at(3).chance(), 0.25);
  const std::vector<std::string> saved{
      // numpy.savetxt, and print.
      "# rates\n0e+00 1.000000000000000056e-01 1e+00\n2.5e-01 0e+00 9.000000000000000222e-01\n",
      "[[0.   0.1  1.  ]\n [0.25 0.   0.9 ]]",
      // R's write.csv, write.csv2 and write.table.
      "\"\",\"V1\",\"V2\",\"V3\"\n\"1\",0,0.1,1\n\"2\",0.25,0,0.9\n",
      "\"\";\"V1\";\"V2\";\"V3\"\n\"1\";0;0,1;1\n\"2\";0,25;0;0,9\n",
      "\"V1\" \"V2\" \"V3\"\n\"1\" 0 0.1 1\n\"2\" 0.25 0 0.9\n",
      // pandas, with and without its index.
      ",0,1,2\n0,0.0,0.1,1.0\n1,0.25,0.0,0.9\n", "0,1,2\n0.0,0.1,1.0\n0.25,0.0,0.9\n",
      "y,0,1,2\n0,0.0,0.1,1.0\n1,0.25,0.0,0.9\n", "y,a,b,c\n0.0,0,0.1,1\n0.5,0.25,0,0.9\n",
      ",10,20,30\n5,0,0.1,1\n15,0.25,0,0.9\n",
      // Lists, Markdown, and what R prints.
      "array([[0.  , 0.1 ,\n 1.  ], [0.25, 0.  , 0.9 ]])", "|a|b|c|\n|-|-|-|\n|0|.1|1|\n|.25|0|.9|",
      "     [,1] [,2] [,3]\n[1,] 0.00  0.1  1.0\n[2,] 0.25  0.0  0.9\n",
      // Titles.
      "Risks,,\n,,\n0,0.1,1\n0.25,0,0.9\n", "site,a,b,c,\nup,0,0.1,1,\n\ndown,0.25,0,0.9,\n",
      "Hazard map\n0 0.1 1\n0.25 0 0.9\n", "Risks of 2024,,\n,,\na,b,c\n0,0.1,1\n0.25,0,0.9\n",
      // Spreadsheets.
      "\uFEFF0%,10%,100%\r\n25%,0%,90%\r\n", "0\t0,1\t1\r0,25\t0\t0,9",
      "NCOLS 3\nnrows 2\nxllcorner 0\nyllcorner 0\ncellsize 1\n0 0.1\n1 0.25 0 0.9\n",
      npy_of("{'descr': '<f8', 'fortran_order': False, 'shape': (2, 3), }\n",
             {0.0, 0.1, 1.0, 0.25, 0.0, 0.9}),
      npy_of("{'descr': '<f8', 'fortran_order': False, 'shape': (1, 2, 3), }\n",
             {0.0, 0.1, 1.0, 0.25, 0.0, 0.9}),
      npy_of("{'descr': '>f8', 'fortran_order': False, 'shape': (2, 3, 1), }\n",
             {0.0, 0.1, 1.0, 0.25, 0.0, 0.9}),
      npy_of("{'descr': '<f4', 'fortran_order': True, 'shape': (2, 3), }\n",
             {0.0F, 0.25F, 0.1F, 0.0F, 1.0F, 0.9F})};
  for (const std::string& text : saved) EXPECT_EQ(parse_hazards(text), clean) << text;
  EXPECT_NE(parse_hazards("0 0.1 1\n0.25 0 0.8\n"), clean);
  EXPECT_EQ(parse_hazards("0\n0.1\n1\n0.25\n0\n0.9\n", Board(2, 3)), clean);
}

TEST(BoardMatrix, KeepsAFirstRowOfValuesAboveOne) {
  const auto values = [](std::string_view text, const std::optional<Board>& board = {}) {
    std::vector<double> found;
    const auto take = [&](std::int64_t /*index*/, double value) { found.push_back(value); };
    std::ignore = parse_board_matrix(text, board, {.noun = "depth", .take = take});
    return found;
  };
  EXPECT_THAT(values("1,2,3\n4,5,6"), testing::ElementsAre(1, 2, 3, 4, 5, 6));
  EXPECT_THAT(values(",0,1,2\n0,4,5,6"), testing::ElementsAre(4, 5, 6));
  EXPECT_THAT(values(",a,b,Sum\nup,4,5,9\nTotal,4,5,9"), testing::ElementsAre(4, 5));
  EXPECT_THAT(refusal([&] { return values("0,1,2\n4,5,6"); }), HasSubstr("may be depths"));
  EXPECT_EQ(values("0,1,2\n4,5,6", Board(1, 3)).size(), 3);
  EXPECT_EQ(values("0,1,2\n4,5,6", Board(2, 3)).size(), 6);
}

TEST(HazardFile, BlocksARastersCellsWithoutData) {
  const Board board =
      parse_hazards("ncols 2\nnrows 2\nNODATA_value -1\n0.5 -1\n0 0", Board(2, 2, {{1, 0}}));
  EXPECT_THAT(board.blocked_cells(), testing::ElementsAre(Cell{0, 1}, Cell{1, 0}));
  for (const std::string mark : {"-inf", "nan", "-3.4028235e+38"}) {
    EXPECT_EQ(parse_hazards(fmt::format("ncols 2\nnrows 1\nNODATA_value {0}\n0.5 {0}", mark)),
              parse_hazards("0.5 0", Board(1, 2, {{0, 1}})));
  }
}

TEST(HazardFile, DropsNoRowOrColumnThatMayHoldCells) {
  for (const auto& [text, cause] :
       {std::pair("0,1,2\n,0.2,0.3\n0.9,0.5,0.6\n", "line 2 of the matrix: an empty field"),
        {"0.1,0.2,\n0.9,0.9,\n", "line 1 of the matrix: it ends with an empty field"},
        {"0.1,0.2\n,\n0.4,0.5\n", "line 2 of the matrix: this row is empty"},
        {",\n0.4,0.5\n", "line 1 of the matrix: this row is empty"},
        {"0.1\t0.2\n\t\n", "line 2 of the matrix: this row is empty"},
        {"0 0\n0 0\n\n0 1\n0 0\n", "into 2 parts"},
        {"north,south\nabout 0.1,0.2\nabout 0.2,0\n0.3,0.4\n", "a word above"},
        {"a,b,c\n0.1,0.2,\n0.3,0.4,\n", "an empty field"},
        {"n/a,n/a\n0.9,0.2\n", "'n/a' is no hazard"},
        {"site,a,b\nup,5,7\ndown,0.1,0.2\n", "5 is no hazard"},
        {"lake,lake\n0.9,0.2\n", "'lake' is no hazard"},
        {",0,1\n0.5,0.2,0.3\n", "nor headings"},
        {"x,y,risk\n0,0,0.1\n0,1,0.2\n", "a list of cells"},
        {"depth,north,south\n0.1,0,0.3\n0.2,0.5,0\n", "'depth' may hold hazards"}})
    EXPECT_THAT(refusal([text = text] { return parse_hazards(text); }), HasSubstr(cause));
  EXPECT_EQ(parse_hazards("0.1,0.2,\n0.9,0.9,\n,,\n", Board(2, 2)), parse_hazards(".1 .2\n.9 .9"));
}

TEST(HazardFile, WithAnyCellsLeftEmptyIsRefused) {
  for_all([] {
    const std::int64_t rows = any_between(2, 3);
    const std::int64_t cols = any_between(2, 3);
    const std::string missing = any_between(0, 1) == 0 ? "" : "NA";
    const std::int64_t holes = any_between(1, (1 << (rows * cols)) - 1);
    std::string text;
    for (std::int64_t cell = 0; cell < rows * cols; ++cell) {
      text += (holes >> cell) % 2 == 1 ? missing : "0." + std::to_string(any_between(0, 9));
      text += cell % cols + 1 < cols ? ',' : '\n';
    }
    return refusal([&] { return parse_hazards(text); }) != "it was accepted";
  });
}

TEST(HazardFile, FillsABoxInReadingOrder) {
  const Board box = parse_hazards("0 0 0\n0 0 0\n\n0 0.5 0\n0 0 0", Board::box(2, 2, 3));
  EXPECT_EQ(box.lattice().hazards->at(box.index_of({1, 0, 1})).chance(), 0.5);
}

TEST(HazardFile, IsRefusedWithTheLineAndTheCause) {
  const auto refused = [](const std::string& text, std::optional<Board> board = {}) {
    return refusal([&] { return parse_hazards(text, board); });
  };
  EXPECT_THAT(refused("0 0\n0 1.5"), AllOf(HasSubstr("line 2"), HasSubstr("1.5 is no hazard")));
  EXPECT_THAT(refused("0 -0.1"), HasSubstr("from 0 to 1"));
  EXPECT_THAT(refused("0 1e-400"), HasSubstr("below 1e-100"));
  EXPECT_THAT(refused("0.1,0.x\n0,0"), AllOf(HasSubstr("line 1"), HasSubstr("'0.x'")));
  EXPECT_THAT(refused("NA,NA\n0,0"), HasSubstr("'NA'"));
  EXPECT_THAT(refused("0,,0\n0,0,0"), HasSubstr("an empty field"));
  EXPECT_THAT(refused("0 0\n0"), AllOf(HasSubstr("line 2"), HasSubstr("1 value")));
  EXPECT_THAT(refused("0 0 0\n0 0 0", Board(3, 2)), AllOf(HasSubstr("2x3"), HasSubstr("3x2")));
  EXPECT_THAT(refused("ncols 9000\nnrows 9000\n0 0"), HasSubstr("cut short"));
  EXPECT_THAT(
      refused(npy_of("{'descr': '<f8', 'fortran_order': False, 'shape': (9000, 9000), }", {0.0})),
      HasSubstr("cut short"));
  EXPECT_THAT(refused("0,1\n0.1,0.2"), HasSubstr("pandas"));
  EXPECT_THAT(refused("0,0\n#DIV/0!,0"), HasSubstr("'#DIV/0!'"));
  EXPECT_THAT(refused("a,b\n"), HasSubstr("no hazards"));
}

TEST(Hazards, VisitExactlyThoseInARange) {
  for_all([] {
    std::vector<double> chances(any_between(1, 300));
    for (double& chance : chances) chance = any_between(0, 3) == 0 ? 0.75 : 0;
    const std::int64_t first = any_between(0, std::ssize(chances));
    const std::int64_t end = any_between(first, std::ssize(chances));
    std::vector<double> seen(chances.size());
    Hazards(chances).for_each(first, end,
                              [&](std::int64_t index, Hazard one) { seen[index] += one.chance(); });
    std::fill(chances.begin(), chances.begin() + first, 0);
    std::fill(chances.begin() + end, chances.end(), 0);
    return seen == chances;
  });
}

TEST(Parse, TakesFractionalWeightsStridesAndThreeDimensions) {
  EXPECT_EQ(parse_moves("1:0*0.25 0:1*1/3 0:0"), parse_moves("1:0*3 0:1*4 0:0*12"));
  EXPECT_THAT(refusal([] { return parse_moves("1:0*0.1234567 0:1"); }), HasSubstr("too fine"));
  EXPECT_THAT(refusal([] { return parse_moves("1:0 0:1:1"); }), HasSubstr("all alike"));
  EXPECT_EQ(to_string(parse_moves("1:0:0")), "1:0:0");
  EXPECT_EQ(parse_steps("0..10:4,7"), (Steps{0, 4, 7, 8}));
  EXPECT_EQ(parse_steps("0..1e12:5e11").size(), 3);
  const Board box = parse_board("4x5x6");
  for (const auto& piece : {std::pair("wazir", 6), {"king", 26}, {"knight", 24}})
    EXPECT_EQ(parse_moves(piece.first, box).list().size(), piece.second);
  EXPECT_THAT(refusal([] { return parse_board("1000x1000x1000"); }), HasSubstr("100,000,000"));
}

}  // namespace
}  // namespace knightwalk::test
