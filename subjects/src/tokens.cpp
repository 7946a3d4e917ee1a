#include "subjects/src/tokens.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include "knightwalk/base/text.hpp"

namespace knightwalk::subjects_detail {
namespace {

bool is_in_a_word(char letter) {
  return is_digit(letter) || letter == '_' || (letter >= 'a' && letter <= 'z') ||
         (letter >= 'A' && letter <= 'Z') || static_cast<unsigned char>(letter) > 127;
}

class Tokenizer {
 public:
  explicit Tokenizer(std::string_view line) : line_(line) {}

  std::vector<Token> run() {
    while (at_ < line_.size()) {
      if (const std::size_t length = format_length(); length > 0) {
        at_ += length;
      } else if (begins_a_number()) {
        read_number();
      } else if (is_in_a_word(peek())) {
        add(Token::Kind::word, take_while(is_in_a_word));
      } else {
        read_sign();
      }
    }
    return std::move(tokens_);
  }

 private:
  [[nodiscard]] char peek(std::size_t ahead = 0) const {
    return at_ + ahead < line_.size() ? line_[at_ + ahead] : '\0';
  }

  std::string take_while(bool (*holds)(char)) {
    const std::size_t first = at_;
    while (holds(peek())) ++at_;
    return std::string(line_.substr(first, at_ - first));
  }

  void add(Token::Kind kind, std::string text) {
    tokens_.push_back({kind, std::move(text), is_in_comment_, at_ <= quote_end_});
  }

  [[nodiscard]] bool begins_a_number() const {
    const char before = at_ > 0 ? line_[at_ - 1] : ' ';
    if (is_digit(peek())) return true;
    // After a value, a minus subtracts, and a point ends a sentence.
    if (is_in_a_word(before) || before == ')' || before == ']') return false;
    const std::size_t sign = peek() == '-' ? 1 : 0;
    return is_digit(peek(sign)) || (peek(sign) == '.' && is_digit(peek(sign + 1)));
  }

  std::string take_decimal() {
    const std::size_t first = at_;
    if (peek() == '-') ++at_;
    take_while(is_digit);
    if (peek() == '.' && is_digit(peek(1))) ++at_;
    take_while(is_digit);
    const std::size_t sign = peek(1) == '-' || peek(1) == '+' ? 1 : 0;
    if ((peek() == 'e' || peek() == 'E') && is_digit(peek(1 + sign))) at_ += 1 + sign;
    take_while(is_digit);
    return std::string(line_.substr(first, at_ - first));
  }

  void read_number() {
    std::string text = take_decimal();
    const std::size_t bar = line_.find_first_not_of(' ', at_);
    const std::size_t below = bar < line_.size() ? line_.find_first_not_of(' ', bar + 1) : bar;
    if (below < line_.size() && line_[bar] == '/' && is_digit(line_[below])) {
      at_ = below;
      text += '/' + take_decimal();
    } else if (peek() == ' ' && peek(1) == '%' && !is_digit(peek(2)) && !is_digit(peek(3))) {
      at_ += 2;
      text += '%';
    } else if (peek() == '%' || (peek() == 'x' && is_digit(peek(1)))) {
      text += line_[at_++];
      text += take_while(is_digit);
    }
    constexpr std::array<std::string_view, 12> kTypes{"",    "f",   "d",    "l",    "u",   "ll",
                                                      "f32", "f64", "_f32", "_f64", "i32", "usize"};
    const std::string suffix = take_while(is_in_a_word);
    const bool is_number = std::find(kTypes.begin(), kTypes.end(), folded(suffix)) != kTypes.end();
    add(is_number ? Token::Kind::number : Token::Kind::word, is_number ? text : text + suffix);
  }

  /// The length of the quoted name or the HTML tag that begins here; 0 if none does.
  [[nodiscard]] std::size_t skipped_length() const {
    const std::size_t end = line_.find(peek() == '<' ? '>' : peek(), at_ + 1);
    if (end == std::string_view::npos) return 0;
    const std::string_view inside = line_.substr(at_ + 1, end - at_ - 1);
    if (peek() == '<') {
      const bool is_tag =
          !inside.empty() &&
          inside.find_first_not_of("/abcdefghijklmnopqrstuvwxyz") == std::string_view::npos;
      return is_tag ? inside.size() + 2 : 0;
    }
    const bool is_name = (at_ > quote_end_ || at_ == 0) &&
                         (at_ == 0 || !is_in_a_word(line_[at_ - 1])) && !inside.empty() &&
                         is_in_a_word(inside[0]) && !is_digit(inside[0]) &&
                         inside.find_first_of("=:(") == std::string_view::npos &&
                         std::any_of(inside.begin(), inside.end(), is_digit);
    return is_name ? inside.size() + 2 : 0;
  }

  /// The length of the format that begins here within a string, such as ":.6f}" or "%.6f"; 0 if
  /// none does.
  [[nodiscard]] std::size_t format_length() const {
    if (at_ >= quote_end_ || (peek() != ':' && peek() != '%')) return 0;
    std::size_t length = 1;
    while (is_digit(peek(length)) ||
           std::string_view(".<>^+-").find(peek(length)) != std::string_view::npos)
      ++length;
    const bool has_type = std::string_view("defgls%").find(peek(length)) != std::string_view::npos;
    if (peek() == '%') return has_type ? length + 1 : 0;
    if (has_type) ++length;
    return peek(length) == '}' && (has_type || peek(1) == '.') ? length : 0;
  }

  /// A string of five numbers is a tuple, as in JUnit's @CsvSource.
  void begin_string(std::size_t end) {
    quote_end_ = end;
    const std::string_view inside = line_.substr(at_ + 1, end - at_ - 1);
    is_in_tuple_ = inside.find_first_not_of("0123456789.eE-, ") == std::string_view::npos &&
                   inside.find(',') != std::string_view::npos && split(inside, ", ").size() == 5;
    if (is_in_tuple_) add(Token::Kind::sign, "(");
  }

  void read_sign() {
    if (at_ == quote_end_ && std::exchange(is_in_tuple_, false)) add(Token::Kind::sign, ")");
    const std::string_view rest = line_.substr(at_);
    if (peek() == '"' || peek() == '\'' || peek() == '<') {
      if (const std::size_t length = skipped_length(); length > 0) {
        at_ += length;
        return;
      }
    }
    if (const std::size_t end = line_.find(peek(), at_ + 1); (peek() == '"' || peek() == '\'') &&
                                                             (at_ > quote_end_ || at_ == 0) &&
                                                             end != std::string_view::npos)
      begin_string(end);
    for (const std::string_view sign :
         {"===", "!==", "==", "!=", "<=", ">=", "->", "=>", ":=", "::", "//", "**", "\\n"}) {
      if (!rest.starts_with(sign)) continue;
      at_ += sign.size();
      // Between two values, // divides.
      is_in_comment_ |= sign == "//" && at_ > quote_end_ &&
                        (at_ == 2 || !is_in_a_word(line_[at_ - 3])) && !is_digit(peek());
      // Between two numbers, ** is a power and no mark of emphasis.
      const bool is_power =
          !tokens_.empty() && tokens_.back().is_number() && rest.find_first_of("0123456789") <= 4;
      if (sign != "\\n" && (sign != "**" || is_power)) add(Token::Kind::sign, std::string(sign));
      return;
    }
    ++at_;
    is_in_comment_ |= rest[0] == '#' && at_ > quote_end_ && !is_digit(peek()) && peek() != '[';
    if (std::string_view(" \t\r\n\"'`").find(rest[0]) == std::string_view::npos)
      add(Token::Kind::sign, std::string(1, rest[0]));
  }

  std::string_view line_;
  std::size_t at_ = 0;
  bool is_in_comment_ = false;
  /// Where the last string in quotes ends.
  std::size_t quote_end_ = 0;
  bool is_in_tuple_ = false;
  std::vector<Token> tokens_;
};

}  // namespace

bool Token::is_one_of(std::initializer_list<std::string_view> texts) const {
  return std::find(texts.begin(), texts.end(), text) != texts.end();
}

std::vector<Token> tokens_of(std::string_view line) { return Tokenizer(line).run(); }

}  // namespace knightwalk::subjects_detail
