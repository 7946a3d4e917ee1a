/// Numbers amid words and punctuation, as in a sentence or a line of source code.
#pragma once

#include <initializer_list>
#include <string>
#include <string_view>
#include <vector>

#include "knightwalk/subjects/replies.hpp"

namespace knightwalk::subjects_detail {

[[nodiscard]] inline bool is_digit(char letter) { return letter >= '0' && letter <= '9'; }

struct Token {
  enum class Kind { number, word, sign };

  Kind kind;
  /// A number is without the suffix of its type, and a sign may be several characters, as in ==.
  std::string text;
  /// Whether it follows a # or //.
  bool is_in_comment = false;
  bool is_quoted = false;

  [[nodiscard]] bool is_number() const { return kind == Kind::number; }
  [[nodiscard]] bool is_whole_number() const {
    return is_number() && text.find_first_not_of("0123456789") == std::string::npos;
  }
  [[nodiscard]] bool is_one_of(std::initializer_list<std::string_view> texts) const;
};

/// Spaces, quotes, and the marks of Markdown and HTML are left out. So is a quoted name, such as
/// "case 1".
[[nodiscard]] std::vector<Token> tokens_of(std::string_view line);

}  // namespace knightwalk::subjects_detail
