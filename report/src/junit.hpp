#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "knightwalk/validate/verdict.hpp"

namespace knightwalk {

/// A test for each board and piece, and one for the verdict. A test for each case would be more
/// than CI readers can open.
class JUnit {
 public:
  void count(const Problem& problem, Outcome outcome);
  /// Whether the test that was counted last has room for another line.
  [[nodiscard]] bool has_room() const;
  void add_line(std::string_view line);

  /// An inconclusive verdict is an error, so that it never reads as a pass.
  [[nodiscard]] std::string document(std::string_view command, Outcome outcome,
                                     std::string_view verdict, double seconds) const;

 private:
  struct Test {
    Board board;
    Moves moves;
    std::string name;
    std::uint64_t cases = 0;
    std::uint64_t failed = 0;
    std::uint64_t unresolved = 0;
    std::string details{};
  };

  std::vector<Test> tests_;
};

}  // namespace knightwalk
