// What numpy.save writes: a version, a header's length, a Python dict, and the values.
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <bit>

#include "knightwalk/base/parse_number.hpp"
#include "knightwalk/base/text.hpp"
#include "model/src/lattices/hazard_matrix.hpp"

namespace knightwalk::model_detail {
namespace {

std::string next_bytes(std::istream& bytes, std::size_t count) {
  std::string read;
  // The buffer grows as the file is read, whatever size a header claims.
  for (std::array<char, 4096> part{}; read.size() < count;) {
    const std::size_t size = std::min(part.size(), count - read.size());
    if (!bytes.read(part.data(), static_cast<std::streamsize>(size)))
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

double value_of(std::string_view bytes, char kind) {
  const std::uint64_t bits = little_endian(bytes);
  if (kind == 'f' && bytes.size() == 8) return std::bit_cast<double>(bits);
  const unsigned unused = 64 - 8 * bytes.size();
  if (kind == 'i') return static_cast<double>(static_cast<std::int64_t>(bits << unused) >> unused);
  if (kind != 'f') return static_cast<double>(bits);
  return shortest_double(std::bit_cast<float>(static_cast<std::uint32_t>(bits)));
}

}  // namespace

HazardMatrix read_npy(std::istream& bytes) {
  const std::size_t length_bytes = next_bytes(bytes, 2)[0] == 1 ? 2 : 4;
  const std::string header = next_bytes(bytes, little_endian(next_bytes(bytes, length_bytes)));
  const std::string_view type = text_between(header, "'descr': '", '\'');
  constexpr std::string_view kTypes = " f8 f4 i8 i4 i2 i1 u8 u4 u2 u1 b1 ";
  if (type.size() != 3 ||
      kTypes.find(fmt::format(" {} ", type.substr(1))) == std::string_view::npos)
    throw BadInput(fmt::format("the array's type is {}; save it as float64", in_quotes(type)));
  HazardMatrix matrix;
  std::size_t cells = 1;
  for (const std::string& side : split(text_between(header, "'shape': (", ')'), ", ")) {
    matrix.shape.push_back(static_cast<std::int64_t>(
        parse_count(side, "a side of the array, within 1e8 cells,", 1, kMaxCells / cells)));
    cells *= matrix.shape.back();
  }
  const bool is_by_columns = text_between(header, "'fortran_order': ", ',') == "True";
  const std::size_t width = type[2] - '0';
  std::string values = next_bytes(bytes, cells * width);
  for (std::size_t at = 0; type[0] == '>' && at < values.size(); at += width)
    std::reverse(&values[at], &values[at] + width);
  for (std::size_t index = 0; index < cells; ++index) {
    std::size_t place = is_by_columns ? 0 : index;
    for (std::size_t axis = matrix.shape.size(), rest = index; is_by_columns && axis-- > 0;) {
      place = place * matrix.shape[axis] + rest % matrix.shape[axis];
      rest /= matrix.shape[axis];
    }
    matrix.add(value_of(std::string_view(values).substr(place * width, width), type[1]));
  }
  return matrix;
}

}  // namespace knightwalk::model_detail
