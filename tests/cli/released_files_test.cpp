// What users stored with a release opens whole. Each folder of tests/stores was written by the
// commit that names it, and must never be written again.
#include <fmt/format.h>

#include <map>
#include <nlohmann/json.hpp>
#include <set>
#include <sstream>

#include "knightwalk/base/text.hpp"
#include "support/refusal.hpp"
#include "support/shell.hpp"

namespace knightwalk::test {
namespace {

using Row = std::map<std::string, std::string>;

std::vector<Row> rows_of(const std::string& csv) {
  std::vector<std::string> names;
  std::vector<Row> rows;
  std::istringstream lines(csv);
  for (std::string line; std::getline(lines, line);) {
    std::vector<std::string> cells(1);
    bool is_quoted = false;
    for (const char letter : line) {
      is_quoted ^= letter == '"';
      letter == ',' && !is_quoted ? cells.emplace_back() : cells.back() += letter;
    }
    if (names.empty()) {
      names = cells;
      continue;
    }
    rows.emplace_back();
    for (std::size_t i = 0; i < cells.size(); ++i) rows.back()[names.at(i)] = cells[i];
  }
  return rows;
}

class ReleasedFiles : public testing::Test {
 protected:
  void copy_those_of(const std::string& commit) const {
    std::filesystem::copy(KNIGHTWALK_SOURCE_FOLDER "/tests/stores/" + commit, shell.folder());
  }

  [[nodiscard]] Ran run(const std::string& arguments) const {
    return shell.run("knightwalk " + arguments);
  }

  /// Columns may have been added since.
  void expect_rows_of(const std::string& name, const Ran& ran,
                      const std::set<std::string>& changed = {}) const {
    EXPECT_EQ(ran.status, 0) << name << ran.err;
    std::vector<Row> now = rows_of(ran.out);
    const std::vector<Row> then = rows_of(read_file(shell.folder() / (name + ".csv")));
    ASSERT_FALSE(then.empty()) << name;
    ASSERT_EQ(now.size(), then.size()) << name;
    for (std::size_t i = 0; i < now.size(); ++i) {
      for (const auto& cell : then[i]) {
        if (changed.contains(cell.first)) continue;
        EXPECT_EQ(now[i][cell.first], cell.second) << name << ", " << cell.first;
      }
    }
  }

  [[nodiscard]] std::size_t jobs_in(const std::string& store) const {
    return std::stoul(shell.run("grep -c '\"job\"' " + store).out);
  }

  /// Resumes a store, and expects its old lines to stay, and each job to be finished as it was
  /// begun, with no walk or run done twice.
  [[nodiscard]] Ran resumed(const std::string& command, const std::string& store) const {
    const std::string before = read_file(shell.folder() / store);
    Ran ran = run(fmt::format("{} --format csv --store {}", command, store));
    EXPECT_EQ(ran.status, 0) << store << ran.err;
    const std::string after = read_file(shell.folder() / store);
    EXPECT_TRUE(after.starts_with(before)) << store;
    std::map<std::string, std::set<std::string>> names;
    std::map<std::string, std::map<std::uint64_t, std::uint64_t>> ranges;
    std::istringstream lines(after);
    for (std::string line; std::getline(lines, line);) {
      const auto record = nlohmann::json::parse(line);
      const std::vector<std::string> job = split(record.value("job", ""), " ");
      if (job.size() < 4 || job[2] != "0") continue;
      names[command.starts_with("simulate") ? job[1] : job[0] + job[1]].insert(record["job"]);
      EXPECT_TRUE(ranges[record["job"]].emplace(record["first"], record["end"]).second) << line;
    }
    for (const auto& job : names) EXPECT_EQ(job.second.size(), 1U) << store << ' ' << job.first;
    for (const auto& job : ranges) {
      std::uint64_t at = 0;
      for (const auto& range : job.second)
        EXPECT_EQ(range.first, std::exchange(at, range.second)) << job.first;
    }
    EXPECT_EQ(run("report --show all --format csv " + store).out, ran.out) << store;
    return ran;
  }

  Shell shell;  // NOLINT(*-non-private-*)
};

TEST_F(ReleasedFiles, StoresAreReportedAndResumedWithAllTheirWork) {
  copy_those_of("acc0d30");
  const std::map<std::string, std::string> commands{
      {"chain", "validate --chain chain.tra --target done --start all --steps 0,1,9 --show all"},
      {"leaky", "simulate --chain leaks.csv --start 0 --steps 2,30 --replicates 3"},
      {"lattice",
       "simulate --hazard hazards.txt --moves king --edges wrap --blocked 1,1 --walls stay "
       "--target 2,2 --start 0,0 --steps 2,7 --method walkers --walks 1e5"},
      {"traps",
       "simulate --board 4x4x3 --moves wazir --edges redraw --traps 20% --trap-chance 0.5 "
       "--layouts 12 --start center --steps 3,8"},
      {"mesh", "validate --board 3..4 --steps 0,2,20 --method mesh --seed 5 --show all"},
      {"weighted",
       "simulate --board 6 --start corner --steps 4,12 --method rosenbluth --walks 2e4 "
       "--replicates 4"},
      // It names no method, and keeps the store's walkers and splitting.
      {"default", "validate --board 5,4x6 --start corner --start center --steps 1,30 --show all"}};
  for (const auto& [name, command] : commands) {
    const std::string store = name + ".jsonl";
    // Student's interval over layouts did not hold.
    const auto changed = name == "traps" ? std::set<std::string>{"low", "high", "interval"}
                                         : std::set<std::string>();
    const std::string before = read_file(shell.folder() / store);
    expect_rows_of(name, run("report --show all --format csv " + store), changed);
    expect_rows_of(name, run(fmt::format("{} --format csv --store {}", command, store)), changed);
    EXPECT_EQ(read_file(shell.folder() / store), before) << name;
    expect_rows_of(name,
                   shell.run(fmt::format("knightwalk merge {0} --store new-{0} && knightwalk "
                                         "report --show all --format csv new-{0}",
                                         store)),
                   changed);
  }
}

TEST_F(ReleasedFiles, ResultsAreCheckedAndComparedByTheirFingerprints) {
  copy_those_of("acc0d30");
  struct Saved {
    std::string name;
    std::string model;
    std::string cases;
  };
  for (const Saved& saved :
       std::vector<Saved>{{"board", "--board 4x5 --blocked 1,1 --moves=-1:0*2,1:2,0:-1",
                           "--start 2,3 --start uniform --steps 3,900"},
                          {"chain", "--chain chain.tra --target done", "--start all --steps 2,inf"},
                          {"leaky", "--chain leaks.csv", "--start 0 --steps 2,30"},
                          {"lattice", "--hazard hazards.txt --moves king --edges wrap --target 2,2",
                           "--start 0,0 --steps 2,inf"},
                          {"traps", "--board 5 --moves wazir --traps 20% --layouts 12",
                           "--start center --steps 3,8"}}) {
    const Ran checked =
        run(fmt::format("check --answers saved-{}.csv {}", saved.name, saved.model));
    EXPECT_EQ(checked.status, 0) << saved.name << checked.err;
    shell.write("now.json",
                run(fmt::format("exact {} {} --format json", saved.model, saved.cases)).out);
    const Ran compared = run(fmt::format("compare saved-{}.json now.json", saved.name));
    EXPECT_EQ(compared.status, 0) << saved.name << compared.out << compared.err;
  }
}

TEST_F(ReleasedFiles, StoresOfTheFirstReleaseAreReported) {
  copy_those_of("e799ccd");
  for (const std::string name : {"simulate", "validate", "converge"})
    expect_rows_of(name, run(fmt::format("report {}.jsonl --show all --format csv", name)));
  // Its cost was misjudged, so no plan of today's would choose the walks that it holds.
  const std::size_t jobs = jobs_in("misjudged.jsonl");
  for (const std::string command : {"report", "simulate 301 2000 150 150 --blocked 0,0 --store"})
    EXPECT_THAT(run(command + " misjudged.jsonl").out, HasSubstr(" of 2,000,000 walks survived"));
  EXPECT_EQ(jobs_in("misjudged.jsonl"), jobs);
}

TEST_F(ReleasedFiles, AutomaticChoicesAreReadOffTheWork) {
  copy_those_of("82130f9");
  ASSERT_EQ(shell.run("chmod a-w *").status, 0);
  // One has a start that no walk survives, which only its pilot shows.
  for (const std::string name : {"lost", "pieces"})
    expect_rows_of(name, run(fmt::format("report {}.jsonl --format csv", name)));
  expect_rows_of("shards",
                 run("report shard1.jsonl shard3.jsonl shard2.jsonl --show all --format csv"));
}

// The bound is about six standard errors, which is passed less than once in 10,000 tries.
TEST_F(ReleasedFiles, UnfinishedStoresKeepTheirWork) {
  copy_those_of("82130f9");
  for (const auto& [name, problem, budget] : std::vector<std::array<std::string, 3>>{
           {"count", "101 60 50 50", "--precision 2e-5"},
           {"chain", "--chain leaks.csv --start 0 --start 1 --steps 2,30", ""},
           {"traps", "--board 5 --moves wazir --traps 20% --layouts 6 --start center --steps 3,8",
            ""}}) {
    EXPECT_EQ(run(fmt::format("report {}.jsonl", name)).status, 3) << name;
    const auto found =
        rows_of(resumed(fmt::format("simulate {} {}", problem, budget), name + ".jsonl").out);
    const auto exact = rows_of(run("exact --format csv " + problem).out);
    ASSERT_EQ(found.size(), exact.size()) << name;
    for (std::size_t i = 0; i < found.size(); ++i) {
      EXPECT_NEAR(std::stod(found[i].at("estimate")), std::stod(exact[i].at("probability")),
                  1.5 * (std::stod(found[i].at("high")) - std::stod(found[i].at("low"))))
          << name;
    }
  }
}

TEST_F(ReleasedFiles, ShardsAreFinishedByMergingAndResuming) {
  copy_those_of("82130f9");
  ASSERT_EQ(run("merge shard1.jsonl shard3.jsonl --store joined").status, 0);
  EXPECT_EQ(run("report joined").status, 3);
  const std::string validation =
      "validate --board 3..5 --start corner --start center --steps 1,8 --show all";
  // The missing shard's walks are drawn on today's streams.
  expect_rows_of("shards", resumed(validation, "joined"), {"estimate", "p_value", "survivors"});

  std::filesystem::copy(KNIGHTWALK_SOURCE_FOLDER "/tests/stores/e799ccd", shell.folder());
  const std::string solver =
      "validate 3 0..2 0 0 --method walkers,splitting --solver 'while read -r n k r c; do echo "
      "0.5; done'";
  for (const auto& [name, command] : std::map<std::string, std::string>{
           {"shard", "simulate --board 3..4 --start corner --steps 5,40 --precision 1%"},
           {"solver", solver}}) {
    EXPECT_EQ(run(fmt::format("report {}.jsonl", name)).status, 3);
    // A shard of today's may be dealt other work, but the two still join.
    std::ignore = run(fmt::format("{} --shard 2/2 --store {}-rest", command, name));
    EXPECT_EQ(run(fmt::format("merge {0}.jsonl --store {0}-rest", name)).status, 0);
    EXPECT_EQ(run(fmt::format("{} --store {}-rest", command, name)).out,
              run(fmt::format("{} --store {}.jsonl", command, name)).out);
  }
  std::ignore =
      resumed("simulate --board 3..4 --start corner --steps 5,40 --precision 1%", "shard.jsonl");
}

// The chain's runs by splitting differ between the two versions of the random streams.
TEST_F(ReleasedFiles, WorkThatIsDoneOnOldAndNewStreamsCountsOnce) {
  copy_those_of("82130f9");
  const std::string command =
      "simulate --chain leaks.csv --start 0 --start 1 --steps 2,30 --format csv";
  const Ran fresh = run(command + " --store new");
  const Ran both = run("report --format csv new chain.jsonl");
  EXPECT_NE(both.out, fresh.out) << both.err;
  EXPECT_EQ(run("report --format csv chain.jsonl new").out, both.out);
  EXPECT_EQ(run(command + " --store chain.jsonl").out, both.out);
}

TEST_F(ReleasedFiles, AResumedStoreThatIsCutAtAnyLineOrWithinOneResumesAlike) {
  copy_those_of("82130f9");
  const std::string command =
      "simulate --board 5 --moves wazir --traps 20% --layouts 6 --start center --steps 3,8 --store "
      "traps.jsonl";
  const std::size_t old_size = read_file(shell.folder() / "traps.jsonl").size();
  const std::string whole = run(command).out;
  const std::string bytes = read_file(shell.folder() / "traps.jsonl");
  for (std::size_t end = old_size; end < bytes.size(); end = bytes.find('\n', end) + 1) {
    for (const std::size_t size : {end, end + 20}) {
      shell.write("traps.jsonl", bytes.substr(0, size));
      EXPECT_EQ(run(command).out, whole) << size;
    }
  }
}

}  // namespace
}  // namespace knightwalk::test
