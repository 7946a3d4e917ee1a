#include "knightwalk/model/parse.hpp"

#include <limits>

#include "knightwalk/base/limits.hpp"
#include "knightwalk/base/parse_number.hpp"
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

}  // namespace
}  // namespace knightwalk::test
