#include <cmath>
#include <map>
#include <nlohmann/json.hpp>

#include "knightwalk/knightwalk.hpp"
#include "support/refusal.hpp"
#include "support/shell.hpp"

namespace knightwalk::test {
namespace {

using Json = nlohmann::json;
using testing::StartsWith;

Json json_of(const std::string& arguments) {
  return Json::parse(program(arguments + " --format json").out);
}

TEST(Output, OfOneExactCaseIsTheNumberAlone) {
  EXPECT_EQ(program("exact 3 2 0 0").out, "0.0625\n");
  EXPECT_EQ(program("exact 1 0 0 0").out, "1\n");
  EXPECT_THAT(program("exact 8 5000 0 0").out, testing::MatchesRegex("4\\.394[0-9]*e-622\n"));
}

TEST(Output, OfAGridIsAligned) {
  EXPECT_EQ(program("exact --board 3,10x12 --steps 0,1 --start a1").out,
            "board  start    steps  probability\n"
            "3x3    2,0          0  1\n"
            "3x3    2,0          1  0.25\n"
            "10x12  9,0          0  1\n"
            "10x12  9,0          1  0.25\n");
}

TEST(Output, OfAWholeBoardIsItsPicture) {
  EXPECT_EQ(program("exact --board 2x3 --blocked 0,1 --steps 1 --moves wazir").out,
            "   0     1     2\n"
            "0  0.25  #     0.25\n"
            "1  0.5   0.5   0.5\n");
}

TEST(Output, OfFractionsIsInLowestTerms) {
  EXPECT_EQ(program("exact 3 2 0 0 --method fraction").out, "1/16 = 0.0625\n");
  Json found =
      json_of("exact 3 1 0 0 --moves '0:1 -1:0*2' --method fraction --digits 20")["cases"][0];
  EXPECT_EQ(found["fraction"], "1/3");
  EXPECT_EQ(found["probability"], "0.33333333333333333333");
}

TEST(Output, OfADistributionListsTheCellsThatAreReached) {
  EXPECT_EQ(program("exact 3 1 0 0 --distribution --format csv").out,
            "rows,cols,steps,start,moves,method,probability,cell,chance,share,log10\n"
            "3,3,1,\"0,0\",knight,table,0.25,\"1,2\",0.125,0.5,-0.903089986991944\n"
            "3,3,1,\"0,0\",knight,table,0.25,\"2,1\",0.125,0.5,-0.903089986991944\n");
  EXPECT_THAT(program("exact 3 1 1 1 --distribution").out, StartsWith("No walk survives"));
}

TEST(Output, OfLifetimesHasNoSteps) {
  EXPECT_EQ(json_of("lifetime 3 1 1")["cases"][0], Json::parse(R"({"rows": 3, "cols": 3,
    "start": "1,1", "moves": "knight", "mean": "1", "variance": "0", "median": "1", "decay": "0",
    "never_lost": false})"));
  EXPECT_EQ(json_of("lifetime 3 1 1 --moves 0:0")["cases"][0]["never_lost"], true);
  EXPECT_THAT(program("lifetime 3 1 1 --moves 0:0").out, HasSubstr("The mean is inf because"));
}

TEST(Output, AsJsonHoldsWideNumbersInStrings) {
  Json json = json_of("simulate 25 1 12 12 --method walkers --seed 18446744073709551615");
  EXPECT_EQ(json["run"]["version"], version());
  json.erase("run");
  EXPECT_NEAR(std::stod(json["cases"][0]["low"].get<std::string>()), 1 - 3.6889e-6, 1e-10);
  json["cases"][0].erase("low");
  EXPECT_EQ(json, Json::parse(R"({"schema": 1, "command": "simulate",
    "seed": "18446744073709551615", "cases": [{"rows": 25, "cols": 25, "steps": 1,
    "start": "12,12", "moves": "knight", "method": "walkers", "walks": "1000000",
    "survivors": "1000000", "estimate": "1", "log10": 0, "high": "1", "interval": "clopper-pearson",
    "confidence": 0.95, "vouched": true}]})"));
}

TEST(Output, IsTheSameByteForByteOutsideRun) {
  const auto before_run = [](const std::string& options) {
    const std::string out =
        program("validate --board 4x5 --steps 0..4 --show all --format json " + options).out;
    return out.substr(0, out.find("\"run\""));
  };
  const std::string expected = before_run("--threads 1");
  ASSERT_THAT(expected, HasSubstr("\"verdict\": \"pass\",\n \"summary\""));
  EXPECT_EQ(before_run("--threads 7"), expected);
  EXPECT_EQ(before_run("--simd " + std::string(InstructionSet::supported().back().name())),
            expected);
  EXPECT_NE(before_run("--seed 2"), expected);
}

TEST(Output, AsCsvKeepsTextAsText) {
  EXPECT_EQ(program("exact 3 1 1 1 --moves=-1:0 --blocked 2,2 --method table --format csv").out,
            "rows,cols,steps,start,moves,blocked,method,probability,log10\n"
            "3,3,1,\"1,1\",\" -1:0\",h8b02515a77270252,table,1,0\n");
}

TEST(Output, HasTheLog10OfEachRowsMainProbability) {
  const std::map<std::string, std::string> main_of{
      {"exact 8 5000 0 0", "probability"},
      {"exact 3 600 0 0 --distribution", "chance"},
      {"simulate 8 3000 0 0", "estimate"},
      {"validate 3 600 0 0 --plant extra-step", "exact"},
      {"check 3 600 0 0 --plant extra-step", "expected"},
      {"converge 3 600 0 0 --walks 1e3 --replicates 2", "exact"},
      {"power 3 600 0 0 --plant extra-step --method splitting --walks 1e12 --replicates 1",
       "expected"}};
  for (const auto& entry : main_of) {
    SCOPED_TRACE(entry.first);
    Json row = json_of(entry.first)["cases"][0];
    const std::string text = row[entry.second];
    const std::size_t mark = text.find('e');
    ASSERT_NE(mark, std::string::npos);
    const double log10 =
        std::log10(std::stod(text.substr(0, mark))) + std::stod(text.substr(mark + 1));
    ASSERT_LT(log10, -308);
    EXPECT_NEAR(row["log10"].get<double>(), log10, 1e-11);
    // In CSV it follows the seed, so that the columns before it keep their places.
    const Ran csv = program(entry.first + " --format csv | head -2");
    const std::vector<std::string> lines = split(csv.out, "\n");
    ASSERT_EQ(lines.size(), 2U);
    EXPECT_THAT(lines[0], testing::Not(testing::ContainsRegex("log10.*,seed")));
    EXPECT_THAT(lines[1] + ',', HasSubstr(',' + row["log10"].dump() + ','));
  }
}

TEST(Output, HasNoLog10OfZeroOrOfAnAnswerThatIsNoProbability) {
  for (const std::string answer : {"0", "-0.5", "nan", "inf"}) {
    const std::string arguments = "validate 3 2 0 0 --solver 'echo " + answer + "'";
    EXPECT_TRUE(json_of(arguments).at("cases").at(0).at("log10").is_null()) << answer;
    EXPECT_THAT(program(arguments + " --format csv").out, testing::EndsWith(",fail,1,\n"))
        << answer;
  }
}

TEST(Output, GivesOnlyAnUpperBoundWithoutSurvivors) {
  const std::string arguments = "simulate 8 100 0 0 --method walkers --walks 1e6";
  EXPECT_THAT(program(arguments).out,
              AllOf(StartsWith("below 3.7e-06"), HasSubstr("only an upper bound")));
  EXPECT_THAT(program(arguments + " --format csv").err, HasSubstr("only an upper bound"));
  EXPECT_THAT(program(arguments + " --interval wald").out,
              AllOf(StartsWith("below 3.7e-06"), HasSubstr("Wald's interval has no width")));
}

TEST(Output, OfSplittingHasReplicatesAndNoSurvivors) {
  Json found = json_of("simulate 8 3000 0 0")["cases"][0];
  EXPECT_EQ(found["method"], "splitting");
  EXPECT_EQ(found["replicates"], "16");
  EXPECT_FALSE(found.contains("survivors"));
  EXPECT_THAT(found["estimate"].get<std::string>(), testing::EndsWith("e-374"));
}

TEST(Output, SaysWhenAPrecisionWasNotReached) {
  const Ran ran = program("simulate 8 10 0 0 --method walkers --precision 1e-4 --walks 1e5");
  EXPECT_EQ(ran.status, 3);
  EXPECT_THAT(ran.out, HasSubstr("precision was not reached"));
}

TEST(Output, OfPowerListsEachBugAtEachBudget) {
  const std::string arguments =
      "power 8 100 0 0 --plant rare-case-off,swapped-axes --walks 1e6,1e12 --replicates 2";
  EXPECT_THAT(program(arguments).out,
              StartsWith("               walkers  splitting\n"
                         "bug            1e6      1e6  1e12  smallest failing case\n"
                         "rare-case-off  -        -    2     8x8 from 0,0, 100 steps\n"
                         "swapped-axes   -        -    -     changes no answer of this grid\n"
                         "none           -        -    -\n"));
  Json cases = json_of(arguments)["cases"];
  ASSERT_EQ(cases.size(), 9U);
  EXPECT_EQ(cases[2]["caught"], "2");
  EXPECT_EQ(cases[2]["steps"], 100);
  EXPECT_FALSE(cases[0].contains("steps"));
}

TEST(Verdicts, GiveWalksToTheSharperMethod) {
  const auto settings = [](const std::string& options) {
    Json json = json_of("validate 8 3 0 0 --show all " + options);
    std::string text = json["summary"]["resolve"];
    for (Json& entry : json["cases"]) text.append(" ").append(entry["walks"].get<std::string>());
    return text;
  };
  EXPECT_EQ(settings("--walks 5000"), "0.5 1000000 5000");
  EXPECT_EQ(settings("--walks 5000 --walks walkers=70"), "0.5 70 5000");
  EXPECT_EQ(settings("--method walkers,reference --walks 70"), "0.5 70 70");
  EXPECT_EQ(settings("--method walkers"), "0.5 1000000");
  EXPECT_THAT(settings(""), StartsWith("1e-05 1000000 "));
}

TEST(Output, NamesARandomSeedThatRepeatsTheRun) {
  Json first = json_of("simulate --seed random --steps 3");
  Json again = json_of("simulate --steps 3 --seed " + first["seed"].get<std::string>());
  EXPECT_EQ(first["cases"], again["cases"]);
  EXPECT_NE(first["seed"], json_of("simulate 3 1 0 0 --seed random")["seed"]);
}

TEST(Verdicts, HaveTheirExitCodes) {
  const auto verdict = [](const std::string& arguments) {
    const Ran ran = program("validate " + arguments);
    return std::to_string(ran.status) + " " + json_of("validate " + arguments)["verdict"].dump();
  };
  EXPECT_EQ(verdict("8 10 0 0"), "0 \"pass\"");
  EXPECT_EQ(verdict("8 10 0 0 --plant missing-move"), "1 \"fail\"");
  EXPECT_EQ(verdict("8 100 0 0 --method walkers --walks 1e6"), "3 \"inconclusive\"");
}

TEST(Verdicts, ReplayTheirFailureOnTheSameWalks) {
  const Shell shell;
  std::string drawing = "....\n....\n";
  for (int row = 0; row < 30; ++row) drawing += "####\n";
  shell.write("it's $(a) board", drawing);
  for (const std::string problem : {"--board 4x6 --blocked 1,1", "--board 4x6 --method splitting",
                                    R"(--board-file "it's \$(a) board")"}) {
    Json failure = Json::parse(shell
                                   .run("knightwalk validate --steps 1..3 --seed 9 --format json "
                                        "--moves='-1:0*2 0:1 1:1' --plant doubled-move " +
                                        problem)
                                   .out)["first_failure"];
    const Ran replay = shell.run(failure["replay"].get<std::string>() + " --format json");
    EXPECT_EQ(replay.status, 1) << replay.err;
    EXPECT_EQ(Json::parse(replay.out)["first_failure"], failure);
  }
}

TEST(Progress, ShowsOnlyOnATerminal) {
  if (Shell().run("script -qc true /dev/null").status != 0)
    GTEST_SKIP() << "no terminal can be opened here, as in a chroot without /dev/pts";
  // Far longer than the second that it is given.
  const std::string job = "timeout 1 knightwalk simulate 8 10 0 0 --method reference --walks 1e11";
  EXPECT_THAT(Shell().run("script -qc '" + job + "' /dev/null").out,
              testing::ContainsRegex("\\[ *\\] +0% .* left"));
  EXPECT_THAT(Shell().run(job).err, Not(HasSubstr("left")));
}

// The job would take hours. It is ended as soon as it has said anything, or else after a minute.
TEST(Progress, TellsOfALongRunWithoutATerminal) {
  const Ran ran = Shell().run(
      "timeout 60 knightwalk simulate 8 10 0 0 --method reference --walks 1e12 --threads 1 2>said "
      "& "
      "while kill -0 $! && [ ! -s said ]; do sleep 0.1; done; kill $!; wait; cat said");
  EXPECT_THAT(ran.out, testing::ContainsRegex("^At its present pace, this run has .* left\\.\n"));
}

}  // namespace
}  // namespace knightwalk::test
