#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "knightwalk/base/limits.hpp"
#include "report/src/web/case_sample.hpp"
#include "report/src/writers/grid_writer.hpp"

namespace knightwalk::report_detail {
namespace {

Table<LifetimeCase> lifetime_columns(const Grid& grid) {
  const auto shown = [](double Lifetime::*part, int digits) {
    return [=](const LifetimeCase& row) {
      return std::isnan(row.lifetime.*part) ? Value() : significant(row.lifetime.*part, digits);
    };
  };
  const Formats if_decays = grid.boards.front().goes_as_chain() ? 0 : kAll;
  return with_problem<LifetimeCase>(
      problem_columns(grid, false),
      {{"mean", {kData}, shown(&Lifetime::mean, 15)},
       {"mean", {kText | kPage, 14}, shown(&Lifetime::mean, 12)},
       {"variance", {kData}, shown(&Lifetime::variance, 15)},
       {"variance", {kText | kPage, 14}, shown(&Lifetime::variance, 12)},
       {"median",
        {kAll, 7},
        [](auto& r) {
          return r.lifetime.median || r.lifetime.lacks_median ? Value(r.lifetime.median) : "inf";
        }},
       {"decay", {kData & if_decays}, shown(&Lifetime::decay, 15)},
       {"decay", {(kText | kPage) & if_decays}, shown(&Lifetime::decay, 12)},
       {"never_lost", {kData}, [](auto& r) { return r.lifetime.is_never_lost(); }}});
}

class LifetimeWriter final : public GridWriter<LifetimeCase> {
 public:
  LifetimeWriter(const Grid& grid, const Output& output)
      : GridWriter(output, "lifetime", {"lifetime", fields_of(lifetime_columns(grid), kCsv), {1}}),
        columns_(lifetime_columns(grid)),
        sample_(grid) {}

 private:
  void write(const LifetimeCase& row) override {
    is_never_lost_ = row.lifetime.is_never_lost() && !row.problem.board.goes_as_chain();
    may_last_ |= row.lifetime.mean == HUGE_VAL && row.problem.board.goes_as_chain();
    lacks_some_ |= row.lifetime.lacks_median || std::isnan(row.lifetime.variance);
    document().add(columns_, row);
  }

  void end_rows() override {
    if (is_text() && is_never_lost_)
      print("This piece is never lost, for its only move is to stay.\n");
  }

  [[nodiscard]] std::string caveats() const override {
    return std::string(may_last_ ? "Where the mean is inf, a walk may go on for ever.\n" : "") +
           (lacks_some_ ? "A median that is too far off to find is left out, as is a variance that "
                          "is too small to prove.\n"
                        : "");
  }

  void sample(const LifetimeCase& row) override {
    const Lifetime& found = row.lifetime;
    sample_.add_row(columns_, row);
    sample_.add_value(found.mean);
    if (std::isfinite(found.variance))
      horizon_ = std::max(horizon_, found.mean + 4 * std::sqrt(found.variance));
  }

  Page page() override {
    for (Trace& trace : sample_.traces())
      trace.problem.steps = std::llround(
          std::min<double>(std::ceil(horizon_),
                           trace.problem.board.goes_as_chain() ? kMaxStepsOneByOne : kMaxSteps));
    const Problem& first = sample_.traces().front().problem;
    const std::string subject =
        count() == 1 ? "On " + to_string(first.board) + " from " + to_string(first.start)
                     : "Over " + counted(count(), "start");
    Page page{is_never_lost_
                  ? "This piece is never lost."
                  : fmt::format("{}, the mean lifetime {} moves.", subject, sample_.range_text(6)),
              {"The values are computed, not sampled, and are good to about 12 digits.",
               "A lifetime includes the move that ends the walk."}};
    sample_.add_sections(page, "By the built-in exact solver.", output().sources);
    return page;
  }

  Table<LifetimeCase> columns_;
  CaseSample sample_;
  bool is_never_lost_ = false;
  bool may_last_ = false;
  bool lacks_some_ = false;
  /// The steps that the figures cover: four standard deviations past the longest mean lifetime.
  double horizon_ = 1;
};

}  // namespace
}  // namespace knightwalk::report_detail

auto knightwalk::lifetime_writer(const Grid& grid, const Output& output)
    -> WriterPtr<LifetimeCase> {
  Grid starts = grid;
  starts.steps = {0};
  return std::make_unique<report_detail::LifetimeWriter>(starts, output);
}
