#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "knightwalk/report/verdict_text.hpp"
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
    return Value(row.solver.notes().answer_text(row.problem, row.got),
                 std::isfinite(row.got.mantissa()) ? Value::Kind::wide_number : Value::Kind::text);
  };
  const auto method = [](const CheckedRow& row) {
    return row.solver.method() ? name_in(kExactMethods, *row.solver.method()) : "";
  };
  const bool any_built_in =
      std::any_of(trial.solvers.begin(), trial.solvers.end(),
                  [](const Solver& solver) { return solver.method().has_value(); });
  return trial_columns<CheckedRow>(
      trial.cases, {{"got", {kPage}, answer},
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

/// Sums up the verdicts of several solvers as one.
class CheckWriter final : public TrialWriter<CheckedCase, CheckVerdict> {
 public:
  CheckWriter(const Trial& trial, const CheckOptions& options, const Output& output)
      : columns_(checked_columns(trial)),
        options_(options),
        solvers_(trial.solvers),
        out_(trial, output, {"check", fields_of(columns_, kCsv), options.machine}) {
    if (output.folder != nullptr) page_.emplace(out_.cases(), output.sources);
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
    text_ += verdict_text(verdict, solver().name());
    cases_ = std::max(cases_, verdict.cases);
    rejected_ += verdict.rejected;
    blind_ = std::max(blind_, verdict.blind);
    if (verdict.first_failure && first_failure_.wants(verdict.first_failure->problem))
      first_failure_.add(verdict.first_failure->problem, failure_json(verdict));
    out_.conclude(outcome_of(verdict.passed()), solver().notes(), verdict.solver_error);
  }

  void abandon(const SolverError& error) override { out_.abandon(error); }

  void finish() override {
    const Cases& all = out_.cases();
    const Outcome outcome = outcome_of(rejected_ == 0);
    if (options_.fail_fast && rejected_ > 0 && cases_ < all.count()) {
      text_ += fmt::format("It stopped at the first failure, with {} left.\n",
                           counted(all.count() - cases_, "case"));
    }
    const Fields summary{{"cases", cases_},
                         {"rejected", rejected_},
                         {"blind", blind_},
                         {"only_squares", !all.has_rectangles()}};
    const auto& failures = first_failure_.entries();
    const Value first = failures.empty() ? literal("null") : failures.front().second;
    out_.finish(outcome, text_, {{"summary", json_object(summary)}, {"first_failure", first}});
    if (page_)
      write_page(*out_.output().folder, "check",
                 page_->page(outcome, options_, headline() + text_));
  }

 private:
  [[nodiscard]] const Solver& solver() const { return solvers_[out_.subject()]; }

  [[nodiscard]] Value failure_json(const CheckVerdict& verdict) const {
    const CheckFailure& failure = *verdict.first_failure;
    const Diagnosis& diagnosis = verdict.diagnosis;
    const std::optional<int> decimals = diagnosis.rounded_to_decimals;
    std::vector<std::string> bugs;
    bugs.reserve(diagnosis.likely_bugs.size());
    for (const Bug bug : diagnosis.likely_bugs) bugs.emplace_back(name_in(kBugs, bug));
    const CheckedRow row{{failure.problem, failure.expected, failure.got}, solver()};
    return json_object(joined(fields_of(columns_, kJson, row),
                              {{"fraction", failure.fraction},
                               {"replay", failure.replay},
                               {"passes_alone", failure.passes_alone},
                               {"looks_random", failure.looks_random},
                               {"patterns", json_strings(diagnosis.patterns)},
                               {"rounded_to_decimals", decimals ? number(*decimals) : Value()},
                               {"likely_bugs", json_strings(bugs)}}));
  }

  /// Empty for one solver, whose own verdict heads the page.
  [[nodiscard]] std::string headline() const {
    const std::size_t solvers = solvers_.size();
    if (solvers == 1) return {};
    if (rejected_ > 0)
      return fmt::format("FAIL: the solvers give {}.\n", counted(rejected_, "wrong answer"));
    return fmt::format("PASS: all {} solvers are right in {}.\n", solvers, counted(cases_, "case"));
  }

  Table<CheckedRow> columns_;
  CheckOptions options_;
  std::vector<Solver> solvers_;
  TrialOutput out_;
  std::optional<TrialPage> page_;
  std::string text_;
  std::uint64_t cases_ = 0;
  std::uint64_t rejected_ = 0;
  std::uint64_t blind_ = 0;
  Smallest<Value> first_failure_{1};
};

}  // namespace
}  // namespace knightwalk::report_detail

auto knightwalk::check_writer(const Trial& trial, const CheckOptions& options, const Output& output)
    -> TrialWriterPtr<CheckedCase, CheckVerdict> {
  return std::make_unique<report_detail::CheckWriter>(trial, options, output);
}
