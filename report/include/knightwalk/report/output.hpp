/// Where the results of any command go, and in what format.
///
/// A report writes each case as it comes, and nothing before the first, so a refused job leaves its
/// output empty. It throws std::runtime_error as soon as the stream fails.
#pragma once

#include <array>
#include <functional>
#include <iosfwd>

#include "knightwalk/base/named.hpp"
#include "knightwalk/report/report_folder.hpp"

namespace knightwalk {

/// JUnit is only for the reports that have a verdict.
enum class Format { text, json, csv, junit };

inline constexpr std::array<Named<Format>, 4> kFormats{{{"text", Format::text},
                                                        {"json", Format::json},
                                                        {"csv", Format::csv},
                                                        {"junit", Format::junit}}};

struct Output {
  std::reference_wrapper<std::ostream> results;
  /// For what a person should be told when the results are JSON or CSV.
  std::reference_wrapper<std::ostream> remarks;
  Format format = Format::text;
  /// If given, a report for the browser is left there at the end.
  const ReportFolder* folder = nullptr;
};

}  // namespace knightwalk
