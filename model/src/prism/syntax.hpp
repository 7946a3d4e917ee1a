/// The grammar of the PRISM language, which gives a tree of pieces of the text.
#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

namespace knightwalk::model_detail {

struct Syntax {
  /// After each come its parts. Those in brackets may be missing.
  enum class Kind : std::uint8_t {
    file,
    model_type,
    name,
    /// With its quotes.
    quoted,
    number,
    sign,
    /// Its text is empty for a constant without one.
    type,
    call,        ///< name, expressions
    prefix,      ///< sign, expression
    infix,       ///< expressions, with a sign between each two
    choice,      ///< pairs of a condition and a value, and a last value
    constant,    ///< type, name, [expression]
    formula,     ///< name, expression
    label,       ///< quoted, expression
    range,       ///< two expressions
    variable,    ///< name, type or range, [expression]
    action,      ///< [name]
    assignment,  ///< name, expression
    update,      ///< [expression], assignments
    command,     ///< action, expression, updates
    renaming,    ///< name, pairs of names
    module,      ///< name, and a renaming or else variables and commands
    earning,     ///< [action], two expressions
    rewards,     ///< [quoted], earnings
    initial,     ///< expression
  };

  Kind kind = Kind::file;
  std::string_view text;
  std::vector<Syntax> parts{};
};

/// These two throw SourceFault. The tree points into the text.
[[nodiscard]] Syntax parse_prism(std::string_view text);
[[nodiscard]] Syntax parse_prism_expression(std::string_view text);

}  // namespace knightwalk::model_detail
