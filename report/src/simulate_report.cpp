#include <fmt/format.h>

#include <algorithm>
#include <memory>
#include <ostream>

#include "base/src/stopwatch.hpp"
#include "knightwalk/base/limits.hpp"
#include "knightwalk/library/commands.hpp"
#include "report/src/checked_write.hpp"
#include "report/src/fields.hpp"
#include "report/src/missing_work.hpp"
#include "report/src/rounding.hpp"
#include "report/src/text_table.hpp"
#include "report/src/web/sweep_pages.hpp"

namespace knightwalk {

using namespace base_detail;

namespace {

using TakeEstimated = std::function<void(const EstimatedCase&)>;
using SimulateAll = std::function<MissingWork(const TakeEstimated&)>;

std::string_view interval_name(const Estimate& found) {
  return found.interval ? name_in(kIntervalMethods, *found.interval) : "student-t";
}

Fields result_fields(const Estimate& found, double confidence) {
  return {
      text_field("method", name_in(kSimMethods, found.method)),
      count_field("walks", found.tally.walks),
      survivors_field(found.method, found.tally),
      probability_field("estimate", found.value),
      probability_field("low", found.low),
      probability_field("high", found.high),
      text_field("interval", interval_name(found)),
      literal_field("confidence", fmt::format("{}", confidence)),
      found.replicates > 0 ? count_field("replicates", found.replicates) : Field{"replicates", ""}};
}

std::string lone_case_text(const EstimatedCase& result, const EstimateOptions& options) {
  const Estimate& found = result.estimate;
  const RoundedEstimate shown = rounded(found.value, found.low, found.high);
  const std::string confidence = percent_text(options.confidence);
  const std::string headline = found.value.is_zero()
                                   ? fmt::format("below {} ({} confidence)", shown.high, confidence)
                                   : fmt::format("{} ({} interval {} to {})", shown.estimate,
                                                 confidence, shown.low, shown.high);
  const std::string work =
      found.method == SimMethod::splitting
          ? fmt::format("{} at a population of {}", counted(found.replicates, "replicate"),
                        walks_text(found.tally.walks))
          : fmt::format("{} of {} survived", grouped(found.tally.survivors),
                        counted(found.tally.walks, "walk"));
  return fmt::format("{}\n{}: {}.\nMethod {}, {} interval, seed {}.\n", headline, work,
                     to_string(result.problem), name_in(kSimMethods, found.method),
                     interval_name(found), options.seed);
}

TextTable table_for(std::ostream& out, const Grid& grid, const EstimateOptions& options) {
  const bool walks_known = !options.precision && !options.seconds;
  const bool plain = options.method == SimMethod::walkers || options.method == SimMethod::reference;
  const std::uint64_t most =
      options.walks.value_or(plain && walks_known ? kDefaultWalks : kMaxWalks);
  const std::size_t digits = std::to_string(most).size();
  const std::size_t width = digits / 2 + 10;
  return {out,
          grid,
          {{"method", 10},
           {"walks", options.seconds ? 12 : std::max<std::size_t>(walks_text(most).size(), 6),
            TextTable::Align::right},
           {"estimate", width},
           {"low", width},
           {"high", width},
           {"survivors"}}};
}

std::vector<std::string> table_cells(const Estimate& found) {
  const RoundedEstimate shown = rounded(found.value, found.low, found.high);
  const bool splits = found.method == SimMethod::splitting;
  return {std::string(name_in(kSimMethods, found.method)),
          walks_text(found.tally.walks),
          found.value.is_zero() ? "-" : shown.estimate,
          shown.low,
          shown.high,
          splits ? "-" : grouped(found.tally.survivors)};
}

/// What a reader could miss in the numbers.
class Caveats {
 public:
  explicit Caveats(const EstimateOptions& options) : options_(&options) {}

  void add(const Estimate& found) {
    ++cases_;
    if (found.value.is_zero())
      ++(found.method == SimMethod::splitting ? lost_ : without_survivors_);
    if (options_->interval && found.interval != options_->interval) {
      ++(found.interval ? without_width_ : without_counts_);
    }
    if (found.too_wide) ++too_wide_;
    if (found.too_wide) widest_ = std::max(widest_, found.relative_half_width());
  }

  [[nodiscard]] bool all_precise() const { return too_wide_ == 0; }

  [[nodiscard]] std::string text() const {
    return line(without_survivors_, "No walk survived",
                "so there is only an upper bound; --method splitting sees any chance") +
           line(lost_, "No walk survived",
                "though splitting finds any that can, so the value is all but surely 0") +
           line(without_width_, "Wald's interval has no width",
                "so Clopper-Pearson's is given instead") +
           line(without_counts_, "Too few walks survive to be counted",
                "so splitting gives Student's interval instead") +
           line(too_wide_, "The precision was not reached",
                fmt::format("for the walks or the time ran out{}",
                            widest_ < 1 ? " at a half-width of " + error_text(widest_) : ""));
  }

 private:
  [[nodiscard]] std::string line(std::uint64_t count, std::string_view fact,
                                 std::string_view consequence) const {
    if (count == 0) return {};
    const std::string where =
        cases_ == 1 ? "" : fmt::format(" in {} of the {} cases", grouped(count), grouped(cases_));
    return fmt::format("{}{}, {}.\n", fact, where, consequence);
  }

  const EstimateOptions* options_;
  std::uint64_t cases_ = 0;
  std::uint64_t without_survivors_ = 0;
  std::uint64_t lost_ = 0;
  std::uint64_t without_width_ = 0;
  std::uint64_t without_counts_ = 0;
  std::uint64_t too_wide_ = 0;
  double widest_ = 0;
};

void write_text(const Grid& grid, const EstimateOptions& options, std::ostream& out,
                const SimulateAll& simulate_all) {
  const bool alone = count_cases(grid) == 1;
  TextTable table = table_for(out, grid, options);
  std::vector<std::string_view> intervals;
  const auto write = [&](const EstimatedCase& result) {
    if (alone) return write_checked(out, lone_case_text(result, options));
    table.add(result.problem, table_cells(result.estimate));
    const std::string_view name = interval_name(result.estimate);
    if (std::count(intervals.begin(), intervals.end(), name) == 0) intervals.push_back(name);
  };
  simulate_all(write);
  if (!intervals.empty()) {
    write_checked(out,
                  fmt::format("\n{} {} intervals, seed {}.\n", percent_text(options.confidence),
                              alternatives(intervals), options.seed));
  }
}

void write_fields(const Grid& grid, const EstimateOptions& options, const Output& output,
                  const SimulateAll& simulate_all) {
  const Stopwatch stopwatch;
  const ProblemFields fields(grid);
  const auto writer = case_writer(output, "simulate", {count_field("seed", options.seed)},
                                  fields({}, result_fields({}, 0)));
  const auto write = [&](const EstimatedCase& result) {
    writer->add(fields(result.problem, result_fields(result.estimate, options.confidence)));
  };
  const MissingWork missing = simulate_all(write);
  writer->finish(missing.summary(), {stopwatch.seconds(), options.machine});
}

}  // namespace

bool report_simulation(const Grid& grid, const EstimateOptions& options, const Output& output,
                       const Progress& progress) {
  Caveats caveats(options);
  MissingWork missing{0, count_cases(grid)};
  std::optional<SimulationPage> page;
  if (output.folder != nullptr) page.emplace(grid, options);
  const auto simulate_all = [&](const TakeEstimated& write) {
    const auto take = [&](const EstimatedCase& result) {
      ++missing.given;
      caveats.add(result.estimate);
      write(result);
      if (page) page->add(result);
    };
    estimate_grid(grid, options, take, progress);
    return missing;
  };
  if (output.format == Format::text) {
    write_text(grid, options, output.results, simulate_all);
    write_checked(output.results, caveats.text() + missing.line());
  } else {
    write_fields(grid, options, output, simulate_all);
  }
  flush_checked(output.results);
  if (output.format != Format::text) output.remarks.get() << caveats.text() << missing.line();
  if (page)
    output.folder->write(missing.page("simulation", [&] { return page->page(caveats.text()); }));
  return caveats.all_precise() && !missing.any();
}

}  // namespace knightwalk
