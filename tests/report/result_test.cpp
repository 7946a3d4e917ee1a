#include "knightwalk/report/result.hpp"

#include <atomic>
#include <cmath>
#include <map>
#include <sstream>

#include "knightwalk/knightwalk.hpp"
#include "knightwalk/model/generator.hpp"
#include "report/src/document.hpp"
#include "support/property.hpp"
#include "support/refusal.hpp"
#include "support/shell.hpp"
#include "without_times.hpp"

namespace knightwalk::test {
namespace {

using Writing = std::function<void(const Output&)>;

Result kept(const Writing& write) {
  return Result::of([&](const Output& output) {
    write(output);
    return Outcome::pass;
  });
}

/// The results and the remarks in each format, and the files of the report.
std::map<std::string, std::string> everything_from(const Writing& write, bool has_verdict) {
  const Shell shell;
  const ReportFolder folder(shell.folder(), "my command");
  std::map<std::string, std::string> all;
  for (const auto& [name, format] : kFormats) {
    if (format == Format::junit && !has_verdict) continue;
    std::ostringstream results;
    std::ostringstream remarks;
    write({results, remarks, format, format == Format::text ? &folder : nullptr});
    all[std::string(name)] = without_times(results.str()) + "Remarks:\n" + remarks.str();
  }
  for (const auto& file : std::filesystem::directory_iterator(folder.path()))
    all[file.path().filename()] = without_times(read_file(file));
  all.erase(".knightwalk-report");
  return all;
}

void expect_kept_as_streamed(const Request& request) {
  const Writing stream = [&](const Output& output) { run(request, output); };
  const Result result = kept(stream);
  const auto streamed = everything_from(stream, result.verdict().has_value());
  ASSERT_TRUE(streamed.contains("index.html"));
  for (const Result& each : {result, Result::from_bytes(result.to_bytes())}) {
    auto written = everything_from([&](const Output& output) { each.write(output); },
                                   each.verdict().has_value());
    for (const auto& [name, text] : streamed)
      EXPECT_EQ(written[name], text) << request.command << ' ' << name;
    EXPECT_EQ(written.size(), streamed.size());
  }
}

const ResultColumn& column_named(const std::vector<ResultColumn>& columns, std::string_view name) {
  return columns.at(std::ranges::find(columns, name, &ResultColumn::name) - columns.begin());
}

/// A walk on the integers from 0, which is lost at -1. It counts the calls of its successors.
Model counting_walk(std::atomic<int>& calls) {
  return Generator<int>{.start = 0,
                        .successors =
                            [&calls](int place) {
                              ++calls;
                              return Generator<int>::Successors{{place - 1, 1}, {place + 1, 1}};
                            },
                        .lost = [](int place) { return place < 0; }};
}

TEST(Result, WritesWhatTheStreamingRunOfAGridWrites) {
  expect_kept_as_streamed({"exact", {{"board", 3}, {"steps", 2}}});
  expect_kept_as_streamed(
      {"exact", {{"board", "3,4"}, {"steps", "2,900"}, {"start", "0,0"}, {"digits", 5}}});
  expect_kept_as_streamed(
      {"exact", {{"board", 4}, {"steps", "1,2"}, {"start", "0,0"}, {"distribution", true}}});
  expect_kept_as_streamed({"lifetime", {{"board", 3}, {"steps", "1..2"}}});
  expect_kept_as_streamed(
      {"simulate", {{"board", 3}, {"steps", "1,20"}, {"method", "walkers"}, {"walks", 100}}});
}

TEST(Result, WritesWhatTheStreamingRunOfATrialWrites) {
  expect_kept_as_streamed(
      {"validate",
       {{"board", "3,4"}, {"steps", "0..3"}, {"method", "population"}, {"plant", "extra-step"}}});
  expect_kept_as_streamed({"check", {{"board", 3}, {"steps", "1,inf"}, {"show", "all"}}});
  expect_kept_as_streamed(
      {"audit", {{"engine", "mt19937"}, {"walks", 100}, {"replicates", 10}}, {4, 2, 0, 0}});
}

TEST(Result, HoldsItsColumnsAndDetailsAsTypedValues) {
  const Result result = run({"exact", {{"board", 3}, {"steps", "1,1000,inf"}, {"start", "0,0"}}});
  const std::vector<ResultColumn> columns = result.columns();
  using Reals = std::vector<Probability>;
  EXPECT_EQ(column_named(columns, "rows").lengths, std::vector{3U});
  EXPECT_EQ(std::get<std::vector<std::int64_t>>(column_named(columns, "rows").values),
            std::vector{3L});
  EXPECT_EQ(std::get<std::vector<std::string>>(column_named(columns, "start").values).front(),
            "0,0");
  EXPECT_EQ(std::get<Reals>(column_named(columns, "steps").values), (Reals{1.0, 1000.0, HUGE_VAL}));
  const auto& chances = std::get<Reals>(column_named(columns, "probability").values);
  EXPECT_EQ(chances.at(0), 0.25);
  EXPECT_NEAR((chances.at(1) / Probability::scaled(1, -2000)).to_double(), 1, 1e-12);
  EXPECT_EQ(column_named(columns, "log10").is_missing, (std::vector{false, false, true}));
  EXPECT_EQ(result.details()["schema"].whole(), 1);
  EXPECT_EQ(result.verdict(), std::nullopt);

  const Result failed = run({"check", {{"plant", "extra-step"}}, {3, 1, 0, 0}});
  EXPECT_EQ(failed.verdict(), Outcome::fail);
  EXPECT_EQ(failed.details()["first_failure"]["got"].number(), 0.0625);
  EXPECT_THAT(failed.text(), testing::StartsWith("FAIL: "));
}

TEST(Result, NeverCallsAUsersModelAgain) {
  std::atomic<int> calls = 0;

  for (Request request : {Request{"exact"}, Request{"check"},
                          Request{"simulate", {{"method", "walkers"}, {"walks", 100}}},
                          Request{"validate", {{"method", "population"}}}}) {
    // Each has a new model, since the exact solvers remember the states that they have listed.
    request.options.insert(request.options.end(),
                           {{"model", counting_walk(calls)}, {"steps", "0..4"}});
    const Result result = run(request);
    ASSERT_GT(calls, 0);
    const int before = calls;
    const Result copy = Result::from_bytes(result.to_bytes());
    EXPECT_FALSE(copy.figures().empty()) << request.command;
    EXPECT_THAT(copy.formatted(Format::csv), HasSubstr("model,chain,steps,start,"));
    EXPECT_EQ(calls, before) << request.command;
  }
}

TEST(Result, DrawsTheAcceptedAnswersOfAUsersModel) {
  std::atomic<int> calls = 0;
  const Result result = run(
      {"validate", {{"model", counting_walk(calls)}, {"steps", "0..4"}, {"method", "population"}}});
  EXPECT_THAT(result.figures().back().svg,
              AllOf(HasSubstr(">accepted answer<"), HasSubstr("<polyline")));
}

TEST(Result, AdvisesNoSplittingWhereStatesCannotBeListed) {
  std::atomic<int> calls = 0;
  const Result result =
      run({"simulate",
           {{"model", counting_walk(calls)}, {"steps", 400}, {"method", "walkers"}, {"walks", 1}}});
  EXPECT_THAT(result.text(), HasSubstr("--method fleming-viot can estimate"));
}

TEST(Result, SolvesTheCurvesOfItsFiguresOnceAndOnlyOnDemand) {
  int solved = 0;
  const Case problem{Board(3), {0, 0}, 2};
  const Result result = kept([&](Output output) {
    output.sources.exact_curves = [&](const Batch& batch) {
      ++solved;
      return solve(batch);
    };
    const auto writer = exact_writer(grid_of(problem), {}, output);
    writer->add({problem, ExactMethod::table, 0.0625, {}});
    writer->finish();
  });
  EXPECT_EQ(result.formatted(Format::text), "0.0625\n");
  EXPECT_EQ(solved, 0);
  EXPECT_EQ(result.figures().size(), 2U);
  EXPECT_FALSE(result.to_bytes().empty());
  EXPECT_EQ(solved, 2);  // The curve and the heat map.
}

TEST(Result, SpellsOurOptionsButNotAProgramsBackticks) {
  const Result result = kept([](const Output& output) {
    const Case problem{Board(3), {0, 0}, 2};
    check_writer({grid_of(problem)}, {}, output)
        ->abandon(SolverError("raise `timeout`", problem, "don't 'use `x`"));
  });
  const Spelling in_brackets = [](const Setting& setting) { return '<' + setting.name + '>'; };
  EXPECT_EQ(result.details()["solver_error"]["message"].text(), "raise --timeout");
  EXPECT_THAT(result.text(in_brackets), HasSubstr("don't 'use `x`"));
  EXPECT_THAT(result.formatted(Format::json, in_brackets),
              AllOf(HasSubstr("raise <timeout>"), HasSubstr("use `x`")));
  EXPECT_THAT(result.formatted(Format::junit, in_brackets),
              AllOf(HasSubstr("raise &#60;timeout&#62;"), HasSubstr("use `x`")));
}

TEST(Result, KeepsAJobThatOnlyRemarks) {
  const Result result = kept([](const Output& output) {
    output.remarks.get() << spelled("Try `quick`.", output.spelling);
  });
  EXPECT_EQ(Result::from_bytes(result.to_bytes()).text(), "Try --quick.");
  EXPECT_TRUE(result.columns().empty());
  EXPECT_TRUE(result.details().members().empty());
}

TEST(Result, KeepsEveryBitOfItsNumbers) {
  for_all([] {
    const Probability number =
        Probability::scaled(any_magnitude(1e-3, 1e3), any_between(-1'000'000, 2'000));
    const std::int64_t whole = any_between(-1'000'000'000'000'000'000, 1'000'000'000'000'000'000);
    const Result result = kept([&](const Output& output) {
      using namespace report_detail;
      Document document(output, {"test", {}}, {1});
      document.add(kAll, {{"number", number}});
      document.finish({{"whole", integer(whole)}});
    });
    const Result copy = Result::from_bytes(result.to_bytes());
    return std::get<std::vector<Probability>>(copy.columns().at(0).values) == std::vector{number} &&
           copy.details()["whole"].whole() == whole;
  });
}

TEST(Result, RefusesBytesThatAreCutOrChanged) {
  const std::string bytes = run({"exact", {}, {1, 0, 0, 0}}).to_bytes();
  std::string changed = bytes;
  changed[bytes.size() / 2] ^= 1;
  for (const std::string& damaged : {std::string(), bytes.substr(0, 5), bytes.substr(1), changed})
    EXPECT_THAT(refusal([&] { return Result::from_bytes(damaged); }), HasSubstr("damaged"));
}

}  // namespace
}  // namespace knightwalk::test
