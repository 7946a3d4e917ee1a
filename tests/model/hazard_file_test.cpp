#include <bit>

#include "knightwalk/knightwalk.hpp"
#include "support/property.hpp"
#include "support/refusal.hpp"

namespace knightwalk::test {
namespace {

template <class Number>
std::string npy_of(const std::string& header, std::initializer_list<Number> values) {
  std::string bytes =
      std::string("\x93NUMPY\x01\x00", 8) + static_cast<char>(header.size()) + '\0' + header;
  for (const Number value : values) {
    for (const char byte : std::bit_cast<std::array<char, sizeof(Number)>>(value)) bytes += byte;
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
      // Spreadsheets.
      "\uFEFF0%,10%,100%,\r\n25%,0%,90%,\r\n,,,\r\n", "0\t0,1\t1\r0,25\t0\t0,9",
      "NCOLS 3\nnrows 2\nxllcorner 0\nyllcorner 0\ncellsize 1\n0 0.1\n1 0.25 0 0.9\n",
      npy_of("{'descr': '<f8', 'fortran_order': False, 'shape': (2, 3), }\n",
             {0.0, 0.1, 1.0, 0.25, 0.0, 0.9}),
      npy_of("{'descr': '<f4', 'fortran_order': True, 'shape': (2, 3), }\n",
             {0.0F, 0.25F, 0.1F, 0.0F, 1.0F, 0.9F})};
  for (const std::string& text : saved) EXPECT_EQ(parse_hazards(text), clean) << text;
  EXPECT_NE(parse_hazards("0 0.1 1\n0.25 0 0.8\n"), clean);
  EXPECT_EQ(parse_hazards("0\n0.1\n1\n0.25\n0\n0.9\n", Board(2, 3)), clean);
}

TEST(HazardFile, BlocksARastersCellsWithoutData) {
  const Board board =
      parse_hazards("ncols 2\nnrows 2\nNODATA_value -1\n0.5 -1\n0 0", Board(2, 2, {{1, 0}}));
  EXPECT_THAT(board.blocked_cells(), testing::ElementsAre(Cell{0, 1}, Cell{1, 0}));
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

TEST(CellsAndMoves, UnpackAsTheyDidBeforeTheyHadLayers) {
  Cell cell{1, 2, 3};
  auto& [row, col] = cell;
  col += row;
  const auto [rows, cols, weight] = Move{4, 5, 6, 7};
  EXPECT_EQ(cell.col, 3);
  EXPECT_EQ(rows * 100 + cols * 10 + weight, 456);
}

}  // namespace
}  // namespace knightwalk::test
