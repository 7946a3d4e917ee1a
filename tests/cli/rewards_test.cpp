// Totals of rewards, and the horizon ever, as the commands write and draw them.
#include <nlohmann/json.hpp>

#include "support/expect_error.hpp"

namespace knightwalk::test {
namespace {

using testing::ContainsRegex;
using testing::HasSubstr;
using testing::Not;
using testing::StartsWith;

class Rewards : public testing::Test {
 protected:
  Rewards() {
    shell.write("cohort.csv",
                ",Well,Ill,Cured,Dead\nWell,0.7,0.25,0,0.05\nIll,0.2,0.4,0.3,0.1\n"
                "Cured,0,0,1,0\nDead,0,0,0,1\n");
    shell.write("costs.csv", "state,cost\nWell,100\nIll,2500\n");
    shell.write("losses.csv", "state,cost\nWell,-100\nIll,-2500\n");
    // From Well the walk spends 60/13 steps in Well, and 25/13 in Ill.
    shell.write("even.csv", "state,cost\nWell,5\nIll,-12\n");
    shell.write("trap.csv", "from,to,p\na,b,0.5\na,end,0.5\nb,c,1\nc,b,1\nend,end,1\n");
  }

  [[nodiscard]] Ran run(const std::string& command) const {
    return shell.run("knightwalk " + command + " --chain cohort.csv");
  }
  [[nodiscard]] nlohmann::json first_case(const std::string& command) const {
    return nlohmann::json::parse(run(command + " --format json").out)["cases"].at(0);
  }
  [[nodiscard]] double mean(const std::string& options) const {
    return std::stod(first_case("exact --start Well " + options)["mean"].get<std::string>());
  }
  [[nodiscard]] std::string file(const std::string& name) const {
    return read_file(shell.folder() / name);
  }

  Shell shell;  // NOLINT(*-non-private-*)
};

TEST_F(Rewards, GiveTheCohortsLifeExpectancyAndCosts) {
  EXPECT_THAT(run("exact --start Well --reward time --method fraction").out,
              StartsWith("85/13 = "));
  EXPECT_NEAR(mean("--reward time"), 85.0 / 13, 1e-13);
  EXPECT_NEAR(mean("--reward costs.csv"), 68500.0 / 13, 1e-10);
  EXPECT_NEAR(mean("--reward costs.csv --discount 3%"), 4487.90373654, 1e-8);
  EXPECT_NEAR(mean("--reward costs.csv --steps 10"), 4335.9206547, 1e-7);
  EXPECT_EQ(program("exact --board 3 --start 0,0 --reward time").out, "1.33333333333333\n");
  EXPECT_EQ(run("validate --reward costs.csv --steps 0..50,inf").status, 0);
}

TEST_F(Rewards, TakeADiscountAsARate) {
  const std::string command = "exact --start Well --reward time --discount ";
  EXPECT_THAT(run(command + "0.97").err, HasSubstr("each step counts 0.508 times as much"));
  EXPECT_THAT(run(command + "97%").err, Not(HasSubstr("each step counts")));
  const Ran negative = run(command + "-3%");
  EXPECT_EQ(negative.status, 2);
  EXPECT_THAT(negative.err, HasSubstr("is negative"));
}

TEST_F(Rewards, AreNamedInEveryCase) {
  for (const char* command : {"exact", "simulate", "validate --show all", "check --show all"}) {
    const auto found =
        first_case(command + std::string(" --start Well --reward losses.csv --discount 3%"));
    EXPECT_EQ(found["reward"], "losses.csv") << command;
    EXPECT_EQ(found["discount"], 0.03) << command;
    EXPECT_EQ(found["steps"], "inf") << command;
    for (const char* name : {"probability", "survivors", "log10"})
      EXPECT_FALSE(found.contains(name)) << command << ' ' << name;
  }
  EXPECT_NE(first_case("exact --reward costs.csv")["reward_hash"],
            first_case("exact --reward losses.csv")["reward_hash"]);
  const auto grid = [&](const std::string& reward) {
    return nlohmann::json::parse(run("check --format json --reward " + reward).out)["grid"];
  };
  EXPECT_NE(grid("time"), grid("costs.csv"));
}

TEST_F(Rewards, ShowOnlyTheDigitsThatAreSure) {
  const std::string even = "exact --start Well --reward even.csv";
  EXPECT_EQ(run(even).out, "0\n");
  EXPECT_THAT(run(even + " --method table --steps 1000").out,
              ContainsRegex("^0 within [0-9.]+e-1[0-9]\n"));
  const auto found = first_case(even + " --method table --steps 100");
  const double shown = std::stod(found["mean"].get<std::string>());
  EXPECT_LT(found["mean"].get<std::string>().size(), 10);
  EXPECT_NE(shown, 0);
  EXPECT_NEAR(shown, mean("--reward even.csv --steps 100 --method fraction"),
              std::stod(found["error"].get<std::string>()));
}

TEST_F(Rewards, SayWhyAMeanIsInfinite) {
  const std::string problem = " --chain trap.csv --start a --reward time";
  const Ran exact = shell.run("knightwalk exact" + problem);
  EXPECT_EQ(exact.out, "inf\n");
  EXPECT_THAT(exact.err, ContainsRegex("may never end.*lifetime.*--discount"));
  EXPECT_THAT(shell.run("knightwalk simulate" + problem).out,
              ContainsRegex("^inf\n.*may never end"));
}

TEST_F(Rewards, AreDrawnAndWordedAsTotals) {
  shell.write("<b>`seed`.csv", file("losses.csv"));
  for (const std::string command : {"exact", "simulate", "validate"}) {
    const Ran ran =
        run(command + " --reward '<b>`seed`.csv' --start Well,Ill --steps 0..5,inf --report out");
    const std::string page = file("out/index.html");
    EXPECT_THAT(ran.out, Not(ContainsRegex("surviv|probability|chance"))) << command;
    EXPECT_THAT(page, Not(ContainsRegex("[sS]urviv|robability|<b>|--seed[.]csv"))) << command;
    EXPECT_THAT(file("out/total.svg"),
                ContainsRegex(">-5000<.*total of &#60;b&#62;`seed`.csv.*for ever"))
        << command;
    EXPECT_THAT(file("out/total.csv"), ContainsRegex(",exact,1,-100,")) << command;
    EXPECT_THAT(file("out/total.csv"), ContainsRegex(",inf,-5269[.]23")) << command;
  }
}

TEST_F(Rewards, HaveFiguresWithOnlyTheHorizonEver) {
  ASSERT_EQ(run("exact --reward losses.csv --start all --report out").status, 0);
  EXPECT_THAT(file("out/starts.csv"), HasSubstr("from Well,inf,-5269.23"));
  for (const std::string command : {"exact", "simulate", "validate", "check"}) {
    ASSERT_EQ(shell.run("knightwalk " + command + " --board 3 --reward time --report out").status,
              0);
    EXPECT_THAT(file("out/board.csv"), HasSubstr("inf,0,0,1.33333333,")) << command;
  }
}

}  // namespace
}  // namespace knightwalk::test
