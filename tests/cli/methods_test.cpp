// How the commands show the methods that reduce variance.
#include <cmath>
#include <nlohmann/json.hpp>
#include <thread>

#include "support/refusal.hpp"
#include "support/shell.hpp"

namespace knightwalk::test {
namespace {

TEST(SimulateCommand, SaysWhenItCannotVouchForAnInterval) {
  const std::string command = "simulate 8 10,300 0 0 --method rosenbluth --walks 1e4";
  const Ran text = program(command);
  EXPECT_EQ(text.status, 3);
  EXPECT_THAT(text.out, HasSubstr("below 100 in 1 of the 2 cases"));
  const Ran data = program(command + " --format json");
  EXPECT_EQ(data.status, 3);
  const auto cases = nlohmann::json::parse(data.out)["cases"];
  EXPECT_EQ(cases[0]["vouched"], true);
  EXPECT_EQ(cases[1]["vouched"], false);
  EXPECT_LT(cases[1]["effective_sample_size"], 100);
  EXPECT_EQ(program("simulate 8 10 0 0 --method rosenbluth --walks 1e4").status, 0);
}

TEST(ConvergeCommand, ComparesItsMethodsFirst) {
  const Shell shell;
  const Ran ran = shell.run(
      "knightwalk converge 8 10 3 3 --method antithetic,importance --walks 500,1000 --replicates "
      "1000 --report r");
  const std::string head = ran.out.substr(0, ran.out.find("\nMethod "));
  EXPECT_THAT(head, AllOf(HasSubstr("times by importance"), HasSubstr("antithetic"),
                          HasSubstr("at equal time")));
  const std::string page = read_file(shell.folder() / "r/index.html");
  EXPECT_THAT(page, HasSubstr("times by importance"));
  EXPECT_LT(page.find("at equal time"), page.find("<svg"));
}

// It reads CPU time, so the busy threads must not move it. Timing noise is counted in the error,
// of which the bound is five.
TEST(ConvergeCommand, FindsWalkersLevelWithThemselvesAtEqualTimeOnABusyMachine) {
  const std::vector<std::jthread> busy = [] {
    std::vector<std::jthread> threads(2);
    for (std::jthread& thread : threads)
      thread = std::jthread([](const std::stop_token& stop) {
        while (!stop.stop_requested()) {
        }
      });
    return threads;
  }();
  const auto timing = nlohmann::json::parse(
      program("converge 8 10 3 3 --method walkers,population --walks 1e4 --format json")
          .out)["run"]["timings"][0];
  const auto number = [&](const char* name) { return std::stod(timing[name].get<std::string>()); };
  ASSERT_EQ(timing["method"], "walkers");
  const double value = number("variance_reduction_at_equal_time");
  EXPECT_LT(std::abs(std::log(value)),
            5 * number("variance_reduction_at_equal_time_error") / value);
}

TEST(ValidateCommand, OffersOnlyTheMethodsThatCanJudge) {
  EXPECT_THAT(program("help validate").out, Not(HasSubstr("rosenbluth")));
  const Ran ran = program("validate 8 10 0 0 --method rosenbluth");
  EXPECT_EQ(ran.status, 2);
  EXPECT_THAT(ran.err, HasSubstr("cannot judge a solver"));
}

}  // namespace
}  // namespace knightwalk::test
