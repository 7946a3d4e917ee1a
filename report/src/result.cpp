#include "knightwalk/report/result.hpp"

#include <algorithm>
#include <mutex>
#include <sstream>

#include "report/src/archive.hpp"

namespace knightwalk::report_detail {
namespace {

/// Nearly all names are the very same literal, which is quicker to see.
bool is_same_name(std::string_view a, std::string_view b) {
  return a.size() == b.size() && (a.data() == b.data() || a == b);
}

/// Gathers rows into columns. A row may lack fields that others have.
class ColumnCollector final : public Sink {
 public:
  void add(Formats /*formats*/, const Fields& row) override {
    auto next = columns_.begin();
    for (const Field& field : row) {
      const auto is_its_own = [&](const Growing& each) {
        return is_same_name(each.name, field.name);
      };
      if (next == columns_.end() || !is_its_own(*next))
        next = std::ranges::find_if(columns_, is_its_own);
      if (next == columns_.end()) next = columns_.insert(next, Growing{field.name});
      if (next->rows < rows_) next->add({}, rows_ - next->rows);
      next++->add(field.value, 1);
    }
    ++rows_;
  }

  [[nodiscard]] std::vector<ResultColumn> release() {
    std::vector<ResultColumn> columns;
    for (Growing& each : columns_) {
      each.add({}, rows_ - each.rows);
      std::visit(
          [&](auto& values) {
            if constexpr (std::ranges::range<decltype(values)>)
              values.resize(each.column.lengths.size());
          },
          each.column.values);
      columns.push_back(std::move(each.column));
    }
    return columns;
  }

 private:
  struct Growing {
    std::string_view name;
    ResultColumn column{std::string(name)};
    Value last{};
    std::uint32_t rows = 0;

    void add(const Value& value, std::uint32_t count) {
      if (count == 0) return;
      if (std::exchange(rows, rows + count) > 0 && value == last) {
        column.lengths.back() += count;
        return;
      }
      last = value;
      if (!value.is_empty()) hold(value);
      column.lengths.push_back(count);
      column.is_missing.push_back(value.is_empty());
    }

    void hold(const Value& value) {
      if (value.kind() == Value::Kind::truth) return push(value.whole() != 0);
      if (!value.is_number()) return push(spell(value, as_flag).text());
      const bool has_reals = std::holds_alternative<std::vector<Probability>>(column.values);
      if (value.is_whole() && !has_reals) return push(value.whole());
      if (const auto* const wholes = std::get_if<std::vector<std::int64_t>>(&column.values))
        column.values = std::vector<Probability>(wholes->begin(), wholes->end());
      push(value.number());
    }

    template <class Some>
    void push(Some some) {
      if (column.values.index() == 0) column.values = std::vector<Some>();
      auto& values = std::get<std::vector<Some>>(column.values);
      if (values.size() < column.lengths.size()) values.resize(column.lengths.size());
      values.push_back(std::move(some));
    }
  };

  std::vector<Growing> columns_;
  std::uint32_t rows_ = 0;
};

}  // namespace

/// A document that is kept in every format. Its rows are packed, each as its changes from the last
/// one with the same columns, so that a row takes some tens of bytes.
class Recording final : public Sink {
 public:
  Recording() = default;
  explicit Recording(std::string bytes) : source_(std::move(bytes)) {
    const std::string_view packed(source_.data(), std::max<std::size_t>(source_.size(), 8) - 8);
    if (!source_.ends_with(checksum_of(packed))) refuse_bytes();
    Unpacker unpack(packed);
    unpack(outcome, opening, notes, layouts_, rows_, page_);
  }

  [[nodiscard]] std::string bytes() const {
    Packer pack;
    pack(outcome, opening, notes, layouts_, rows_, page());
    return std::string(pack.bytes()) + checksum_of(pack.bytes());
  }

  void open(const Opening& given) override {
    if (!opening.command.empty())
      throw BadInput("a result holds one command's output; give each writer its own");
    opening = given;
  }

  void add(Formats formats, const Fields& row) override {
    const auto is_alike = [](const Field& a, const Field& b) {
      return a.style == b.style && is_same_name(a.name, b.name);
    };
    auto layout = std::ranges::find_if(layouts_, [&](const auto& known) {
      return known.first == formats && std::ranges::equal(known.second, row, is_alike);
    });
    if (layout == layouts_.end()) layout = layouts_.insert(layout, {formats, without_values(row)});
    Packer& pack = row_packer_;
    pack(layout - layouts_.begin());
    auto last = layout->second.begin();
    for (const Field& field : row) {
      field.value == last->value ? pack(kUnchanged) : pack(last->value = field.value);
      ++last;
    }
    rows_ = pack.bytes();
  }

  void add(const Note& note) override {
    take_remarks();
    notes.emplace_back(note, rows_.size());
  }

  void keep(const Draft& draft) override { draft_ = draft; }

  void take_remarks() {
    if (remarks.view().empty()) return;
    notes.emplace_back(Note{Note::Kind::remark, kAll, message(remarks.str())}, rows_.size());
    remarks.str({});
  }

  /// Hands over what one format shows.
  void replay(Formats format, Sink& sink) const {
    // For each layout, the last row as the format shows it.
    std::vector<Fields> shown;
    shown.reserve(layouts_.size());
    for (const auto& layout : layouts_)
      shown.push_back(without_values(shown_in(format, layout.second)));
    Unpacker rows(rows_);
    Value hidden;
    const auto add_rows_up_to = [&](std::size_t place) {
      while (rows_.size() - rows.left() < place) {
        const auto number = rows.next<std::size_t>();
        auto next_shown = shown.at(number).begin();
        for (const Field& field : layouts_[number].second) {
          Value& value = (field.style.formats & format) != 0 ? next_shown++->value : hidden;
          if (!rows.skips(kUnchanged)) rows(value);
        }
        if ((layouts_[number].first & format) != 0) sink.add(format, shown[number]);
      }
    };
    sink.open(opening);
    for (const auto& [note, place] : notes) {
      add_rows_up_to(place);
      if ((note.formats & format) != 0) sink.add(note);
    }
    add_rows_up_to(rows_.size());
  }

  /// The first call draws it.
  [[nodiscard]] const Page& page() const {
    const std::scoped_lock lock(drawing_);
    if (draft_) page_ = draft_();
    draft_ = nullptr;
    return page_;
  }

  Outcome outcome = Outcome::inconclusive;
  Opening opening;
  /// Each with the number of bytes of rows that came before it.
  std::vector<std::pair<Note, std::size_t>> notes;
  /// Remarks that come from no writer, until take_remarks() makes a note of them.
  std::ostringstream remarks;

 private:
  /// In a packed row, in place of a value's kind.
  static constexpr std::uint8_t kUnchanged = 127;

  static Fields without_values(Fields row) {
    for (Field& field : row) field.value = {};
    return row;
  }

  /// If it was read from bytes, its rows and the names of its fields point into them.
  std::string source_;
  /// The formats and the columns that some rows share, with the values of the last.
  std::vector<std::pair<Formats, Fields>> layouts_;
  Packer row_packer_;
  /// In `row_packer_` or in `source_`.
  std::string_view rows_;
  mutable std::mutex drawing_;
  mutable Draft draft_;
  mutable Page page_{"There are no results.", {}};
};

}  // namespace knightwalk::report_detail

namespace knightwalk {

using report_detail::Note;
using report_detail::Recording;

Result Result::of(const std::function<Outcome(const Output&)>& job) {
  const auto recording = std::make_shared<Recording>();
  // The backticks stay, so that options can be spelled when the result is written.
  const auto unspelled = [](const Setting& setting) {
    return '`' + setting.name + (setting.value ? " " + *setting.value : "") + '`';
  };
  std::ostream nowhere(nullptr);
  recording->outcome = job({.results = nowhere,
                            .remarks = recording->remarks,
                            .spelling = unspelled,
                            .keeper = recording.get()});
  recording->take_remarks();
  return Result(recording);
}

std::string Result::to_bytes() const { return recording_->bytes(); }

Result Result::from_bytes(std::string bytes) {
  return Result(std::make_shared<const Recording>(std::move(bytes)));
}

Outcome Result::outcome() const { return recording_->outcome; }

std::optional<Outcome> Result::verdict() const {
  const Value name = details()["verdict"];
  return name.is_empty() ? std::nullopt
                         : std::optional(value_named(kOutcomes, name.text(), "verdict"));
}

std::string Result::text(const Spelling& spelling) const {
  std::string text;
  for (const auto& [note, place] : recording_->notes) {
    if (note.kind == Note::Kind::remark && (note.formats & report_detail::kArrays) != 0)
      report_detail::spell(note.value, spelling).append_to(text);
  }
  return text;
}

Value Result::details(const Spelling& spelling) const {
  for (const auto& [note, place] : recording_->notes) {
    if (note.kind == Note::Kind::end)
      return report_detail::spell(whole_details(recording_->opening, note.value), spelling);
  }
  return report_detail::object_of({});
}

std::vector<ResultColumn> Result::columns() const {
  report_detail::ColumnCollector collector;
  recording_->replay(report_detail::kArrays, collector);
  return collector.release();
}

std::vector<Figure> Result::figures() const {
  std::vector<Figure> figures;
  for (const report_detail::Section& section : recording_->page().sections) {
    if (!section.svg.empty())
      figures.push_back({std::string(section.name), section.title, section.caption, section.svg});
  }
  return figures;
}

void Result::write(const Output& output) const {
  recording_->replay(report_detail::format_of(output), *report_detail::printer_for(output));
  if (output.folder != nullptr) write_report(*output.folder, output.spelling);
}

std::string Result::formatted(Format format, const Spelling& spelling) const {
  std::ostringstream results;
  std::ostringstream remarks;
  write({.results = results, .remarks = remarks, .format = format, .spelling = spelling});
  return std::move(results).str();
}

void Result::write_report(const ReportFolder& folder, const Spelling& spelling) const {
  write_page(folder, recording_->page(), spelling);
}

}  // namespace knightwalk
