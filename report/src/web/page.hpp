/// An HTML report, before it is written.
#pragma once

#include <array>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "knightwalk/report/output.hpp"
#include "knightwalk/validate/verdict.hpp"
#include "report/src/table.hpp"

namespace knightwalk::report_detail {

/// The names that a section may have, which are also those of its files. They are known beforehand,
/// so that a run can be refused before it begins if another file is in the way.
inline constexpr auto kSectionNames = std::to_array<std::string_view>(
    {"survival",         "total",        "starts",         "state-diagram", "cohort-trace",
     "cohort-trace-log", "distribution", "outcomes",       "visits",        "lattice",
     "conductance",      "errors",       "calibration",    "boards",        "changes",
     "first-passage",    "density",      "deviation",      "board",         "grid-map",
     "failures",         "cases",        "error-by-walks", "error-by-time", "measured-coverage",
     "exact-coverage",   "power",        "audit-bias",     "audit-spread",  "audit-independence",
     "audit-runs",       "solutions",    "accuracy",       "methods",       "variance-reduction",
     "constant-1",       "constant-2",   "constant-3",     "constant-4",    "model"});

struct Section {
  /// One of kSectionNames.
  std::string_view name;
  std::string title;
  std::string caption;
  /// Rows with the same fields. They are shown as a table if there is no picture.
  std::vector<Fields> data{};
  /// These two are markup, of which the second follows the picture or the table. Every other string
  /// is escaped when it is written.
  std::string svg{};
  std::string controls{};
};

/// Its sentences, details and captions are messages, and so may name options in backticks.
struct Page {
  /// The verdict or the result, in a sentence.
  std::string headline;
  /// What the run could and could not have detected.
  std::vector<std::string> limits;
  std::optional<Outcome> outcome{};
  /// Preformatted text, such as the rest of a verdict.
  std::string details{};
  std::vector<Section> sections{};
  /// Details that may be long, and so come last.
  std::string appendix{};
  /// The kind of result, and the day on which it was found.
  std::string kind{};
  std::string date{};
  /// In words. It is no message.
  std::string question{};
  Study study{};
  /// Follows the version in the footer.
  std::string provenance{};

  void add(std::optional<Section> section) {
    if (section) sections.push_back(std::move(*section));
  }
};

/// Completes a page. That may be slow, since it solves the exact curves of its figures.
using Draft = std::function<Page()>;

/// A self-contained document, which loads nothing.
[[nodiscard]] std::string html_of(const Page& page);

/// Gives the page that study, and takes the paths from outside its folder out of its text.
void set_study(Page& page, Study study);

/// Replaces the report in the folder. Throws std::runtime_error if a file cannot be written.
void write_page(const ReportFolder& folder, Page page, const Spelling& spelling);

}  // namespace knightwalk::report_detail
