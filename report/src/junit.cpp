#include "junit.hpp"

#include <fmt/core.h>

#include "xml_text.hpp"

namespace knightwalk {
namespace {

std::string test_case(std::string_view suite, std::string_view name, std::string_view element,
                      std::string_view message, std::string_view details) {
  const std::string opening =
      fmt::format(R"(    <testcase classname="{}" name="{}" time="0")", suite, xml_text(name));
  if (element.empty()) return opening + "/>\n";
  return fmt::format("{0}>\n      <{1} message=\"{2}\">{3}</{1}>\n    </testcase>\n", opening,
                     element, xml_text(message), xml_text(details));
}

}  // namespace

void JUnit::count(const Problem& problem, Outcome outcome) {
  constexpr std::size_t kMostTests = 500;
  const bool is_new = tests_.empty() || tests_.back().board != problem.board ||
                      tests_.back().moves != problem.moves;
  if (is_new && tests_.size() < kMostTests) {
    std::string name =
        fmt::format("{} on {}", to_string(problem.moves).substr(0, 100), to_string(problem.board));
    if (problem.board.has_blocked_cells())
      name += fmt::format(" with holes h{:016x}", problem.board.blocked_fingerprint());
    tests_.push_back(
        {problem.board, problem.moves, tests_.size() + 1 < kMostTests ? name : "all other boards"});
  }
  Test& test = tests_.back();
  ++test.cases;
  if (outcome == Outcome::fail) ++test.failed;
  if (outcome == Outcome::inconclusive) ++test.unresolved;
}

bool JUnit::has_room() const { return tests_.back().details.size() < 1000; }

void JUnit::add_line(std::string_view line) { tests_.back().details.append(line) += '\n'; }

std::string JUnit::document(std::string_view command, Outcome outcome, std::string_view verdict,
                            double seconds) const {
  const std::string suite = fmt::format("knightwalk.{}", command);
  int failures = 0;
  int errors = 0;
  const auto element_for = [&](bool failed, bool unresolved) -> std::string_view {
    if (!failed && !unresolved) return {};
    ++(failed ? failures : errors);
    return failed ? "failure" : "error";
  };
  std::string body = test_case(
      suite, "verdict", element_for(outcome == Outcome::fail, outcome == Outcome::inconclusive),
      verdict.substr(0, verdict.find('\n')), verdict);
  for (const Test& test : tests_) {
    body += test_case(
        suite, test.name, element_for(test.failed > 0, test.unresolved > 0),
        fmt::format("{} of {} {}", grouped(test.failed > 0 ? test.failed : test.unresolved),
                    counted(test.cases, "case"), test.failed > 0 ? "failed" : "unresolved"),
        test.details);
  }
  const std::string totals =
      fmt::format(R"(name="{}" tests="{}" failures="{}" errors="{}" time="{:.3f}")", suite,
                  tests_.size() + 1, failures, errors, seconds);
  return fmt::format(
      "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites {0}>\n  <testsuite {0} "
      "skipped=\"0\">\n{1}"
      "    <system-out>{2}</system-out>\n  </testsuite>\n</testsuites>\n",
      totals, body, xml_text(verdict));
}

}  // namespace knightwalk
