/// Where the results of any command go, and in what format.
///
/// Each case is written as it comes, and nothing before the first, so a refused job leaves its
/// output empty. Writing throws std::runtime_error as soon as the stream fails.
#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <iosfwd>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "knightwalk/base/named.hpp"
#include "knightwalk/base/probability.hpp"
#include "knightwalk/base/setting.hpp"
#include "knightwalk/model/curve.hpp"
#include "knightwalk/model/problem.hpp"
#include "knightwalk/report/report_folder.hpp"
#include "knightwalk/report/value.hpp"
#include "knightwalk/stats/interval.hpp"

namespace knightwalk {

namespace report_detail {
class Sink;
}

/// JUnit is only for results that have a verdict. LaTeX and Markdown give a table.
enum class Format { text, json, csv, junit, latex, markdown };

inline constexpr std::array<Named<Format>, 6> kFormats{{{"text", Format::text},
                                                        {"json", Format::json},
                                                        {"csv", Format::csv},
                                                        {"junit", Format::junit},
                                                        {"latex", Format::latex},
                                                        {"markdown", Format::markdown}}};

/// One field of a case, spelled as in JSON but without quotes. It is missing if it has neither text
/// nor a number.
struct CaseField {
  /// A literal is a plain number, true or false.
  enum class Kind { text, real, count, literal };

  std::string_view name;
  std::string_view text;
  Kind kind = Kind::text;
  /// Most real numbers that fit a double come as one, in place of their text.
  std::optional<double> number{};
  /// The same field as a typed value. A writer never leaves it null.
  const Value* value = nullptr;
};

/// Values that an HTML report shows beside the results. A writer computes none of them, and leaves
/// out whatever needs a function that is empty. figure_sources() gives all four.
struct FigureSources {
  /// An exact curve for each start. It may leave out the later steps, or give no curves at all.
  std::function<std::vector<Curve<Probability>>(const Batch&)> exact_curves{};
  /// Takes the walks, the true value and the confidence, and gives an interval's exact coverage.
  std::function<double(std::uint64_t, Probability, double, IntervalMethod)> coverage{};
  /// The 95% interval of a tally.
  std::function<Interval(Tally)> interval{};
  /// A bound on the relative rounding error of a solver that takes each step in doubles.
  std::function<double(const Case&)> rounding_bound{};
};

struct Output {
  std::reference_wrapper<std::ostream> results;
  /// For what a person should be told when the results are JSON or CSV.
  std::reference_wrapper<std::ostream> remarks;
  Format format = Format::text;
  /// If given, an HTML report is written there at the end.
  const ReportFolder* folder = nullptr;
  /// For that report. The report_* functions supply their own.
  FigureSources sources{};
  /// If given with Format::json, the cases go there and not into the document. They are flat, as in
  /// CSV, and their fields last for the call. A verdict in words goes to the remarks.
  std::function<void(std::span<const CaseField>)> take_case{};
  /// If given with take_case, it gets the rest of the JSON at the end, as an object.
  std::function<void(const Value&)> take_details{};
  /// How notes and advice write the options that they name.
  Spelling spelling = as_flag;
  /// For a report. run() supplies it from its request.
  std::function<Study()> study{};
  /// Set by Result::of(), to keep the results in every format in place of writing them in one.
  report_detail::Sink* keeper = nullptr;
};

}  // namespace knightwalk
