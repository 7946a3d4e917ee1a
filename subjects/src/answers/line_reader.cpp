#include "subjects/src/answers/line_reader.hpp"

#include <algorithm>

#include <boost/nowide/utf/utf.hpp>
#include <iterator>
#include "knightwalk/base/errors.hpp"
#include "knightwalk/base/limits.hpp"
#include "subjects/src/answers/case_like.hpp"

namespace knightwalk::subjects_detail {
namespace {

void append_utf8(std::string& text, char32_t character) {
  if (character == U'\u00A0' || character == U'\u202F' || character == U'\x1A') character = U' ';
  if (character == U'\u2212') character = U'-';
  if (character >= U'\uFF01' && character <= U'\uFF5E') character -= U'\uFF01' - U'!';
  if (character == U'\u200B') return;
  boost::nowide::utf::utf_traits<char>::encode(character, std::back_inserter(text));
}

}  // namespace

// The buffer holds one line, or a part of a longer one, which only JSON may have.
LineReader::int_type LineReader::underflow() {
  const bool begins_a_line = buffer_.empty() || buffer_.back() == '\n';
  buffer_.clear();
  while (!buffer_.ends_with('\n') && buffer_.size() <= kMaxLineBytes + 1) {
    const auto character = text_.next();
    if (!character) break;
    append_utf8(buffer_, *character);
  }
  if (begins_a_line && !buffer_.empty()) {
    ++line_;
    if (buffer_.size() <= kMaxLineBytes) blank_out_markup();
  }
  setg(buffer_.data(), buffer_.data(), buffer_.data() + buffer_.size());
  if (buffer_.empty()) return traits_type::eof();
  bytes_ += buffer_.size();
  if (bytes_ > kMaxAnswerBytes) throw BadInput("the file passes 1 GB here; split it");
  return traits_type::to_int_type(buffer_.front());
}

void LineReader::blank_out_markup() {
  if (buffer_.starts_with("//")) {
    take_comment_(buffer_);
    buffer_.assign(1, '\n');
  } else if (buffer_.starts_with("```") && !could_be_a_case(buffer_)) {
    buffer_.assign(1, '\n');
  }
}

bool LineReader::is_at_json() {
  while (sgetc() == '\n' || sgetc() == ' ') sbumpc();
  if (sgetc() != '[' && sgetc() != '{') return false;
  const std::string_view may_follow = sgetc() == '[' ? "{[]" : "\"}";
  const std::string_view rest(gptr() + 1, egptr());
  const std::size_t next = rest.find_first_not_of(" \t\n");
  return next == std::string_view::npos || may_follow.find(rest[next]) != std::string_view::npos;
}

bool LineReader::next(std::string& line) {
  if (sgetc() == traits_type::eof()) return false;
  line.assign(gptr(), egptr());
  setg(egptr(), egptr(), egptr());
  if (line.ends_with('\n')) line.pop_back();
  if (line.size() > kMaxLineBytes)
    throw BadInput("it is longer than 64 KB; put one case on each line");
  return true;
}

}  // namespace knightwalk::subjects_detail
