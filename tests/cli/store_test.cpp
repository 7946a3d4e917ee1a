// Stores, shards and MPI, as the program offers them.
#include <fmt/format.h>

#include "support/refusal.hpp"
#include "support/shell.hpp"

#include <thread>

namespace knightwalk::test {
namespace {

/// Without `run`, which comes last.
std::string result_of(const Ran& ran) { return ran.out.substr(0, ran.out.find("\n \"run\"")); }

const std::vector<std::string>& runs() {
  static const std::vector<std::string> commands{
      "simulate 8 10 0 0 --method walkers --walks 3000001",
      ("simulate --board 4x5 --blocked 1,1 --moves=-1:0*2,1:2,0:-1 --steps 0..9 --start all "
       "--start uniform --replicates 5"),
      "simulate --board 3..5 --steps 5,40 --start a1 --start center --precision 1%",
      "validate --board 3..5 --steps 0..30 --show all",
      ("validate --board 3..5 --steps 0..30 --plant tiny-cut --method population,reference "
       "--walks reference=5000"),
      "converge --method walkers,population,splitting --walks 1e4,1e5 --replicates 7",
      "simulate --board 4..6 --steps 0..9 --start all --start uniform --method mesh --replicates 5",
      "validate --board 3..9 --steps 0..30 --method auto --walks walkers=2000",
      "validate --board 3..9 --steps 0..30 --method mesh --plant tiny-cut",
      "simulate --board 4..5 --steps 0..9 --start corner --method rosenbluth --walks 3e4",
      "simulate --board 4..5 --moves king --moves ferz --start a1 --traps 10% --layouts 3",
      "converge --method importance,stratified --walks 1e3,1e4 --replicates 3"};
  return commands;
}

TEST(Store, GivesOneResultWhetherWholeResumedShardedOrReported) {
  for (const std::string& run : runs()) {
    const Shell shell;
    const std::string command = "knightwalk " + run + " --format json";
    const std::string show = run.ends_with("all") ? " --show all" : "";
    const Ran plain = shell.run(command);
    ASSERT_LT(plain.status, 2) << plain.err;
    for (const int shard : {1, 2, 3}) {
      EXPECT_LE(
          shell.run(fmt::format("{0} --shard {1}/3 --store part{1} --threads {1}", command, shard))
              .status,
          plain.status);
    }
    for (const std::string& again :
         {command + " --store whole", command + " --store whole",
          "knightwalk report whole --format json" + show,
          "knightwalk report part3 part1 part2 part1 --format json" + show,
          "knightwalk merge part? part2 --store joined && knightwalk report joined --format json" +
              show,
          "rm -f joined; knightwalk merge part1 --store joined && " + command +
              " --store joined"}) {
      const Ran ran = shell.run(again);
      EXPECT_EQ(ran.status, plain.status) << again << ran.err;
      EXPECT_EQ(result_of(ran), result_of(plain)) << again;
    }
  }
}

TEST(Store, OfAnIncompleteSetIsNeverAPass) {
  for (const std::string& run : {runs()[0], runs()[3], runs()[5], runs()[7]}) {
    const Ran ran =
        Shell().run(fmt::format("for i in 1 3; do knightwalk {} --shard $i/3 --store part$i >log "
                                "2>&1; done; knightwalk report part? --report out",
                                run));
    EXPECT_EQ(ran.status, 3) << run;
    EXPECT_THAT(ran.out, AllOf(HasSubstr("work is missing"), Not(HasSubstr("PASS"))));
    EXPECT_THAT(ran.err, HasSubstr("have not finished: 2/3."));
  }
}

TEST(Store, OfShardsAsksTheSolverEachCaseOnce) {
  const Shell shell;
  const Ran ran = shell.run(R"(for i in 1 2 3; do
    knightwalk validate --board 3..9 --steps 0..4 --method auto --walks walkers=1000 --shard $i/3 --store part$i \
      --solver "tee -a asked | python3 )" KNIGHTWALK_SOURCE_FOLDER R"(/examples/solver.py" >log 2>&1
    done; wc -l <asked; sort -u asked | wc -l; knightwalk report part?)");
  EXPECT_THAT(ran.out, testing::StartsWith("1400\n1400\nPASS: ")) << ran.err;
}

TEST(Store, SurvivesBeingKilledAtRandomMoments) {
  const Shell shell;
  const std::string command =
      "knightwalk validate --board 4..12 --steps 0..30 --show all --format json";
  // Each run is killed at some moment after the store has begun to grow.
  const Ran killed = shell.run(fmt::format(R"(RANDOM=1; touch s
    for i in $(seq 6); do
      size=$(wc -c <s); {} --store s >log &
      while [ $(wc -c <s) -le $size ] && kill -0 $!; do sleep 0.002; done
      sleep 0.00$((RANDOM % 10)); kill -KILL $!; wait $!; echo $?
    done; head -n $(wc -l <s) s >kept)",
                                           command));
  ASSERT_THAT(killed.out, testing::StartsWith("137\n137\n"));
  ASSERT_GT(std::stoi(shell.run("grep -c job kept").out), 10);

  const Ran ran = shell.run(command + " --store s");
  EXPECT_EQ(ran.status, 0);
  EXPECT_TRUE(result_of(ran) == result_of(shell.run(command)));
  // What was stored is still there, and none of it was done again.
  EXPECT_EQ(shell.run("cmp -n $(wc -c <kept) kept s").status, 0);
  EXPECT_EQ(shell.run(R"(grep -o '"job".*"first":[0-9]*' s | sort | uniq -d)").out, "");
}

TEST(Store, KeepsPartOfOneHugeCaseWhenInterruptedAndRefusesASecondWriter) {
  const Shell shell;
  const Ran ran =
      shell.run(R"(huge="knightwalk simulate 25 100 12 12 --method walkers --walks 1e13 --store s"
    $huge & for i in $(seq 600); do grep -qs '"job"' s && break; sleep 0.1; done
    $huge; echo $?; kill -TERM $!; wait $!; echo $?; knightwalk report s >log; echo $?)");
  EXPECT_EQ(ran.out, "2\n130\n3\n");
  EXPECT_THAT(ran.err,
              AllOf(HasSubstr("another run is writing"), HasSubstr("% of the work is missing")));
}

TEST(Store, ReusesItsWalksWhenTheyAreRaised) {
  const Shell shell;
  const std::string command = "knightwalk simulate 8 10 0 0 --method walkers --walks ";
  ASSERT_EQ(shell.run(command + "1e6 --store s; cp s before").status, 0);
  EXPECT_EQ(shell.run(command + "3e6 --store s").out, shell.run(command + "3e6").out);
  // 15 whole blocks were there.
  EXPECT_EQ(shell.run(R"(diff before s | grep -o '"first":[0-9]*' | head -1)").out,
            "\"first\":983040\n");
  EXPECT_EQ(shell.run(command + "5e5 --store s").out, shell.run(command + "5e5").out);
}

TEST(Store, IsRefusedUnchangedWithItsFaultNamed) {
  const Shell shell;
  const std::string command = "knightwalk simulate 8 10 0 0 --method walkers --store ";
  ASSERT_EQ(shell.run(command + "good; " + command + "other --seed 2").status, 0);
  for (const auto& fault : std::vector<std::pair<std::string, std::string>>{
           {command + "s --seed 2", "seed is '1'"},
           {command + "s --moves king", "moves is 'knight'"},
           {command + "s --blocked 4,4", "board is '8x8'"},
           {"knightwalk simulate 8 11 0 0 --method walkers --store s", "steps is '10'"},
           {"knightwalk validate 8 10 0 0 --store s", "command is 'simulate'"},
           {"knightwalk merge other --store s", "seed is '1'"},
           {command + "s --time 1", "--time"},
           {R"(sed -i '4s/"values":"./"values":"9/' s; cp s kept; )" + command + "s",
            "line 4 of 's'"},
           {R"(sed -i '1s/:2,/:3,/' s; cp s kept; )" + command + "s", "format version 3"},
           {"printf 'my notes' >s; cp s kept; " + command + "s", "not a knightwalk store"}}) {
    const Ran ran = shell.run("cp good s; cp s kept; " + fault.first + "; echo $?; cmp s kept");
    EXPECT_EQ(ran.out, "2\n") << fault.first;
    EXPECT_THAT(ran.err, HasSubstr(fault.second));
  }
}

TEST(Store, ResumesAfterTheDiskWasFull) {
  const Shell shell;
  const std::string command = "knightwalk " + runs()[3];
  const Ran full = shell.run("(ulimit -f 8; " + command + " --store s)");
  EXPECT_EQ(full.status, 2);
  EXPECT_THAT(full.err, HasSubstr("the same command resumes"));
  EXPECT_EQ(shell.run(command + " --store s").out, shell.run(command).out);
}

TEST(Store, TakesItsSeedFromTheStoreWhenThatWasRandom) {
  const Shell shell;
  const std::string command =
      "knightwalk simulate 8 10 0 0 --method walkers --seed random --store s";
  const Ran first = shell.run(command);
  EXPECT_EQ(first.status, 0);
  EXPECT_EQ(shell.run(command).out, first.out);
}

TEST(Store, KeepsASolversAnswersOnlyForAReport) {
  const Shell shell;
  const auto resume_with = [&](const std::string& solver) {
    shell.write("hidden", solver);
    return shell.run(
        "touch s; sed -i /finished/d s; knightwalk validate 3 0..3 0 0 --solver 'sh hid*' --store "
        "s");
  };
  EXPECT_EQ(resume_with("xargs -n 4 knightwalk exact").status, 0);
  EXPECT_EQ(resume_with("yes 1").status, 1);
  EXPECT_EQ(resume_with("exit 1").status, 4);
  EXPECT_EQ(shell.run("knightwalk report s").status, 3);
  EXPECT_EQ(resume_with("echo Enter 4 numbers; xargs -n 4 knightwalk exact").status, 4);
  EXPECT_EQ(shell.run("knightwalk report s").status, 4);

  const Ran broken = resume_with("yes NaN");
  EXPECT_THAT(broken.out, HasSubstr("got       'NaN'"));
  EXPECT_EQ(shell.run("rm hidden; knightwalk report s").out, broken.out);
  EXPECT_EQ(shell.run("sed -i '/\"job\":\"answers/d' s; knightwalk report s").status, 3);
}

TEST(Store, ReportsOnAFileOfAnswersThatHasGone) {
  const Shell shell;
  shell.write("answers", "3 2 0 0 0.0625\n3 1 0 1 0.25\n8 1 0 0 0.3\n");
  const Ran first = shell.run("knightwalk validate --answers answers --store s --show all");
  EXPECT_THAT(first.out, HasSubstr("on 1 of 3 cases"));
  EXPECT_EQ(shell.run("rm answers; knightwalk report s --show all").out, first.out);
}

TEST(Examples, SlurmJobFillsItsStoresWhenShardsAreSubmittedOneByOne) {
  const Ran ran = Shell().run(R"(export SLURM_CPUS_PER_TASK=1 SLURM_ARRAY_TASK_COUNT=1 SHARDS=2
    for i in 1 2; do SLURM_ARRAY_TASK_ID=$i ')" KNIGHTWALK_SOURCE_FOLDER
                              R"(/examples/slurm-job' validate --board 4; done
    knightwalk report part-*.jsonl)");
  EXPECT_EQ(ran.status, 0) << ran.err;
  EXPECT_THAT(ran.err, AllOf(HasSubstr("Shard 1/2 is done"), HasSubstr("Shard 2/2 is done")));
}

#ifdef KNIGHTWALK_HAS_MPI
/// Gives a command its own ranks on this machine, however few its cores, and whoever runs it.
std::string with_local_mpi(const std::string& command) {
  return "OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1 OMPI_MCA_btl=self,vader "
         "OMPI_MCA_pml=ob1 OMPI_MCA_rmaps_base_oversubscribe=1 timeout 100 " +
         command;
}

std::string on_ranks(int ranks, const std::string& arguments) {
  return with_local_mpi(fmt::format("mpirun -n {} knightwalk-mpi {}", ranks, arguments));
}

TEST(Mpi, GivesTheSameResultAndResumesOnOtherRanks) {
  for (const std::string& run : runs()) {
    const Shell shell;
    const std::string arguments = run + " --format json --threads 1";
    const Ran plain = shell.run("knightwalk " + arguments);
    for (const std::string& again :
         {on_ranks(3, arguments), on_ranks(3, arguments + " --store s"),
          "truncate -s $(($(wc -c <s) / 2)) s; " + on_ranks(2, arguments + " --store s")}) {
      const Ran ran = shell.run(again);
      EXPECT_EQ(ran.status, plain.status) << again << ran.err;
      EXPECT_EQ(result_of(ran), result_of(plain)) << again;
    }
  }
}

TEST(Mpi, RunsAsTheManualSays) {
  const Ran ran =
      Shell().run("grep ^mpirun '" KNIGHTWALK_SOURCE_FOLDER "/docs/long-runs.md' >job && " +
                  with_local_mpi("sh job"));
  EXPECT_THAT(ran.out, HasSubstr("PASS")) << ran.err;
}

TEST(Mpi, WarnsIfItsRanksLeaveCoresIdle) {
  if (std::thread::hardware_concurrency() < 2) GTEST_SKIP() << "there is no core to leave idle";
  const Ran ran =
      Shell().run(with_local_mpi("mpirun --bind-to hwthread -n 1 knightwalk-mpi exact 3 2 0 0"));
  EXPECT_THAT(ran.err, HasSubstr("--bind-to none"));
}

TEST(Mpi, EndsWithTheMessageOfARankThatFails) {
  const Ran ran =
      Shell().run(on_ranks(2, runs()[0] + " : -n 1 knightwalk-mpi simulate --simd MMX"));
  EXPECT_EQ(ran.status, 2);
  EXPECT_THAT(ran.err, HasSubstr("rank 2: no instruction set 'MMX'"));
  EXPECT_EQ(Shell().run(on_ranks(2, "exact 3 2 0 0")).out, "0.0625\n");
}
#endif

}  // namespace
}  // namespace knightwalk::test
