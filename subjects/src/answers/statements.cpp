#include "subjects/src/answers/statements.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "knightwalk/base/parse_number.hpp"
#include "knightwalk/base/text.hpp"

namespace knightwalk::subjects_detail {
namespace {

constexpr std::size_t kArguments = 4;
constexpr std::string_view kTupleRemedy = "write it as (n, k, row, col, answer)";

bool is_made_of(const std::string& text, std::string_view letters) {
  return text.find_first_not_of(letters) == std::string::npos;
}

bool begin_with_arguments(const std::vector<std::string>& numbers) {
  return numbers.size() >= kArguments &&
         std::all_of(numbers.begin(), numbers.begin() + kArguments,
                     [](const std::string& text) { return is_made_of(text, "0123456789x"); });
}

/// Such as the moves of a piece.
bool are_offsets(const std::vector<std::string>& numbers) {
  return std::all_of(numbers.begin(), numbers.end(),
                     [](const std::string& text) { return is_made_of(text, "-0123456789"); }) &&
         std::any_of(numbers.begin(), numbers.end(),
                     [](const std::string& text) { return text[0] == '-'; });
}

/// A number of decimals, or of an example.
bool is_a_count(const std::string& text) {
  return is_made_of(text, "0123456789") && parse_probability(text) >= Probability(2.0);
}

/// What an assertion may hold beside its answer: that, or an error such as 1e-5.
bool is_tolerance(const std::string& text) {
  const Probability value = parse_probability(text).value_or(1.0);
  if (value > 0.01 || !(value > 0.0)) return is_a_count(text) || value.is_zero();
  const double digit = value.to_double() / std::pow(10.0, std::floor(value.log10() + 1e-9));
  return std::abs(digit - std::round(digit)) < 1e-9;
}

bool assigns(std::span<const Token> tokens, std::size_t at) {
  return at < tokens.size() && tokens[at].is_one_of({"=", ":", ":="});
}
bool is_number_at(std::span<const Token> tokens, std::size_t at) {
  return at < tokens.size() && tokens[at].is_number();
}

/// As a column would have it. Examples number their variables, so "row2" is a row, and LeetCode's
/// Chinese pages have labels of their own.
std::string name_of_variable(const std::string& word) {
  const std::string stem = word.substr(0, word.find_last_not_of("0123456789_") + 1);
  if (stem == "输入") return "input";
  return stem == "输出" ? "output" : folded(stem);
}

/// Takes what name_of_variable returns.
std::optional<Role> role_of_variable(const std::string& name) {
  return name.empty() ? std::nullopt : Columns::role_of(name);
}

bool is_partial(std::span<const Token> tokens, std::size_t at) {
  const auto compares = [&](std::size_t place) {
    return place < tokens.size() && tokens[place].is_one_of({"<", ">", "<=", ">=", "!=", "!=="});
  };
  const auto computes = [&](std::size_t place) {
    return place < tokens.size() && tokens[place].is_one_of({"*", "**", "/", "^", "+"});
  };
  const bool subtracts = is_number_at(tokens, at + 2) && tokens[at + 1].text == "-";
  return compares(at - 1) || compares(at + 1) || subtracts ||
         (computes(at + 1) && at + 2 < tokens.size()) ||
         (computes(at - 1) && at > 1 && !assigns(tokens, at - 2));
}

}  // namespace

bool StatementReader::read(std::string_view line, std::int64_t line_number) {
  constexpr int kMostIdleLines = 3;
  const std::vector<Token> tokens = tokens_of(line);
  if (tokens.empty()) return false;
  line_ = line_number;
  has_used_line_ = false;
  const std::string first_word = folded(tokens.front().text);
  const bool is_answer = std::exchange(is_output_, false) && case_.has_arguments();
  if (is_answer) case_.add("answer", answer_in(folded(line)), line_);
  if (is_answer || first_word == "explanation" || first_word == "解释") {
    end_case();
    return true;
  }
  is_condition_ = first_word == "if";
  is_loop_ = first_word == "for" || first_word == "while";
  read_order(tokens);
  const Token& last = read_tokens(tokens);
  if (!has_used_line_ && is_assertion_) refuse_any_answer();
  is_assertion_ = false;
  const bool is_within_values =
      !brackets_.empty() && (!brackets_.back().is_brace || last.is_one_of({",", "{"}));
  if (is_input_ || (is_within_values && !brackets_.back().has_prose))
    has_used_line_ |= !numbers_.empty();
  if (is_within_values) {
    if (numbers_.size() > before_arguments_) find_answer(brackets_.back().first, true);
  } else if (!is_input_ || case_.has_arguments()) {
    end_statement();
  }
  // In a doctest, the next line is the value.
  is_output_ |= folded(line).starts_with(">>>") && awaits_answer();
  lone_numbers_ = !has_used_line_ && tokens.size() <= 2 && tokens.back().is_number() &&
                          tokens.front().kind != Token::Kind::word
                      ? lone_numbers_ + 1
                      : 0;
  if (lone_numbers_ == kArguments)
    throw BadInput(
        "it ends four numbers that may be a case; write 'Input:' above them, and 'Output:' before "
        "the answer");
  idle_lines_ = has_used_line_ ? 0 : idle_lines_ + 1;
  if (idle_lines_ > kMostIdleLines) end_case();
  return has_used_line_;
}

/// Returns the last that it read.
const Token& StatementReader::read_tokens(std::span<const Token> tokens) {
  std::size_t at = 0;
  for (; at < tokens.size(); ++at) {
    const Token& token = tokens[at];
    // A comment after code counts only where it gives the answer to a call.
    if (at > 0 && token.is_in_comment && !tokens[at - 1].is_in_comment) {
      find_answer(0);
      if (!awaits_answer()) break;
      may_answer_ = true;
    }
    may_answer_ |= is_condition_;
    if (token.is_number()) {
      // A test fails "if" its result is not the answer.
      const bool is_tested = is_condition_ && at > 0 && tokens[at - 1].is_one_of({"!=", "!=="}) &&
                             !is_number_at(tokens, at + 2);
      numbers_.push_back({token.text, !is_tested && is_partial(tokens, at)});
    } else if (token.kind == Token::Kind::word) {
      at += read_word(tokens.subspan(at)) - 1;
    } else {
      read_sign(token);
    }
  }
  return tokens[at - 1];
}

/// For an assertion whose arguments are not known, as where they are variables.
void StatementReader::refuse_any_answer() const {
  if (case_.has_arguments()) return;
  for (const Number& number : numbers_) {
    if (number.is_partial || (is_tolerance(number.text) && !is_made_of(number.text, "0.")))
      continue;
    throw BadInput(fmt::format("it expects {}, but of which case cannot be told; {}", number.text,
                               kTupleRemedy));
  }
}

/// "n, k, row, col = 3, 2, 0, 0".
std::size_t StatementReader::read_assignment(std::span<const Token> rest) {
  std::size_t names = 1;
  while (2 * names < rest.size() && rest[2 * names - 1].text == "," &&
         role_of_variable(name_of_variable(rest[2 * names].text)))
    ++names;
  if (names == 1 || !assigns(rest, 2 * names - 1)) return 0;
  for (std::size_t i = 0; i < names; ++i) {
    if (!is_number_at(rest, 2 * (names + i))) return 2 * names;
  }
  for (std::size_t i = 0; i < names; ++i)
    case_.add(name_of_variable(rest[2 * i].text), rest[2 * (names + i)].text, line_);
  has_used_line_ = true;
  return 4 * names - 1;
}

/// A test may list the names of its tuples' values, as pytest's do.
void StatementReader::read_order(std::span<const Token> tokens) {
  std::vector<std::string> names;
  for (const Token& token : tokens) {
    if (token.is_quoted && token.kind == Token::Kind::word && Columns::role_of(token.text))
      names.push_back(token.text);
    if (token.is_number() || token.is_one_of({":", "="})) return;
  }
  if (names.size() == kArguments + 1 && Columns::named(names, sink_->kind)) order_ = names;
}

std::size_t StatementReader::read_word(std::span<const Token> rest) {
  const std::string name = name_of_variable(rest[0].text);
  const bool is_input =
      name == "input" ||
      (assigns(rest, 1) && (name == "args" || name == "arguments" || name == "params"));
  if (is_input || name == "output") {
    if (const std::size_t taken = read_label(rest, is_input); taken > 0) return taken;
  }
  const bool may_assert = name.starts_with("assert") || name.starts_with("expect");
  const bool is_called = rest.size() > 1 && rest[1].is_one_of({"(", "!"});
  is_assertion_ |= name == "assert" || (is_called && may_assert);
  may_answer_ |= may_assert;
  if (!is_loop_ && role_of_variable(name)) {
    const std::size_t taken = assigns(rest, 1) ? read_value(rest, name) : read_assignment(rest);
    if (taken > 0) return taken;
  }
  const bool is_code =
      rest.size() > 1 && rest[1].is_one_of({"(", "[", "{", ".", "::", "!", ":", "="});
  if (!brackets_.empty() && !is_code && !rest[0].is_quoted) brackets_.back().has_prose = true;
  return 1;
}

/// "row = 0".
std::size_t StatementReader::read_value(std::span<const Token> rest, const std::string& name) {
  const bool is_answer = role_of_variable(name) == Role::answer;
  // A variable such as "result = 0" is no answer to a case that is yet to come.
  if (is_answer && rest[1].text != ":" && !names_the_expected(name) && !case_.has_arguments() &&
      !has_used_line_)
    return 0;
  if (is_answer) end_input();
  if (!is_number_at(rest, 2) || is_partial(rest, 2)) return 0;
  const bool has_decimal_comma =
      is_answer && rest.size() == 5 && rest[3].text == "," && rest[4].is_whole_number();
  case_.add(name, has_decimal_comma ? rest[2].text + ',' + rest[4].text : rest[2].text, line_);
  has_used_line_ = may_answer_ = true;
  before_arguments_ = numbers_.size();
  return has_decimal_comma ? 5 : 3;
}

std::size_t StatementReader::read_label(std::span<const Token> rest, bool is_input) {
  const bool has_ordinal =
      rest.size() > 1 && rest[1].is_whole_number() && (rest.size() == 2 || assigns(rest, 2));
  std::size_t taken = has_ordinal ? 2 : 1;
  if (assigns(rest, taken)) {
    ++taken;
  } else if (taken < rest.size()) {
    return 0;
  }
  if (is_input) {
    if (case_.has_arguments() || is_input_) end_case();
    numbers_.clear();
    for (Bracket& bracket : brackets_) bracket.first = 0;
    is_input_ = true;
    input_line_ = line_;
  } else {
    end_input();
    // A number on the same line is read as any named one.
    if (!has_ordinal && is_number_at(rest, taken)) return 0;
    is_output_ = taken == rest.size();
    may_answer_ = true;
  }
  has_used_line_ = true;
  return taken;
}

void StatementReader::read_sign(const Token& sign) {
  constexpr std::size_t kDeepest = 1000;
  if (sign.is_one_of({"(", "[", "{"}) && brackets_.size() < kDeepest) {
    brackets_.push_back({numbers_.size(), sign.text == "{"});
  } else if (sign.is_one_of({")", "]", "}"}) && !brackets_.empty()) {
    close_bracket();
  } else if (sign.is_one_of({"->", "=>"})) {
    if (numbers_.size() == kArguments && begin_with_arguments(numbers_from(0))) take_arguments(0);
  } else if (sign.text == ";" && (brackets_.empty() || brackets_.back().is_brace) && !is_input_) {
    end_statement();
  }
  may_answer_ |= sign.is_one_of({"==", "==="});
}

std::vector<std::string> StatementReader::numbers_from(std::size_t first) const {
  std::vector<std::string> texts;
  for (std::size_t i = first; i < numbers_.size(); ++i)
    texts.push_back(numbers_[i].is_partial ? "?" : numbers_[i].text);
  return texts;
}

void StatementReader::close_bracket() {
  const Bracket bracket = brackets_.back();
  brackets_.pop_back();
  const std::size_t first = std::min(bracket.first, numbers_.size());
  if (bracket.has_arguments && awaits_answer()) return find_answer(first, true);
  if (bracket.has_prose || numbers_.size() - first < kArguments) return;
  std::vector<std::string> values = numbers_from(first);
  if (values.size() == kArguments && begin_with_arguments(values)) return take_arguments(first);
  if (values.size() == kArguments + 2 && is_tolerance(values.back()) &&
      !is_a_count(values.back()) && !is_made_of(values.back(), "0"))
    values.pop_back();
  if (values.size() != kArguments + 1 && are_offsets(values)) {
    sink_->pass_over("a list of offsets", line_);
  } else if (values.size() != kArguments + 1 || std::count(values.begin(), values.end(), "?") > 0) {
    throw BadInput(fmt::format("its brackets hold {} that make no case; {}",
                               counted(values.size(), "number"), kTupleRemedy));
  } else {
    case_.end();
    if (order_.empty()) case_.add_unnamed(values, line_);
    for (std::size_t i = 0; i < order_.size(); ++i) case_.add(order_[i], values[i], line_);
    case_.end();
  }
  numbers_.resize(first);
  has_used_line_ = true;
}

void StatementReader::take_arguments(std::size_t first) {
  const std::vector<std::string> values = numbers_from(first);
  numbers_.resize(first);
  // The call before it may have its answer in the same statement.
  if (case_.has_arguments() && brackets_.size() <= 1) find_answer(before_arguments_);
  case_.add_unnamed(values, is_input_ ? input_line_ : line_);
  before_arguments_ = numbers_.size();
  for (Bracket& bracket : brackets_) bracket.has_arguments = true;
  is_input_ = false;
  has_used_line_ = may_answer_ = true;
}

void StatementReader::end_input() {
  is_input_ = is_input_ && !numbers_.empty() && !case_.has_arguments();
  if (!is_input_) return;
  // The number of cases may come first.
  if (numbers_.size() == kArguments + 1 && numbers_.front().text == "1")
    numbers_.erase(numbers_.begin());
  if (numbers_.size() == kArguments && begin_with_arguments(numbers_from(0)))
    return take_arguments(0);
  is_input_ = false;
  if (numbers_.size() < kArguments - 1) return sink_->pass_over("text", input_line_);
  throw LineFault(input_line_, fmt::format("the input has {}; give n, k, row and col",
                                           counted(numbers_.size(), "number")));
}

/// Looks among the numbers from `first` on. The answer comes first in assertEquals(0.25, f(...),
/// 1e-9), but an earlier number outside the brackets may only number the case.
void StatementReader::find_answer(std::size_t first, bool is_in_brackets) {
  if (!case_.has_arguments() || !may_answer_ || first >= numbers_.size()) return;
  const auto is_candidate = [](const Number& number) { return !is_a_count(number.text); };
  const auto after = numbers_.begin() + static_cast<std::ptrdiff_t>(
                                            std::clamp(before_arguments_, first, numbers_.size()));
  auto from = numbers_.begin() + static_cast<std::ptrdiff_t>(first);
  if (from != after && std::any_of(after, numbers_.end(), is_candidate) && !is_in_brackets)
    from = after;
  auto answer = std::find_if(from, numbers_.end(), is_candidate);
  const bool is_new = !case_.has_answer();
  if (is_new) {
    if (answer == numbers_.end()) return;
    if (answer->is_partial)
      throw BadInput(fmt::format("{} is only a bound or a part of the answer; {}", answer->text,
                                 kTupleRemedy));
    case_.add("answer", answer->text, line_);
  } else {
    answer = after;
  }
  const auto other = std::find_if(
      answer, numbers_.end(),
      [&, value = is_new ? parse_probability(answer->text) : std::nullopt](const Number& number) {
        return !is_tolerance(number.text) &&
               (!is_new || (&number != &*answer &&
                            (number.is_partial || parse_probability(number.text) != value)));
      });
  if (other != numbers_.end())
    throw BadInput(fmt::format("{} may be the answer or not; {}", other->text, kTupleRemedy));
  numbers_.resize(first);
  before_arguments_ = std::min(before_arguments_, first);
  has_used_line_ = true;
  if (case_.is_whole()) case_.end();
}

void StatementReader::end_statement() {
  find_answer(0);
  if (std::exchange(is_assertion_, false) && !has_used_line_) refuse_any_answer();
  numbers_.clear();
  for (Bracket& bracket : brackets_) bracket = {0, bracket.is_brace, bracket.has_prose};
  before_arguments_ = 0;
  may_answer_ = is_input_ = false;
  // A case that is whole ends here, unless its board may still follow.
  if (case_.is_whole()) case_.end();
}

void StatementReader::end_case() {
  end_input();
  if (!brackets_.empty() && !brackets_.back().has_prose &&
      numbers_.size() >= brackets_.back().first + kArguments && !are_offsets(numbers_from(0)))
    throw BadInput("a bracket with numbers in it is never closed; close it");
  end_statement();
  brackets_.clear();
  is_output_ = false;
  case_.end();
}

}  // namespace knightwalk::subjects_detail
