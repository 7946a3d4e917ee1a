// A report stands alone: it says what was asked, and its folder holds what its command needs.
#include <regex>

#include "support/expect_error.hpp"

namespace knightwalk::test {
namespace {

class StandingAlone : public testing::Test {
 protected:
  StandingAlone() {
    shell.write("pumps.csv", "from,to,rate\nthree,two,0.003\ntwo,three,0.25\ntwo,stopped,0.002\n");
  }

  [[nodiscard]] std::string page() const { return read_file(shell.folder() / "out/index.html"); }

  /// Runs the page's command in a copy of its folder, once `private` is gone.
  [[nodiscard]] Ran rerun() const {
    return shell.run(R"x(rm -rf private moved; cp -r out moved; cd moved
      eval "$(sed -n 's/<pre id="command">\(.*\)<.pre>/\1/p' index.html)")x");
  }

  Shell shell;
};

TEST_F(StandingAlone, GivesTheTitleTheDateTheQuestionAndTheValue) {
  EXPECT_EQ(shell
                .run("knightwalk validate --chain pumps.csv --start three --target stopped --until "
                     "8760 --report out --title 'Pumps <b>'")
                .status,
            0);
  EXPECT_THAT(page(),
              AllOf(HasSubstr("<title>Pumps &#60;b&#62; - "),
                    testing::ContainsRegex("<time>20[0-9-]{8} UTC"),
                    HasSubstr("chance of reaching a target? It is asked of the chain of 3 states, "
                              "from three, by time 8760. The target is 'stopped'."),
                    testing::ContainsRegex("<td>0.186203037576</td><td>walkers</td><td>0.18[0-9]*</"
                                           "td><td>0.18[0-9]*</td><td>0.18")));
}

TEST_F(StandingAlone, ListsTheStatesOrShowsTheTextOfItsModel) {
  std::string line = "from,to,p\n";
  for (int i = 0; i < 20; ++i) line += fmt::format("s{},s{},1\n", i, i + 1);
  shell.write("line.csv", line);
  EXPECT_EQ(shell.run("knightwalk exact --chain line.csv --report out").status, 0);
  EXPECT_THAT(page(), HasSubstr("<td>s19</td><td>open</td><td>s20 (1)</td>"));
  shell.write("one.pm", "dtmc module m\n\tx : bool; [] x<=>x -> (x'=true); endmodule");
  EXPECT_EQ(shell.run("knightwalk exact --model one.pm --target x --report out").status, 0);
  EXPECT_THAT(page(), HasSubstr("\n    x : bool; [] x&#60;=&#62;x"));
  EXPECT_EQ(shell.run("knightwalk exact --chain line.csv --start all --report out").status, 0);
  EXPECT_THAT(page(), HasSubstr("from each of 21 states"));
}

TEST_F(StandingAlone, HoldsItsInputsAndNoPathFromOutside) {
  const std::string examples = KNIGHTWALK_SOURCE_FOLDER "/examples";
  for (
      const std::string arguments :
      {"exact --chain $P/disks.tra --target data_lost --steps 9",
       "simulate --chain $P/health.csv --reward $P/a/health.csv:cost --steps 3 --store $P/run",
       "validate --model $P/race.prism --const N=1 --target won --plant extra-step",
       "exact --hazard $P/valley.asc --start 1,1",
       "check 3 2 0 0 --solver \"python3 $P/solver.py | tr 6 7\"", "check 3 2 0 0 --solver $P/half",
       R"(check 3 2 0 0 --solver "PYTHONPATH=$P/a:$P/b sh -c 'python3 $P/solver.py; : $P/log /dev/null'")",
       "check 3 2 0 0 --solution $P/a --function survival --unconfined"}) {
    const Ran first = shell.run(fmt::format(
        R"(P=$PWD/private; cp -r '{}' $P; mkdir $P/a; printf '#!/bin/sh\necho 0.5' > $P/half; chmod +x $P/half
        printf 'state,cost\nWell,1\nIll,9\nRemission,2\n' > $P/a/health.csv; sed s/8/7/ $P/solver.py > $P/a/bob.py
        knightwalk {} --report out)",
        examples, arguments));
    ASSERT_LT(first.status, 2) << arguments << first.err;
    EXPECT_EQ(shell.run("grep -r private out").out, "") << arguments;
    const Ran again = rerun();
    EXPECT_EQ(again.status, first.status) << arguments << again.err;
    const auto without_folders = [](const std::string& text) {
      return std::regex_replace(text, std::regex("[^ '\n]*/| +"), "");
    };
    EXPECT_EQ(without_folders(again.out), without_folders(first.out)) << arguments;
  }
}

TEST_F(StandingAlone, SaysWhatItDoesNotHold) {
  shell.write(".env", "secret");
  shell.write("large", std::string(20'000'001, ' '));
  EXPECT_EQ(shell
                .run("mkdir src; knightwalk check 3 2 0 0 --solver 'cd src; echo 0.0625; : .env "
                     "large' --report out")
                .status,
            0);
  EXPECT_THAT(page(),
              AllOf(HasSubstr("lacks 'src'"), HasSubstr("'.env'"), HasSubstr("'large', since")));
  EXPECT_FALSE(std::filesystem::exists(shell.folder() / "out/inputs"));
  EXPECT_EQ(shell.run("cat pumps.csv | knightwalk exact --chain /dev/stdin --until 1 --report out")
                .status,
            0);
  EXPECT_THAT(page(), HasSubstr("could be read only once"));
}

TEST_F(StandingAlone, RemovesOnlyTheCopiesThatItMade) {
  const auto with = [&](std::string_view chain) {
    return shell.run(fmt::format("knightwalk exact --chain {} --until 1 --report out", chain));
  };
  const std::filesystem::path copy = shell.folder() / "out/inputs/pumps.csv";
  const auto is_kept_by_another_report = [&] {
    return shell.run("knightwalk exact 3 2 0 0 --report out").status == 0 &&
           std::filesystem::exists(copy);
  };
  EXPECT_EQ(with("pumps.csv").status, 0);
  expect_error(with("out/inputs/pumps.csv"), "would replace");
  expect_error(shell.run("knightwalk check 3 2 0 0 --solution out/inputs --report out"),
               "would replace");
  EXPECT_FALSE(is_kept_by_another_report());
  EXPECT_EQ(shell.run("mkdir out/inputs && cp pumps.csv out/inputs").status, 0);
  EXPECT_EQ(with("out/inputs/pumps.csv").status, 0);
  EXPECT_TRUE(is_kept_by_another_report());
  shell.write("out/inputs/pumps.csv", "mine");
  expect_error(with("pumps.csv"), "is not as a report left it");
  EXPECT_EQ(read_file(copy), "mine");
}

TEST_F(StandingAlone, ExplainsIntervalsThatMissAndKeepsColoursForTheLikelyCells) {
  // With intervals of 50%, all 40 hold their values by a chance of far under one in a million.
  EXPECT_EQ(shell
                .run("knightwalk simulate --start 0,0 --start 3,3 --steps 1..20 --method walkers "
                     "--confidence 0.5 --report out")
                .status,
            0);
  EXPECT_THAT(page(), HasSubstr("one lucky walk can move several"));
  EXPECT_EQ(shell.run("knightwalk exact 8 5 0 0 --report out").status, 0);
  EXPECT_THAT(page(), Not(HasSubstr("lucky")));
  EXPECT_EQ(shell.run("knightwalk exact 81 20 40 40 --distribution --report out").status, 0);
  EXPECT_THAT(page(), testing::ContainsRegex("e-08 or less"));
}

TEST(Latex, FitsAPageAndGivesTheComparisonFirst) {
  const std::string wide =
      program("converge --method walkers,rosenbluth --walks 1e3,1e4 --replicates 9 --format latex")
          .out;
  EXPECT_THAT(wide, testing::StartsWith("{\\scriptsize"));
  EXPECT_LT(wide.find("at equal walks"), wide.find("rmse"));
  EXPECT_THAT(wide, Not(HasSubstr("{llllllllllll")));
  const std::string tall = program("exact --board 3 --start 0,0 --steps 0..99 --format latex").out;
  const std::regex table("begin.tabular");
  EXPECT_EQ(std::distance(std::sregex_iterator(tall.begin(), tall.end(), table), {}), 3);
}

TEST(Help, ShowsTheUsualOptionsAndLeavesModelsToTheirTopic) {
  for (const Command& command : commands()) {
    const std::string usual = program(command.name + " --help").out;
    const std::regex entry("\n  --");
    EXPECT_LE(std::distance(std::sregex_iterator(usual.begin(), usual.end(), entry), {}), 13)
        << command.name;
    const std::string whole = program("help " + command.name).out;
    for (const OptionGroup& group : command.groups) {
      for (const Option& option : group.options)
        EXPECT_THAT(whole, HasSubstr(flag_of(option.name)));
    }
    EXPECT_THAT(whole, Not(HasSubstr("Esri")));
  }
  EXPECT_THAT(program("help models").out,
              AllOf(HasSubstr("Esri"), HasSubstr("wazir, one cell along")));
  expect_error(program("help walk"), "unknown command");
}

}  // namespace
}  // namespace knightwalk::test
