#include <fmt/format.h>

#include <algorithm>
#include <nlohmann/json.hpp>
#include <numeric>
#include <sstream>

#include "support/refusal.hpp"
#include "support/shell.hpp"

namespace knightwalk::test {
namespace {

std::vector<double> by_table(const Chain& chain, std::int64_t steps) {
  std::vector<double> values(chain.states());
  for (std::int64_t step = 0; step <= steps; ++step) {
    const std::vector<double> before = values;
    for (State state = 0; state < chain.states(); ++state) {
      const Chain::Row row = chain.row(state);
      values[state] = 0;
      for (std::size_t i = 0; i < row.to.size(); ++i)
        values[state] += row.weights[i] * before[row.to[i]];
      if (chain.kind(state) == StateKind::target) values[state] = 1;
    }
  }
  return values;
}

TEST(Families, HaveRowsThatSumToExactlyOneInEitherOrder) {
  for (const Named<Family>& family : chain_families()) {
    for (std::uint64_t index = 0; index < 100; ++index) {
      const DenseChain chain = generated_chain(family, 7, index);
      EXPECT_EQ(chain.chain().states(), chain.states()) << family.name << index;
      for (const std::vector<double>& row : chain.matrix) {
        EXPECT_EQ(std::accumulate(row.begin(), row.end(), 0.0), 1);
        EXPECT_EQ(std::accumulate(row.rbegin(), row.rend(), 0.0), 1);
      }
    }
    EXPECT_EQ(generated_chain(family, 7, 0).matrix, generated_chain(family, 7, 0).matrix);
    EXPECT_NE(generated_chain(family, 7, 0).matrix, generated_chain(family, 8, 0).matrix);
  }
}

TEST(Families, AreAnsweredForTheDoublesAndNotForTheirShortestDecimals) {
  const DenseChain chain{{{1, 0}, {0x1p-44, 1 - 0x1p-44}}, {0}};
  EXPECT_EQ(solve_as_fraction({chain.chain(), Start::state(1), 1}).text(), "1/17592186044416");
}

TEST(Families, TakeAFunctionOfAChain) {
  const FamilyVerdict right = check_families(by_table, {.count = 5, .steps = {1, 20}});
  EXPECT_TRUE(right.passed()) << right;
  EXPECT_EQ(right.cases.size(), 2 * 5 * chain_families().size());

  const FamilyVerdict early =
      check_families([](const Chain& chain) { return by_table(chain, 200); }, {.count = 5});
  ASSERT_EQ(early.failures.size(), 1U);
  EXPECT_LE(early.failures[0].shrunk.chain.states(), 3U);
  std::ostringstream text;
  text << early;
  EXPECT_THAT(text.str(), AllOf(HasSubstr("early-stop"), HasSubstr("P = {{")));
}

TEST(Families, GoOnAfterAnExceptionAndShrinkItsChain) {
  const auto fragile = [](const Chain& chain, std::int64_t steps) {
    if (chain.states() > 4) throw std::length_error("too many");
    return by_table(chain, steps);
  };
  const FamilyVerdict verdict = check_families(fragile, {.count = 3, .steps = {4}});
  EXPECT_EQ(verdict.untried, 0U);
  ASSERT_EQ(verdict.failures.size(), 1U);
  EXPECT_EQ(verdict.failures[0].shrunk.fault, ChainFault::crash);
  EXPECT_EQ(verdict.failures[0].shrunk.chain.states(), 5U);
}

TEST(Families, ReplayAFailureByTheCommandThatTheyPrint) {
  const auto failure_of = [](const std::string& command) {
    return nlohmann::json::parse(Shell().run(command + " --format json").out).at("first_failure");
  };
  const auto first = failure_of("knightwalk check --family tiny --count 5 --plant tiny-cut");
  const auto again = failure_of(first.at("replay"));
  EXPECT_EQ(first.at("likely_bugs"), nlohmann::json({"underflow"}));
  // Several mistakes fit so small a chain alone.
  EXPECT_TRUE(again.at("likely_bugs").empty());
  for (const char* field : {"matrix", "targets", "got", "expected"})
    EXPECT_EQ(first.at(field), again.at(field));
}

TEST(Families, AreComparedChainByChain) {
  const Shell shell;
  const std::string check = "knightwalk check --family tiny,dense --count 3 --format json";
  shell.write("right", shell.run(check).out);
  shell.write("cut", shell.run(check + " --plant tiny-cut").out);
  EXPECT_EQ(shell.run("knightwalk compare right right").status, 0);
  EXPECT_THAT(shell.run("knightwalk compare right cut").out,
              AllOf(HasSubstr("FAIL"), HasSubstr("tiny 2, "), Not(HasSubstr("dense"))));
}

TEST(Families, TellAProgramsFaultsApart) {
  const auto reply = [](const std::string& script, const std::string& timeout = "10") {
    const Ran ran =
        program("check --matrix '1 0 0; 1/4 0 3/4; 0 0 1' --target 2 --format json " +
                shell_words({{"timeout", timeout}, {"solver", "f={chain} t={target}; " + script}}));
    const auto failure = nlohmann::json::parse(ran.out).at("first_failure");
    return fmt::format("{} {}", ran.status, failure.is_null() ? "" : failure.value("fault", ""));
  };
  EXPECT_EQ(reply("knightwalk exact --chain $f --target $t --steps inf --format csv"), "0 ");
  EXPECT_EQ(reply("echo '[0.   0.75 1.  ]'"), "0 ");
  EXPECT_EQ(reply("echo 0 0.7500001 1"), "1 lost-digits");
  EXPECT_EQ(reply("echo 0 0.25 1"), "1 wrong");
  EXPECT_EQ(reply("echo 0 nan 1"), "1 nan");
  EXPECT_EQ(reply("echo 0.75"), "1 wrong-length");
  EXPECT_EQ(reply("echo 0 0.75 1 1"), "1 wrong-length");
  EXPECT_EQ(reply("echo >> $f; echo 0 0.75 1"), "1 changed-matrix");
  EXPECT_EQ(reply("echo 0 0.75 1; kill -SEGV $$"), "1 crash");
  EXPECT_EQ(reply("sleep 60", "0.1"), "1 hang");
  EXPECT_EQ(reply("echo singular"), "4 ");
  EXPECT_EQ(reply("echo 0 0.75 1; echo done"), "4 ");
  EXPECT_EQ(reply("./no-such-program"), "4 ");
}

TEST(Families, RefuseWhatTheyCannotAsk) {
  for (const auto& [arguments, cause] : std::vector<std::pair<std::string, std::string>>{
           {"--family wel", "choose dense"},
           {"--family all --board 5", "--board does not go with --family"},
           {"--family all --solver cat", "add {chain}"},
           {"--family all --steps 1,2 --solver 'cat {chain} {target}'", "add {k}"},
           {"--family all --steps 0", "test nothing"},
           {"--family all --count 1e5", "change --count"},
           {"--family all --reward cost", "no reward but time"},
           {"--matrix '0.1 0.9; 0 1' --target 1", "row 0"},
           {"--matrix '1 0; 0 1'", "no target"},
           {"--solver a --solver b", "add --family all"}}) {
    const Ran ran = program("check " + arguments);
    EXPECT_EQ(ran.status, 2) << arguments;
    EXPECT_THAT(ran.err, HasSubstr(cause));
  }
}

}  // namespace
}  // namespace knightwalk::test
