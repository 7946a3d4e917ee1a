// Checks against the exact answers: of one solver case by case, or of several in a table.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>

#include "knightwalk/base/text.hpp"
#include "report/src/verdicts.hpp"
#include "report/src/web/trial_page.hpp"
#include "report/src/writers/trial_output.hpp"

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
  const bool any_built_in =
      std::any_of(trial.solvers.begin(), trial.solvers.end(),
                  [](const Solver& solver) { return solver.method().has_value(); });
  return with_case<CheckedRow>(case_columns(trial.cases.outline()),
                               {{"got", {kPage}, answer},
                                {"expected", {kAll, 23}, &CheckedRow::expected},
                                {"log10", kLog10, [](auto& r) { return log10_of(r.expected); }},
                                {"got", {kData}, &CheckedRow::got},
                                {"got", {kPlain, 23}, answer},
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

/// Sums up the verdicts of several solvers as one.
class CheckWriter final : public TrialWriter<CheckedCase, CheckVerdict> {
 public:
  CheckWriter(const Trial& trial, const CheckOptions& options, const Output& output)
      : columns_(checked_columns(trial)),
        options_(options),
        solvers_(trial.solvers),
        out_(trial.cases, trial.show, TrialOutput::Subjects::of(trial), output,
             {"check", fields_of(columns_, kCsv)}, options.machine) {
    if (out_.document().wants_page())
      page_ = std::make_shared<TrialPage>(out_.cases(), output.sources);
  }

  void add(const CheckedCase& checked) override {
    const auto row = [&](Formats formats) {
      return fields_of(columns_, formats, CheckedRow{checked, solver()});
    };
    if (page_) page_->add(checked, [&] { return row(kPage); });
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
    out_.document().add_page(
        "check", [sample = page_, judgement = out_.judgement(outcome, headline() + text_),
                  sensitivity = check_sensitivity(options_)] {
          return sample->page(judgement, sensitivity);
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

std::string how_it_broke(const GradeRow& row) {
  const std::optional<SolverError>& error = row.verdict.solver_error;
  if (!error) return {};
  if (error->cause() == SolverError::Cause::build) return "it could not be built";
  if (error->cause() == SolverError::Cause::unreadable) return "its output cannot be read";
  return error->cause() == SolverError::Cause::time_out ? "it is too slow, or hangs" : "it crashed";
}

Table<GradeRow> grade_columns() {
  const auto of_failure = [](auto part) {
    return [part](const GradeRow& row) {
      return row.verdict.first_failure ? Value(part(*row.verdict.first_failure)) : Value();
    };
  };
  const auto short_form = [](const CheckFailure& failure) { return short_text(failure.problem); };
  const auto remarks = [](const GradeRow& row) {
    const std::string mistake = likely_mistake(row);
    const std::string broke = how_it_broke(row);
    return mistake + (mistake.empty() || broke.empty() ? "" : "; later, ") + broke;
  };
  // A terminal would obey the control characters of a file's name.
  const auto shown_name = [](const GradeRow& row) {
    std::string name = row.name();
    std::replace_if(
        name.begin(), name.end(),
        [](char letter) { return static_cast<unsigned char>(letter) < ' '; }, ' ');
    return name;
  };
  constexpr Formats kFile = kCsv | kArrays | kHtmlCsv;
  constexpr Formats kShown = kText | kHtml;
  return {{"name", {kFile | kJson}, &GradeRow::name},
          {"solution", {kShown}, shown_name},
          {"verdict", {kAll}, [](auto& r) { return name_in(kOutcomes, r.outcome()); }},
          {"cases", {kFile}, [](auto& r) { return r.verdict.cases; }},
          {"rejected", {kFile}, [](auto& r) { return r.verdict.rejected; }},
          {"wrong",
           {kShown},
           [](auto& r) {
             return r.verdict.rejected > 0
                        ? fmt::format("{} of {}", r.verdict.rejected, r.verdict.cases)
                        : "";
           }},
          {"smallest failing case", {kShown}, of_failure(short_form)},
          {"likely mistake", {kShown}, remarks},
          {"rows", {kFile}, of_failure([](auto& f) { return f.problem.model.extent()[0]; })},
          {"cols", {kFile}, of_failure([](auto& f) { return f.problem.model.extent()[1]; })},
          {"steps", {kFile}, of_failure([](auto& f) {
             return f.problem.horizon().is_ever() ? Value(Probability(HUGE_VAL))
                                                  : f.problem.steps();
           })},
          {"start", {kFile}, of_failure([](auto& f) { return to_string(f.problem.start); })},
          {"expected", {kFile}, of_failure([](auto& f) { return f.expected; })},
          {"got", {kFile}, of_failure([](auto& f) { return f.got; })},
          {"likely_mistake", {kFile | kJson}, likely_mistake},
          {"error",
           {kFile},
           [](auto& r) {
             return r.verdict.solver_error ? message(r.verdict.solver_error->what()) : Value();
           }},
          {"replay", {kFile}, of_failure([](auto& f) { return f.replay; })},
          {"log10", {.formats = kFile, .added = 1}, of_failure([](auto& f) {
             return log10_of(f.expected);
           })}};
}

/// All that a check of it alone would say.
std::string details_of(const GradeRow& row) {
  const std::optional<SolverError>& error = row.verdict.solver_error;
  return verdict_message(row.verdict, row.solver.name()) +
         (error ? errors_text("solution", *error) : "");
}

/// One row for each of several solvers: its verdict, its smallest failing case and its likely
/// mistake.
class GradeWriter {
 public:
  GradeWriter(Trial trial, const CheckOptions& options, const Output& output)
      : trial_(std::move(trial)),
        options_(options),
        warnings_(trial_.solvers.empty() ? std::vector<std::string>()
                                         : trial_.solvers.front().notes().warnings),
        document_(output,
                  {.command = "check",
                   .columns = fields_of(columns_, kCsv),
                   .has_verdict = true,
                   .leaves_out = !warnings_.empty()},
                  options.machine) {}

  void write(std::span<const CheckVerdict> verdicts) {
    if (verdicts.empty() || verdicts.size() != trial_.solvers.size())
      throw BadInput("give one verdict for each solver of the trial");
    rows_.clear();
    for (const CheckVerdict& verdict : verdicts)
      rows_.push_back({trial_.solvers[rows_.size()], verdict});
    document_.print(text_table(table(kText)));
    for (Fields& row : table(kFlat)) document_.add(kFlat, std::move(row));
    document_.finish({outcome(), headline() + '\n', warnings_}, junit(), {{"solvers", solvers()}});
    for (const GradeRow& row : rows_) {
      const std::optional<SolverError>& error = row.verdict.solver_error;
      if (!error) continue;
      const bool names_its_file = error->cause() == SolverError::Cause::build;
      document_.remark(
          fmt::format("{}{}.\n", names_its_file ? "" : in_quotes(row.name()) + ": ", error->what()),
          kText);
    }
    if (document_.wants_page()) document_.add_page("check", [whole = page()] { return whole; });
  }

 private:
  [[nodiscard]] std::uint64_t count(Outcome outcome) const {
    return std::count_if(rows_.begin(), rows_.end(),
                         [&](const GradeRow& row) { return row.outcome() == outcome; });
  }

  [[nodiscard]] Outcome outcome() const {
    if (count(Outcome::fail) > 0) return Outcome::fail;
    return count(Outcome::inconclusive) > 0 ? Outcome::inconclusive : Outcome::pass;
  }

  [[nodiscard]] std::string headline() const {
    const std::string_view word = outcome() == Outcome::inconclusive
                                      ? "INCONCLUSIVE"
                                      : (outcome() == Outcome::pass ? "PASS" : "FAIL");
    return fmt::format("{}: of {} on {}, {} passed, {} failed, and {} gave no verdict.", word,
                       counted(rows_.size(), "solution"), counted(trial_.cases.count(), "case"),
                       count(Outcome::pass), count(Outcome::fail), count(Outcome::inconclusive));
  }

  [[nodiscard]] std::vector<Fields> table(Formats formats) const {
    std::vector<Fields> table;
    table.reserve(rows_.size());
    for (const GradeRow& row : rows_) table.push_back(fields_of(columns_, formats, row));
    return table;
  }

  [[nodiscard]] Value solvers() const {
    const Table<CheckedRow> checked = checked_columns(trial_);
    std::vector<Fields> solvers = table(kJson);
    for (std::size_t i = 0; i < rows_.size(); ++i) {
      const CheckVerdict& verdict = rows_[i].verdict;
      solvers[i].push_back({"summary", check_summary(verdict, trial_.cases)});
      solvers[i].push_back({"first_failure", verdict.first_failure
                                                 ? check_failure(checked, verdict, rows_[i].solver)
                                                 : null()});
      if (verdict.solver_error)
        solvers[i].push_back({"solver_error", error_details(*verdict.solver_error, trial_.cases)});
    }
    return table_of(solvers);
  }

  [[nodiscard]] JUnit junit() const {
    JUnit junit("check", trial_.label.empty() ? "several solutions" : trial_.label, trial_.cases);
    for (const GradeRow& row : rows_) {
      const std::string details = details_of(row);
      junit.add_test(row.name(), row.outcome(), details.substr(0, details.find('\n')), details);
    }
    return junit;
  }

  [[nodiscard]] Page page() const {
    Page page{
        headline(),
        {check_sensitivity(options_),
         "It says nothing of other cases. A likely mistake is one that gives the same answers, and "
         "so only a guess."},
        outcome()};
    for (const std::string& warning : warnings_)
      page.limits.push_back(Judgement{outcome(), "", {warning}}.whole_text());
    for (const GradeRow& row : rows_) {
      if (row.outcome() != Outcome::pass)
        page.appendix += fmt::format("{}{}\n{}", page.appendix.empty() ? "" : "\n",
                                     verbatim(row.name()), details_of(row));
    }
    page.sections.push_back({"solutions", "The solutions", "", table(kPage)});
    return page;
  }

  Table<GradeRow> columns_ = grade_columns();
  Trial trial_;
  CheckOptions options_;
  /// About the files that went unchecked.
  std::vector<std::string> warnings_;
  Document document_;
  std::vector<GradeRow> rows_;
};

}  // namespace
}  // namespace knightwalk::report_detail

auto knightwalk::check_writer(const Trial& trial, const CheckOptions& options, const Output& output)
    -> TrialWriterPtr<CheckedCase, CheckVerdict> {
  return std::make_unique<report_detail::CheckWriter>(trial, options, output);
}

std::function<void(std::span<const knightwalk::CheckVerdict>)> knightwalk::grades_writer(
    const Trial& trial, const CheckOptions& options, const Output& output) {
  return [writer = std::make_shared<report_detail::GradeWriter>(trial, options, output)](
             std::span<const CheckVerdict> verdicts) { writer->write(verdicts); };
}
