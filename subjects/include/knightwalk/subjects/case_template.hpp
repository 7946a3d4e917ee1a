/// How a program or a function is told of a case.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "knightwalk/subjects/simulator.hpp"

namespace knightwalk {

/// Those between spaces, and any other `separators`, in their own letter case.
[[nodiscard]] std::vector<std::string> words_of_template(std::string text,
                                                         std::string_view separators = "");
/// The constant that a word such as "{N}" stands for, or null.
[[nodiscard]] const Constant* constant_in(std::string_view word,
                                          std::span<const Constant> constants);

/// Text with placeholders for the parts of a case.
class CaseTemplate {
 public:
  enum class Part {
    none,
    n,
    rows,
    cols,
    layers,
    k,
    t,
    row,
    col,
    layer,
    start,
    moves,
    offsets,
    walks,
    seed,
    constant
  };
  /// A command may hold braces of its own, and gets each value as one word. Text has no
  /// placeholders.
  enum class Kind { line, command, text };

  /// Throws std::invalid_argument for an unknown placeholder in a line, where \n is a line break.
  /// Only a simulator has {walks} and {seed}. Each of the models' constants is a placeholder too,
  /// in place of any other of its name.
  CaseTemplate(std::string_view text, Kind kind, bool is_simulator,
               std::span<const Constant> constants = {});

  [[nodiscard]] bool has_placeholders() const { return pieces_.size() > 1; }
  [[nodiscard]] const std::string& text() const { return text_; }
  [[nodiscard]] bool has(Part part) const;
  /// The placeholders, in their order.
  [[nodiscard]] std::vector<Part> parts() const;

  void append_to(std::string& text, const RunRequest& asked) const;

  /// Throws std::invalid_argument unless each case reads as itself, and as no other.
  void require_distinct(const Cases& cases) const;

 private:
  [[nodiscard]] bool has_constant(std::size_t index) const;

  struct Piece {
    std::string before;
    Part part = Part::none;
    /// The index of a constant.
    std::size_t constant = 0;
  };

  std::string text_;
  Kind kind_;
  std::vector<Piece> pieces_{1};
};

}  // namespace knightwalk
