#include "store/src/codec.hpp"

#include <fmt/format.h>
#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>

#include "knightwalk/base/errors.hpp"

namespace knightwalk::store_detail {

namespace {

constexpr std::string_view kHexDigits = "0123456789abcdef";

void require_decodable(bool holds) {
  if (!holds) throw BadInput("stored values do not fit the run; the store is damaged");
}

template <class Number>
void append_number(std::string& text, Number number, int base) {
  std::array<char, 24> digits{};
  text.append(digits.data(),
              std::to_chars(digits.data(), digits.data() + digits.size(), number, base).ptr);
}

template <class Number>
Number whole_number(std::string_view text, int base) {
  Number number = 0;
  const char* const end = text.data() + text.size();
  const auto result = std::from_chars(text.data(), end, number, base);
  require_decodable(result.ec == std::errc() && result.ptr == end);
  return number;
}

template <class Value, class Read>
std::vector<Value> decoded_list(std::string_view text, std::size_t count, Read read) {
  std::vector<Value> values(count);
  for (std::size_t i = 0; !text.empty(); ++i) {
    require_decodable(i < count);
    const std::size_t end = std::min(text.find(' '), text.size());
    values[i] = read(text.substr(0, end));
    text.remove_prefix(std::min(end + 1, text.size()));
  }
  return values;
}

}  // namespace

std::string encoded(const PieceResult& result) {
  if (const auto* const run = std::get_if<std::vector<Probability>>(&result))
    return encoded(std::span(*run));
  std::span<const Tally> tallies = std::get<std::vector<Tally>>(result);
  while (!tallies.empty() && tallies.back().survivors == 0)
    tallies = tallies.first(tallies.size() - 1);
  std::string text;
  for (const Tally tally : tallies) {
    if (!text.empty()) text += ' ';
    append_number(text, tally.survivors, 10);
  }
  return text;
}

std::string encoded(std::span<const Probability> values) {
  while (!values.empty() && values.back().is_zero()) values = values.first(values.size() - 1);
  std::string text;
  for (const Probability value : values) {
    if (!text.empty()) text += ' ';
    if (!std::isfinite(value.mantissa())) {
      text += std::isnan(value.mantissa()) ? "nan" : fmt::format("{}", value.mantissa());
      continue;
    }
    int exponent = 0;
    append_number(text, static_cast<std::int64_t>(std::frexp(value.mantissa(), &exponent) * 0x1p53),
                  16);
    text += 'p';
    append_number(text, value.exponent() + exponent - 53, 10);
  }
  return text;
}

PieceResult decoded_result(std::string_view text, const WorkRequest& work, const WorkPiece& piece) {
  const std::size_t listed = work.values_of(piece.item);
  if (work.estimator->counts_survivors()) {
    auto tallies = decoded_list<Tally>(text, listed, [](std::string_view item) {
      return Tally{0, whole_number<std::uint64_t>(item, 10)};
    });
    for (Tally& tally : tallies) tally.walks = piece.range.size();
    return tallies;
  }
  return decoded_probabilities(text, listed);
}

std::vector<Probability> decoded_probabilities(std::string_view text, std::size_t count) {
  return decoded_list<Probability>(text, count, [](std::string_view item) -> Probability {
    if (item == "nan") return std::nan("");
    if (item.ends_with("inf")) return item == "inf" ? HUGE_VAL : -HUGE_VAL;
    const std::size_t mark = item.find('p');
    require_decodable(mark != std::string_view::npos);
    return Probability::scaled(
        static_cast<double>(whole_number<std::int64_t>(item.substr(0, mark), 16)),
        whole_number<std::int64_t>(item.substr(mark + 1), 10));
  });
}

std::string encoded(const std::vector<bool>& bits) {
  std::string text((bits.size() + 3) / 4, 0);
  for (std::size_t i = 0; i < bits.size(); ++i)
    text[i / 4] += static_cast<char>(bits[i] ? 1U << (i % 4) : 0);
  for (char& digit : text) digit = kHexDigits[digit];
  return text;
}

std::vector<bool> decoded_bits(std::string_view text, std::size_t count) {
  require_decodable(text.size() == (count + 3) / 4);
  std::vector<bool> bits(count);
  for (std::size_t i = 0; i < count; ++i)
    bits[i] = (kHexDigits.find(text[i / 4]) >> (i % 4) & 1U) != 0;
  return bits;
}

}  // namespace knightwalk::store_detail
