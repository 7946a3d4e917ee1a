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
#include <variant>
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
  /// A number that is held as text has been rounded, or has more digits than a double.
  using Contents = std::variant<std::monostate, std::int64_t, Probability, std::string,
                                std::shared_ptr<const Members>>;

  Value() = default;
  /// `digits` are the significant ones of a number, or 0 for all that it has.
  Value(Kind kind, Contents contents, int digits = 0)
      : contents_(std::move(contents)), kind_(kind), digits_(static_cast<std::uint8_t>(digits)) {}

  // These convert implicitly, so that a column can return what it finds in its row. Empty text is
  // missing.
  // NOLINTBEGIN(*-explicit-*)
  Value(std::string text);
  Value(std::string_view text) : Value(std::string(text)) {}
  Value(const char* text) : Value(std::string(text)) {}
  Value(Probability number) : Value(Kind::probability, number) {}
  template <std::integral Whole>
  Value(Whole whole)
      : Value(std::same_as<Whole, bool> ? Kind::truth : Kind::count,
              static_cast<std::int64_t>(whole)) {}
  template <class Some>
  Value(const std::optional<Some>& given) : Value(given ? Value(*given) : Value()) {}
  // NOLINTEND(*-explicit-*)

  [[nodiscard]] Kind kind() const { return kind_; }
  [[nodiscard]] const Contents& contents() const { return contents_; }
  [[nodiscard]] int digits() const { return digits_; }
  /// Whether it is missing or null.
  [[nodiscard]] bool is_empty() const { return kind_ <= Kind::null; }
  [[nodiscard]] bool is_number() const { return kind_ >= Kind::integer && kind_ < Kind::text; }

  /// Of a truth, an integer or a count.
  [[nodiscard]] std::int64_t whole() const { return std::get<std::int64_t>(contents_); }
  /// Of any number, rounded as text() shows it. It may be negative or infinite.
  [[nodiscard]] Probability number() const;
  /// As CSV spells it, without quotes. A list or an object has none.
  [[nodiscard]] std::string text() const;
  void append_to(std::string& text) const;

  /// Those of a list or a table have no names. Other kinds have none at all.
  [[nodiscard]] std::span<const Member> members() const;
  /// Missing unless it is an object with that member.
  [[nodiscard]] const Value& operator[](std::string_view name) const;

  /// Lists and objects equal only their own copies.
  friend bool operator==(const Value&, const Value&) = default;

 private:
  Contents contents_;
  Kind kind_ = Kind::missing;
  std::uint8_t digits_ = 0;
};

struct Value::Member {
  std::string name;
  Value value;
};

}  // namespace knightwalk
