/// A table with a row for each of several solvers or simulators, which were judged alike.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "report/src/writers/trial_output.hpp"

namespace knightwalk::report_detail {

struct Grade {
  std::string name;
  Outcome outcome;
  Fields row;
  /// What JSON has besides the row.
  Fields details;
  /// All that a trial of this one alone would say, as a message.
  std::string text;
  std::optional<SolverError> error;
};

struct GradeSheet {
  std::string command;
  /// What was graded, such as "solution", and the name of its list in JSON.
  std::string noun;
  std::string_view list;
  const Cases& cases;
  /// Tells this run's JUnit tests from another's. May be empty.
  std::string label;
  /// About what was handed in but not judged.
  std::vector<std::string> warnings;
  /// What the trial could have detected, in a sentence.
  std::string sensitivity;
  std::vector<Grade> grades{};
};

/// The styles of the columns that are for programs, and of those for people.
inline constexpr Style kGradeData{kCsv | kArrays | kHtmlCsv};
inline constexpr Style kGradeShown{kText | kHtml};

/// The likely mistake, followed by how the program broke. Either may be lacking.
[[nodiscard]] std::string with_breakdown(const std::string& mistake,
                                         const std::optional<SolverError>& error);

void write_grades(Document& document, const GradeSheet& sheet);

}  // namespace knightwalk::report_detail
