#include "report/src/junit.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "knightwalk/base/text.hpp"
#include "report/src/formats.hpp"

namespace knightwalk::report_detail {

namespace {

std::string test_case(std::string_view class_name, std::string_view name, std::string_view element,
                      std::string_view message, std::string_view details) {
  const std::string opening = fmt::format(R"(    <testcase classname="{}" name="{}" time="0")",
                                          xml_text(verbatim(class_name)), xml_text(verbatim(name)));
  if (element.empty()) return opening + "/>\n";
  return fmt::format("{0}>\n      <{1} message=\"{2}\">{3}</{1}>\n    </testcase>\n", opening,
                     element, xml_text(message), xml_text(details));
}

std::string test_name(const Model& model) {
  const std::string piece = piece_of(model).substr(0, 100);
  const bool has_holes = !field_text(model, "blocked").value_or("").empty();
  return (piece.empty() ? "" : piece + " on ") + short_name(model) +
         (has_holes ? " with holes " + hash_text(model.fingerprint()) : "");
}

}  // namespace

JUnit::JUnit(std::string_view command, std::string_view subject, const Cases& cases)
    : JUnit(command, fmt::format("{}; cases h{:08x}", subject, hashes_of(cases).junit >> 32U)) {}

JUnit::JUnit(std::string_view command, std::string_view subject)
    : suite_(fmt::format("knightwalk.{}", command)),
      class_name_(fmt::format("{} ({})", suite_, subject)) {}

void JUnit::begin_solver(const std::string& name) {
  solver_ = name + ": ";
  last_.reset();
}

void JUnit::count(const Case& problem, Outcome outcome) {
  constexpr std::size_t kMostTests = 500;
  if (last_ != problem.model) {
    last_ = problem.model;
    const std::string name = solver_ + test_name(problem.model);
    const auto known =
        std::ranges::find_if(tests_, [&](const Test& test) { return test.name == name; });
    current_ = std::min<std::size_t>(known - tests_.begin(), kMostTests - 1);
    if (current_ == tests_.size())
      tests_.push_back({current_ + 1 < kMostTests ? name : "all other boards"});
  }
  Test& test = tests_[current_];
  ++test.cases;
  if (outcome == Outcome::fail) ++test.failed;
  if (outcome == Outcome::inconclusive) ++test.unresolved;
}

void JUnit::add_test(std::string name, Outcome outcome, std::string message, std::string details) {
  tests_.push_back({std::move(name), 1, outcome == Outcome::fail ? 1U : 0U,
                    outcome == Outcome::inconclusive ? 1U : 0U, std::move(details),
                    std::move(message)});
}

bool JUnit::has_room() const { return tests_[current_].details.size() < 1000; }

void JUnit::add_details(const Case& problem, const std::vector<Fields>& rows) {
  std::string& details = tests_[current_].details;
  for (const Fields& row : rows) {
    details += case_in_message(problem) + ':';
    for (const Field& field : row)
      details += fmt::format(" {}={}", field.name, verbatim(field.value.text()));
    details += '\n';
  }
}

std::string JUnit::document(Outcome outcome, std::string_view verdict, std::string_view reading,
                            double seconds) const {
  int failures = 0;
  int errors = 0;
  const auto element_for = [&](bool failed, bool unresolved) -> std::string_view {
    if (!failed && !unresolved) return {};
    ++(failed ? failures : errors);
    return failed ? "failure" : "error";
  };
  std::string body =
      test_case(class_name_, "verdict",
                element_for(outcome == Outcome::fail, outcome == Outcome::inconclusive),
                verdict.substr(0, verdict.find('\n')), verdict);
  for (const Test& test : tests_) {
    body += test_case(
        class_name_, test.name, element_for(test.failed > 0, test.unresolved > 0),
        !test.message.empty()
            ? test.message
            : fmt::format("{} of {} {}", grouped(test.failed > 0 ? test.failed : test.unresolved),
                          counted(test.cases, "case"), test.failed > 0 ? "failed" : "unresolved"),
        test.details);
  }
  const std::string totals =
      fmt::format(R"(name="{}" tests="{}" failures="{}" errors="{}" time="{:.3f}")", suite_,
                  tests_.size() + 1, failures, errors, seconds);
  return fmt::format(
      "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites {0}>\n  <testsuite {0} "
      "skipped=\"0\">\n{1}    <system-out>{2}</system-out>\n  </testsuite>\n</testsuites>\n",
      totals, body, xml_text(std::string(verdict).append(reading)));
}

}  // namespace knightwalk::report_detail
