// A mark, a version, a header's length, a Python dict, and the values.
#include "knightwalk/base/npy.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <bit>
#include <charconv>

#include "knightwalk/base/limits.hpp"
#include "knightwalk/base/parse_number.hpp"
#include "knightwalk/base/text.hpp"

namespace knightwalk {
namespace {

std::string next_bytes(std::streambuf& bytes, std::size_t count) {
  std::string read;
  // The buffer grows as the file is read, whatever size a header claims.
  for (std::array<char, 4096> part{}; read.size() < count;) {
    const auto size = static_cast<std::streamsize>(std::min(part.size(), count - read.size()));
    if (bytes.sgetn(part.data(), size) < size)
      throw BadInput("the array is cut short; save it again");
    read.append(part.data(), size);
  }
  return read;
}

std::uint64_t little_endian(std::string_view bytes) {
  std::uint64_t value = 0;
  for (std::size_t i = bytes.size(); i-- > 0;) value = value << 8U | (bytes[i] & 0xFFU);
  return value;
}

std::string_view text_between(std::string_view header, std::string_view before, char after) {
  const std::size_t at = header.find(before);
  if (at == std::string_view::npos) throw BadInput("the array's header is damaged; save it again");
  header.remove_prefix(at + before.size());
  return header.substr(0, header.find(after));
}

}  // namespace

std::optional<NpyArray> NpyArray::in(std::streambuf& bytes, std::string_view name) {
  constexpr std::string_view kMark = "\x93NUMPY";
  std::size_t matched = 0;
  for (; matched < kMark.size() && bytes.sgetc() == (kMark[matched] & 0xFF); ++matched)
    bytes.sbumpc();
  if (matched < kMark.size()) {
    while (matched-- > 0) bytes.sungetc();
    return std::nullopt;
  }
  try {
    return NpyArray(bytes);
  } catch (const BadInput& fault) {
    throw BadInput(fmt::format("{}: {}", name, fault.what()));
  }
}

NpyArray::NpyArray(std::streambuf& bytes) {
  const std::size_t length_bytes = next_bytes(bytes, 2)[0] == 1 ? 2 : 4;
  const std::string header = next_bytes(bytes, little_endian(next_bytes(bytes, length_bytes)));
  const std::string_view type = text_between(header, "'descr': '", '\'');
  constexpr std::string_view kTypes = " f8 f4 i8 i4 i2 i1 u8 u4 u2 u1 b1 ";
  if (type.size() != 3 ||
      kTypes.find(fmt::format(" {} ", type.substr(1))) == std::string_view::npos)
    throw BadInput(fmt::format("the array's type is {}; save it as float64", in_quotes(type)));
  std::size_t count = 1;
  for (const std::string& side : split(text_between(header, "'shape': (", ')'), ", ")) {
    shape_.push_back(static_cast<std::int64_t>(
        parse_count(side, "a side of the array, within 1e8 values,", 1, kMaxCells / count)));
    count *= shape_.back();
  }
  is_by_columns_ = text_between(header, "'fortran_order': ", ',') == "True";
  kind_ = type[1];
  width_ = type[2] - '0';
  values_ = next_bytes(bytes, count * width_);
  for (std::size_t at = 0; type[0] == '>' && at < values_.size(); at += width_)
    std::reverse(&values_[at], &values_[at] + width_);
}

double NpyArray::operator[](std::size_t index) const {
  std::size_t place = is_by_columns_ ? 0 : index;
  for (std::size_t axis = shape_.size(); is_by_columns_ && axis-- > 0;) {
    place = place * shape_[axis] + index % shape_[axis];
    index /= shape_[axis];
  }
  const std::uint64_t bits =
      little_endian(std::string_view(values_).substr(place * width_, width_));
  if (kind_ == 'f' && width_ == 8) return std::bit_cast<double>(bits);
  const unsigned unused = 64 - 8 * width_;
  if (kind_ == 'i') return static_cast<double>(static_cast<std::int64_t>(bits << unused) >> unused);
  if (kind_ != 'f') return static_cast<double>(bits);
  return shortest_double(std::bit_cast<float>(static_cast<std::uint32_t>(bits)));
}

double shortest_double(float value) {
  std::array<char, 24> text{};
  const char* const end = std::to_chars(text.data(), &text.back(), value).ptr;
  double wide = 0;
  std::from_chars(text.data(), end, wide);
  return wide;
}

}  // namespace knightwalk
