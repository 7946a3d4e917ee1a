#pragma once

#include <pybind11/pybind11.h>

#include <cstdint>
#include <deque>
#include <optional>
#include <span>
#include <string>
#include <unordered_map>
#include <vector>

#include "knightwalk/report/output.hpp"

namespace knightwalk::python_detail {

/// Collects cases by column, without the interpreter. _columns.py makes arrays of them.
class Columns {
 public:
  void add(std::span<const CaseField> fields);

  /// For each name, its runs of equal rows: the first row of each, its tag, its eight bytes, and
  /// the texts that those may number. It needs the interpreter's lock.
  [[nodiscard]] pybind11::dict release();

 private:
  /// A tiny number is too small for a double, and is held as text.
  enum class Tag : std::uint8_t { missing, integer, real, truth, text, tiny };

  struct Column {
    std::string name;
    std::vector<std::uint32_t> firsts{};
    std::vector<Tag> tags{};
    std::vector<std::uint64_t> words{};
    std::unordered_map<std::string, std::uint64_t> numbers{};
    /// The text of the last row, if it came as text, which the next one mostly repeats.
    std::optional<std::string> last{};
    std::size_t rows = 0;

    void add(const CaseField& field);
    /// Rows that lacked the field are missing values.
    void fill_up_to(std::size_t row);
    [[nodiscard]] std::pair<Tag, std::uint64_t> parsed(const CaseField& field);
  };

  std::deque<Column> columns_;
  std::size_t rows_ = 0;
};

}  // namespace knightwalk::python_detail
