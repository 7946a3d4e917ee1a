/// A case whose values come one by one, perhaps over several lines.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "subjects/src/answers/formats.hpp"

namespace knightwalk::subjects_detail {

/// Whether the name is that of a test's answer, and not just of any variable, such as "result".
[[nodiscard]] bool names_the_expected(const std::string& name);

class PartialCase {
 public:
  explicit PartialCase(const RecordSink& sink) : sink_(&sink) {}

  /// The name must be that of a column. If the case has that already, it ends and another begins.
  void add(const std::string& name, const std::string& value, std::int64_t line);
  /// As n, k, row, col and perhaps the answer.
  void add_unnamed(std::span<const std::string> values, std::int64_t line);

  [[nodiscard]] bool has_answer() const { return has(Role::answer); }
  /// Whether it lacks nothing but perhaps its answer and its board.
  [[nodiscard]] bool has_arguments() const;

  [[nodiscard]] bool is_whole() const {
    return has_arguments() && has_answer() && (has(Role::size) || has(Role::cols));
  }

  [[nodiscard]] bool has_found_cases() const { return has_found_cases_; }

  /// Hands over the case. A few values that make none get a warning, and more throw BadInput.
  void end();

 private:
  [[nodiscard]] bool has(Role role) const;
  void refuse_lone_answer() const;

  const RecordSink* sink_;
  std::vector<std::string> names_;
  std::vector<std::string> values_;
  std::vector<Role> roles_;
  std::int64_t first_line_ = 0;
  /// The line of the first answer without a case.
  std::optional<std::int64_t> lone_answer_;
  bool has_found_cases_ = false;
};

/// The cases of a test whose input and output are two texts. There may be several, with or without
/// their number first.
void read_test(std::string_view input, std::string_view output, const RecordSink& sink,
               std::int64_t line);

}  // namespace knightwalk::subjects_detail
