#include <fmt/core.h>

#include <memory>
#include <ostream>

#include "fields.hpp"
#include "knightwalk/report/report.hpp"
#include "knightwalk/report/rounding.hpp"
#include "knightwalk/report/stopwatch.hpp"
#include "text_table.hpp"

namespace knightwalk {
namespace {

Fields result_fields(const SimulatedCase& result) {
  return {text_field("method", name_in(kSimMethods, result.method)),
          count_field("walks", result.tally.walks),
          count_field("survivors", result.tally.survivors),
          probability_field("estimate", result.tally.estimate()),
          probability_field("low", result.interval.low),
          probability_field("high", result.interval.high),
          text_field("interval", name_in(kIntervalMethods, result.interval_options.method)),
          literal_field("confidence", fmt::format("{}", result.interval_options.confidence))};
}

std::string lone_case_text(const SimulatedCase& result) {
  const Tally tally = result.tally;
  const RoundedEstimate shown = rounded(tally.estimate(), result.interval);
  const std::string confidence = percent_text(result.interval_options.confidence);
  const std::string headline = tally.survivors == 0
                                   ? fmt::format("below {} ({} confidence)", shown.high, confidence)
                                   : fmt::format("{} ({} interval {} to {})", shown.estimate,
                                                 confidence, shown.low, shown.high);
  return fmt::format("{}\n{} of {} survived: {}.\n", headline, grouped(tally.survivors),
                     counted(tally.walks, "walk"), to_string(result.problem));
}

TextTable table_for(std::ostream& out, const Grid& grid, std::uint64_t walks) {
  const std::size_t width = std::max<std::size_t>(std::to_string(walks).size() + 3, 9);
  return {out,
          grid,
          {{"survivors", grouped(walks).size(), TextTable::Align::right},
           {"estimate", width},
           {"low", width},
           {"high"}}};
}

std::vector<std::string> table_cells(const SimulatedCase& result) {
  const RoundedEstimate shown = rounded(result.tally.estimate(), result.interval);
  return {grouped(result.tally.survivors), result.tally.survivors == 0 ? "-" : shown.estimate,
          shown.low, shown.high};
}

/// What a reader could miss in the numbers.
class Caveats {
 public:
  explicit Caveats(IntervalMethod asked_for) : asked_for_(asked_for) {}

  void add(const SimulatedCase& result) {
    ++cases_;
    if (result.tally.survivors == 0) ++without_survivors_;
    if (result.interval_options.method != asked_for_) ++other_interval_;
  }

  [[nodiscard]] std::string text() const {
    std::string text;
    if (without_survivors_ > 0) {
      text += fmt::format(
          "No walk survived{}, so there is only an upper bound; 'knightwalk exact' gives the "
          "value.\n",
          where(without_survivors_));
    }
    if (other_interval_ > 0) {
      text +=
          fmt::format("Wald's interval has no width{}, so Clopper-Pearson's is given instead.\n",
                      where(other_interval_));
    }
    return text;
  }

 private:
  [[nodiscard]] std::string where(std::uint64_t count) const {
    return cases_ == 1 ? ""
                       : fmt::format(" in {} of the {} cases", grouped(count), grouped(cases_));
  }

  IntervalMethod asked_for_;
  std::uint64_t cases_ = 0;
  std::uint64_t without_survivors_ = 0;
  std::uint64_t other_interval_ = 0;
};

void write_text(const Grid& grid, const SimOptions& options, IntervalOptions intervals,
                std::ostream& out, const Progress& progress) {
  const bool alone = count_cases(grid) == 1;
  TextTable table = table_for(out, grid, options.walks);
  Caveats caveats(intervals.method);
  const auto write = [&](const SimulatedCase& result) {
    caveats.add(result);
    if (alone) {
      write_checked(out, lone_case_text(result));
    } else {
      table.add(result.problem, table_cells(result));
    }
  };
  simulate_grid(grid, options, intervals, write, progress);

  const std::string method = fmt::format("Method {}", name_in(kSimMethods, chosen(options.method)));
  const std::string_view interval = name_in(kIntervalMethods, intervals.method);
  write_checked(
      out, alone ? fmt::format("{}, {} interval, seed {}.\n", method, interval, options.seed)
                 : fmt::format("\n{}, {} a start, {} {} intervals, seed {}.\n", method,
                               counted(options.walks, "walk"), percent_text(intervals.confidence),
                               interval, options.seed));
  write_checked(out, caveats.text());
}

}  // namespace

void report_simulation(const Grid& grid, const SimOptions& options, IntervalOptions intervals,
                       const Output& output, const Progress& progress) {
  if (output.format == Format::text) {
    write_text(grid, options, intervals, output.results, progress);
    flush_checked(output.results);
    return;
  }
  const Stopwatch stopwatch;
  const ProblemFields fields(grid);
  const auto writer = case_writer(output, "simulate", {count_field("seed", options.seed)},
                                  fields({}, result_fields({})));
  Caveats caveats(intervals.method);
  const auto write = [&](const SimulatedCase& result) {
    caveats.add(result);
    writer->add(fields(result.problem, result_fields(result)));
  };
  simulate_grid(grid, options, intervals, write, progress);
  writer->finish({}, {stopwatch.seconds(), options.machine});
  flush_checked(output.results);
  output.remarks.get() << caveats.text();
}

}  // namespace knightwalk
