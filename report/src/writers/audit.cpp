#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>

#include "knightwalk/base/text.hpp"
#include "report/src/rounding.hpp"
#include "report/src/web/curves.hpp"
#include "report/src/writers/grades.hpp"

namespace knightwalk::report_detail {
namespace {

Table<AuditedCase> audited_columns(const Cases& cases) {
  using A = AuditedCase;
  const auto brief = [](auto part, int digits) {
    return [=](const A& row) { return significant(row.*part, digits); };
  };
  const auto in_text = [](auto part) {
    return [=](const A& row) {
      const std::optional<double> value = row.*part;
      return value ? fmt::format("{:.2f}", *value) : "-";
    };
  };
  // Statistics use the system's log and exp, whose last digits vary by machine.
  const auto in_data = [](auto part) { return [=](const A& row) { return real(row.*part, 4); }; };
  constexpr Formats kFull = kData | kPage;
  return with_case<A>(case_columns(cases),
                      {{"walks", {kFull}, &A::walks},
                       {"replicates", {kFull}, &A::replicates},
                       {"exact", {kData}, &A::exact},
                       {"exact", {kPlain | kPage, 11}, brief(&A::exact, 6)},
                       {"log10", kLog10, [](auto& r) { return log10_of(r.problem, r.exact); }},
                       {"estimate", {kData}, &A::estimate},
                       {"estimate", {kPlain | kPage, 11}, brief(&A::estimate, 6)},
                       {"z", {kFull}, in_data(&A::z)},
                       {"z", {kPlain, 8, Align::right}, in_text(&A::z)},
                       {"p_value", {kData | kHtmlCsv}, brief(&A::p_value, 4)},
                       {"detectable", {kFull}, brief(&A::detectable, 4)},
                       {"variance_ratio", {kFull}, in_data(&A::variance_ratio)},
                       {"variance", {kPlain, 8, Align::right}, in_text(&A::variance_ratio)},
                       {"correlation", {kFull}, in_data(&A::correlation)},
                       {"correlation", {kPlain, 11, Align::right}, in_text(&A::correlation)},
                       {"missed", {kFull}, &A::missed},
                       {"dependent", {kData}, &A::dependent},
                       {"verdict", {kAll}, [](auto& r) { return name_in(kOutcomes, r.outcome); }}});
}

TrialOutput::Subjects audited(const AuditTrial& trial) {
  constexpr std::uint64_t kFewCases = 12;
  return {.noun = "simulator",
          .names = {trial.name},
          .label = trial.label.empty() ? trial.name : trial.label,
          .leaves_out = !trial.notes->warnings.empty(),
          .lists_all = kData | kHtml | (trial.cases.count() <= kFewCases ? kText : 0)};
}

bool are_totals(const std::vector<AuditedCase>& cases) {
  return cases.front().problem.quantity().is_total();
}

constexpr auto kCaseAxis = "case, numbered as in the table";

/// Draws the plot without its empty series, and lists the marks. Nothing if there are none.
void add_figure(Page& page, Section section, Plot plot, std::string_view x_name,
                std::string_view y_name) {
  std::erase_if(plot.series, [](const Series& series) { return series.points.empty(); });
  for (const Series& series : plot.series) {
    if (series.style == Series::Style::dots)
      list_points(section, series.name, series.points, x_name, y_name);
  }
  if (section.data.empty()) return;
  section.svg = plot.svg();
  page.sections.push_back(std::move(section));
}

void add_bias_figure(Page& page, const std::vector<AuditedCase>& cases) {
  Series within{"within the band", Series::Style::dots, 0};
  Series beyond{"beyond it", Series::Style::dots, 1};
  Series upper{"what chance allows", Series::Style::dashed, -1};
  Series lower{"", Series::Style::dashed, -1};
  double number = 0;
  for (const AuditedCase& each : cases) {
    (std::abs(each.z) > each.z_limit ? beyond : within).points.push_back({++number, each.z});
    for (const double x : {number == 1 ? 0 : number - 0.5,
                           std::min(number + 0.5, static_cast<double>(cases.size()))}) {
      upper.points.push_back({x, each.z_limit});
      lower.points.push_back({x, -each.z_limit});
    }
  }
  add_figure(
      page,
      {"audit-bias", "Bias",
       fmt::format("The error of each case's mean, in standard errors. The band is that of {}.",
                   are_totals(cases)
                       ? "Bernstein's inequality, or of a t variable if the walks are dependent"
                       : "a normal or a t variable; counts are judged by the exact binomial test")},
      {kCaseAxis, Scale::linear, "standard errors", Scale::linear, {within, beyond, upper, lower}},
      "case", "z");
}

void add_spread_figure(Page& page, const std::vector<AuditedCase>& cases) {
  Series ratios{"measured", Series::Style::dots, 0};
  double number = 0;
  for (const AuditedCase& each : cases) {
    ++number;
    if (!each.variance_ratio) continue;
    const double ratio = *each.variance_ratio;
    const double reach = 2 * std::sqrt(2 / static_cast<double>(each.replicates - 1));
    ratios.points.push_back({number, ratio, ratio * std::max(0.0, 1 - reach), ratio * (1 + reach)});
  }
  // An invisible point keeps 0 on the axis, so that a small difference looks small.
  const Series origin{"", Series::Style::line, -1, {{0.0, 0.0}}};
  add_figure(
      page,
      {"audit-spread", "Spread",
       fmt::format("The variance of each case's runs, over that of independent walks. Bars are two "
                   "standard errors. An estimator that is no {} may rightly lie anywhere.",
                   are_totals(cases) ? "plain mean" : "count")},
      {kCaseAxis,
       Scale::linear,
       are_totals(cases) ? "variance over that of plain walks" : "variance over the binomial one",
       Scale::linear,
       {ratios, level_line("independent walks", 1.0, 0.0, number), origin}},
      "case", "variance_ratio");
}

void add_independence_figure(Page& page, const std::vector<AuditedCase>& cases) {
  constexpr std::size_t kMostPairs = 1000;
  Series pairs{"a run and the next", Series::Style::dots, 0};
  for (const AuditedCase& each : cases) {
    double mean = 0;
    for (const AuditedCase::Run& run : each.runs)
      mean += run.error / static_cast<double>(each.runs.size());
    // Rounding keeps runs that tie from seeming to scatter.
    const auto centred = [&](std::size_t i) {
      return std::round(1e4 * (each.runs[i].error - mean)) / 1e4;
    };
    for (std::size_t i = 1; i < each.runs.size() && pairs.points.size() < kMostPairs; ++i)
      pairs.points.push_back({centred(i - 1), centred(i)});
  }
  const Series frame{"", Series::Style::dashed, -1, {{-3.0, -3.0}, {3.0, 3.0}}};
  add_figure(page,
             {"audit-independence", "Independence",
              "Each run against the one with the next seed, in standard errors from their case's "
              "mean. Independent runs make a round cloud; runs that overlap or repeat follow the "
              "dashed diagonal."},
             {"a run", Scale::linear, "the run with the next seed", Scale::linear, {pairs, frame}},
             "run", "next_run");
}

void add_runs_figure(Page& page, const AuditedCase& shown) {
  const bool has_intervals = shown.missed.has_value();
  Series holding{has_intervals ? "holds the exact value" : "a run", Series::Style::dots, 0};
  Series missing{"misses it", Series::Style::dots, 1};
  double number = 0;
  for (const AuditedCase::Run& run : shown.runs) {
    const Interval ends = run.interval.value_or(Interval{run.error, run.error});
    (run.interval && !ends.contains(0) ? missing : holding)
        .points.push_back({++number, run.error, ends.low, ends.high});
  }
  add_figure(page,
             {"audit-runs", has_intervals ? "Coverage" : "Runs",
              fmt::format("{} of the {}, in the order of their seeds{}.",
                          shown.runs.size() < shown.replicates ? "The first runs" : "The runs",
                          case_in_message(shown.problem),
                          has_intervals ? ", each with the simulator's own interval" : "")},
             {"run",
              Scale::linear,
              "standard errors of one run",
              Scale::linear,
              {holding, missing, level_line("exact value", 0.0, 0.0, number)}},
             "run", "error");
}

/// `shown` are some of the verdict's cases, and `text` is the verdict in words.
Page audit_page(const std::vector<AuditedCase>& shown, const Table<AuditedCase>& columns,
                const AuditVerdict& verdict, double alpha, const std::string& text) {
  const std::size_t first_line = text.find('\n');
  Page page{text.substr(0, first_line), audit_limits(verdict), verdict.outcome,
            text.substr(first_line + 1)};
  page.limits.push_back(
      fmt::format("A correct simulator fails such an audit with a chance of at most {}.", alpha));
  if (shown.empty() ||
      (shown.size() == 1 && shown.front().p_value == 0 && shown.front().runs.empty())) {
    if (!shown.empty())
      page.limits = {
          "It needs no statistics where a reply is one that no simulator could rightly give."};
    return page;
  }
  if (shown.size() < verdict.cases)
    page.limits.push_back(
        fmt::format("This page shows {} of {}.", shown.size(), counted(verdict.cases, "case")));
  add_bias_figure(page, shown);
  add_spread_figure(page, shown);
  add_independence_figure(page, shown);
  const auto failed = std::ranges::find_if(shown, [&](const AuditedCase& each) {
    return verdict.first_failure && each.problem == verdict.first_failure->problem;
  });
  add_runs_figure(page, failed != shown.end() ? *failed : shown.front());

  Section table{"cases", "Cases", "z is the error of the mean in standard errors."};
  for (const AuditedCase& each : shown)
    table.data.push_back(
        joined({{"case", table.data.size() + 1}}, fields_of(columns, kPage, each)));
  page.sections.push_back(std::move(table));
  return page;
}

/// The members of JSON that follow the verdict.
Fields audit_details(const AuditVerdict& verdict, const AuditOptions& options, const Cases& cases) {
  std::vector<Fields> tests;
  tests.reserve(verdict.tests.size());
  for (const TestResult& result : verdict.tests) {
    tests.push_back({{"name", name_in(kAuditTests, result.test)},
                     {"verdict", name_in(kOutcomes, result.outcome)},
                     {"p_value", significant(result.p_value, 4)},
                     {"finding", message(result.finding)}});
  }
  const Fields summary{
      {"cases", verdict.cases},
      {"rejected", verdict.rejected},
      {"detectable", verdict.cases > 0 ? significant(verdict.detectable, 4) : Value()},
      {"runs", verdict.runs},
      {"dependent", verdict.dependent},
      {"resolve", Probability(options.resolve)},
      {"alpha", Probability(options.alpha)}};
  Value first_failure = null();
  if (const std::optional<AuditFailure>& failure = verdict.first_failure) {
    first_failure = object_of(joined(fields_of(case_columns(cases), kJson, failure->problem),
                                     {{"test", name_in(kAuditTests, failure->test)},
                                      {"expected", failure->expected},
                                      {"log10", log10_of(failure->problem, failure->expected)},
                                      {"got", failure->got},
                                      {"replay", failure->replay}}));
  }
  return {{"tests", table_of(tests)},
          {"likely_bugs", list_of(verdict.likely_bugs)},
          {"diagnosis", list_of(verdict.diagnosis)},
          {"summary", object_of(summary)},
          {"first_failure", first_failure}};
}

Fields audit_grade_fields(const std::string& name, const AuditVerdict& verdict) {
  std::vector<std::string_view> faults;
  for (const TestResult& result : verdict.tests) {
    if (!verdict.passed() && result.outcome == verdict.outcome)
      faults.push_back(name_in(kAuditTests, result.test));
  }
  const std::string tests = fmt::to_string(fmt::join(faults, ", "));
  const AuditFailure failure = verdict.first_failure.value_or(AuditFailure());
  const auto if_failed = [&](const Value& value) {
    return verdict.first_failure ? value : Value();
  };
  const std::string mistake = fmt::to_string(fmt::join(verdict.likely_mistakes, ", or "));
  const bool is_unrefuted = verdict.cases > 0 && !verdict.first_failure;
  std::string finding;
  if (verdict.passed()) {
    finding = fmt::format("bias under {}", error_text(verdict.detectable));
  } else if (verdict.first_failure && failure.test == AuditTest::bias) {
    const int digits = digits_to_tell_apart(failure.got, failure.expected, 3);
    finding = fmt::format("{} for {}", to_string(failure.got, digits),
                          to_string(failure.expected, digits));
  } else if (is_unrefuted) {
    finding = "the runs are too weak";
  }
  const std::optional<SolverError>& error = verdict.solver_error;
  return {{"name", name, {kGradeData.formats | kJson}},
          {"simulator", on_one_line(name), kGradeShown},
          {"verdict", name_in(kOutcomes, verdict.outcome)},
          {"tests", tests, {kGradeData.formats | kGradeShown.formats}},
          {"finding", finding, kGradeShown},
          {"likely mistake", with_breakdown(mistake, error), kGradeShown},
          {"cases", verdict.cases, kGradeData},
          {"rejected", verdict.rejected, kGradeData},
          {"runs", verdict.runs, kGradeData},
          {"detectable", is_unrefuted ? significant(verdict.detectable, 4) : Value(), kGradeData},
          {"failing_case", if_failed(short_text(failure.problem)), kGradeData},
          {"expected", if_failed(failure.expected), kGradeData},
          {"got", if_failed(failure.got), kGradeData},
          {"log10", log10_of(failure.expected), kGradeData},
          {"likely_mistake", mistake, {kGradeData.formats | kJson}},
          {"error", message(error ? error->what() : ""), kGradeData},
          {"replay", failure.replay, kGradeData}};
}

class AuditWriter final : public TrialWriter<AuditedCase, AuditVerdict> {
 public:
  AuditWriter(const AuditTrial& trial, const AuditOptions& options, const Output& output)
      : columns_(audited_columns(trial.cases)),
        trial_(trial),
        options_(options),
        out_(trial.cases, trial.show, audited(trial), output,
             {"audit", fields_of(columns_, kCsv), options.seed}, options.machine) {}

  void add(const AuditedCase& each) override {
    constexpr std::size_t kMostDrawn = 200;
    const std::size_t room = each.outcome == Outcome::fail ? 2 * kMostDrawn : kMostDrawn;
    if (out_.document().wants_page() && drawn_.size() < room) drawn_.push_back(each);
    out_.add(each.problem, each.outcome, [&](Formats formats) {
      return std::vector<Fields>(1, fields_of(columns_, formats, each));
    });
  }

  void conclude(const AuditVerdict& verdict) override {
    out_.conclude(verdict.outcome, *trial_.notes, verdict.solver_error);
    verdict_ = verdict;
  }

  void abandon(const SolverError& error) override { out_.abandon(error); }

  void finish() override {
    for (const TestResult& result : verdict_.tests) {
      // A test that a table is too small for does not stand in the way of its pass.
      if (!verdict_.passed() || result.outcome == Outcome::pass)
        out_.junit().add_test(std::string(name_in(kAuditTests, result.test)), result.outcome,
                              test_line(result));
    }
    const Judgement judgement =
        out_.judgement(verdict_.outcome, verdict_message(verdict_, trial_.name));
    out_.finish(judgement, audit_details(verdict_, options_, trial_.cases));
    out_.document().add_page("audit",
                             [drawn = std::move(drawn_), columns = columns_, verdict = verdict_,
                              alpha = options_.alpha, text = judgement.whole_text()] {
                               return audit_page(drawn, columns, verdict, alpha, text);
                             });
  }

 private:
  Table<AuditedCase> columns_;
  AuditTrial trial_;
  AuditOptions options_;
  TrialOutput out_;
  std::vector<AuditedCase> drawn_;
  AuditVerdict verdict_;
};

}  // namespace
}  // namespace knightwalk::report_detail

auto knightwalk::audit_writer(const AuditTrial& trial, const AuditOptions& options,
                              const Output& output) -> TrialWriterPtr<AuditedCase, AuditVerdict> {
  return std::make_unique<report_detail::AuditWriter>(trial, options, output);
}

std::function<void(std::span<const knightwalk::AuditVerdict>)> knightwalk::grades_writer(
    const AuditedClass& trial, const AuditOptions& options, const Output& output) {
  using namespace report_detail;
  const Opening opening{.command = "audit",
                        .columns = shown_in(kCsv, audit_grade_fields({}, {})),
                        .seed = options.seed,
                        .has_verdict = true,
                        .leaves_out = !trial.warnings.empty()};
  return [=, document = std::make_shared<Document>(output, with_question(opening, trial.cases),
                                                   options.machine)](
             std::span<const AuditVerdict> verdicts) {
    if (verdicts.empty() || verdicts.size() != trial.names.size())
      throw BadInput("give one verdict for each simulator of the class");
    GradeSheet sheet{
        "audit",
        "simulator",
        "simulators",
        trial.cases,
        "",
        trial.warnings,
        fmt::format("Each correct simulator fails with a chance of at most {}. A pass "
                    "states the relative bias that would have been caught nine times in ten.",
                    options.alpha)};
    for (const AuditVerdict& verdict : verdicts) {
      const std::string& name = trial.names[sheet.grades.size()];
      sheet.grades.push_back({name, verdict.outcome, audit_grade_fields(name, verdict),
                              audit_details(verdict, options, trial.cases),
                              verdict_message(verdict, "the simulator"), verdict.solver_error});
    }
    write_grades(*document, sheet);
  };
}
