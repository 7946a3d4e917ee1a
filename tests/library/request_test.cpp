#include <sstream>

#include "support/refusal.hpp"
#include "support/shell.hpp"

namespace knightwalk::test {
namespace {

std::string csv_of(const Request& request) { return run(request).formatted(Format::csv); }

TEST(Request, TakesTypedValuesAsTheProgramTakesTheirText) {
  EXPECT_EQ(csv_of({"exact",
                    {{"board", Input::List{Board(4, 5), 3}},
                     {"steps", Steps::range(1, 3)},
                     {"start", Start(0, 1)},
                     {"start", "center"},
                     {"moves", Moves::leaper(0, 1)},
                     {"method", ExactMethod::fraction},
                     {"distribution", false}}}),
            program("exact --board 3,4x5 --steps 1..3 --start 0,1 --start center --moves wazir "
                    "--method fraction --format csv")
                .out);
  EXPECT_EQ(
      csv_of({"simulate",
              {{"method", SimMethod::walkers}, {"walks", 1e4}, {"confidence", 0.99}},
              {8, 10, 0, 0}}),
      program("simulate 8 10 0 0 --method walkers --walks 1e4 --confidence 99% --format csv").out);
}

TEST(Request, TakesABoardWithHolesAChainOrAnyModel) {
  const Board keypad(4, 3, {{3, 0}, {3, 2}});
  const std::string expected = program("exact --board 4x3 --blocked '3,0 3,2' --format csv").out;
  EXPECT_EQ(csv_of({"exact", {{"board", keypad}}}), expected);
  EXPECT_EQ(csv_of({"exact", {{"model", Model(keypad)}}}), expected);
  const Chain chain = parse_chain("0,0,0.5\n0,1,0.25\n0,2,0.25\n1,1,1\n2,2,1");
  EXPECT_EQ(run({"exact", {{"chain", chain}, {"start", 0}, {"target", 2}, {"steps", "inf"}}})
                .formatted(Format::text),
            "0.5\n");
}

TEST(Request, TakesFunctionsToJudgeAndToJudgeBy) {
  const Solver wrong = [](int /*n*/, int k, int /*row*/, int /*col*/) {
    return k == 0 ? 1.0 : 0.5;
  };
  EXPECT_EQ(run({"check", {{"solver", wrong}}}).verdict(), Outcome::fail);
  const Estimator blind{
      .name = "blind",
      .run =
          [](const Problem& /*problem*/, std::uint64_t walks, Stream& /*random*/) {
            return Tally{walks, walks / 2};
          },
      .noise = &binomial_noise()};
  const Result result = run(
      {"validate", {{"method", blind}, {"walks", Input::Keyed{"blind", {1000}}}}, {8, 9, 0, 0}});
  EXPECT_EQ(result.verdict(), Outcome::fail);
  EXPECT_THAT(result.formatted(Format::csv), HasSubstr("blind"));
}

TEST(Request, IsRefusedInWordsThatAnyFrontEndCanSpell) {
  const auto why_not = [](const Request& request) { return refusal([&] { return run(request); }); };
  EXPECT_THAT(why_not({"solve"}), HasSubstr("begin with exact, simulate"));
  EXPECT_THAT(why_not({"exact", {{"walks", 5}}}), HasSubstr("exact has no option 'walks'"));
  EXPECT_THAT(why_not({"exact", {{"trap_chance", 0.5}}}), HasSubstr("their density with `traps`"));
  EXPECT_THAT(why_not({"exact", {{"digits", 3}, {"digits", 4}}}),
              HasSubstr("`digits` is given twice"));
  EXPECT_THAT(why_not({"exact", {{"digits", -3}}}), HasSubstr("`digits` must be a whole number"));
  EXPECT_THAT(why_not({"exact", {{"digits", Model()}}}), HasSubstr("`digits` takes no object"));
  EXPECT_THAT(why_not({"exact", {{"steps", Input::List()}}}), HasSubstr("`steps` is empty"));
  EXPECT_THAT(why_not({"exact", {{"distribution", "no"}}}), HasSubstr("is a switch"));
  EXPECT_THAT(why_not({"check", {{"solver", Solver()}, {"ask", "{k}"}}}),
              HasSubstr("ready Solver"));
  EXPECT_THAT(why_not({"audit", {{"simulator", engine_simulator("randu")}, {"reply", "lost"}}}),
              HasSubstr("ready Simulator"));
  EXPECT_THAT(why_not({"exact", {{"model", Board()}}}), HasSubstr("`model` takes only models"));
  EXPECT_THAT(why_not({"exact", {{"model", Model()}, {"moves", "king"}}}), HasSubstr("leave out"));
}

TEST(Request, StreamsWhatItsResultHolds) {
  const Request request{"validate", {{"board", 4}, {"steps", 2}, {"plant", "missing-move"}}};
  std::ostringstream streamed;
  std::ostringstream remarks;
  EXPECT_EQ(run(request, {streamed, remarks, Format::csv}), Status::fail);
  EXPECT_EQ(streamed.str(), csv_of(request));
}

TEST(Request, HasACommandThatRepeatsIt) {
  const Request request = with_fixed_seed({"simulate",
                                           {{"board", 5},
                                            {"blocked", std::vector{Start(1, 1), Start(2, 3)}},
                                            {"moves", Input::List{"king", "-1:0 1:2*3"}},
                                            {"steps", Input::Range{0, 4, 2}},
                                            {"method", "population"},
                                            {"seed", "random"}}});
  EXPECT_EQ(Shell().run(to_string(request) + " --format csv").out, csv_of(request));
}

}  // namespace
}  // namespace knightwalk::test
