/// The pieces of a document as bytes, and back.
#pragma once

#include <array>
#include <bit>
#include <cstring>

#include "knightwalk/base/errors.hpp"
#include "knightwalk/base/fingerprint.hpp"
#include "knightwalk/base/version.hpp"
#include "report/src/document.hpp"

namespace knightwalk::report_detail {

[[noreturn]] inline void refuse_bytes() {
  throw BadInput("these bytes are damaged, or no result of knightwalk " + std::string(version()) +
                 "; to keep a result across versions, save it as JSON");
}

/// The members of each structure, in the order in which both archives take them.
template <class Archive, class Some>
void transfer_members(Archive& archive, Some& some) {
  using Type = std::remove_const_t<Some>;
  if constexpr (std::is_same_v<Type, Field>) {
    archive(some.name, some.value, some.style.formats, some.style.width, some.style.align,
            some.style.added);
  } else if constexpr (std::is_same_v<Type, Value::Member>) {
    archive(some.name, some.value);
  } else if constexpr (std::is_same_v<Type, Opening>) {
    archive(some.command, some.columns, some.seed, some.reading, some.has_verdict, some.leaves_out,
            some.is_bare);
  } else if constexpr (std::is_same_v<Type, Note>) {
    archive(some.kind, some.formats, some.value);
  } else if constexpr (std::is_same_v<Type, Section>) {
    archive(some.name, some.title, some.caption, some.data, some.svg, some.controls);
  } else if constexpr (std::is_same_v<Type, Page>) {
    archive(some.headline, some.limits, some.outcome, some.details, some.sections, some.appendix,
            some.kind, some.date, some.question, some.study, some.provenance);
  } else if constexpr (std::is_same_v<Type, Study>) {
    archive(some.title, some.command, some.files, some.left_out);
  } else if constexpr (std::is_same_v<Type, Study::File>) {
    archive(some.name, some.bytes, some.is_program);
  } else {
    archive(some.first, some.second);
  }
}

template <class Some>
concept Whole = std::is_integral_v<Some> || std::is_enum_v<Some>;

/// Whole numbers take seven bits to a byte, and doubles their eight bytes.
class Packer {
 public:
  void operator()(const auto&... parts) { (put(parts), ...); }
  [[nodiscard]] std::string_view bytes() const { return {bytes_.data(), used_}; }

 private:
  /// The next `count` bytes, to be filled. Appending to a string would cost a call for each.
  char* extend(std::size_t count) {
    used_ += count;
    if (used_ >= bytes_.size()) bytes_.resize(used_ + 4096);
    return &bytes_[used_ - count];
  }

  template <class Some>
  void put(const Some& some) {
    if constexpr (Whole<Some>) {
      auto number = static_cast<std::uint64_t>(some);
      for (; number >= 128; number >>= 7U) *extend(1) = static_cast<char>(number | 128U);
      *extend(1) = static_cast<char>(number);
    } else if constexpr (std::is_convertible_v<Some, std::string_view>) {
      put(some.size());
      some.copy(extend(some.size()), some.size());
    } else if constexpr (std::ranges::range<Some>) {
      put(some.size());
      for (const auto& item : some) put(item);
    } else if constexpr (std::is_same_v<Some, std::optional<Outcome>>) {
      put(some.has_value());
      if (some) put(*some);
    } else {
      transfer_members(*this, some);
    }
  }

  void put(const Value& value) {
    put(value.kind());
    if (value.is_empty()) return;
    if (value.is_whole()) return put(value.whole());
    if (value.kind() >= Value::Kind::list) return put(value.members());
    if (!value.given_text().empty()) return put(value.given_text());
    // Exponents are seldom above 0.
    (*this)(0, value.digits(), -value.given_number().exponent());
    const double mantissa = value.given_number().mantissa();
    std::memcpy(extend(8), &mantissa, 8);
  }

  std::string bytes_;
  std::size_t used_ = 0;
};

class Unpacker {
 public:
  explicit Unpacker(std::string_view bytes) : rest_(bytes) {}
  void operator()(auto&... parts) { (get(parts), ...); }

  [[nodiscard]] std::size_t left() const { return rest_.size(); }
  /// Consumes the byte if it comes next.
  [[nodiscard]] bool skips(std::uint8_t byte) {
    const bool is_next = !rest_.empty() && rest_.front() == static_cast<char>(byte);
    if (is_next) rest_.remove_prefix(1);
    return is_next;
  }
  template <class Some>
  [[nodiscard]] Some next() {
    Some some{};
    get(some);
    return some;
  }

 private:
  std::string_view take(std::size_t count) {
    if (count > rest_.size()) refuse_bytes();
    const std::string_view bytes(rest_.data(), count);
    rest_.remove_prefix(count);
    return bytes;
  }

  template <class Some>
  void get(Some& some) {
    if constexpr (Whole<Some>) {
      std::uint64_t number = 0;
      for (unsigned shift = 0, byte = 128; byte >= 128 && shift < 64; shift += 7) {
        byte = static_cast<unsigned char>(take(1).front());
        number |= std::uint64_t{byte & 127U} << shift;
      }
      some = static_cast<Some>(number);
    } else if constexpr (std::is_convertible_v<Some, std::string_view>) {
      some = take(next<std::size_t>());
    } else if constexpr (std::ranges::range<Some>) {
      some.clear();
      for (auto count = next<std::size_t>(); count > 0; --count) get(some.emplace_back());
    } else if constexpr (std::is_same_v<Some, std::optional<Outcome>>) {
      if (next<bool>()) some = next<Outcome>();
    } else {
      transfer_members(*this, some);
    }
  }

  void get(Value& value) {
    const auto kind = next<Value::Kind>();
    value = Value(kind);
    if (value.is_whole()) {
      value = Value(kind, next<std::int64_t>());
    } else if (kind >= Value::Kind::list) {
      value = {kind, next<Value::Members>()};
    } else if (!value.is_empty() && !skips(0)) {
      value = {kind, next<std::string>()};
    } else if (!value.is_empty()) {
      const int digits = next<int>();
      const std::int64_t exponent = -next<std::int64_t>();
      double mantissa = 0;
      std::memcpy(&mantissa, take(8).data(), 8);
      value = {kind, exponent == 0 ? mantissa : Probability::scaled(mantissa, exponent), digits};
    }
  }

  std::string_view rest_;
};

/// Ends the bytes, so that only those that this version wrote are unpacked.
inline std::string checksum_of(std::string_view bytes) {
  Fingerprint hash = Fingerprint().add("knightwalk result").add(version()).add(bytes.size());
  for (std::uint64_t word = 0; bytes.size() >= 8; bytes.remove_prefix(8)) {
    std::memcpy(&word, bytes.data(), 8);
    hash.add(word);
  }
  return {std::bit_cast<std::array<char, 8>>(hash.add(bytes).value()).data(), 8};
}

}  // namespace knightwalk::report_detail
