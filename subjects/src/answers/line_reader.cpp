#include "subjects/src/answers/line_reader.hpp"

#include <algorithm>
#include <boost/nowide/utf/utf.hpp>
#include <iterator>
#include <utility>

#include "knightwalk/base/errors.hpp"
#include "knightwalk/base/limits.hpp"

namespace knightwalk::subjects_detail {
namespace {

void append_utf8(std::string& text, char32_t character) {
  if (character >= U' ' && character <= U'~') return text.push_back(static_cast<char>(character));
  if (character == U'\u00A0' || character == U'\u202F' || character == U'\x1A') character = U' ';
  if (character == U'\u2212') character = U'-';
  if (character >= U'\uFF01' && character <= U'\uFF5E') character -= U'\uFF01' - U'!';
  if (character == U'\u200B') return;
  boost::nowide::utf::utf_traits<char>::encode(character, std::back_inserter(text));
}

}  // namespace

// The buffer holds one line, or a part of a longer one, which only JSON may have.
LineReader::int_type LineReader::underflow() {
  is_within_a_line_ = !buffer_.empty() && buffer_.back() != '\n';
  buffer_.clear();
  lines_ahead_ = 0;
  append_line();
  return buffer_.empty() ? traits_type::eof() : traits_type::to_int_type(buffer_.front());
}

void LineReader::append_line() {
  const std::size_t first = buffer_.size();
  while (buffer_.size() - first <= kMaxLineBytes + 1) {
    text_.append_plain(buffer_);
    const auto character = text_.next();
    if (!character) break;
    append_utf8(buffer_, *character);
    if (*character == U'\n') break;
  }
  if (!is_within_a_line_ && buffer_.size() > first) {
    ++line_;
    if (buffer_.size() - first <= kMaxLineBytes) blank_out_markup(first);
  }
  setg(buffer_.data(), buffer_.data(), buffer_.data() + buffer_.size());
  bytes_ += buffer_.size() - first;
  if (bytes_ > kMaxAnswerBytes) throw BadInput("the file passes 1 GB here; split it");
}

void LineReader::blank_out_markup(std::size_t first) {
  const std::string_view line = std::string_view(buffer_).substr(first);
  if (line.starts_with("//")) take_comment_(line, line_);
  if (line.starts_with("//") || (line.starts_with("```") && !could_be_a_case(line)))
    buffer_.erase(first) += '\n';
}

bool LineReader::is_at_json() {
  constexpr std::string_view kOpening = "[{ \t\n";
  while (sgetc() == '\n' || sgetc() == ' ') sbumpc();
  if (sgetc() != '[' && sgetc() != '{') return false;
  buffer_.erase(0, gptr() - eback());
  setg(buffer_.data(), buffer_.data(), buffer_.data() + buffer_.size());
  // What the first brackets hold may be on a later line.
  for (std::size_t size = 0;
       buffer_.find_first_not_of(kOpening) == std::string::npos && buffer_.ends_with('\n') &&
       buffer_.size() < kMaxLineBytes && std::exchange(size, buffer_.size()) < buffer_.size();
       ++lines_ahead_)
    append_line();
  const std::size_t next = buffer_.find_first_not_of(kOpening);
  if (next == std::string::npos) return true;
  const std::size_t opener = buffer_.find_last_of("[{", next);
  const std::string_view may_follow = buffer_[opener] == '{' ? "\"}" : "\"]-0123456789";
  const bool is_one_row =
      opener == 0 && buffer_[0] == '[' && lines_ahead_ == 0 && buffer_[next] != ']';
  const bool is_json = !is_one_row && may_follow.find(buffer_[next]) != std::string_view::npos;
  if (is_json) lines_ahead_ = 0;
  // The first call of next() is for the line that is current now.
  if (!is_json && lines_ahead_ > 0) ++lines_ahead_;
  return is_json;
}

bool LineReader::next(std::string& line) {
  if (sgetc() == traits_type::eof()) return false;
  char* const end = std::find(gptr(), egptr(), '\n');
  line.assign(gptr(), end);
  setg(eback(), end == egptr() ? end : end + 1, egptr());
  if (lines_ahead_ > 0) --lines_ahead_;
  if (line.size() > kMaxLineBytes)
    throw BadInput("it is longer than 64 KB; put one case on each line");
  return true;
}

}  // namespace knightwalk::subjects_detail
