/// A command's result, kept in memory. Writing or drawing it never runs the command again.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "knightwalk/report/output.hpp"
#include "knightwalk/validate/verdict.hpp"

namespace knightwalk {

namespace report_detail {
class Recording;
}

/// One field of all the cases, as runs of equal rows.
struct ResultColumn {
  std::string name;
  /// The rows in each run.
  std::vector<std::uint32_t> lengths{};
  /// For each run. A missing value is held as false, 0 or empty text.
  std::vector<bool> is_missing{};
  /// For each run. Whole numbers are held as reals if any other is real, such as the steps `inf`.
  /// A column whose values are all missing has none.
  std::variant<std::monostate, std::vector<bool>, std::vector<std::int64_t>,
               std::vector<Probability>, std::vector<std::string>>
      values{};
};

struct Figure {
  std::string name;
  std::string title;
  std::string caption;
  std::string svg;
};

/// Immutable, cheap to copy, and safe to share between threads.
///
/// A result keeps the cases that are listed, and a sample of all cases for its figures. The exact
/// curves in those are solved when they are first needed, from the job's FigureSources.
class Result {
 public:
  /// Keeps what `job` writes to the Output that it is given, which takes one writer, and its
  /// remarks. The job returns its verdict, or else whether its cases are sound and complete.
  [[nodiscard]] static Result of(const std::function<Outcome(const Output&)>& job);

  /// The bytes hold no model and no function, so they complete the figures first.
  [[nodiscard]] std::string to_bytes() const;
  /// Throws BadInput unless this version of knightwalk made the bytes.
  [[nodiscard]] static Result from_bytes(std::string bytes);

  /// What the job returned.
  [[nodiscard]] Outcome outcome() const;
  /// Nothing for a command that judges nothing.
  [[nodiscard]] std::optional<Outcome> verdict() const;
  /// The verdict and any caveats, in words.
  [[nodiscard]] std::string text(const Spelling& spelling = as_flag) const;
  /// An object with all that JSON has besides "cases", such as "command", "seed" and "summary".
  [[nodiscard]] Value details(const Spelling& spelling = as_flag) const;
  /// The cases, flat as in CSV, under their names in JSON.
  [[nodiscard]] std::vector<ResultColumn> columns() const;
  /// The pictures of the HTML report.
  [[nodiscard]] std::vector<Figure> figures() const;

  /// Writes exactly what the job would have written to that output, including any report.
  void write(const Output& output) const;
  /// Only the results, in that format. Throws BadInput for JUnit without a verdict.
  [[nodiscard]] std::string formatted(Format format, const Spelling& spelling = as_flag) const;
  /// Throws std::runtime_error if a file cannot be written.
  void write_report(const ReportFolder& folder, const Spelling& spelling = as_flag) const;

 private:
  explicit Result(std::shared_ptr<const report_detail::Recording> recording)
      : recording_(std::move(recording)) {}

  std::shared_ptr<const report_detail::Recording> recording_;
};

}  // namespace knightwalk
