#include "subjects/src/answers/case_like.hpp"

#include <algorithm>

#include "knightwalk/base/parse_number.hpp"
#include "knightwalk/model/parse.hpp"
#include "subjects/src/answers/columns.hpp"

namespace knightwalk::subjects_detail {
namespace {

/// A number in any spelling, or a size such as 5x8. Dates and times are not.
bool is_value(std::string word) {
  if (const std::size_t times = word.find('x'); times != std::string::npos) word[times] = '/';
  return parse_probability(word).has_value();
}

}  // namespace

bool could_be_a_case(std::string_view line) {
  int values = 0;
  int names = 0;
  int words = 0;
  int in_a_row = 0;
  for (std::string word : split(line, " \n\t,;|=()[]{}<>\"'`*#")) {
    if (word.ends_with(':')) word.pop_back();
    if (is_value(word)) {
      ++values;
      if (++in_a_row == 4) return true;
    } else if (word.find_first_not_of("-/") != std::string::npos) {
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
