// Exact probabilities, and distributions over a board.
#include <fmt/format.h>

#include <algorithm>

#include "report/src/board.hpp"
#include "report/src/writers/grid_writer.hpp"

namespace knightwalk::report_detail {
namespace {

Value exact_value(const SolvedCase& solved, std::optional<int> digits) {
  if (!digits && solved.method == ExactMethod::markov) digits = kMarkovDigits;
  if (digits && solved.fraction) return decimal(solved.fraction->decimal(*digits));
  return significant(solved.probability, digits);
}

Table<SolvedCase> exact_columns(const Grid& grid, const ExactOptions& options) {
  const auto value = [digits = options.digits](auto& r) { return exact_value(r, digits); };
  const auto rounded_value = [digits = options.digits](auto& r) {
    return exact_value(r, digits.value_or(kMarkovDigits));
  };
  const bool as_fractions = options.method == ExactMethod::fraction;
  const auto fraction = [](auto& r) { return r.fraction ? r.fraction->text() : ""; };
  const char* const heading = has_layouts(grid) ? "mean of those drawn" : "probability";
  const bool is_bare = !as_fractions && !has_layouts(grid);
  Table<SolvedCase> table = with_case<SolvedCase>(
      case_columns(grid),
      {{"method", {kData | kPage}, [](auto& r) { return name_in(kExactMethods, r.method); }},
       {heading,
        {is_bare ? 0 : kText, has_layouts(grid) ? 23U : 0},
        [=](auto& r) { return as_fractions ? fraction(r) + " = " + value(r).text() : value(r); }},
       {"probability", {is_bare ? kText | kData : kData}, value},
       {"log10", kLog10, [](auto& r) { return log10_of(r.probability); }},
       {heading, {kHtml}, rounded_value},
       {"probability", {kHtmlCsv}, rounded_value},
       {"fraction", {as_fractions ? kData | kPage : 0}, fraction}});
  add_layout_columns(table, grid, options.confidence, [](auto& r) { return r.probability; });
  return table;
}

/// As text, one case is its number alone, a whole board its picture, and any other grid a table.
class ExactWriter final : public GridWriter<SolvedCase> {
 public:
  ExactWriter(const Grid& grid, const ExactOptions& options, const Output& output)
      : GridWriter(grid, output, "exact values",
                   {"exact", fields_of(exact_columns(grid, options), kCsv), layout_seed(grid)},
                   options.machine),
        columns_(exact_columns(grid, options)),
        digits_(options.digits),
        confidence_(options.confidence),
        sample_(grid),
        last_step_(last_finite_step(grid.steps)),
        is_alone_(count_cases(grid) == 1 && !has_layouts(grid)),
        footer_(layouts_footer(grid, options.confidence)),
        picture_(document().wants(kText) && !is_alone_ ? BoardPicture::of(document(), grid)
                                                       : std::nullopt) {}

 private:
  void write(const SolvedCase& solved) override {
    constexpr int kPictureDigits = 6;
    if (picture_) {
      picture_->add(solved.problem.start.cell(),
                    solved.fraction && !digits_
                        ? solved.fraction->text()
                        : exact_value(solved, digits_.value_or(kPictureDigits)).text());
    } else if (is_alone_) {
      document().print(fields_of(columns_, kText, solved).back().value.text() + '\n');
    }
    document().add(picture_ || is_alone_ ? kAll & ~kText : kAll, columns_, solved);
  }

  void end_rows() override {
    if (picture_) picture_->finish();
    document().print(footer_);
  }

  void sample(const SolvedCase& solved) override {
    sample_.add_row(columns_, solved);
    sample_.add_value(solved.probability, solved.over_layouts);

    sample_.add_point(solved.problem, point_of(solved.probability, solved.over_layouts));
    const bool takes_each_step =
        solved.method != ExactMethod::markov && solved.method != ExactMethod::fraction;
    const auto& bound = document().sources().rounding_bound;
    if (bound && takes_each_step && solved.problem.horizon() == last_step_)
      rounding_ = std::max(rounding_, bound(solved.problem));
  }

  Draft draft() override {
    Page page{
        fmt::format("{}, the {} {}.", sample_.subject(),
                    wording_for(sample_.traces().front().problem.model).chance,
                    sample_.range_text(9, confidence_)),
        {"The values are computed, not sampled.",
         "One method cannot show its own mistakes; 'knightwalk check' and 'knightwalk validate' "
         "hold it against others."}};
    if (document().sources().rounding_bound) {
      page.limits.front() +=
          fmt::format(" Their relative rounding error is at most {}.", error_text(rounding_));
    }
    if (!footer_.empty()) page.limits.front() = "Each layout is solved exactly." + footer_;
    return sample_.draft(page, "The marks are the cases that were asked for.",
                         document().sources());
  }

  Table<SolvedCase> columns_;
  std::optional<int> digits_;
  double confidence_;
  CaseSample sample_;
  std::int64_t last_step_;
  bool is_alone_;
  std::string footer_;
  std::optional<BoardPicture> picture_;
  double rounding_ = 0x1p-52;
};

struct PlaceRow {
  const Case& problem;
  Probability survival;
  /// Null in the one row of a case that no walk survives.
  const Distribution::Place* place = nullptr;
};

Table<PlaceRow> place_columns(const Grid& grid, std::optional<int> digits) {
  const auto shown = [digits](Probability value) { return significant(value, digits); };
  return with_case<PlaceRow>(
      case_columns(grid),
      {{"method", {kData}, [](auto& /*r*/) { return "table"; }},
       {"probability", {kData | kHtml}, [=](auto& r) { return shown(r.survival); }},
       {"cell",
        {kData | kHtml},
        [](auto& r) {
          return r.place ? to_string(r.place->cell, r.problem.model.middle().coordinates()) : "";
        }},
       {"chance",
        {kData | kHtml},
        [=](auto& r) { return r.place ? shown(r.place->chance) : Value(); }},
       {"log10", kLog10, [](auto& r) { return log10_of(r.place ? r.place->chance : 0.0); }},
       {"share", {kData | kHtml}, [=](auto& r) {
          return r.place ? shown(r.place->chance / r.survival) : Value();
        }}});
}

class DistributionWriter final : public GridWriter<Distribution> {
 public:
  DistributionWriter(const Grid& grid, std::optional<int> digits, const Output& output)
      : GridWriter(grid, output, "distribution",
                   {"exact", fields_of(place_columns(grid, digits), kCsv)}, {1}),
        columns_(place_columns(grid, digits)),
        digits_(digits),
        cases_(count_cases(grid)) {}

 private:
  void write(const Distribution& found) override {
    if (count() > 1) document().print("\n");
    if (document().wants(kText)) print_distribution(document(), found, digits_.value_or(4));
    const auto add_row = [&](const Distribution::Place* place) {
      document().add(kAll & ~kText, columns_, PlaceRow{found.problem, found.survival, place});
    };
    if (found.places.empty()) add_row(nullptr);
    for (const auto& place : found.places) add_row(&place);
  }

  // A distribution may be too large to keep, so the last is drawn as it passes.
  void sample(const Distribution& found) override {
    if (count() != cases_) return;
    page_ = {
        fmt::format("For the {}, the chance of survival is {}, over {}.", to_string(found.problem),
                    to_string(found.survival, 6), counted(found.places.size(), "cell")),
        {"The values are computed, not sampled."}};
    if (cases_ > 1)
      page_.limits.push_back(
          fmt::format("This page shows only the last of {}.", counted(cases_, "case")));
    page_.sections.push_back(distribution_map(found));
    traces_ = {{found.problem, "exact"}};
  }

  Draft draft() override {
    return [page = page_, traces = traces_, sources = document().sources()] {
      Page whole = page;
      if (!traces.empty())
        add_survival_figure(whole, traces, "By the built-in exact solver.", sources);
      return whole;
    };
  }

  Table<PlaceRow> columns_;
  std::optional<int> digits_;
  std::uint64_t cases_;
  std::vector<Trace> traces_;
  Page page_{"The last case of the grid is missing.", {"Only that case is drawn."}};
};

}  // namespace
}  // namespace knightwalk::report_detail

auto knightwalk::exact_writer(const Grid& grid, const ExactOptions& options, const Output& output)
    -> WriterPtr<SolvedCase> {
  return std::make_unique<report_detail::ExactWriter>(grid, options, output);
}

auto knightwalk::distribution_writer(const Grid& grid, const DistributionOptions& options,
                                     const Output& output) -> WriterPtr<Distribution> {
  return std::make_unique<report_detail::DistributionWriter>(grid, options.digits, output);
}
