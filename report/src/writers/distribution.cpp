#include <fmt/format.h>

#include <map>

#include "knightwalk/base/files.hpp"
#include "report/src/board_picture.hpp"
#include "report/src/web/figures.hpp"
#include "report/src/writers/grid_writer.hpp"

namespace knightwalk::report_detail {

namespace {

struct PlaceRow {
  const Problem& problem;
  Probability survival;
  /// Null in the one row of a case that no walk survives.
  const Distribution::Place* place = nullptr;
};

Table<PlaceRow> place_columns(const Grid& grid, std::optional<int> digits) {
  const auto shown = [digits](Probability value) { return significant(value, digits); };
  return with_problem<PlaceRow>(
      problem_columns(grid),
      {{"method", {kData}, [](auto& /*r*/) { return "table"; }},
       {"probability", {kData | kHtml}, [=](auto& r) { return shown(r.survival); }},
       {"cell",
        {kData | kHtml},
        [](auto& r) {
          return r.place ? to_string(r.place->cell, r.problem.board.dimensions()) : "";
        }},
       {"chance",
        {kData | kHtml},
        [=](auto& r) { return r.place ? shown(r.place->chance) : Value(); }},
       {"log10", kLog10, [](auto& r) { return log10_of(r.place ? r.place->chance : 0.0); }},
       {"share", {kData | kHtml}, [=](auto& r) {
          return r.place ? shown(r.place->chance / r.survival) : Value();
        }}});
}

void draw_distribution(const Distribution& found, int digits, std::ostream& out) {
  if (found.places.empty())
    return write_checked(out, fmt::format("No walk survives: {}.\n", to_string(found.problem)));
  write_checked(out, fmt::format("Where it stands if it survives, which has a chance of {}: {}.\n",
                                 to_string(found.survival, digits), to_string(found.problem)));
  std::map<int, std::vector<const Distribution::Place*>> by_layer;
  for (const auto& place : found.places) by_layer[place.cell.layer].push_back(&place);
  Area area = area_to_draw(found, 25);
  for (const auto& layer : by_layer) {
    if (found.problem.board.dimensions() == 3)
      write_checked(out, fmt::format("\nLayer {}:\n", layer.first));
    area.first.layer = area.last.layer = layer.first;
    BoardPicture picture(out, found.problem.board, area);
    for (const auto* place : layer.second)
      picture.add(place->cell, to_string(place->chance / found.survival, digits));
    picture.finish();
  }
}

class DistributionWriter final : public GridWriter<Distribution> {
 public:
  DistributionWriter(const Grid& grid, std::optional<int> digits, const Output& output)
      : GridWriter(grid, output, "distribution",
                   {"exact", fields_of(place_columns(grid, digits), kCsv), {1}}),
        columns_(place_columns(grid, digits)),
        digits_(digits),
        cases_(count_cases(grid)) {}

 private:
  void write(const Distribution& found) override {
    if (is_text()) {
      if (count() > 1) print("\n");
      return draw_distribution(found, digits_.value_or(4), output().results);
    }
    const auto add_row = [&](const Distribution::Place* place) {
      document().add(columns_, PlaceRow{found.problem, found.survival, place});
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
    add_survival_figure(page_, {{found.problem, "exact"}}, "By the built-in exact solver.",
                        output().sources);
  }

  Page page() override { return page_; }

  Table<PlaceRow> columns_;
  std::optional<int> digits_;
  std::uint64_t cases_;
  Page page_{"The last case of the grid is missing.", {"Only that case is drawn."}};
};

}  // namespace
}  // namespace knightwalk::report_detail

auto knightwalk::distribution_writer(const Grid& grid, std::optional<int> digits,
                                     const Output& output) -> WriterPtr<Distribution> {
  return std::make_unique<report_detail::DistributionWriter>(grid, digits, output);
}
