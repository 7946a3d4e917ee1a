/// What a result says, before any format has spelled it.
#pragma once

#include <concepts>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>

#include <vector>

#include "knightwalk/base/probability.hpp"

namespace knightwalk {

/// One cell of a table, or a tree of details. Numbers are spelled only on demand, since that is
/// slow and arrays never need it.
class Value {
 public:
  enum class Kind : std::uint8_t {
    /// JSON leaves out a missing value, and shows a null.
    missing,
    null,
    truth,
    integer,
    real,
    /// JSON holds these two as strings, since they may not fit a parser's double.
    count,
    probability,
    text,
    /// Text that may name options in backticks. A Result spells them before it hands one out.
    message,
    list,
    /// A list of objects, which JSON writes one to a line.
    table,
    object,
  };
  struct Member;
  using Members = std::vector<Member>;

  Value() = default;
  explicit Value(Kind kind, std::int64_t whole = 0) : whole_(whole), kind_(kind) {}
  /// `digits` are the significant ones, or 0 for all that it has.
  Value(Kind kind, Probability number, int digits)
      : number_(number), kind_(kind), digits_(static_cast<std::uint8_t>(digits)) {}
  /// A number may be given as text too, if it is rounded or has more digits than a double.
  Value(Kind kind, std::string text)
      : held_(std::make_shared<const std::string>(std::move(text))), kind_(kind) {}
  Value(Kind kind, Members members);

  // These convert implicitly, so that a column can return what it finds in its row. Empty text is
  // missing.
  // NOLINTBEGIN(*-explicit-*)
  Value(std::string text) : Value(text.empty() ? Value() : Value(Kind::text, std::move(text))) {}
  Value(std::string_view text) : Value(std::string(text)) {}
  Value(const char* text) : Value(std::string(text)) {}
  Value(Probability number) : Value(Kind::probability, number, 0) {}
  template <std::integral Whole>
  Value(Whole whole)
      : Value(std::same_as<Whole, bool> ? Kind::truth : Kind::count,
              static_cast<std::int64_t>(whole)) {}
  template <class Some>
  Value(const std::optional<Some>& given) : Value(given ? Value(*given) : Value()) {}
  // NOLINTEND(*-explicit-*)

  [[nodiscard]] Kind kind() const { return kind_; }

  /// Whether it is missing or null.
  [[nodiscard]] bool is_empty() const { return kind_ <= Kind::null; }
  [[nodiscard]] bool is_number() const { return kind_ >= Kind::integer && kind_ < Kind::text; }

  [[nodiscard]] bool is_whole() const {
    return kind_ == Kind::truth || kind_ == Kind::integer || kind_ == Kind::count;
  }

  /// 0 unless is_whole().
  [[nodiscard]] std::int64_t whole() const { return whole_; }
  /// Of any number, rounded as text() shows it. It may be negative or infinite.
  [[nodiscard]] Probability number() const;
  /// As CSV spells it, without quotes. A list or an object has none.
  [[nodiscard]] std::string text() const;
  void append_to(std::string& text) const;
  /// These three give what it was made from, and are otherwise empty or 0.
  [[nodiscard]] std::string_view given_text() const {
    return held_ && kind_ < Kind::list ? *static_cast<const std::string*>(held_.get())
                                       : std::string_view();
  }
  [[nodiscard]] Probability given_number() const { return number_; }
  [[nodiscard]] int digits() const { return digits_; }
  /// If it is a real or a probability that is not rounded, and a finite double holds every bit.
  [[nodiscard]] std::optional<double> as_double() const;

  /// Empty unless it is a list, a table or an object. Only those of an object have names.
  [[nodiscard]] std::span<const Member> members() const;
  /// Missing unless it is an object with that member.
  [[nodiscard]] const Value& operator[](std::string_view name) const;

  /// Lists and objects equal only their own copies.
  friend bool operator==(const Value& a, const Value& b) {
    return a.kind_ == b.kind_ && a.number_ == b.number_ && a.whole_ == b.whole_ &&
           a.digits_ == b.digits_ &&
           (a.held_ == b.held_ || (a.kind_ < Kind::list && a.given_text() == b.given_text()));
  }

 private:
  // Every cell is copied and compared, which std::variant does much more slowly.
  Probability number_;
  std::int64_t whole_ = 0;
  /// Text, or the members of a list or an object.
  std::shared_ptr<const void> held_;
  Kind kind_ = Kind::missing;
  std::uint8_t digits_ = 0;
};

struct Value::Member {
  std::string name;
  Value value;
};

}  // namespace knightwalk
