#include "subjects/src/answers/formats.hpp"

#include <algorithm>
#include <boost/algorithm/string/replace.hpp>

#include "knightwalk/base/parse_number.hpp"
#include "subjects/src/answers/columns.hpp"
#include "subjects/src/tokens.hpp"

namespace knightwalk::subjects_detail {
namespace {

/// A number in any spelling, or a size such as 5x8. Dates and times are not.
bool is_value(std::string word) {
  if (const std::size_t times = word.find('x'); times != std::string::npos) word[times] = '/';
  return parse_probability(word).has_value();
}

/// Such as a3.
bool is_chess_cell(const std::string& word) {
  return word.size() > 1 && word.size() < 4 && word[0] >= 'a' && word[0] <= 'z' &&
         word.find_first_not_of("0123456789", 1) == std::string::npos;
}

std::vector<std::string> words_of(std::string_view line) {
  // Bytes that did not decode may have been spaces.
  std::vector<std::string> words =
      split(boost::replace_all_copy(std::string(line), "\uFFFD", " "), " \n\t,;|=()[]{}<>\"'`*#");
  for (std::string& word : words) {
    if (word.ends_with(':') || word.ends_with('.')) word.pop_back();
  }
  std::erase_if(words, [](const std::string& word) {
    return word.find_first_not_of("-/") == std::string::npos;
  });
  return words;
}

}  // namespace

bool may_state_a_result(std::string_view line) {
  const std::vector<Token> tokens = tokens_of(line);
  const auto computes = [](const Token& token) { return token.is_one_of({"*", "+", "<", "<="}); };
  if (std::any_of(tokens.begin(), tokens.end(), computes)) return false;
  const std::vector<std::string> words = words_of(line);
  const auto values = std::count_if(words.begin(), words.end(), [](const std::string& word) {
    return is_value(word) || is_chess_cell(word);
  });
  const auto is_fraction = [](const std::string& word) {
    const Probability value = parse_probability(word).value_or(0.0);
    return value > 0.0 && value < 1.0;
  };
  const bool has_fraction = std::any_of(words.begin(), words.end(), is_fraction);
  const auto others = std::ssize(words) - values;
  // Without a fraction, the answer may be 0 or 1, or have a decimal comma.
  return has_fraction ? values >= 3 || (values == 2 && others <= 1)
                      : values >= 3 && others <= 1 && is_value(words.front());
}

bool could_be_a_case(std::string_view line) {
  int values = 0;
  int names = 0;
  int words = 0;
  int in_a_row = 0;
  for (const std::string& word : words_of(line)) {
    if (is_value(word)) {
      ++values;
      if (++in_a_row == 4) return true;
    } else {
      in_a_row = 0;
      ++(Columns::is_name(word, FileKind::answers) ? names : words);
    }
  }
  const auto has_five_fields = [&](const char* separator) {
    return split(line, separator).size() == 5;
  };
  constexpr std::array kSeparators{"\t", ";", ",", "|"};
  return (values >= 4 && values > words) || (values >= 2 && words + names == 0) ||
         (values >= 2 && std::any_of(kSeparators.begin(), kSeparators.end(), has_five_fields));
}

}  // namespace knightwalk::subjects_detail
