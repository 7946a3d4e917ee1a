#include <fmt/format.h>

#include <algorithm>

#include "knightwalk/base/errors.hpp"
#include "knightwalk/stats/binomial_p_value.hpp"
#include "report/src/rounding.hpp"
#include "report/src/web/validation_page.hpp"
#include "report/src/writers/trial_output.hpp"

namespace knightwalk::report_detail {
namespace {

// P-values and detectable errors use the system's log and exp, whose last digits vary by machine.
constexpr int kStatisticDigits = 4;

/// What one method says of one answer.
struct EvidenceRow {
  const Case& problem;
  Probability got;
  Certainty certainty = Certainty::uncertain;
  const Evidence& evidence;
  Probability scale{};
};

/// To the digits that the evidence supports.
std::string estimate_text(const EvidenceRow& row) {
  const Probability value = row.evidence.estimate;
  if (row.certainty != Certainty::uncertain) return to_string(value, 6);
  const bool is_total = row.problem.quantity().is_total();
  if (value.is_zero() && !is_total) return "-";
  // An error is detectable from about three times the half-width of a 95% interval.
  const double half_width = std::min(0.9, row.evidence.detectable.to_double() / 3);
  if (is_total)
    return rounded(value, value - row.scale * half_width, value + row.scale * half_width).estimate;
  return rounded(value, value * (1 - half_width), value * (1 + half_width)).estimate;
}

Table<EvidenceRow> evidence_columns(const Cases& cases) {
  const auto survivors = [](const EvidenceRow& row) {
    return !row.evidence.counts_survivors ? Value() : row.evidence.tally.survivors;
  };
  const auto p_value_text = [](const EvidenceRow& row) {
    const double p_value = row.evidence.p_value;
    return fmt::format("{}{:.2g}", p_value == kSmallestPValue ? "<" : "", p_value);
  };
  const auto shown = [](auto part, int digits) {
    return [=](const EvidenceRow& row) { return significant(row.evidence.*part, digits); };
  };
  return with_case<EvidenceRow>(
      case_columns(cases),
      {{"got", {kPage}, [](auto& r) { return significant(r.got, 12); }},
       {"estimate", {kPage}, shown(&Evidence::estimate, 8)},
       {"method", {kAll, 10}, [](auto& r) { return r.evidence.method.name(); }},
       {"exact", {kData}, &EvidenceRow::got},
       {"log10", kLog10, [](auto& r) { return log10_of(r.problem, r.got); }},
       {"answer", {kPlain, 17}, [](auto& r) { return significant(r.got, 12); }},
       {"estimate", {kData}, [](auto& r) { return r.evidence.estimate; }},
       {"estimate", {kPlain, 16}, estimate_text},
       {"walks", {kData}, [](auto& r) { return r.evidence.tally.walks; }},
       {"survivors", {kData}, survivors},
       {"p_value", {kData}, shown(&Evidence::p_value, kStatisticDigits)},
       {"p_value", {kPage}, shown(&Evidence::p_value, 2)},
       {"p-value", {kPlain, 8}, p_value_text},
       {"detectable", {kData}, shown(&Evidence::detectable, kStatisticDigits)},
       {"detectable", {kPlain}, [](auto& r) { return error_text(r.evidence.detectable); }},
       {"scale", scale_style(cases), &EvidenceRow::scale},
       {"undecided", undecided_style(cases.outline()),
        [](auto& r) { return undecided_of(r.evidence.undecided); }},
       {"verdict", {kData | kPlain}, [](auto& r) {
          return name_in(kOutcomes, r.evidence.outcome);
        }}});
}

Value summary_of(const Verdict& verdict, double alpha) {
  const std::optional<Shortfall>& shortfall = verdict.shortfall;
  return object_of(
      {{"cases", verdict.cases},
       {"rejected", verdict.rejected},
       {"unresolved", verdict.unresolved},
       {"worst_detectable", significant(verdict.worst_detectable, kStatisticDigits)},
       {"resolve", Probability(verdict.resolve)},
       {"alpha", Probability(alpha)},
       {"only_squares", verdict.only_squares},
       {"missing", if_any(verdict.missing)},
       {"walks_needed", shortfall ? shortfall->walks_needed : std::nullopt},
       {"finest_resolve",
        shortfall ? significant(shortfall->finest_resolve, kStatisticDigits) : Value()}});
}

TrialOutput::Subjects validated(const Trial& trial, const ValidateOptions& options) {
  std::string text;
  for (const MethodBudget& budget : options.budgets)
    text.append(text.empty() ? ", by " : " and ").append(budget.method.name());
  auto subjects = TrialOutput::Subjects::of(trial, text);
  subjects.lists_none = kHtml;
  return subjects;
}

std::string settings_text(const Verdict& verdict, const ValidateOptions& options) {
  std::string text;
  for (const Effort& spent : verdict.effort) {
    const std::string walks =
        (spent.fewest_walks < spent.most_walks ? walks_text(spent.fewest_walks) + " to " : "") +
        walks_text(spent.most_walks);
    text +=
        fmt::format("{} by {} with {}", text.empty() ? "Simulated" : ", and", spent.method.name(),
                    spent.method->walks_are_per_run() ? "a population of " + walks
                                                      : walks + " walks from each start");
  }
  return fmt::format("{}{}Seed {}, alpha {}.\n", text, text.empty() ? "" : ". ", options.seed,
                     options.alpha);
}

class ValidationWriter final : public TrialWriter<JudgedCase, Verdict> {
 public:
  ValidationWriter(const Trial& trial, const ValidateOptions& options, const Output& output)
      : columns_(evidence_columns(trial.cases)),
        options_(options),
        out_(trial.cases, trial.show, validated(trial, options), output,
             {"validate", fields_of(columns_, kCsv), options.seed}, options.machine),
        lists_boards_(trial.show == Show::automatic && out_.document().wants(kHtml)),
        solver_(trial.solvers.front()) {
    if (trial.solvers.size() > 1) throw BadInput("a validation is of one solver; write each alone");
    if (out_.document().wants_page())
      page_ = std::make_shared<ValidationPage>(out_.cases(), options.alpha, output.sources);
  }

  void add(const JudgedCase& judged) override {
    const auto row_of = [&](const Evidence& evidence, Formats formats) {
      return fields_of(
          columns_, formats,
          EvidenceRow{judged.problem, judged.got, judged.certainty, evidence, judged.scale});
    };
    const auto rejection = [&] {
      const auto first = std::ranges::find(judged.evidence, Outcome::fail, &Evidence::outcome);
      return row_of(first != judged.evidence.end() ? *first : Evidence(), kPage);
    };
    if (page_) page_->add(judged, rejection);
    if (page_ || lists_boards_) boards_.add(judged);
    out_.add(judged.problem, judged.outcome, [&](Formats formats) {
      std::vector<Fields> rows;
      for (const Evidence& evidence : judged.evidence) {
        if (!evidence.is_missing()) rows.push_back(row_of(evidence, formats));
      }
      return rows;
    });
  }

  [[nodiscard]] bool needs_passed() const override { return lists_boards_ || out_.needs_passed(); }

  void conclude(const Verdict& verdict) override {
    out_.conclude(verdict.outcome, solver_.notes(), verdict.solver_error);
    verdict_ = verdict;
  }

  void abandon(const SolverError& error) override { out_.abandon(error); }

  void finish() override {
    Document& document = out_.document();
    const std::string text = verdict_message(verdict_, solver_.name());
    const std::string settings = settings_text(verdict_, options_);
    const std::vector<Fields> boards = boards_.rows();
    for (const Fields& row : boards) document.add(lists_boards_ ? kHtml : 0, row);
    out_.finish(
        out_.judgement(verdict_.outcome, text + settings),
        {{"summary", summary_of(verdict_, options_.alpha)}, {"first_failure", first_failure()}});
    document.remark(population_warning(verdict_), kJson);
    if (!page_) return;
    document.add_page(
        "validation",
        [=, page = page_, judgement = out_.judgement(verdict_.outcome, text), verdict = verdict_] {
          return page->page(judgement, verdict, settings, boards);
        });
  }

 private:
  [[nodiscard]] Value first_failure() const {
    if (!verdict_.first_failure) return null();
    const Failure& failure = *verdict_.first_failure;
    const EvidenceRow row{failure.problem, failure.got, failure.certainty, failure.evidence,
                          failure.scale};
    return object_of(
        joined(fields_of(columns_, kJson, row), {{"expected", failure.expected},
                                                 {"got", failure.got},
                                                 {"replay", failure.replay},
                                                 {"passes_alone", failure.passes_alone},
                                                 {"looks_random", failure.looks_random}}));
  }

  Table<EvidenceRow> columns_;
  ValidateOptions options_;
  TrialOutput out_;
  /// A table for a paper sums up the boards, unless cases are asked for.
  bool lists_boards_;
  BoardTable boards_;
  Solver solver_;
  std::shared_ptr<ValidationPage> page_;
  Verdict verdict_;
};

}  // namespace
}  // namespace knightwalk::report_detail

auto knightwalk::validation_writer(const Trial& trial, const ValidateOptions& options,
                                   const Output& output) -> TrialWriterPtr<JudgedCase, Verdict> {
  return std::make_unique<report_detail::ValidationWriter>(trial, options, output);
}
