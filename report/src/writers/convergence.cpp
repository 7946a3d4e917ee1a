#include "report/src/writers/convergence.hpp"

#include <fmt/format.h>

#include <cmath>

#include "base/src/checked_write.hpp"
#include "report/src/rounding.hpp"
#include "report/src/web/plot.hpp"
#include "report/src/writers/grid_writer.hpp"

namespace knightwalk::report_detail {

using namespace base_detail;

namespace {

/// The relative RMSE that one second of replicates at the largest budget would average down to.
std::optional<double> error_per_second(const Convergence& found) {
  const BudgetResult& last = found.budgets.back();
  if (!last.unfit.empty()) return std::nullopt;
  return last.relative_rmse.value * std::sqrt(last.seconds);
}

/// A row of a text table that sets the results side by side.
Fields comparison_row(const Convergence& found, std::string_view name,
                      std::optional<double> error) {
  return {{"board", to_string(found.problem.board)},
          {"start", to_string(found.problem.start)},
          {"steps", found.problem.steps},
          {"method", method_name(found)},
          {name, error ? fmt::format("{:.3g}", *error) : "-"}};
}

class ConvergenceWriter final : public GridWriter<Convergence> {
 public:
  ConvergenceWriter(const Grid& grid, const ConvergeOptions& options, const Output& output)
      : GridWriter(output, "convergence",
                   {"converge",
                    joined(fields_of(convergence_columns(grid, options), kCsv),
                           fields_of(budget_columns(), kCsv)),
                    options.machine, options.seed}),
        problem_columns_(problem_columns(grid)),
        columns_(convergence_columns(grid, options)),
        options_(options) {}

 private:
  // Work that came from a store took no time here.
  [[nodiscard]] bool is_timed() const { return options_.dispatcher == nullptr; }

  void write(const Convergence& found) override {
    if (found.budgets.empty()) throw BadInput("a convergence result has no budgets; give it one");
    compare(found);
    std::vector<Fields> budgets;
    budgets.reserve(found.budgets.size());
    for (const BudgetResult& budget : found.budgets)
      budgets.push_back(fields_of(budget_columns(), formats(), BudgetRow{budget, found.exact}));
    if (is_text()) return write_text(found, budgets);
    const Fields fields = fields_of(columns_, formats(), found);
    if (formats() == kJson)
      return document().add(joined(fields, {{"budgets", json_objects(budgets)}}));
    for (const Fields& budget : budgets) document().add(joined(fields, budget));
  }

  void write_text(const Convergence& found, const std::vector<Fields>& budgets) {
    print(fmt::format("Method {} for the {}, which is {}.\n{}", method_name(found),
                      to_string(found.problem), to_string(found.exact, 6), text_table(budgets)));
    for (const std::string& sentence :
         {slope_sentence(found), coverage_sentence(found, options_.confidence),
          precision_sentence(found, options_)}) {
      if (!sentence.empty()) print(sentence + '\n');
    }
    if (found.has_own_intervals)
      print(
          "The width and the coverage in the table are those of the simulator's own intervals.\n");
    if (!found.has_theory)
      print(
          "Its own variance is not known, so the column of theory is that of as many plain "
          "walks.\n");
    print("\n");
  }

  void compare(const Convergence& found) {
    constexpr std::size_t kMostCompared = 10'000;
    if (count() > kMostCompared) return;
    if (is_text()) {
      per_walk_.push_back(comparison_row(found, "error per walk", found.error_per_walk));
      return timings_.push_back(comparison_row(found, "error per second", error_per_second(found)));
    }
    timings_.push_back(joined(fields_of(problem_columns_, kJson, found.problem),
                              {{"method", method_name(found)},
                               {"walks", found.budgets.back().walks},
                               {"seconds", statistic(found.budgets.back().seconds)},
                               {"error_per_second", statistic(error_per_second(found))}}));
  }

  void end_rows() override {
    if (!is_text()) return;
    if (count() > 1) print(text_table(per_walk_) + '\n');
    if (count() > 0)
      print("Bias, RMSE and width are shares of the exact value; +- is one standard error.\n");
    print(fmt::format("{} at each budget, {} intervals, seed {}.\n",
                      counted(options_.replicates, "replicate"), percent_text(options_.confidence),
                      options_.seed));
    flush_checked(output().results);
    // Times differ from run to run, so they are kept out of the results.
    if (count() > 1 && is_timed()) write_checked(output().remarks, text_table(timings_));
  }

  [[nodiscard]] Value timings() const override {
    return is_timed() ? json_objects(timings_) : Value();
  }

  void sample(const Convergence& found) override {
    if (drawn_.size() < kPaletteSize) drawn_.push_back(found);
  }

  Page page() override {
    return convergence_page(drawn_, count(), options_, is_timed(), output().sources);
  }

  Table<Problem> problem_columns_;
  Table<Convergence> columns_;
  ConvergeOptions options_;
  std::vector<Fields> per_walk_;
  std::vector<Fields> timings_;
  std::vector<Convergence> drawn_;
};

}  // namespace
}  // namespace knightwalk::report_detail

auto knightwalk::convergence_writer(const Grid& grid, const ConvergeOptions& options,
                                    const Output& output) -> WriterPtr<Convergence> {
  return std::make_unique<report_detail::ConvergenceWriter>(grid, options, output);
}
