/// What the writers of results without a verdict share, including what they say of a mean over the
/// layouts of random traps.
#pragma once

#include <fmt/format.h>

#include <cmath>
#include <optional>
#include <string>
#include <utility>

#include "knightwalk/base/text.hpp"
#include "knightwalk/report/writers.hpp"
#include "report/src/document.hpp"
#include "report/src/rounding.hpp"
#include "report/src/web/curves.hpp"

namespace knightwalk::report_detail {

/// The first model speaks for all those of a grid, as to their kind and their question.
[[nodiscard]] inline Model first_model(const Grid& grid) {
  const std::vector<Model> models = models_of(grid);
  if (models.empty()) throw BadInput("the grid is empty; give it a board and a start");
  return models.front();
}

/// Of the first model and the shortest horizon, for wording the question. Its start means nothing.
[[nodiscard]] inline Case first_case(const Grid& grid) {
  return {first_model(grid), Start::uniform(), {grid.steps.horizon(0), grid.quantity}};
}

[[nodiscard]] inline bool has_layouts(const Grid& grid) {
  return first_model(grid).sampling().has_value();
}

[[nodiscard]] inline bool is_one_number(const Grid& grid) {
  return count_cases(grid) == 1 && !has_layouts(grid);
}

/// Of the traps, for a command that draws nothing else.
[[nodiscard]] inline std::optional<std::uint64_t> layout_seed(const Grid& grid) {
  const std::optional<Sampling> sampling = first_model(grid).sampling();
  return sampling ? std::optional(sampling->seed) : std::nullopt;
}

[[nodiscard]] inline std::string_view interval_name(const LayoutInterval& interval) {
  return interval.low == interval.high ? "none" : "distribution-free";
}

/// The interval of a row that has `over_layouts`, around `mean_of(row)`. Nothing without traps.
template <class Row, class MeanOf>
void add_layout_columns(Table<Row>& table, const Grid& grid, double confidence, MeanOf mean_of) {
  if (!has_layouts(grid)) return;
  const auto interval = [](const Row& row) {
    return row.over_layouts.value_or(LayoutInterval{0.0, HUGE_VAL});
  };
  const auto shown = [=](const Row& row) {
    const LayoutInterval ends = interval(row);
    if (ends.low == ends.high || !row.over_layouts)
      return RoundedEstimate{"", to_string(ends.low, 6), to_string(ends.high, 6)};
    return rounded(mean_of(row), ends.low, ends.high);
  };
  const Style data{.formats = kData | kHtmlCsv, .added = kLatticeColumns};
  table.insert(table.end(),
               {{"low", data, [=](auto& r) { return interval(r).low; }},
                {"low", {kText | kHtml, 10}, [=](auto& r) { return shown(r).low; }},
                {"high", data, [=](auto& r) { return interval(r).high; }},
                {"high", {kText | kHtml, 10}, [=](auto& r) { return shown(r).high; }},
                {"interval", data, [=](auto& r) { return interval_name(interval(r)); }},
                {"confidence", data, [=](auto& /*r*/) { return real(confidence); }}});
}

/// Follows a text table. It is empty without traps.
[[nodiscard]] inline std::string layouts_footer(const Grid& grid, double confidence) {
  const std::optional<Sampling> traps = first_model(grid).sampling();
  return traps ? fmt::format(
                     "\nEach value is the mean over {} drawn with seed {}, and may be far from the "
                     "mean\nover all layouts. That lies from low to high, with {} confidence.\n",
                     counted(traps->layouts, "layout"), traps->seed, percent_text(confidence))
               : "";
}

/// A value with its interval over any layouts. Its x is left to be filled in.
[[nodiscard]] inline Point point_of(Probability value,
                                    const std::optional<LayoutInterval>& over_layouts) {
  const LayoutInterval ends = over_layouts.value_or(LayoutInterval{value, value});
  return {0.0, value, ends.low, ends.high};
}

template <class Row>
class GridWriter : public Writer<Row> {
 public:
  /// `title` is that of the HTML report.
  GridWriter(const Grid& grid, const Output& output, std::string title, Opening opening,
             Machine machine)
      : document_(output, with_question(std::move(opening), grid), machine),
        title_(std::move(title)) {}

  void add(const Row& row) final {
    ++count_;
    write(row);
    if (document_.wants_page()) sample(row);
  }

  void finish(std::uint64_t missing) final {
    const std::string incomplete =
        missing == 0 ? ""
                     : fmt::format("INCOMPLETE: work is missing for {} of {}.\n", grouped(missing),
                                   counted(count_ + missing, "result"));
    end_rows();
    document_.print(message(caveats() + incomplete));
    document_.finish({{"missing", if_any(missing)}}, timings());
    document_.remark(caveats() + incomplete, kAll & ~kText);
    if (!document_.wants_page()) return;
    if (missing == 0 && count_ > 0) return document_.add_page(title_, draft());
    document_.add_page(title_, [headline = missing > 0 ? incomplete : "There are no results."] {
      return Page{
          headline, {"Nothing is drawn until all the work is there."}, Outcome::inconclusive};
    });
  }

 protected:
  [[nodiscard]] Document& document() { return document_; }
  /// The rows that were added, including the one that is being written.
  [[nodiscard]] std::uint64_t count() const { return count_; }

 private:
  virtual void write(const Row& row) = 0;
  /// Keeps what draft() needs of a row. It is called only if a page is wanted.
  virtual void sample(const Row& /*row*/) {}
  /// Writes whatever had to wait for the last row.
  virtual void end_rows() {}
  /// Sentences that follow text, and go to the remarks in other formats.
  [[nodiscard]] virtual std::string caveats() const { return {}; }
  [[nodiscard]] virtual Value timings() const { return {}; }
  [[nodiscard]] virtual Draft draft() = 0;

  Document document_;
  std::string title_;
  std::uint64_t count_ = 0;
};

}  // namespace knightwalk::report_detail
