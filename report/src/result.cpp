#include "knightwalk/report/result.hpp"

#include <algorithm>
#include <sstream>

#include "report/src/recording.hpp"

namespace knightwalk::report_detail {
namespace {

/// Gathers rows into columns. A row may lack fields that others have.
class ColumnCollector final : public Sink {
 public:
  void add(Formats /*formats*/, const Fields& row) override {
    auto next = columns_.begin();
    for (const Field& field : row) {
      const auto is_its_own = [&](const Growing& each) { return each.column.name == field.name; };
      if (next == columns_.end() || !is_its_own(*next))
        next = std::ranges::find_if(columns_, is_its_own);
      if (next == columns_.end()) next = columns_.insert(next, Growing{{std::string(field.name)}});
      next->add({}, rows_ - next->rows);
      next++->add(field.value, 1);
    }
    ++rows_;
  }
  void add(const Note& /*note*/) override {}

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
    ResultColumn column;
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
      if (std::holds_alternative<std::int64_t>(value.contents()) && !has_reals)
        return push(value.whole());
      if (const auto* const wholes = std::get_if<std::vector<std::int64_t>>(&column.values))
        column.values = std::vector<Probability>(wholes->begin(), wholes->end());
      push(value.number());
    }

    template <class Some>
    void push(Some some) {
      if (column.values.index() == 0) column.values = std::vector<Some>();
      auto& values = std::get<std::vector<Some>>(column.values);
      values.resize(column.lengths.size());
      values.push_back(std::move(some));
    }
  };

  std::vector<Growing> columns_;
  std::uint32_t rows_ = 0;
};

}  // namespace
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
  recording->close(job({.results = nowhere,
                        .remarks = recording->remarks(),
                        .spelling = unspelled,
                        .recording = recording.get()}));
  return Result(recording);
}

std::string Result::to_bytes() const { return recording_->bytes(); }

Result Result::from_bytes(std::string bytes) {
  return Result(std::make_shared<const Recording>(std::move(bytes)));
}

Outcome Result::outcome() const { return recording_->outcome(); }

std::optional<Outcome> Result::verdict() const {
  const Value name = details()["verdict"];
  return name.is_empty() ? std::nullopt
                         : std::optional(value_named(kOutcomes, name.text(), "verdict"));
}

std::string Result::text(const Spelling& spelling) const {
  std::string text;
  for (const auto& [note, place] : recording_->notes()) {
    if (note.kind == Note::Kind::remark && (note.formats & report_detail::kArrays) != 0)
      report_detail::spell(note.value, spelling).append_to(text);
  }
  return text;
}

Value Result::details(const Spelling& spelling) const {
  for (const auto& [note, place] : recording_->notes()) {
    if (note.kind == Note::Kind::end)
      return report_detail::spell(whole_details(recording_->opening(), note.value), spelling);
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
  recording_->replay(report_detail::format_of(output), *printer_for(output, recording_->opening()));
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
