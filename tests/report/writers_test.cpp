// Every result here is made up, and none is the true answer, so a writer that computed would fail.
#include "knightwalk/report/writers.hpp"

#include <nlohmann/json.hpp>
#include <sstream>

#include "knightwalk/report/result.hpp"
#include "support/refusal.hpp"
#include "support/shell.hpp"
#include "without_times.hpp"

namespace knightwalk::test {
namespace {

Case corner_case(std::int64_t steps = 2) { return {Board(3), {0, 0}, steps}; }

Grid corner_grid(Steps steps = {2}) {
  Grid grid = grid_of(corner_case());
  grid.steps = std::move(steps);
  return grid;
}

/// What `write` makes of an output in each format. A Result that keeps it must make the same.
class Written {
 public:
  explicit Written(std::function<void(const Output&)> write) : write_(std::move(write)) {}

  [[nodiscard]] std::string as(Format format) const {
    std::ostringstream results;
    std::ostringstream remarks;
    write_({results, remarks, format});
    EXPECT_EQ(without_times(kept().formatted(format)), without_times(results.str()));
    return results.str();
  }

  [[nodiscard]] nlohmann::json json() const { return nlohmann::json::parse(as(Format::json)); }

  /// A file of the HTML report.
  [[nodiscard]] std::string file(const std::string& name, const FigureSources& sources = {}) const {
    const Shell shell;
    const ReportFolder folder(shell.folder() / "report", "my command");
    std::ostringstream ignored;
    write_({ignored, ignored, Format::text, &folder, sources});
    return read_file(folder.path() / name);
  }

 private:
  [[nodiscard]] Result kept() const {
    return Result::of([&](const Output& output) {
      write_(output);
      return Outcome::pass;
    });
  }

  std::function<void(const Output&)> write_;
};

template <class Row>
void write_rows(const WriterPtr<Row>& writer, const std::vector<Row>& rows,
                std::uint64_t missing = 0) {
  for (const Row& row : rows) writer->add(row);
  writer->finish(missing);
}

Written solved_cases() {
  return Written([](const Output& output) {
    write_rows(exact_writer(corner_grid({1, 2}), {}, output),
               {{corner_case(1), ExactMethod::memo, 0.1, {}},
                {corner_case(2), ExactMethod::memo, 0.01, {}}});
  });
}

Written estimated_case(std::uint64_t missing = 0) {
  return Written([=](const Output& output) {
    const Estimate found{.tally = {1000, 100},
                         .value = 0.1,
                         .low = 0.08,
                         .high = 0.12,
                         .interval = IntervalMethod::wilson};
    write_rows(simulation_writer(corner_grid(), {.seed = 7}, output), {{corner_case(), found}},
               missing);
  });
}

Written converged_case() {
  return Written([](const Output& output) {
    Convergence found;
    found.problem = corner_case();
    found.method_name = "walkers";
    found.exact = 0.1;
    found.slope = Slope{-0.25, -0.3, -0.2, 0.999};
    for (const std::uint64_t walks : {100, 1000}) {
      BudgetResult& budget = found.budgets.emplace_back();
      budget.walks = walks;
      budget.relative_rmse = {0.5, 0.01};
      budget.theory = 0.3;
      budget.exact_coverages = {0.96, 0.95, 0.95, 0.93, 0.5};
    }
    write_rows(convergence_writer(corner_grid(), {}, output), {found});
  });
}

TEST(Writers, WriteSolvedCases) {
  const Written written = solved_cases();
  EXPECT_EQ(written.as(Format::text),
            "board  start    steps  probability\n"
            "3x3    0,0          1  0.1\n"
            "3x3    0,0          2  0.01\n");
  EXPECT_THAT(written.as(Format::csv), HasSubstr("\n3,3,2,\"0,0\",knight,memo,0.01"));
  EXPECT_EQ(written.json()["cases"][1]["probability"], "0.01");
  EXPECT_THAT(written.file("index.html"), HasSubstr("runs from 0.01 to 0.1"));
  EXPECT_THAT(refusal([&] { return written.as(Format::junit); }), HasSubstr("no verdict"));
}

TEST(Writers, DrawOnlyTheExactValuesThatTheyAreGiven) {
  const Written written = solved_cases();
  EXPECT_THAT(written.file("survival.csv"), AllOf(HasSubstr(",0.01,"), Not(HasSubstr("exact"))));
  EXPECT_THAT(written.file("index.html"), Not(HasSubstr("board.svg")));

  const FigureSources sources{.exact_curves = [](const Batch& batch) {
    Curve<Probability> curve{batch.steps};
    for (Probability& value : curve.values) value = 0.375;
    return std::vector(batch.starts.size(), curve);
  }};
  EXPECT_THAT(written.file("survival.csv", sources), HasSubstr(",exact,2,0.375,"));
  EXPECT_THAT(written.file("board.csv", sources), HasSubstr("\n2,1,1,0.375"));
}

TEST(Writers, WriteEstimates) {
  const Written written = estimated_case();
  EXPECT_THAT(written.as(Format::text), AllOf(HasSubstr("0.100 (95% interval 0.080 to 0.120)"),
                                              HasSubstr("100 of 1,000 walks survived")));
  EXPECT_THAT(written.as(Format::csv), HasSubstr("walkers,1000,100,0.1,0.08,0.12,wilson,0.95,,7"));
  EXPECT_EQ(written.json()["seed"], "7");
  EXPECT_THAT(written.file("index.html"),
              HasSubstr("<td>0.100</td><td>0.080</td><td>0.120</td><td>0.95</td></tr>"));
}

TEST(Writers, SayWhatIsMissing) {
  const Written written = estimated_case(2);
  EXPECT_EQ(written.json()["missing"], "2");
  EXPECT_THAT(written.as(Format::text), HasSubstr("work is missing for 2 of 3 results"));
  EXPECT_THAT(written.file("index.html"), HasSubstr("Nothing is drawn"));
}

TEST(Writers, WriteAnEmptyResult) {
  const Written written(
      [](const Output& output) { power_writer(corner_grid(), {}, output)->finish(); });
  EXPECT_EQ(written.as(Format::text), "");
  EXPECT_EQ(written.json()["cases"], nlohmann::json::array());
  EXPECT_THAT(written.as(Format::csv), testing::StartsWith("bug,method,walks,"));
  EXPECT_THAT(written.file("index.html"), HasSubstr("There are no results."));
}

TEST(Writers, WriteDistributionsAndLifetimes) {
  const Written places([](const Output& output) {
    write_rows(distribution_writer(corner_grid(), {.digits = 2}, output),
               {{corner_case(), 0.5, {{{0, 1}, 0.125}, {{1, 1}, 0.375}}}});
  });
  EXPECT_THAT(places.as(Format::text), HasSubstr("\n1  .     0.75  .\n"));
  EXPECT_EQ(places.json()["cases"][0]["share"], "0.25");
  EXPECT_THAT(places.file("board.csv"), HasSubstr("\n2,1,1,0.75"));

  const Written lifetimes([](const Output& output) {
    write_rows(lifetime_writer(corner_grid(), {}, output), {{corner_case(), {9, 4, 8, 0.5}}});
  });
  EXPECT_THAT(lifetimes.as(Format::csv), HasSubstr("\n3,3,\"0,0\",knight,9,4,8,0.5,false\n"));
  EXPECT_THAT(lifetimes.file("index.html"), HasSubstr("the mean lifetime is 9 moves"));
}

TEST(Writers, WriteConvergence) {
  const Written written = converged_case();
  EXPECT_THAT(written.as(Format::text),
              AllOf(HasSubstr("slope of -0.250"), HasSubstr("0.500 +- 0.010"),
                    HasSubstr("jeffreys falls short (93%), wald fails (50%")));
  EXPECT_EQ(written.json()["cases"][0]["budgets"][1]["rmse"], "0.05");
  const std::string csv = written.as(Format::csv);
  EXPECT_EQ(std::count(csv.begin(), csv.end(), '\n'), 3);
  EXPECT_THAT(written.file("index.html"),
              AllOf(HasSubstr("error-by-walks.svg"), Not(HasSubstr("exact-coverage.svg"))));
  const FigureSources sources{.coverage = [](auto... /*arguments*/) { return 0.625; }};
  EXPECT_THAT(written.file("exact-coverage.svg", sources),
              HasSubstr("wilson fails: 62.5% at worst"));
}

TEST(Writers, WritePower) {
  const Written written([](const Output& output) {
    const MethodBudget budget{SimMethod::walkers, 100};
    Failure failure;
    failure.problem = corner_case();
    write_rows(
        power_writer(corner_grid(), {.replicates = 3}, output),
        {{Bug::tiny_cut, true, {{budget, 3, failure}}}, {std::nullopt, false, {{budget, 1}}}});
  });
  EXPECT_THAT(written.as(Format::text),
              HasSubstr("\ntiny-cut  3    3x3 from 0,0, 2 steps\nnone      1\n"));
  EXPECT_EQ(written.json()["cases"][0]["steps"], 2);
  EXPECT_THAT(written.as(Format::csv), HasSubstr("\nnone,walkers,100,3,1,false,,"));
  EXPECT_THAT(written.file("index.html"),
              AllOf(HasSubstr("1 of 1 planted bug were caught"), HasSubstr("1 false alarm")));
}

TEST(Writers, WriteAValidationWithOrWithoutItsCases) {
  const Evidence evidence{SimMethod::walkers, {1000, 900}, 0.9, 1e-9, 0.05, Outcome::fail};
  Verdict verdict;
  verdict.outcome = Outcome::fail;
  verdict.cases = verdict.rejected = 1;
  verdict.first_failure =
      Failure{corner_case(), 0.5, 0.9, Certainty::uncertain, evidence, {0.8, 0.95}, "", "0.5"};
  for (const bool has_cases : {false, true}) {
    const Written written([&](const Output& output) {
      const auto writer = validation_writer({.cases = corner_grid(), .label = "mine"}, {}, output);
      if (has_cases)
        writer->add({corner_case(), 0.5, Certainty::uncertain, {evidence}, Outcome::fail});
      writer->conclude(verdict);
      writer->finish();
    });
    EXPECT_THAT(written.as(Format::text), HasSubstr("900 of 1,000 walks survived (p = 1e-09)"));
    EXPECT_EQ(written.json()["first_failure"]["expected"], "0.9");
    EXPECT_EQ(written.json()["cases"].size(), has_cases ? 1U : 0U);
    EXPECT_EQ(written.as(Format::csv).find("walkers,0.5,0.9,1000,900") != std::string::npos,
              has_cases);
    EXPECT_THAT(written.as(Format::junit),
                AllOf(HasSubstr("(mine, by auto"),
                      HasSubstr(has_cases ? "failures=\"2\"" : "failures=\"1\"")));
    EXPECT_THAT(written.file("index.html"),
                HasSubstr("<h1 class=\"fail\">FAIL: simulation rejects"));
  }
}

TEST(Writers, SumUpTheChecksOfSeveralSolversWithoutAskingThem) {
  const Solver mine = [](const Problem& /*problem*/) -> double {
    throw std::logic_error("it was asked");
  };
  CheckVerdict right;
  right.cases = 1;
  CheckVerdict wrong = right;
  wrong.rejected = 1;
  wrong.first_failure = CheckFailure{corner_case(), 0.1, 0.2, "0.2"};
  const Written written([&](const Output& output) {
    const auto writer =
        check_writer({corner_grid(), {ExactMethod::memo, mine}, Show::all}, {}, output);
    writer->add({corner_case(), 0.1, 0.1, true});
    writer->conclude(right);
    writer->add({corner_case(), 0.1, 0.2, false});
    writer->conclude(wrong);
    writer->finish();
  });
  EXPECT_THAT(written.as(Format::text),
              AllOf(HasSubstr("PASS: "), HasSubstr("FAIL: the solver is wrong")));
  EXPECT_EQ(written.json()["summary"]["rejected"], "1");
  EXPECT_THAT(written.as(Format::csv),
              AllOf(HasSubstr("0.1,0.1,pass,memo"), HasSubstr("0.1,0.2,fail,")));
  EXPECT_THAT(written.as(Format::junit), HasSubstr("expected=0.1 got=0.2 verdict=fail"));
  EXPECT_THAT(written.file("index.html"), HasSubstr("FAIL: the solvers give 1 wrong answer."));
}

TEST(Writers, CloseTheOutputOfASolverThatBroke) {
  const Written written([](const Output& output) {
    check_writer({corner_grid()}, {}, output)->abandon(SolverError("it hung", corner_case()));
  });
  EXPECT_EQ(written.as(Format::text), "");
  EXPECT_EQ(written.json()["verdict"], "inconclusive");
  EXPECT_EQ(written.json()["solver_error"]["message"], "it hung");
  EXPECT_THAT(written.as(Format::junit), HasSubstr("<error message=\"it hung\">"));
  EXPECT_THAT(written.file("index.html"), HasSubstr("NO VERDICT: it hung."));
}

TEST(Writers, RefuseResultsThatTheyCannotWrite) {
  std::ostringstream text;
  const Output output{text, text};
  // Without a verdict, nothing was rejected, which must not be written as a pass.
  EXPECT_THAT(refusal([&] { check_writer({corner_grid()}, {}, output)->finish(); }),
              HasSubstr("no verdict to write"));
  const auto writer = check_writer({corner_grid()}, {}, output);
  writer->conclude({});
  EXPECT_THAT(refusal([&] { writer->conclude({}); }), HasSubstr("already has its verdict"));
  EXPECT_THAT(refusal([&] { convergence_writer(corner_grid(), {}, output)->add({}); }),
              HasSubstr("no budgets"));
  const SolvedCase twice{corner_case(), ExactMethod::memo, 0.1, {}};
  EXPECT_THAT(
      refusal([&] {
        write_rows(exact_writer({.boards = {Board(3)}, .steps = {2}}, {}, output), {twice, twice});
      }),
      HasSubstr("in reading order"));
  EXPECT_EQ(text.str(), "");
}

}  // namespace
}  // namespace knightwalk::test
