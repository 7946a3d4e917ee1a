#include "knightwalk/report/value.hpp"

#include <fmt/compile.h>
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <numbers>

#include "knightwalk/base/parse_number.hpp"
#include "knightwalk/base/portable_math.hpp"
#include "report/src/table.hpp"

namespace knightwalk {

Value::Value(Kind kind, Members members)
    : held_(std::make_shared<const Members>(std::move(members))), kind_(kind) {}

std::optional<double> Value::as_double() const {
  if (!is_number() || is_whole() || held_ || digits_ != 0 || !std::isfinite(number_.mantissa()))
    return std::nullopt;
  return kind_ == Kind::real || number_.fits_double() ? std::optional(number_.to_double())
                                                      : std::nullopt;
}

Probability Value::number() const {
  if (is_whole()) return static_cast<double>(whole_);
  if (!held_ && digits_ == 0) return number_;
  const std::string digits = text();
  double plain = 0;
  const std::errc error = std::from_chars(digits.data(), digits.data() + digits.size(), plain).ec;
  if (error == std::errc() && std::fpclassify(plain) != FP_SUBNORMAL) return plain;
  return parse_probability(digits).value_or(NAN);
}

std::string Value::text() const {
  std::string text;
  append_to(text);
  return text;
}

void Value::append_to(std::string& text) const {
  const auto append = [&](auto number) {
    std::array<char, 32> digits{};
    text.append(digits.data(), fmt::format_to(digits.data(), FMT_COMPILE("{}"), number));
  };
  if (kind_ == Kind::truth) return append(whole_ != 0);
  if (kind_ == Kind::count) return append(static_cast<std::uint64_t>(whole_));
  if (kind_ == Kind::integer) return append(whole_);
  if (const std::optional<double> plain = as_double()) return append(*plain);
  if (held_ || !is_number()) {
    text += given_text();
  } else if (digits_ == 0) {
    text += to_string(number_);
  } else {
    text += kind_ == Kind::real ? fmt::format("{:.{}g}", number_.to_double(), digits())
                                : to_string(number_, digits_);
  }
}

std::span<const Value::Member> Value::members() const {
  return held_ && kind_ >= Kind::list ? *static_cast<const Members*>(held_.get())
                                      : std::span<const Member>();
}

const Value& Value::operator[](std::string_view name) const {
  static const Value missing;
  const auto found = std::ranges::find(members(), name, &Member::name);
  return found != members().end() ? found->value : missing;
}

}  // namespace knightwalk

namespace knightwalk::report_detail {

Fields joined(Fields first, const Fields& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

Fields shown_in(Formats formats, Fields row) {
  std::erase_if(row, [&](const Field& field) { return (field.style.formats & formats) == 0; });
  return row;
}

Value real(std::optional<double> number, int digits) {
  return number ? Value(Value::Kind::real, Probability(*number), digits) : Value();
}

Value fixed(std::optional<double> number, int decimals) {
  return number ? Value(Value::Kind::real, fmt::format("{:.{}f}", *number, decimals)) : Value();
}

Value significant(std::optional<Probability> number, std::optional<int> digits) {
  return number ? Value(Value::Kind::probability, *number, digits.value_or(0)) : Value();
}

Value decimal(std::string digits) { return {Value::Kind::probability, std::move(digits)}; }

Value log10_of(Probability value) {
  if (value.mantissa() <= 0 || !std::isfinite(value.mantissa())) return null();
  // The mantissa is scaled to about 1, so that near 1 the exponent is 0 and nothing cancels.
  constexpr double kLog10Of2 = 0.30102999566398120;
  const int shift = std::ilogb(value.mantissa() * std::numbers::sqrt2);
  const double rest = portable_log(std::ldexp(value.mantissa(), -shift)) * std::numbers::log10e;
  const double log10 = static_cast<double>(value.exponent() + shift) * kLog10Of2 + rest;
  // Rounding to 15 digits makes that of a power of ten whole. Doubles hold those up to 1e22.
  double scale = std::abs(log10) < 100 ? 1e12 : 1;
  while (std::abs(log10) * scale < 1e14 && scale <= 1e22) scale *= 10;
  return real(scale <= 1e22 ? std::round(log10 * scale) / scale : log10);
}

Value object_of(const Fields& fields) {
  Value::Members members;
  for (const Field& field : fields) {
    if (field.value.kind() != Value::Kind::missing)
      members.push_back({std::string(field.name), field.value});
  }
  return {Value::Kind::object, std::move(members)};
}

Value table_of(const std::vector<Fields>& rows) {
  Value::Members members;
  for (const Fields& row : rows) members.push_back({"", object_of(row)});
  return {Value::Kind::table, std::move(members)};
}

Value list_of(const std::vector<std::string>& messages) {
  Value::Members members;
  for (const std::string& text : messages) members.push_back({"", message(text)});
  return {Value::Kind::list, std::move(members)};
}

Value message(std::string text) {
  return text.empty() ? Value() : Value(Value::Kind::message, std::move(text));
}

// In a message, a doubled backtick stands for itself.
std::string verbatim(std::string_view text) {
  std::string doubled;
  for (const char letter : text) doubled.append(letter == '`' ? 2 : 1, letter);
  return doubled;
}

std::string spell_text(std::string_view message, const Spelling& spelling) {
  std::string text;
  while (!message.empty()) {
    // Line by line, so that a stray quote in another's words hides no later option.
    const std::string_view line =
        message.substr(0, std::min(message.find('\n'), message.size()) + 1);
    const std::size_t doubled = line.find("``");
    text += spelled(line.substr(0, doubled), spelling);
    if (doubled != std::string_view::npos) text += '`';
    message.remove_prefix(doubled != std::string_view::npos ? doubled + 2 : line.size());
  }
  return text;
}

Value spell(const Value& value, const Spelling& spelling) {
  if (value.kind() == Value::Kind::message) return spell_text(value.text(), spelling);
  if (value.members().empty()) return value;
  Value::Members members(value.members().begin(), value.members().end());
  for (Value::Member& member : members) member.value = spell(member.value, spelling);
  return {value.kind(), std::move(members)};
}

}  // namespace knightwalk::report_detail
