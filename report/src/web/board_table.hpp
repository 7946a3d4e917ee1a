#pragma once

#include <vector>

#include "knightwalk/validate/verdict.hpp"
#include "report/src/table.hpp"

namespace knightwalk::report_detail {

/// The method that could see the smallest error. Null if all their work is missing.
[[nodiscard]] const Evidence* sharpest_of(const JudgedCase& judged);

/// Of `got` against `truth`. It is 1 for a wrong answer where the truth is 0, or for no number.
[[nodiscard]] double relative_error(Probability got, Probability truth);

/// A validation's cases, summed up for each board and piece.
class BoardTable {
 public:
  void add(const JudgedCase& judged);
  /// For kPage.
  [[nodiscard]] std::vector<Fields> rows() const;

 private:
  struct Entry {
    Board board;
    Moves moves;
    std::uint64_t cases = 0;
    std::uint64_t rejected = 0;
    double worst_error = 0;
    Probability detectable{};
  };

  std::vector<Entry> entries_;
  std::size_t current_ = 0;
};

}  // namespace knightwalk::report_detail
