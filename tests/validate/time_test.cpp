#include "support/rates.hpp"
#include "support/refusal.hpp"
#include "support/shell.hpp"

namespace knightwalk::test {
namespace {

Grid repairs_until(std::string_view times, double failure = 0.1) {
  return {.models = {two_out_of_three(failure, 0.25).with_ends({}, {{2}})},
          .starts = {Start::state(0), Start::state(1)},
          .steps = parse_times(times)};
}

TEST(TrialsInTime, CatchATenthOfAPercentInAnUnreliabilityOfOneInATrillion) {
  const Grid grid = repairs_until("0.5,1", 6e-7);
  ASSERT_NEAR(solve(Case{grid.models[0], Start::state(0), Horizon::at(1)}).log10(), -12, 0.01);
  EXPECT_EQ(validate(grid).outcome, Outcome::pass);
  const Verdict verdict = validate(grid, planted(Bug::rare_case_off));
  EXPECT_EQ(verdict.outcome, Outcome::fail);
  EXPECT_EQ(verdict.rejected, 1);
}

// At a true rate of 5%, more than 87 alarms come once in a million.
TEST(TrialsInTime, RaiseFewFalseAlarmsOverAThousandSeeds) {
  const Grid grid = repairs_until("4");
  ValidateOptions options{.budgets = {{SimMethod::walkers, 300}, {SimMethod::mesh, 10'000}}};
  options.alpha = 0.05;
  options.machine = {1};
  int alarms = 0;
  for (options.seed = 1; options.seed <= 1000; ++options.seed)
    alarms += validate(grid, {}, options).outcome == Outcome::fail ? 1 : 0;
  EXPECT_LE(alarms, 87);
}

TEST(TrialsInTime, NameEachPlantedMistakeInASolverAndInASimulator) {
  const Grid grid = repairs_until("2,6");
  const AuditOptions quick{.budget = 200'000};
  EXPECT_TRUE(audit(grid, Simulator(estimator_of(SimMethod::reference)), quick).passed());
  for (const std::string name : {"one-rate", "fixed-step", "late-event"}) {
    const Bug bug = value_named(kBugs, name, "bug");
    EXPECT_EQ(validate(grid, planted(bug)).outcome, Outcome::fail) << name;
    EXPECT_THAT(check(grid, planted(bug)).diagnosis.likely_bugs, testing::ElementsAre(bug)) << name;
    const AuditVerdict verdict =
        audit(grid, planted(value_named(kSimulatorBugs, name, "bug")), quick);
    EXPECT_THAT(verdict.likely_bugs, testing::ElementsAre(name)) << verdict;
  }
  EXPECT_THAT(refusal([&] { return check(grid, planted(Bug::extra_step)); }),
              HasSubstr("move in steps"));
}

class CommandsInTime : public testing::Test {
 protected:
  CommandsInTime() {
    shell.write("rates.csv", "from,to,rate\nup,worn,0.2\nworn,up,0.5\nworn,down,0.1\n");
  }

  [[nodiscard]] Ran with_rates(std::string_view command) const {
    return shell.run(fmt::format("knightwalk {} --chain rates.csv --target down", command));
  }

  Shell shell;
};

TEST_F(CommandsInTime, SaveAndReadTheirTimes) {
  shell.write("exact.csv", with_rates("exact --until 0..1:0.1,1e-7,inf --format csv").out);
  EXPECT_THAT(read_file(shell.folder() / "exact.csv"),
              AllOf(HasSubstr(",until,"), HasSubstr(",0.3,up,")));
  EXPECT_THAT(with_rates("check --answers exact.csv").out, HasSubstr("all 39 cases"));
  shell.write("mine.csv", "state;t;probability\nworn;0,5;0,5\n");
  EXPECT_THAT(with_rates("check --answers mine.csv").out,
              AllOf(HasSubstr("FAIL"), HasSubstr("--until 0.5")));
  const Ran first = with_rates("validate --until 0..1:0.25,inf --store run");
  EXPECT_EQ(first.status, 0) << first.err;
  EXPECT_EQ(shell.run("knightwalk report run").out, first.out);
  shell.write("a.json", with_rates("exact --until 0.5,1 --format json").out);
  shell.write("b.json", with_rates("exact --until 0.5,1 --method table --format json").out);
  EXPECT_EQ(shell.run("knightwalk compare a.json b.json").status, 0);
}

TEST_F(CommandsInTime, TellAProgramItsTime) {
  const std::string solver =
      "'knightwalk exact --chain rates.csv --target down --start {start} --until {t}'";
  EXPECT_EQ(with_rates("check --until 0.25,1e-3 --solver " + solver).status, 0);
  EXPECT_THAT(with_rates("check --until 1,2 --solver 'echo {start} {k}'").err,
              HasSubstr("use {t}"));
  shell.write("decay.csv", "from,to,rate\n0,1,2\n");
  shell.write("decay.py", "def chance(start, t): return exp(-2 * t) if start == 0 else 0\n");
  shell.write("decay.c",
              "double chance(int start, double t) { return start == 0 ? exp(-2 * t) : 0; }\n");
  const Ran graded = shell.run(
      "knightwalk check --chain decay.csv --until 0.5,1,1e-7 --function chance --solution decay.py "
      "--solution decay.c");
  EXPECT_EQ(graded.status, 0) << graded.out << graded.err;
}

TEST_F(CommandsInTime, DrawTheirReports) {
  for (const std::string command :
       {"exact --until 0..9:0.5,inf", "exact --until inf", "exact --distribution --until 0..2:0.5",
        "lifetime", "simulate --until 0.5,2", "validate --until 0..2:0.5 --reward time",
        "check --until 0.5,2"}) {
    const Ran ran = with_rates(command + " --report pages");
    EXPECT_EQ(ran.status, 0) << command << ran.err;
    EXPECT_THAT(read_file(shell.folder() / "pages/index.html"),
                AllOf(HasSubstr("has its rate"), Not(HasSubstr(" steps"))))
        << command;
  }
}

TEST_F(CommandsInTime, RefuseTheOtherKindOfHorizon) {
  for (const auto& [ran, remedy] :
       {std::pair(with_rates("exact --steps 10"), "give a time with --until"),
        {with_rates("simulate --steps inf"), "give a time with --until"},
        {with_rates("validate"), "give a time with --until"},
        {with_rates("exact --until -1"), "give 0, 1e-30 to 1e+30, or inf"},
        {with_rates("exact --until 0..0.5"), "stride"},
        {with_rates("exact --until 10h"), "in the unit of the rates"},
        {program("exact --board 8 --until 1"), "give --steps"}}) {
    EXPECT_EQ(ran.status, 2);
    EXPECT_THAT(ran.err, HasSubstr(remedy));
  }
}

}  // namespace
}  // namespace knightwalk::test
