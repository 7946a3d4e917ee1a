#include <fmt/format.h>

#include <algorithm>

#include "knightwalk/report/verdict_text.hpp"
#include "report/src/web/trial_page.hpp"
#include "report/src/writers/check_columns.hpp"
#include "report/src/writers/trial_output.hpp"

namespace knightwalk::report_detail {
namespace {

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
    sum_.cases = std::max(sum_.cases, verdict.cases);
    sum_.rejected += verdict.rejected;
    sum_.blind = std::max(sum_.blind, verdict.blind);
    if (verdict.rounded.count > 0) sum_.rounded = verdict.rounded;
    if (verdict.first_failure && first_failure_.wants(verdict.first_failure->problem))
      first_failure_.add(verdict.first_failure->problem, failure_json(columns_, verdict, solver()));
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
    const Value first = failures.empty() ? literal("null") : failures.front().second;
    out_.finish(outcome, text_, {{"summary", summary_json(sum_, all)}, {"first_failure", first}});
    if (page_)
      out_.write("check", page_->page(outcome, options_, headline() + text_, out_.warnings()));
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
  std::optional<TrialPage> page_;
  std::string text_;
  /// Only its counts.
  CheckVerdict sum_;
  Smallest<Value> first_failure_{1};
};

}  // namespace
}  // namespace knightwalk::report_detail

auto knightwalk::check_writer(const Trial& trial, const CheckOptions& options, const Output& output)
    -> TrialWriterPtr<CheckedCase, CheckVerdict> {
  return std::make_unique<report_detail::CheckWriter>(trial, options, output);
}
