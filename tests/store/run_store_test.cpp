#include <fmt/format.h>

#include <sstream>

#include "knightwalk/knightwalk.hpp"
#include "store/src/codec.hpp"
#include "store/src/executors.hpp"
#include "support/lattices.hpp"
#include "support/property.hpp"
#include "support/refusal.hpp"
#include "support/shell.hpp"

namespace knightwalk::test {

using namespace store_detail;

namespace {

/// Its solver passes for a program, so that its answers are stored.
Run small_validation() {
  const auto answer = [](const Batch& batch, const Progress& /*progress*/) { return solve(batch); };
  return {Grid{.boards = {Board(3)}, .starts = {{0, 0}}, .steps = {1, 2}}, ValidateOptions(),
          Solver("the solver", answer, {{"solver", "mine"}}, ProgramSpec{"mine", "{k}"})};
}

std::string csv_with_store(const Run& run, const std::filesystem::path& path, Shard shard = {}) {
  Coordinator coordinator(RunStore(path, run), shard);
  std::ostringstream text;
  report_run(run, coordinator, Show::all, {text, text, Format::csv});
  return text.str();
}

std::string lines_of_walks(const std::string& store) {
  std::string kept;
  std::istringstream lines(store);
  for (std::string line; std::getline(lines, line);) {
    if (line.starts_with(R"({"job")") && line.find("answers") == std::string::npos) kept += line;
  }
  EXPECT_NE(kept, "");
  return kept;
}

TEST(RunStore, CutAtAnyByteResumesToTheSameResult) {
  const Shell shell;
  const std::string expected = csv_with_store(small_validation(), shell.folder() / "whole");
  const std::string bytes = read_file(shell.folder() / "whole");
  ASSERT_THAT(expected, HasSubstr("PASS"));
  for (std::size_t size = 0; size <= bytes.size(); ++size) {
    shell.write("cut", bytes.substr(0, size));
    ASSERT_EQ(csv_with_store(small_validation(), shell.folder() / "cut"), expected) << size;
    // Only the solver's answers, which are asked again, may be there twice.
    ASSERT_EQ(lines_of_walks(read_file(shell.folder() / "cut")), lines_of_walks(bytes)) << size;
  }
}

TEST(RunStore, AsksAFunctionAnewForItMayHaveChanged) {
  const Shell shell;
  knightwalk::Run run = small_validation();
  run.solver = [](const Problem& problem) { return solve(problem); };
  std::ignore = csv_with_store(run, shell.folder() / "store");
  ASSERT_EQ(shell.run("sed -i /finished/d store").status, 0);
  run.solver = [](const Problem& /*problem*/) { return 0.5; };
  EXPECT_THAT(csv_with_store(run, shell.folder() / "store"), HasSubstr("FAIL"));
}

TEST(Run, IsRefusedRatherThanCutShort) {
  std::ostringstream text;
  const knightwalk::Run two_grids{Cases(std::vector<Grid>(2)), EstimateOptions()};
  EXPECT_THAT(refusal([&] {
                return report_run(two_grids, Show::all, {text, text});
              }),
              HasSubstr("one whole grid"));
}

TEST(RunStore, NamesTheLineOfAnyChangedDigit) {
  const Shell shell;
  const std::vector paths{shell.folder() / "store"};
  std::ignore = csv_with_store(small_validation(), paths[0]);
  const std::string bytes = read_file(paths[0]);
  // The first digit is the version.
  for (std::size_t at = bytes.find(',');
       (at = bytes.find_first_of("012345678", at + 1)) != std::string::npos;) {
    std::string changed = bytes;
    ++changed[at];
    shell.write("store", changed);
    const auto line =
        1 + std::count(bytes.begin(), bytes.begin() + static_cast<std::ptrdiff_t>(at), '\n');
    ASSERT_THAT(refusal([&] { return RunStore(paths); }),
                HasSubstr(fmt::format("line {} of", line)));
  }
}

TEST(RunStore, RefusesTwoResultsForTheSameWork) {
  const Shell shell;
  const std::vector paths{shell.folder() / "one", shell.folder() / "other"};
  for (const auto& path : paths) {
    std::ignore = csv_with_store(small_validation(), path);
    Ledger ledger;
    ledger.open(path, true);
    ledger.add("job", {0, 1}, {{"values", path.filename()}});
  }
  EXPECT_THAT(refusal([&] { return RunStore(paths); }),
              HasSubstr("different results for the same work"));
}

TEST(RunStore, RefusesWhatExistsOnlyInThisProcessAndMakesNoFile) {
  const Shell shell;
  const Model own = Generator<int>{0, [](int) { return Generator<int>::Successors(); }};
  const Estimator mine{.name = "mine", .run = [](const Problem&, std::uint64_t, Stream&) {
                         return Probability(0.5);
                       }};
  for (const knightwalk::Run& run :
       std::vector<knightwalk::Run>{{Grid{.models = {own}}, EstimateOptions()},
                                    {Grid{.models = {own}}, ValidateOptions()},
                                    {Grid(), EstimateOptions{.method = mine}},
                                    {Grid(), ValidateOptions{.budgets = {{mine}}}},
                                    {Grid(), ConvergeOptions{.budgets = {{mine, 10}}}}}) {
    EXPECT_THAT(refusal([&] { return RunStore(shell.folder() / "store", run); }),
                AllOf(HasSubstr("only in this process"), HasSubstr("; ")));
    EXPECT_FALSE(std::filesystem::exists(shell.folder() / "store"));
  }
}

/// Stands for a version whose estimates of cost differ: it deals as if later jobs took far longer,
/// and prefers walkers where today's would take splitting.
class OtherCosts final : public Dispatcher {
 public:
  OtherCosts(const Run& run, const std::filesystem::path& path, Shard shard)
      : coordinator_(RunStore(path, run), shard) {
    const Grid& grid = run.cases.grids().front();
    const Batches batches = batches_of(run.cases, {});
    while (const std::optional<Batch> batch = batches()) {
      for (const SimJob& job : jobs_of(*batch))
        plan()->add({kEstimateSubject, fingerprint_of(job)}, JobPlan{SimMethod::walkers, 140'000});
    }
    EstimateOptions options = std::get<EstimateOptions>(run.options);
    options.dispatcher = this;
    report_simulation(grid, options, {text_, text_, Format::csv});
    coordinator_.finish();
  }

  void execute(const WorkRequest& work, std::span<const WorkPiece> pieces, const Take& take,
               const Progress& progress) override {
    WorkRequest skewed = work;
    for (std::size_t i = 0; i < work.items.size(); ++i)
      skewed.items[i].seconds *= static_cast<double>(1 + i * i * i);
    coordinator_.execute(skewed, pieces, take, progress);
  }
  Plan* plan() override { return coordinator_.plan(); }
  [[nodiscard]] std::string csv() const { return text_.str(); }

 private:
  Coordinator coordinator_;
  std::ostringstream text_;
};

class StoredPlan : public testing::Test {
 protected:
  [[nodiscard]] std::filesystem::path path(const std::string& name) const {
    return shell.folder() / name;
  }
  [[nodiscard]] static std::string reported(const std::vector<std::filesystem::path>& paths) {
    const RunStore store(paths);
    Coordinator coordinator(store);
    std::ostringstream text;
    report_run(store.run(), coordinator, Show::all, {text, text, Format::csv});
    return text.str();
  }
  /// As if the run had been killed after its first record.
  void cut_short(const std::string& name) const {
    ASSERT_EQ(shell.run("sed -i '/\"job\"/q' " + name).status, 0);
  }

  // NOLINTBEGIN(*-non-private-*)
  Shell shell;
  knightwalk::Run run{Grid{.boards = {Board(3), Board(4)}, .steps = {2, 5}}, EstimateOptions()};
  // NOLINTEND(*-non-private-*)
};

TEST_F(StoredPlan, IsFollowedAfterTheCostsHaveChanged) {
  const std::string then = OtherCosts(run, path("store"), {}).csv();
  ASSERT_NE(csv_with_store(run, path("today")), then);
  EXPECT_EQ(reported({path("store")}), then);
  cut_short("store");
  EXPECT_EQ(csv_with_store(run, path("store")), then);

  // Other settings get a plan of their own.
  std::get<EstimateOptions>(run.options).walks = 1'000;
  const std::string fewer = csv_with_store(run, path("store"));
  EXPECT_EQ(fewer, csv_with_store(run, path("today")));
  EXPECT_EQ(reported({path("store")}), fewer);
}

TEST_F(StoredPlan, KeepsTheDealOfShardsThatAreResumedOrBegunFromACopy) {
  const std::string whole = OtherCosts(run, path("whole"), {}).csv();
  std::ignore = OtherCosts(run, path("1"), {1, 3});
  std::ignore = OtherCosts(run, path("2"), {2, 3});
  cut_short("2");
  std::ignore = csv_with_store(run, path("2"), {2, 3});
  RunStore::merge(std::vector{path("1")}, path("3"));
  std::ignore = csv_with_store(run, path("3"), {3, 3});
  EXPECT_EQ(reported({path("1"), path("2"), path("3")}), whole);
}

TEST_F(StoredPlan, ThatDiffersIsRefusedWithARemedyThatWorks) {
  const std::string whole = OtherCosts(run, path("whole"), {}).csv();
  std::ignore = OtherCosts(run, path("1"), {1, 2});
  std::ignore = csv_with_store(run, path("2"), {2, 2});
  const auto merge = [&] { RunStore::merge(std::vector{path("1"), path("2")}, path("joined")); };
  EXPECT_THAT(refusal([&] {
                merge();
                return 0;
              }),
              AllOf(HasSubstr("in place of 1 run of walkers at 140,000 walks"),
                    HasSubstr(R"(delete its lines that begin with {"plan")")));
  ASSERT_EQ(shell.run(R"(test ! -e joined && sed -i '/^{"plan"/d' 2)").status, 0);
  merge();
  EXPECT_EQ(csv_with_store(run, path("joined")), whole);
}

TEST_F(StoredPlan, OfAShardIsWholeBeforeItsFirstWalk) {
  const Grid grid = grid_of(Problem{.steps = 2});
  const std::vector<MethodBudget> two{{SimMethod::walkers, 200'000}, {SimMethod::population, 10}};
  for (const knightwalk::Run& shared :
       std::vector<knightwalk::Run>{{grid, ValidateOptions{.budgets = two}},
                                    {grid, ConvergeOptions{.budgets = two, .replicates = 2}}}) {
    std::filesystem::remove(path("store"));
    std::ignore = csv_with_store(shared, path("store"), {1, 2});
    cut_short("store");
    Ledger ledger;
    ledger.open(path("store"), false);
    EXPECT_EQ(std::ranges::count_if(
                  ledger.plan().decisions(),
                  [](const auto& decision) { return decision.first.subject == "shards"; }),
              2);
  }
}

TEST(Shards, AreOfAboutEqualCost) {
  const knightwalk::Run grid{Grid{.boards = parse_boards("3..9"), .steps = {20}},
                             ValidateOptions{.budgets = {{SimMethod::splitting}}}};
  const knightwalk::Run one{grid_of(Problem()),
                            EstimateOptions{.method = SimMethod::walkers, .walks = 10'000'000}};
  for (const auto& run : {grid, one}) {
    for (const std::uint64_t number : {1, 2, 3, 4}) {
      Coordinator coordinator({}, {number, 4});
      std::ostringstream text;
      EXPECT_EQ(report_run(coordinator.take_over(run), Show::none, {text, text}),
                Outcome::inconclusive);
      EXPECT_NEAR(coordinator.missing_share(), 0.75, 0.01);
    }
  }
}

TEST(WalkRanges, CoverEachWalkOnceAndUseAWholeChainIfThereIsOne) {
  for_all([] {
    constexpr std::uint64_t kGrain = 4;
    const auto total = static_cast<std::uint64_t>(any_between(1, 60));
    std::set<WalkRange> stored;
    for (std::int64_t count = any_between(0, 8); count > 0; --count) {
      const std::uint64_t first = kGrain * any_between(0, 15);
      stored.insert({first, first + any_between(1, 20)});
    }
    const bool has_chain = any_between(0, 1) == 0;
    for (std::uint64_t at = 0; has_chain && at < total;) {
      const std::uint64_t end = std::min(total, at + kGrain * any_between(1, 3));
      stored.insert({std::exchange(at, end), end});
    }
    std::vector<WalkRange> all = best_cover({stored.begin(), stored.end()}, total, kGrain);
    const std::vector<WalkRange> gaps = gaps_in({0, total}, all, kGrain);
    all.insert(all.end(), gaps.begin(), gaps.end());
    std::sort(all.begin(), all.end());
    std::uint64_t at = 0;
    for (const WalkRange range : all) {
      if (range.first != at || range.first % kGrain != 0) return false;
      at = range.end;
    }
    return at == total && (!has_chain || gaps.empty());
  });
}

TEST(Codec, LosesNoBit) {
  for_all([] {
    const std::vector<Probability> values{
        0.0, Probability::scaled(any_magnitude(1e-300, 1e300), -any_between(0, 1'000'000)),
        -any_magnitude(1e-320, 1), HUGE_VAL, 0.0};
    const Model model(any_board(9), any_moves());
    return decoded_probabilities(encoded(std::span(values)), values.size()) == values &&
           decoded_model(encoded(model)) == model;
  });
}

TEST(Codec, KeepsEveryRuleOfALattice) {
  for (const LatticeKind& kind : lattice_kinds()) {
    const Model model = lattice_batch(kind, 1, 3, {1}).model;
    EXPECT_EQ(decoded_model(encoded(model)), model) << encoded(model).board;
  }
}

TEST(Codec, KeepsNamesAndFirstReturnsInOneWordOfLowerCase) {
  const std::vector<std::string> names{"Well, at Home", "%41|;/=\"", "well", "Décédé 死"};
  const Chain chain = parse_chain("0,1,0.5\n0,2,0.5\n1,0,1\n2,3,1").with_names(names);
  for (const Model model : {chain, chain.with_ends({}, {{0, 3}}).with_first_return()}) {
    const std::string word = encoded(model).board;
    EXPECT_EQ(split(word, " "), std::vector{word});
    const Model stored = decoded_model({word});
    EXPECT_EQ(stored, model);
    EXPECT_THAT(stored.as<ChainModel>()->chain.names(), testing::ElementsAreArray(names));
    EXPECT_THAT(refusal([&] { return decoded_model({word + "%4"}); }), HasSubstr("damaged"));
  }
}

}  // namespace
}  // namespace knightwalk::test
