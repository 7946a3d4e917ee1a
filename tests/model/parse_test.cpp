#include "knightwalk/model/parse.hpp"

#include <algorithm>
#include <limits>

#include "knightwalk/base/limits.hpp"
#include "knightwalk/base/parse_number.hpp"
#include "knightwalk/model/model.hpp"
#include "support/property.hpp"
#include "support/refusal.hpp"

namespace knightwalk::test {
namespace {

std::uint64_t count(std::string_view text) {
  return parse_count(text, "it", 0, std::numeric_limits<std::uint64_t>::max());
}

TEST(Parse, ReadsEverySpellingOfACount) {
  for (const char* text : {"1000000", "1e6", "1E+6", "1_000_000", " 1e6 ", "0.1e7", "10e5"}) {
    EXPECT_EQ(count(text), 1'000'000U) << text;
  }
  EXPECT_EQ(count("999999999999999999"), 999'999'999'999'999'999U);
  EXPECT_EQ(count("18446744073709551615"), std::numeric_limits<std::uint64_t>::max());
}

TEST(Parse, RefusesWhatIsNoCount) {
  for (const char* text : {"", "-1", "2.5", "1e-1", "1e30", "1e99999", "ten", "0x10", "1e", "_1",
                           "nan", "18446744073709551616", "1 000", "1.000"}) {
    EXPECT_THAT(refusal([&] { return count(text); }), HasSubstr("must be a whole number")) << text;
  }
}

TEST(Parse, ReadsAPercentageAsTheSameDouble) {
  EXPECT_EQ(parse_ratio("95%", "it"), 0.95);
  EXPECT_EQ(parse_ratio("99.9 %", "it"), 0.999);
  EXPECT_EQ(parse_ratio("1e-3", "it"), 0.001);
  for (const char* text : {"", "%", "-1", "nan", "inf", "0,95"}) {
    EXPECT_THAT(refusal([&] { return parse_ratio(text, "it"); }), HasSubstr("must be a number"));
  }
}

TEST(Parse, SortsBoardsAndDropsRepeats) {
  EXPECT_EQ(parse_boards("5X8, 3,2..3"), (std::vector{Board(2), Board(3), Board(5, 8)}));
  EXPECT_EQ(parse_board("10000×10000").cells(), 100'000'000);
  for (const char* text : {"0", "10001", "5x", "x", "-3", "5x8x2x2"}) {
    EXPECT_THAT(refusal([&] { return parse_boards(text); }), HasSubstr("from 1 to 10000")) << text;
  }
}

TEST(Parse, ReadsListsAndRangesOfSteps) {
  EXPECT_EQ(parse_steps("10,0..2,1e2,2"), (Steps{0, 1, 2, 10, 100}));
  EXPECT_THAT(refusal([] { return parse_steps("5..1"); }), HasSubstr("write 1..5"));
  EXPECT_THAT(refusal([] { return parse_steps("1,000"); }), HasSubstr("ambiguous"));
  EXPECT_THAT(refusal([] { return parse_steps("0..1e12"); }), HasSubstr("list fewer"));
  EXPECT_THAT(refusal([] { return parse_steps("0...5"); }), HasSubstr("whole number"));
}

TEST(Parse, ReadsBudgetsByDecadesAndTimesWithUnits) {
  EXPECT_EQ(parse_budgets("5,20..3e3", "it"), (std::vector<std::uint64_t>{5, 20, 200, 2000, 3000}));
  EXPECT_EQ(parse_budgets("9e17..1e18", "it").size(), 2U);
  EXPECT_EQ(parse_seconds("1.5", "it"), 1.5);
  EXPECT_EQ(parse_seconds("2 min", "it"), 120);
  EXPECT_EQ(parse_seconds("500ms", "it"), 0.5);
  EXPECT_THAT(refusal([] { return parse_seconds("5%", "it"); }), HasSubstr("must be a time"));
}

TEST(Parse, ReadsRangesOfOpenCells) {
  const Board board(4, 5, {{1, 3}});
  EXPECT_EQ(parse_cells("1..2,3..4 0,0", board), parse_cells("1,4 2,3 2,4 0,0"));
  EXPECT_EQ(parse_cells("1,0,1..2", Board::box(2, 2, 3)),
            (std::vector<Cell>{{1, 0, 1}, {1, 0, 2}}));
  const auto refusal_of = [&](const char* text) {
    return refusal([&] { return board.with_targets(parse_cells(text, board, "target")); });
  };
  EXPECT_THAT(refusal_of("0..9999,0..9999"), HasSubstr("target 9999,9999 is off the 4x5 board"));
  EXPECT_THAT(refusal_of("1..1,3"), HasSubstr("1,3 is a blocked cell"));
  EXPECT_THAT(refusal_of("2..1,3"), HasSubstr("write 1..2"));
  EXPECT_THAT(refusal_of("0,0..3,3,1"), HasSubstr("ROW,COL"));
  EXPECT_THAT(refusal([] { return parse_cells("0..9999,0..9999 1,1"); }), HasSubstr("only once"));
}

TEST(Parse, ReadsBackTheRangesOfAReplayCommand) {
  for_all([] {
    const int rows = static_cast<int>(any_between(1, 4));
    const Board plain = any_between(0, 1) == 0 ? Board(rows, 5) : Board::box(rows, 3, 3);
    std::vector<Cell> cells{{}};
    for (std::int64_t index = 1; index < plain.cells(); ++index) {
      if (any_between(0, 3) > 0) cells.push_back(plain.cell_at(index));
    }
    const Model model(plain.with_targets(cells), parse_moves("king", plain));
    std::vector<Cell> again = parse_cells(value_in(model.settings(), "target").value_or(""), plain);
    std::ranges::sort(again);
    return again == cells;
  });
  const Board walled(30, 30, parse_cells("10..20,5..9 3,3"));
  EXPECT_EQ(value_in(Model(walled).settings(), "blocked"), "3,3 10..20,5..9");
}

TEST(Parse, ReadsOneRuleForEdgesOrOneForEachAxis) {
  const Board board(3);
  const auto with = [&](const char* text) { return board.with_rules({parse_edges(text, board)}); };
  EXPECT_EQ(with("Wrap, wrap"), with("wrap"));
  EXPECT_TRUE(with("lose,lose").is_plain());
  EXPECT_NE(with("wrap,lose"), with("lose,wrap"));
  EXPECT_NE(with("wrap,lose"), with("wrap"));
  for (const char* text : {"", "wrap,", "wrap,wrap,lose"})
    EXPECT_THAT(refusal([&] { return with(text); }), HasSubstr("rows and columns")) << text;
}

TEST(Moves, HaveOneFormHoweverTheyAreSpelt) {
  EXPECT_TRUE(parse_moves("1:2 2:1 -1:2 -2:1 1:-2 2:-1 -1:-2 -2:-1").is_knight());
  EXPECT_EQ(parse_moves("0:1*2 1:0*4"), parse_moves("1:0, 0:1, 1:0"));
  EXPECT_EQ(to_string(parse_moves("-1:0*3 0:0 1:2")), "1:2 0:0 -1:0*3");
  for_all([] {
    const Moves moves = any_moves();
    return parse_moves(to_string(moves)) == moves;
  });
}

TEST(Moves, OfNamedPiecesAreTheUsualOnes) {
  EXPECT_EQ(parse_moves("Wazir"), parse_moves("0:1 0:-1 1:0 -1:0"));
  EXPECT_EQ(parse_moves("ferz"), parse_moves("1:1 1:-1 -1:1 -1:-1"));
  EXPECT_EQ(parse_moves("king"), parse_moves("0:1 0:-1 1:0 -1:0 1:1 1:-1 -1:1 -1:-1"));
  EXPECT_EQ(parse_moves("camel"), parse_moves("1:3 3:1 -1:3 -3:1 1:-3 3:-1 -1:-3 -3:-1"));
  EXPECT_EQ(parse_moves("zebra"), parse_moves("2:3 3:2 -2:3 -3:2 2:-3 3:-2 -2:-3 -3:-2"));
}

TEST(Moves, StopAtTheirLimits) {
  std::vector<Move> moves;
  moves.reserve(kMaxMoves + 1);
  for (int i = 0; i < kMaxMoves; ++i) moves.push_back({-kMaxOffset, i, kMaxWeight - i});
  EXPECT_EQ(Moves(moves).list().size(), 256U);
  moves.push_back({0, 0});
  EXPECT_THAT(refusal([&] { return Moves(moves); }), HasSubstr("1 to 256"));
  EXPECT_THAT(refusal([] { return parse_moves("1001:0"); }), HasSubstr("-1000 to 1000"));
  EXPECT_THAT(refusal([] { return parse_moves("1:0*0"); }), HasSubstr("weight"));
  EXPECT_THAT(refusal([] { return parse_moves("1,2"); }), HasSubstr("ROWS:COLS"));
}

TEST(Times, AreExactDecimalsThatReadBack) {
  EXPECT_EQ(parse_times("0..0.3:0.1"), parse_times("0.3,0,0.2,1/10"));
  EXPECT_EQ(to_string(parse_times("0..100:0.5,inf")), "0..100:0.5,inf");
  for_all([] {
    const double first = any_magnitude(1e-9, 1e9);
    const Steps times = Steps::at(
        std::array{first, 2 * first, 3 * first, 4 * first, any_between(0, 1) == 1 ? HUGE_VAL : 0});
    return parse_times(to_string(times)) == times &&
           times.horizon(times.index_of(Horizon::at(first))).length() == first;
  });
}

}  // namespace
}  // namespace knightwalk::test
