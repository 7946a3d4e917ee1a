// Checks against the exact answers: of one solver case by case, or of several in a table.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>

#include "knightwalk/base/text.hpp"
#include "report/src/web/curves.hpp"
#include "report/src/web/trial_page.hpp"
#include "report/src/writers/grades.hpp"

namespace knightwalk::report_detail {
namespace {

Outcome outcome_of(bool passed) { return passed ? Outcome::pass : Outcome::fail; }

struct CheckedRow : CheckedCase {
  const Solver& solver;
};

Table<CheckedRow> checked_columns(const Trial& trial) {
  // What the solver said, which may be a word. A negative number must not be escaped as a formula.
  const auto answer = [](const CheckedRow& row) {
    if (std::isfinite(row.got.mantissa())) return Value(row.got);
    return Value(row.solver.notes().answer_text(row.problem, row.got));
  };
  const auto method = [](const CheckedRow& row) {
    return row.solver.method() ? name_in(kExactMethods, *row.solver.method()) : "";
  };
  const bool any_built_in = std::ranges::any_of(
      trial.solvers, [](const Solver& solver) { return solver.method().has_value(); });
  return with_case<CheckedRow>(
      case_columns(trial.cases),
      {{"got", {kPage}, answer},
       {"expected", {kAll, 23}, &CheckedRow::expected},
       {"log10", kLog10, [](auto& r) { return log10_of(r.problem, r.expected); }},
       {"got", {kData}, &CheckedRow::got},
       {"got", {kPlain, 23}, answer},
       {"scale", scale_style(trial.cases), &CheckedRow::scale},
       {"verdict",
        {kData | kPlain},
        [](auto& r) { return name_in(kOutcomes, outcome_of(r.passed)); }},
       {"method", {any_built_in ? kData : 0}, method},
       {"method", {trial.solvers.size() > 1 ? kPlain : 0}, method}});
}

Value check_summary(const CheckVerdict& verdict, const Cases& cases) {
  const RoundedAnswers& rounded = verdict.rounded;
  return object_of(
      {{"cases", verdict.cases},
       {"rejected", verdict.rejected},
       {"blind", verdict.blind},
       {"only_squares", cases.has_only_squares()},
       {"as_written", if_any(rounded.count)},
       {"fewest_digits", rounded.count > 0 ? integer(rounded.fewest_digits) : Value()}});
}

/// For a verdict that has a failure.
Value check_failure(const Table<CheckedRow>& columns, const CheckVerdict& verdict,
                    const Solver& solver) {
  const CheckFailure& failure = *verdict.first_failure;
  const Diagnosis& diagnosis = verdict.diagnosis;
  const std::optional<int> decimals = diagnosis.rounded_to_decimals;
  std::vector<std::string> names;
  names.reserve(diagnosis.likely_mistakes.size());
  for (const Bug bug : diagnosis.likely_bugs) names.emplace_back(name_in(kBugs, bug));
  for (std::size_t i = names.size(); i < diagnosis.likely_mistakes.size(); ++i)
    names.push_back(diagnosis.likely_mistakes[i].name);
  const CheckedRow row{{failure.problem, failure.expected, failure.got}, solver};
  return object_of(joined(fields_of(columns, kJson, row),
                          {{"fraction", failure.fraction},
                           {"replay", failure.replay},
                           {"passes_alone", failure.passes_alone},
                           {"looks_random", failure.looks_random},
                           {"patterns", list_of(diagnosis.patterns)},
                           {"rounded_to_decimals", decimals ? integer(*decimals) : Value()},
                           {"passes_as_written", diagnosis.passes_as_written},
                           {"likely_bugs", list_of(names)}}));
}

/// How closely each answer was held, as a sentence.
std::string check_sensitivity(const CheckOptions& options, const Cases& cases) {
  const std::string opening = "Each answer was held against the proven value";
  if (options.as_written) return opening + " only to the digits that it shows.";
  const std::string caught =
      fmt::format("{}, so any relative error above {} was caught", opening, options.tolerance);
  const Quantity& quantity = cases.grids().front().quantity;
  const std::string scale = can_cancel(quantity) ? ' ' + scale_sentence() : "";
  if (options.abs_tolerance <= 0)
    return caught + (quantity.is_total() ? '.' + scale : ", however rare the case.");
  return fmt::format(
      "{}, unless it was under {} in all. Where the value is smaller than that, an answer of 0 "
      "passes.{}",
      caught, options.abs_tolerance, scale);
}

/// Sums up the verdicts of several solvers as one.
class CheckWriter final : public TrialWriter<CheckedCase, CheckVerdict> {
 public:
  CheckWriter(const Trial& trial, const CheckOptions& options, const Output& output)
      : columns_(checked_columns(trial)),
        options_(options),
        solvers_(trial.solvers),
        out_(trial.cases, trial.show, TrialOutput::Subjects::of(trial), output,
             {"check", fields_of(columns_, kCsv)}, options.machine) {
    if (out_.document().wants_page()) page_ = std::make_shared<TrialPage>(out_.cases());
  }

  void add(const CheckedCase& checked) override {
    const auto row = [&](Formats formats) {
      return fields_of(columns_, formats, CheckedRow{checked, solver()});
    };
    if (page_) {
      const double error = relative_error(checked.got, checked.expected, checked.scale);
      page_->add(checked.problem, outcome_of(checked.passed),
                 checked.expected.is_zero() ? 0 : std::min(1.0, error), error,
                 [&] { return row(kPage); });
      if (out_.subject() == 0)
        page_->add_values([&] { return std::vector<Fields>(1, row(kPage)); });
    }
    out_.add(checked.problem, outcome_of(checked.passed),
             [&](Formats formats) { return std::vector<Fields>(1, row(formats)); });
  }

  void conclude(const CheckVerdict& verdict) override {
    text_ += verdict_message(verdict, solver().name());
    sum_.cases = std::max(sum_.cases, verdict.cases);
    sum_.rejected += verdict.rejected;
    sum_.blind = std::max(sum_.blind, verdict.blind);
    if (verdict.rounded.count > 0) sum_.rounded = verdict.rounded;
    if (verdict.first_failure && first_failure_.wants(verdict.first_failure->problem))
      first_failure_.add(verdict.first_failure->problem,
                         check_failure(columns_, verdict, solver()));
    out_.conclude(outcome_of(verdict.passed()), solver().notes(), verdict.solver_error);
  }

  void abandon(const SolverError& error) override { out_.abandon(error); }

  void finish() override {
    const Cases& all = out_.cases();
    const Outcome outcome = outcome_of(sum_.rejected == 0);
    if (options_.fail_fast && sum_.rejected > 0 && sum_.cases < all.count()) {
      text_ += fmt::format("It stopped at the first failure, with {} left.\n",
                           counted(all.count() - sum_.cases, "case"));
    }

    const auto& failures = first_failure_.entries();
    const Value first = failures.empty() ? null() : failures.front().second;
    out_.finish(out_.judgement(outcome, text_),
                {{"summary", check_summary(sum_, all)}, {"first_failure", first}});
    if (!page_) return;
    const Grid outline = all.outline();
    const Case shown{
        outline.models.back(), Start::uniform(), {outline.steps.longest(), outline.quantity}};
    const Page opening = page_->opening(out_.judgement(outcome, headline() + text_),
                                        {check_sensitivity(options_, all)});
    out_.document().add_page("check", [=, trial = page_, is_alone = solvers_.size() == 1,
                                       sources = out_.document().sources()] {
      Page page = opening;
      page.add(trial->map("largest relative error", "no error"));
      trial->close(page, shown, sources);
      page.add(trial->values(is_alone ? "The solver's answers, and the exact values."
                                      : "The first solver's answers, and the exact values."));
      return page;
    });
  }

 private:
  [[nodiscard]] const Solver& solver() const { return solvers_[out_.subject()]; }

  /// Empty for one solver, whose own verdict heads the page.
  [[nodiscard]] std::string headline() const {
    const std::size_t solvers = solvers_.size();
    if (solvers == 1) return {};
    if (sum_.rejected > 0)
      return fmt::format("FAIL: the solvers give {}.\n", counted(sum_.rejected, "wrong answer"));
    return fmt::format("PASS: all {} solvers are right in {}.\n", solvers,
                       counted(sum_.cases, "case"));
  }

  Table<CheckedRow> columns_;
  CheckOptions options_;
  std::vector<Solver> solvers_;
  TrialOutput out_;
  std::shared_ptr<TrialPage> page_;
  std::string text_;
  /// Only its counts.
  CheckVerdict sum_;
  Smallest<Value> first_failure_{1};
};

struct GradeRow {
  const Solver& solver;
  const CheckVerdict& verdict;

  [[nodiscard]] std::string name() const {
    const auto* const solution = std::get_if<SolutionSpec>(&solver.spec());
    return solution != nullptr ? solution->path : solver.name();
  }
  [[nodiscard]] Outcome outcome() const {
    return verdict.cases == 0 ? Outcome::inconclusive : outcome_of(verdict.passed());
  }
};

std::string likely_mistake(const GradeRow& row) {
  const std::optional<CheckFailure>& failure = row.verdict.first_failure;
  if (!failure) return {};
  const Diagnosis& diagnosis = row.verdict.diagnosis;
  std::vector<std::string> mistakes;
  mistakes.reserve(diagnosis.likely_mistakes.size());
  for (const LikelyMistake& mistake : diagnosis.likely_mistakes)
    mistakes.push_back(mistake.description);
  if (!mistakes.empty()) return fmt::format("{}", fmt::join(mistakes, ", or "));
  if (diagnosis.rounded_to_decimals || diagnosis.passes_as_written)
    return "its answers are rounded";
  if (failure->looks_random) return "it samples at random";
  return failure->passes_alone ? "it keeps something from earlier cases" : "";
}

Fields grade_fields(const GradeRow& row) {
  const CheckVerdict& verdict = row.verdict;
  const CheckFailure failure = verdict.first_failure.value_or(CheckFailure());
  const Case& problem = failure.problem;
  const auto if_failed = [&](const Value& value) {
    return verdict.first_failure ? value : Value();
  };
  const std::string mistake = likely_mistake(row);
  return {{"name", row.name(), {kGradeData.formats | kJson}},
          {"solution", on_one_line(row.name()), kGradeShown},
          {"verdict", name_in(kOutcomes, row.outcome())},
          {"cases", verdict.cases, kGradeData},
          {"rejected", verdict.rejected, kGradeData},
          {"wrong",
           verdict.rejected > 0 ? fmt::format("{} of {}", verdict.rejected, verdict.cases) : "",
           kGradeShown},
          {"smallest failing case", if_failed(short_text(problem)), kGradeShown},
          {"likely mistake", with_breakdown(mistake, verdict.solver_error), kGradeShown},
          {"rows", if_failed(problem.model.extent()[0]), kGradeData},
          {"cols", if_failed(problem.model.extent()[1]), kGradeData},
          {"steps", if_failed(steps_of(problem)), kGradeData},
          {"start", if_failed(start_of(problem)), kGradeData},
          {"expected", if_failed(failure.expected), kGradeData},
          {"got", if_failed(failure.got), kGradeData},
          {"likely_mistake", mistake, {kGradeData.formats | kJson}},
          {"error", message(verdict.solver_error ? verdict.solver_error->what() : ""), kGradeData},
          {"replay", failure.replay, kGradeData},
          {"log10", log10_of(failure.expected), {.formats = kGradeData.formats, .added = 1}}};
}

/// One row for each of several solvers: its verdict, its smallest failing case and its likely
/// mistake.
GradeSheet grades_of(const Trial& trial, const CheckOptions& options,
                     std::span<const CheckVerdict> verdicts) {
  if (verdicts.empty() || verdicts.size() != trial.solvers.size())
    throw BadInput("give one verdict for each solver of the trial");
  const Table<CheckedRow> checked = checked_columns(trial);
  GradeSheet sheet{"check",
                   "solution",
                   "solvers",
                   trial.cases,
                   trial.label,
                   trial.solvers.front().notes().warnings,
                   check_sensitivity(options, trial.cases)};
  for (const CheckVerdict& verdict : verdicts) {
    const GradeRow row{trial.solvers[sheet.grades.size()], verdict};
    const Value failure =
        verdict.first_failure ? check_failure(checked, verdict, row.solver) : null();
    sheet.grades.push_back(
        {row.name(),
         row.outcome(),
         grade_fields(row),
         {{"summary", check_summary(verdict, trial.cases)}, {"first_failure", failure}},
         verdict_message(verdict, row.solver.name()),
         verdict.solver_error});
  }
  return sheet;
}

}  // namespace
}  // namespace knightwalk::report_detail

auto knightwalk::check_writer(const Trial& trial, const CheckOptions& options, const Output& output)
    -> TrialWriterPtr<CheckedCase, CheckVerdict> {
  return std::make_unique<report_detail::CheckWriter>(trial, options, output);
}

std::function<void(std::span<const knightwalk::CheckVerdict>)> knightwalk::grades_writer(
    const Trial& trial, const CheckOptions& options, const Output& output) {
  using namespace report_detail;
  const Opening opening{
      .command = "check",
      .columns = shown_in(kCsv, grade_fields({Solver(), {}})),
      .has_verdict = true,
      .leaves_out = !trial.solvers.empty() && !trial.solvers.front().notes().warnings.empty()};
  return [=, document = std::make_shared<Document>(output, with_question(opening, trial.cases),
                                                   options.machine)](
             std::span<const CheckVerdict> verdicts) {
    write_grades(*document, grades_of(trial, options, verdicts));
  };
}
