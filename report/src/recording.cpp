#include "report/src/recording.hpp"

#include <algorithm>
#include <bit>
#include <cstring>

#include "knightwalk/base/errors.hpp"
#include "knightwalk/base/fingerprint.hpp"
#include "knightwalk/base/version.hpp"

namespace knightwalk::report_detail {
namespace {

/// In a packed row, in place of a value's kind.
constexpr std::uint8_t kUnchanged = 127;

[[noreturn]] void refuse_bytes() {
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
    archive(some.command, some.columns, some.seed, some.reading, some.has_verdict, some.leaves_out);
  } else if constexpr (std::is_same_v<Type, Recording::PlacedNote>) {
    archive(some.note.kind, some.note.formats, some.note.value, some.place);
  } else if constexpr (std::is_same_v<Type, Section>) {
    archive(some.name, some.title, some.caption, some.data, some.svg, some.controls);
  } else if constexpr (std::is_same_v<Type, Page>) {
    archive(some.headline, some.limits, some.outcome, some.details, some.sections, some.appendix,
            some.title, some.provenance);
  } else {
    archive(some.formats, some.fields);
  }
}

template <class Some>
concept Whole = std::is_integral_v<Some> || std::is_enum_v<Some>;

/// Whole numbers take seven bits to a byte, and doubles their eight bytes.
class Packer {
 public:
  explicit Packer(std::string& bytes) : bytes_(&bytes) {}
  void operator()(const auto&... parts) { (put(parts), ...); }

 private:
  template <class Some>
  void put(const Some& some) {
    if constexpr (Whole<Some>) {
      auto number = static_cast<std::uint64_t>(some);
      for (; number >= 128; number >>= 7U) *bytes_ += static_cast<char>(number | 128U);
      *bytes_ += static_cast<char>(number);
    } else if constexpr (std::is_convertible_v<Some, std::string_view>) {
      put(some.size());
      *bytes_ += some;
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
    const Value::Contents& contents = value.contents();
    (*this)(value.kind(), contents.index() + 5 * value.digits());
    if (const auto* const number = std::get_if<Probability>(&contents)) {
      bytes_->append(std::bit_cast<std::array<char, 8>>(number->mantissa()).data(), 8);
      // Exponents are 0 or negative, but for sums and ratios.
      put(-number->exponent());
    }
    if (const auto* const whole = std::get_if<std::int64_t>(&contents)) put(*whole);
    if (const auto* const text = std::get_if<std::string>(&contents)) put(*text);
    if (value.kind() >= Value::Kind::list) put(value.members());
  }

  std::string* bytes_;
};

class Unpacker {
 public:
  explicit Unpacker(std::string_view bytes) : rest_(bytes) {}
  void operator()(auto&... parts) { (get(parts), ...); }

  [[nodiscard]] std::size_t left() const { return rest_.size(); }
  /// Consumes the byte if it comes next.
  [[nodiscard]] bool skips(std::uint8_t byte) {
    const bool is_next = rest_.starts_with(static_cast<char>(byte));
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
    const auto form = next<unsigned>();
    Value::Contents contents;
    if (form % 5 == 1) contents = next<std::int64_t>();
    if (form % 5 == 2) {
      double mantissa = 0;
      std::memcpy(&mantissa, take(8).data(), 8);
      const std::int64_t exponent = -next<std::int64_t>();
      contents = exponent == 0 ? mantissa : Probability::scaled(mantissa, exponent);
    }
    if (form % 5 == 3) contents = next<std::string>();
    if (form % 5 == 4) contents = std::make_shared<const Value::Members>(next<Value::Members>());
    value = {kind, std::move(contents), static_cast<int>(form / 5)};
  }

  std::string_view rest_;
};

/// Ends the bytes, so that only those that this version wrote are unpacked.
std::string checksum_of(std::string_view bytes) {
  Fingerprint hash = Fingerprint().add("knightwalk result").add(version()).add(bytes.size());
  for (std::uint64_t word = 0; bytes.size() >= 8; bytes.remove_prefix(8)) {
    std::memcpy(&word, bytes.data(), 8);
    hash.add(word);
  }
  return {std::bit_cast<std::array<char, 8>>(hash.add(bytes).value()).data(), 8};
}

}  // namespace

template <class Self, class Archive>
void Recording::transfer(Self& self, Archive& archive) {
  archive(self.outcome_, self.opening_, self.layouts_, self.rows_, self.notes_, self.page_);
}

Recording::Recording(std::string bytes) : source_(std::move(bytes)) {
  const std::string_view packed(source_.data(), std::max<std::size_t>(source_.size(), 8) - 8);
  if (!source_.ends_with(checksum_of(packed))) refuse_bytes();
  Unpacker archive(packed);
  transfer(*this, archive);
}

std::string Recording::bytes() const {
  std::ignore = page();
  std::string bytes;
  Packer archive(bytes);
  transfer(*this, archive);
  return bytes += checksum_of(bytes);
}

void Recording::open(const Opening& opening) {
  if (!opening_.command.empty())
    throw BadInput("a result holds one command's output; give each writer its own");
  opening_ = opening;
}

void Recording::add(Formats formats, const Fields& row) {
  const auto is_alike = [](const Field& a, const Field& b) {
    return a.style == b.style && a.name == b.name;
  };
  auto layout = std::ranges::find_if(layouts_, [&](const Layout& known) {
    return known.formats == formats && std::ranges::equal(known.fields, row, is_alike);
  });
  if (layout == layouts_.end()) {
    layout = layouts_.insert(layout, {formats, row});
    for (Field& field : layout->fields) field.value = {};
  }
  Packer pack(rows_);
  pack(layout - layouts_.begin());
  auto last = layout->fields.begin();
  for (const Field& field : row) {
    field.value == last->value ? pack(kUnchanged) : pack(last->value = field.value);
    ++last;
  }
}

void Recording::take_remarks() {
  if (remarks_.view().empty()) return;
  notes_.push_back({{Note::Kind::remark, kAll, message(remarks_.str())}, rows_.size()});
  remarks_.str({});
}

void Recording::add(const Note& note) {
  take_remarks();
  notes_.push_back({note, rows_.size()});
}

void Recording::close(Outcome outcome) {
  take_remarks();
  outcome_ = outcome;
}

void Recording::replay(Formats format, Sink& sink) const {
  // For each layout, the last row as the format shows it.
  std::vector<Fields> shown;
  for (const Layout& layout : layouts_) {
    for (Field& field : shown.emplace_back(shown_in(format, layout.fields))) field.value = {};
  }
  Unpacker rows(rows_);
  Value hidden;
  const auto add_rows_up_to = [&](std::size_t place) {
    while (rows_.size() - rows.left() < place) {
      const auto number = rows.next<std::size_t>();
      auto next_shown = shown.at(number).begin();
      for (const Field& field : layouts_[number].fields) {
        Value& value = (field.style.formats & format) != 0 ? next_shown++->value : hidden;
        if (!rows.skips(kUnchanged)) rows(value);
      }
      if ((layouts_[number].formats & format) != 0) sink.add(format, shown[number]);
    }
  };
  for (const PlacedNote& placed : notes_) {
    add_rows_up_to(placed.place);
    if ((placed.note.formats & format) != 0) sink.add(placed.note);
  }
  add_rows_up_to(rows_.size());
}

const Page& Recording::page() const {
  const std::scoped_lock lock(drawing_);
  if (draft_) page_ = draft_();
  draft_ = nullptr;
  return page_;
}

}  // namespace knightwalk::report_detail
