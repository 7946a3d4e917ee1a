// Chains go through every command as boards do.
#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "support/expect_error.hpp"

namespace knightwalk::test {
namespace {

class ChainCommands : public testing::Test {
 protected:
  ChainCommands() {
    shell.write("a b.tra",
                "5 9\n0 1 0.5\n0 2 0.5\n1 0 0.25\n1 3 0.75\n2 0 0.5\n2 2 0.4999\n2 4 0.0001\n"
                "3 3 1\n4 4 1\n");
    shell.write("a b.lab", "0=\"init\" 1=\"done\" 2=\"failed\"\n0: 0\n3: 1\n4: 2\n");
  }

  [[nodiscard]] Ran run(const std::string& command, const std::string& more = "") const {
    return shell.run("knightwalk " + command + " --chain 'a b.tra' --target failed " + more);
  }

  [[nodiscard]] nlohmann::json json(const std::string& command) const {
    auto found = nlohmann::json::parse(run(command + " --format json").out);
    found.erase("run");
    return found;
  }

  Shell shell;  // NOLINT(*-non-private-*)
};

TEST_F(ChainCommands, NameTheChainInEachCase) {
  const auto cases = json("exact --steps 2,inf")["cases"];
  ASSERT_EQ(cases.size(), 2);
  EXPECT_EQ(cases[0]["start"], "0");
  EXPECT_EQ(cases[0]["states"], 5);
  EXPECT_EQ(cases[0]["probability"], "5e-05");
  EXPECT_FALSE(cases[0].contains("rows"));
  EXPECT_EQ(cases[1]["steps"], "inf");
  EXPECT_NE(cases[0]["chain"], json("exact --lost done")["cases"][0]["chain"]);
}

TEST_F(ChainCommands, ValidateCatchesOneRareAnswerAndReplaysIt) {
  EXPECT_EQ(run("validate --start all --steps 0..100").status, 0);
  const auto found = json("validate --start all --steps 0..100 --plant rare-case-off");
  EXPECT_EQ(found["summary"]["rejected"], "1");
  EXPECT_EQ(shell.run(found["first_failure"]["replay"].get<std::string>()).status, 1);
}

TEST_F(ChainCommands, CheckTheirOwnAnswersOnlyForTheSameChain) {
  ASSERT_EQ(run("exact --start all --steps 0..5,inf --format csv", "> own.csv").status, 0);
  EXPECT_THAT(run("check --answers own.csv").out, AllOf(HasSubstr("PASS"), HasSubstr("35")));
  expect_error(run("check --answers own.csv --lost done"), "line 2");
}

TEST_F(ChainCommands, CheckAModelCheckersValues) {
  shell.write("right.csv", "state,value\n0,0.00005\n1,0\n4,1\n");
  EXPECT_EQ(run("check --answers right.csv --steps 2").status, 0);
  expect_error(run("check --answers right.csv"), "--steps");
  shell.write("early.csv", "state,k,probability\n0,inf,0.000266\n");
  const auto found = json("check --answers early.csv");
  EXPECT_EQ(found["verdict"], "fail");
  EXPECT_EQ(shell.run(found["first_failure"]["replay"].get<std::string>()).status, 1);
}

TEST_F(ChainCommands, CheckAProgram) {
  const std::string program =
      "--start all --steps 1..2 --solver \"knightwalk exact --chain 'a b.tra' --start {start} "
      "--steps {k} --target ";
  EXPECT_EQ(run("check", program + "failed\"").status, 0);
  EXPECT_EQ(run("check", program + "done\"").status, 1);
  shell.write("reader", "while read -r s k; do if [ $s = 4 ]; then echo 1; else echo 0; fi; done");
  EXPECT_EQ(run("check --start all --steps 0 --solver 'sh reader'").status, 0);
  EXPECT_EQ(run("check --start all --steps 1 --solver 'sh reader'").status, 1);
}

TEST_F(ChainCommands, AuditAndConverge) {
  const std::string chain = " --chain 'a b.tra' --lost done --steps 3,8 ";
  EXPECT_EQ(shell.run("knightwalk audit --method walkers" + chain).status, 0);
  EXPECT_EQ(shell.run("knightwalk audit --engine mt19937 --quick" + chain).status, 0);
  const auto found = json("converge --method splitting --walks 1e9..1e15")["cases"][0];
  EXPECT_NEAR(found["slope"].get<double>(), -0.5, 0.03);
}

TEST_F(ChainCommands, StoresHoldTheChainItself) {
  const std::string command = "validate --start all --steps 0..20";
  const std::string whole = run(command).out;
  for (const std::string part : {"1", "2"})
    ASSERT_EQ(run(command, fmt::format("--store {0}.jsonl --shard {0}/2", part)).status, 0);
  expect_error(run(command, "--lost done --store 1.jsonl --shard 1/2"), "new store");
  EXPECT_EQ(shell.run("rm a*; knightwalk report 1.jsonl 2.jsonl").out, whole);
}

#ifdef KNIGHTWALK_HAS_MPI
TEST_F(ChainCommands, GiveTheSameOnTwoRanks) {
  const std::string command = "simulate --start all --steps 9 --method splitting";
  EXPECT_EQ(shell
                .run("mpirun --allow-run-as-root --oversubscribe -n 2 knightwalk-mpi " + command +
                     " --chain 'a b.tra' --target failed")
                .out,
            run(command).out);
}
#endif

TEST_F(ChainCommands, WriteReportsThatSpeakOfNoBoard) {
  for (const std::string command : {"exact", "simulate", "validate", "check", "converge"}) {
    ASSERT_EQ(run(command + " --steps 5,20 --report r").status, 0) << command;
    EXPECT_THAT(read_file(shell.folder() / "r/index.html"),
                AllOf(HasSubstr("<svg"), Not(HasSubstr("the knight")), Not(HasSubstr("5x1"))))
        << command;
  }
}

TEST_F(ChainCommands, RefuseWhatDoesNotApply) {
  expect_error(run("exact --lost nowhere"), "'done', 'failed', 'init'");
  expect_error(run("exact --start 5"), "0 to 4");
  expect_error(run("exact --board 8"), "--chain takes the place");
  expect_error(run("exact --method simd"), "table, fraction or markov");
  expect_error(run("simulate --steps inf --method rosenbluth"), "rosenbluth does not apply");
  expect_error(run("validate --plant swapped-axes"), "rare-case-off");
  expect_error(program("exact --lost 3"), "--chain");
  expect_error(program("exact --chain none.tra"), "cannot read");
}

TEST_F(ChainCommands, KeepATablesNumbersAndItsReadingInStoresAndReplays) {
  shell.write("t.txt", "1 1 1\n1 5 3\n5 1 1\n5 7 1\n");
  const std::string chain = " --chain t.txt --entries counts --steps 2";
  const Ran first = shell.run("knightwalk simulate --store s.jsonl" + chain);
  EXPECT_THAT(first.out, AllOf(HasSubstr("\n5 "), Not(HasSubstr("\n0 ")),
                               HasSubstr("from sums of 2 to 4"), HasSubstr("absorbing state")));
  EXPECT_EQ(shell.run("knightwalk report s.jsonl").out, first.out);
  const auto found = nlohmann::json::parse(
      shell.run("knightwalk check --format json --solver 'echo {start} >>asked; echo 1'" + chain)
          .out);
  EXPECT_EQ(shell.run("sort -u asked").out, "1\n5\n7\n");
  EXPECT_EQ(shell.run(found["first_failure"]["replay"].get<std::string>()).status, 1);
}

TEST_F(ChainCommands, AllocateNothingForWhatAHeaderOnlyClaims) {
  shell.write("huge.tra", "99999999 499999999\n0 0 1\n");
  EXPECT_THAT(shell.run("knightwalk exact --chain huge.tra").err, HasSubstr("cut short"));
}

}  // namespace
}  // namespace knightwalk::test
