/// What the fields of a file of answers or runs mean.
#pragma once

#include <array>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "knightwalk/model/model.hpp"

namespace knightwalk::subjects_detail {

enum class FileKind { answers, runs };

/// For messages.
[[nodiscard]] inline std::string_view usual_columns(FileKind kind) {
  return kind == FileKind::answers ? "n, k, row, col and probability"
                                   : "n, k, row, col, walks and survivors";
}

/// `second_side` is the m of an n x m board.
enum class Role {
  size,
  second_side,
  rows,
  cols,
  steps,
  row,
  col,
  layer,
  x,
  y,
  start,
  moves,
  blocked,
  /// The fingerprint of a chain or a lattice.
  chain,
  /// The values of all the model's constants, in their order, each followed by a line break.
  constants,
  answer,
  reward,
  discount,
  /// No column, but the name of the answer's if that is "mean" or "probability".
  noun,
  // Only in a file of runs.
  walks,
  survivors,
  low,
  high,
  seed,
  method,
  confidence,
  /// Whose run it is.
  name,
  count
};

/// The fields of one case, as they are written. Those that the file lacks are empty.
class Record {
 public:
  std::string& operator[](Role role) { return fields_[static_cast<std::size_t>(role)]; }
  const std::string& operator[](Role role) const { return fields_[static_cast<std::size_t>(role)]; }

 private:
  std::array<std::string, static_cast<std::size_t>(Role::count)> fields_;
};

class Columns {
 public:
  /// n, k, row, col and the answer.
  [[nodiscard]] static Columns unnamed();
  /// Nothing unless the names cover a case and its answer, or for runs their result. Throws
  /// std::invalid_argument if they do, but two mean the same.
  [[nodiscard]] static std::optional<Columns> named(const std::vector<std::string>& headings,
                                                    FileKind kind, const Model* given = nullptr);

  [[nodiscard]] static bool is_name(const std::string& text, FileKind kind);

  /// For a value in a file of answers that comes with its name.
  [[nodiscard]] static std::optional<Role> role_of(std::string_view name);

  [[nodiscard]] std::size_t size() const { return roles_.size(); }
  /// Nothing if the first column is one that is ignored, such as an id.
  [[nodiscard]] std::optional<Role> first_role() const { return roles_.front(); }

  /// Throws std::invalid_argument if there are too few fields, or more than there are names.
  void fill(Record& record, const std::vector<std::string>& fields) const;

 private:
  std::vector<std::optional<Role>> roles_;
  /// The column of each constant, which may be past the last.
  std::vector<std::size_t> constants_;
  bool in_percent_ = false;
  std::string_view noun_;
  /// Of the two sides n and m, the one that is listed first is the number of rows.
  bool second_side_is_first_ = false;
};

}  // namespace knightwalk::subjects_detail
