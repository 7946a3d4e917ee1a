/// What the fields of an answers file mean.
#pragma once

#include <array>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace knightwalk {

enum class Role { size, rows, cols, steps, row, col, x, y, start, moves, blocked, answer, count };

/// The fields of one case, as they are written. Those that the file lacks are empty.
class Record {
 public:
  std::string& operator[](Role role) { return fields_[static_cast<std::size_t>(role)]; }
  const std::string& operator[](Role role) const { return fields_[static_cast<std::size_t>(role)]; }

 private:
  std::array<std::string, static_cast<std::size_t>(Role::count)> fields_;
};

/// May throw std::invalid_argument, to which the reader adds the line.
using TakeRecord = std::function<void(const Record&)>;

class Columns {
 public:
  /// n, k, row, col and the answer.
  [[nodiscard]] static Columns unnamed();
  /// Nothing unless the names cover a case and its answer. Throws std::invalid_argument if they do,
  /// but two mean the same.
  [[nodiscard]] static std::optional<Columns> named(const std::vector<std::string>& names);

  [[nodiscard]] static bool is_name(const std::string& text);

  /// Whether they would be a whole case, whatever the first of them holds.
  [[nodiscard]] bool could_be_a_case(const std::vector<std::string>& fields) const;

  /// Throws std::invalid_argument if there are too few fields, or more than there are names.
  void fill(Record& record, const std::vector<std::string>& fields) const;

 private:
  std::vector<std::optional<Role>> roles_;
  bool in_percent_ = false;
};

}  // namespace knightwalk
