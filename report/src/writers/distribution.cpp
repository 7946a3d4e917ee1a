// The cohort trace, the outcomes and the visits, on chains and boards alike.
#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "report/src/board.hpp"
#include "report/src/places.hpp"
#include "report/src/web/distribution_figures.hpp"
#include "report/src/writers/grid_writer.hpp"

namespace knightwalk::report_detail {
namespace {

struct PlaceRow {
  const Distribution& found;
  /// Of a place. One past the last stands for them all: for their sum, or for there being none.
  std::size_t index = 0;
  const Case& problem = found.problem;

  [[nodiscard]] const Distribution::Place* place() const {
    return index < found.places.size() ? &found.places[index] : nullptr;
  }
};

Table<PlaceRow> place_columns(const Grid& grid, const DistributionOptions& options) {
  constexpr int kTextDigits = 12;
  const Model model = first_model(grid);
  const std::optional<int> digits = options.digits;
  const bool as_fractions = options.method == ExactMethod::fraction;
  const bool has_shares = !options.visits && !model.has_targets() && grid.steps.finite_size() > 0;
  // On a board, every place that a survivor stands on is open.
  const Formats kinds = has_shares && is_on_a_board(model) && grid.steps.finite() ? 0 : kAll;
  const std::string_view quantity = options.visits ? "visits" : "chance";
  const auto total = [=](const PlaceRow& row) {
    return place_value(row.found, row.found.places.size(), digits);
  };
  const auto name = [](const PlaceRow& row) {
    return row.place() ? row.found.name_of(*row.place()) : "";
  };
  const auto value = [=](const PlaceRow& row) {
    return row.place() ? place_value(row.found, row.index, digits) : Value();
  };
  const auto share = [=](const PlaceRow& row) {
    if (!row.place() || row.place()->kind != PlaceKind::open || row.found.survival.is_zero())
      return Value();
    return significant(row.place()->chance / row.found.survival,
                       as_fractions ? std::min(digits.value_or(15), 15) : digits);
  };
  const std::size_t name_width = std::max<std::size_t>(place_width(model), 6);
  return with_case<PlaceRow>(
      case_columns(grid),
      {{"method", {kData}, [](auto& r) { return name_in(kExactMethods, r.found.method); }},
       {options.visits ? "mean" : "probability", {kData | kPage}, total},
       {model.place_noun(), {kData | kPage}, name},
       {model.place_noun(),
        {kText, name_width},
        [=](auto& r) { return r.place() ? name(r) : "(sum)"; }},
       {"kind",
        {kinds, 6},
        [](auto& r) { return r.place() ? name_in(kPlaceKinds, r.place()->kind) : ""; }},
       {quantity, {kData | kPage}, value},
       {quantity,
        {kText},
        [=](auto& r) { return place_in_text(r.found, r.index, digits, kTextDigits); }},
       {"log10", kLog10, [](auto& r) { return log10_of(r.place() ? r.place()->chance : 0.0); }},
       {"share", {has_shares ? kData | kPage : 0}, share},
       {"fraction", {as_fractions ? kData | kPage : 0}, [](auto& r) {
          const std::optional<Fraction> fraction = place_fraction(r.found, r.index);
          return r.place() && fraction ? fraction->text() : "";
        }}});
}

/// As text: a row for each case, and a column for each place. It holds its rows, since they show
/// which places there are.
class WideTable {
 public:
  WideTable(const Grid& grid, const DistributionOptions& options)
      : labels_(case_columns(grid)), options_(options) {
    const bool has_one_start = count_cases(grid) == grid.steps.size();
    std::erase_if(labels_, [&](const Column<Case>& column) {
      return column.name == first_model(grid).horizon_name() ? grid.steps.size() == 1
                                                             : has_one_start;
    });
  }

  /// False, and nothing is added, if the table would be too wide.
  [[nodiscard]] bool add(const Distribution& found) {
    constexpr std::size_t kMostColumns = 16;
    Names names = names_;
    for (const Distribution::Place& place : found.places) {
      // The fundamental matrix has no column for an end.
      if (options_.visits && is_an_end(place) && place.chance.is_zero()) continue;
      if (!names.contains(key_of(place))) names[key_of(place)] = found.name_of(place);
      if (names.size() > kMostColumns) return false;
    }
    names_ = std::move(names);
    held_.push_back(found);
    return true;
  }

  [[nodiscard]] bool is_full() const { return held_.size() >= 20'000; }

  /// The rows that it holds, below their headings. Empty if there are none.
  [[nodiscard]] std::string release() {
    const Names names = std::exchange(names_, {});
    std::vector<Fields> rows;
    for (const Distribution& found : std::exchange(held_, {})) {
      const auto value = [&](std::size_t index) {
        return place_in_text(found, index, options_.digits, 6);
      };
      // How a closed class shares out its chance among its places is not known.
      const bool has_class =
          std::ranges::any_of(found.places, [](const auto& place) { return place.size > 1; });
      const Value absent = has_class && !is_on_a_board(found.problem.model) ? "-" : "0";
      Fields& row = rows.emplace_back(fields_of(labels_, kText, found.problem));
      for (const auto& column : names) {
        const std::size_t index =
            std::ranges::find(found.places, column.first, key_of) - found.places.begin();
        row.push_back({column.second, index < found.places.size() ? value(index) : absent});
      }
      if (options_.visits) row.push_back({"(sum)", value(found.places.size())});
    }
    return rows.empty() ? "" : text_table(std::move(rows));
  }

 private:
  using Key = std::tuple<bool, Cell, std::uint32_t>;
  using Names = std::map<Key, std::string>;

  static Key key_of(const Distribution::Place& place) {
    return {place.kind == PlaceKind::leak, place.cell, place.size};
  }

  Table<Case> labels_;
  DistributionOptions options_;
  Names names_;
  std::vector<Distribution> held_;
};

/// As text, a board's cells are its picture. Several cases with few places make a wide table, and
/// any others a row for each place.
class DistributionWriter final : public GridWriter<Distribution> {
 public:
  DistributionWriter(const Grid& grid, const DistributionOptions& options, const Output& output)
      : GridWriter(
            grid, output, options.visits ? "visits" : "distribution",
            {.command = "exact",
             .columns = fields_of(place_columns(grid, options), kCsv),
             .question = options.visits ? "How long does a walk spend in each place, on average"
                                        : "What is the chance that a walk is in each place"},
            {1}),
        columns_(place_columns(grid, options)),
        options_(options),
        wide_(grid, options),
        is_wide_(count_cases(grid) > 1),
        figures_(grid, options.visits) {}

 private:
  enum class Shape { none, picture, wide, rows };

  void write(const Distribution& found) override {
    if (document().wants(kText)) write_text(found);
    for (std::size_t index = 0; index < std::max<std::size_t>(found.places.size(), 1); ++index)
      document().add(kAll & ~kText, columns_, PlaceRow{found, index});
  }

  void write_text(const Distribution& found) {
    const Case& problem = found.problem;
    if (is_on_a_board(problem.model) && (options_.visits || !problem.horizon().is_ever())) {
      begin(Shape::picture);
      return print_distribution(document(), found, options_);
    }
    if (is_wide_ && wide_.add(found)) {
      if (wide_.is_full()) end_rows();
      return;
    }
    is_wide_ = false;
    if (shape_ != Shape::rows) begin(Shape::rows);
    for (std::size_t index = 0; index < found.places.size() + (options_.visits ? 1 : 0); ++index)
      document().add(kText, text_columns_, PlaceRow{found, index});
  }

  void begin(Shape shape) {
    end_rows();
    if (std::exchange(shape_, shape) != Shape::none) document().begin_table(kText);
  }

  void end_rows() override {
    std::string table = wide_.release();
    if (table.empty()) return;
    begin(Shape::wide);
    document().print(std::move(table));
  }

  void sample(const Distribution& found) override {
    figures_.add(found);
    places_ += found.places.size();
    for (std::size_t index = 0; index < found.places.size() && rows_.size() < 100; ++index)
      rows_.push_back(fields_of(columns_, kPage, PlaceRow{found, index}));
  }

  Draft draft() override {
    return [figures = std::move(figures_), table = cases_section(rows_, places_),
            sources = document().sources()] {
      Page page = figures.page(sources);
      if (!table.data.empty()) page.sections.push_back(table);
      return page;
    };
  }

  Table<PlaceRow> columns_;
  /// A document takes a table with one set of formats.
  Table<PlaceRow> text_columns_ = columns_;
  DistributionOptions options_;
  WideTable wide_;
  bool is_wide_;
  Shape shape_ = Shape::none;
  DistributionFigures figures_;
  std::vector<Fields> rows_;
  std::uint64_t places_ = 0;
};

}  // namespace
}  // namespace knightwalk::report_detail

auto knightwalk::distribution_writer(const Grid& grid, const DistributionOptions& options,
                                     const Output& output) -> WriterPtr<Distribution> {
  return std::make_unique<report_detail::DistributionWriter>(grid, options, output);
}
