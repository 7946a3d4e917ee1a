#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "knightwalk/validate/verdict.hpp"
#include "report/src/cases.hpp"

namespace knightwalk::report_detail {

/// Writes a test for each model, and one for the verdict. A test for each case would make
/// a file too large for CI systems to open.
class JUnit {
 public:
  /// CI systems merge tests with the same class and name. So the class names the solver, given as
  /// `subject`, and has a hash of the cases.
  JUnit(std::string_view command, std::string_view subject, const Cases& cases);
  JUnit(std::string_view command, std::string_view subject);

  /// Where several solvers are tried, each has tests of its own.
  void begin_solver(const std::string& name);
  void count(const Case& problem, Outcome outcome);
  /// A test of the run as a whole, which passes or fails with that message. The details are a
  /// message too.
  void add_test(std::string name, Outcome outcome, std::string message, std::string details = {});
  /// Whether the test that was counted last has room for more details.
  [[nodiscard]] bool has_room() const;
  /// Adds a line to those details for each row.
  void add_details(const Case& problem, const std::vector<Fields>& rows);

  /// An inconclusive verdict is an error, so that it never reads as a pass. The XML is a message,
  /// as `verdict` and `reading` are.
  [[nodiscard]] std::string document(Outcome outcome, std::string_view verdict,
                                     std::string_view reading, double seconds) const;

 private:
  struct Test {
    std::string name;
    std::uint64_t cases = 0;
    std::uint64_t failed = 0;
    std::uint64_t unresolved = 0;
    std::string details{};
    /// In place of the counts.
    std::string message{};
  };

  std::string suite_;
  std::string class_name_;

  std::string solver_;
  std::vector<Test> tests_;
  /// The model that was counted last, and its test.
  std::optional<Model> last_;
  std::size_t current_ = 0;
};

}  // namespace knightwalk::report_detail
