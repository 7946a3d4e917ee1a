#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <memory>
#include <set>

#include "base/src/stopwatch.hpp"
#include "knightwalk/library/commands.hpp"
#include "report/src/checked_write.hpp"
#include "report/src/converge_fields.hpp"
#include "report/src/converge_text.hpp"
#include "report/src/json_writer.hpp"
#include "report/src/missing_work.hpp"
#include "report/src/rounding.hpp"
#include "report/src/text_table.hpp"
#include "report/src/web/converge_page.hpp"
#include "report/src/web/plot.hpp"

namespace knightwalk {

using namespace base_detail;

namespace {

Fields joined(Fields first, const Fields& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

std::string json_list(const std::vector<std::string>& items) {
  return fmt::format("[\n    {}]", fmt::join(items, ",\n    "));
}

void write_table(std::ostream& out, const std::vector<std::string>& headings,
                 const std::vector<std::vector<std::string>>& rows) {
  std::vector<TextTable::Column> columns;
  for (const std::string& heading : headings) {
    std::size_t width = 0;
    for (const auto& row : rows) width = std::max(width, row[columns.size()].size());
    columns.push_back({heading, width});
  }
  TextTable table(out, columns);
  for (const auto& row : rows) table.add(row);
}

void write_convergence(std::ostream& out, const Convergence& found,
                       const ConvergeOptions& options) {
  write_checked(
      out, fmt::format("Method {} for the {}, which is {}.\n", name_in(kSimMethods, found.method),
                       to_string(found.problem), to_string(found.exact, 6)));
  std::vector<std::vector<std::string>> rows;
  rows.reserve(found.budgets.size());
  for (const BudgetResult& budget : found.budgets) rows.push_back(BudgetCells::of(budget));
  write_table(out, {BudgetCells::kHeadings.begin(), BudgetCells::kHeadings.end()}, rows);
  for (const std::string& sentence :
       {slope_sentence(found), coverage_sentence(found, options.confidence),
        precision_sentence(found, options)}) {
    if (!sentence.empty()) write_checked(out, sentence + '\n');
  }
  write_checked(out, "\n");
}

/// The relative RMSE that a second of replicates at the largest budget would average down to.
std::optional<double> error_per_second(const Convergence& found) {
  const BudgetResult& last = found.budgets.back();
  return last.unfit.empty() ? std::optional(last.relative_rmse.value * std::sqrt(last.seconds))
                            : std::nullopt;
}

/// The results side by side. Their times differ from run to run, and so stand apart.
class Comparison {
 public:
  void add(const Convergence& found, const Fields& problem) {
    constexpr std::size_t kMostListed = 10'000;
    if (count_++ < kMostLooks) first_.push_back(found);
    if (count_ > kMostListed) return;
    const std::string method(name_in(kSimMethods, found.method));
    const auto text = [](std::optional<double> value) {
      return value ? fmt::format("{:.3g}", *value) : "-";
    };
    const std::vector<std::string> cells{to_string(found.problem.board),
                                         to_string(found.problem.start),
                                         std::to_string(found.problem.steps), method};
    per_walk_.emplace_back(cells).push_back(text(found.error_per_walk));
    per_second_.emplace_back(cells).push_back(text(error_per_second(found)));
    timings_.push_back(json_object(joined(
        problem, {text_field("method", method), count_field("walks", found.budgets.back().walks),
                  statistic_field("seconds", found.budgets.back().seconds),
                  statistic_field("error_per_second", error_per_second(found))})));
  }

  void write_per_walk(std::ostream& out) const {
    if (count_ < 2) return;
    write_table(out, {"board", "start", "steps", "method", "error per walk"}, per_walk_);
    write_checked(out, "\n");
  }

  void write_per_second(std::ostream& out) const {
    if (count_ > 1)
      write_table(out, {"board", "start", "steps", "method", "error per second"}, per_second_);
  }

  [[nodiscard]] std::string timings_json() const { return json_list(timings_); }
  [[nodiscard]] std::uint64_t count() const { return count_; }
  [[nodiscard]] const std::vector<Convergence>& first() const { return first_; }

 private:
  std::uint64_t count_ = 0;
  std::vector<Convergence> first_;
  std::vector<std::vector<std::string>> per_walk_;
  std::vector<std::vector<std::string>> per_second_;
  std::vector<std::string> timings_;
};

}  // namespace

bool report_convergence(const Grid& grid, const ConvergeOptions& options, const Output& output,
                        const Progress& progress) {
  const Stopwatch stopwatch;
  const ProblemFields problem_fields(grid);
  std::unique_ptr<CaseWriter> writer;
  if (output.format != Format::text) {
    writer = case_writer(
        output, "converge", {count_field("seed", options.seed)},
        problem_fields({}, joined(convergence_fields({}, options, ""), budget_fields({}, {}))));
  }
  Comparison comparison;
  const auto write = [&](const Convergence& found) {
    comparison.add(found, problem_fields(found.problem, {}));
    if (!writer) return write_convergence(output.results, found, options);
    const bool is_json = output.format == Format::json;
    const Fields fields =
        problem_fields(found.problem, convergence_fields(found, options, is_json ? "null" : ""));
    std::vector<std::string> budgets;
    for (const BudgetResult& budget : found.budgets) {
      budgets.push_back(json_object(budget_fields(budget, found.exact)));
      if (!is_json) writer->add(joined(fields, budget_fields(budget, found.exact)));
    }
    if (is_json) writer->add(joined(fields, {literal_field("budgets", json_list(budgets))}));
  };
  converge(grid, options, write, progress);

  std::set<SimMethod> methods;
  for (const MethodBudget budget : options.budgets) methods.insert(chosen_method(budget.method));
  const MissingWork missing{comparison.count(), count_cases(grid) * methods.size()};
  // Work that came from a store took no time here.
  const bool is_timed = options.dispatcher == nullptr;
  if (writer) {
    writer->finish(missing.summary(), {stopwatch.seconds(), options.machine,
                                       is_timed ? comparison.timings_json() : ""});
    output.remarks.get() << missing.line();
  } else {
    comparison.write_per_walk(output.results);
    write_checked(
        output.results,
        fmt::format(
            "{}{} at each budget, {} intervals, seed {}.\n{}",
            missing.given > 0
                ? "Bias, RMSE and width are shares of the exact value; +- is one standard error.\n"
                : "",
            counted(options.replicates, "replicate"), percent_text(options.confidence),
            options.seed, missing.line()));
  }
  flush_checked(output.results);
  if (!writer && is_timed) comparison.write_per_second(output.remarks);
  const auto whole_page = [&] {
    return converge_page(comparison.first(), comparison.count(), options, is_timed);
  };
  if (output.folder != nullptr) output.folder->write(missing.page("convergence", whole_page));
  return !missing.any();
}

}  // namespace knightwalk
