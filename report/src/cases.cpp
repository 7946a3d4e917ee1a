#include "report/src/cases.hpp"

#include <fmt/format.h>

#include <cmath>
#include <memory>

#include "knightwalk/base/text.hpp"
#include "report/src/board.hpp"
#include "report/src/formats.hpp"

namespace knightwalk::report_detail {
namespace {

using Place = ModelField::Place;

Value value_of(const ModelField& field) {
  if (const auto* const whole = std::get_if<std::int64_t>(&field.value)) return integer(*whole);
  if (const auto* const number = std::get_if<double>(&field.value)) return real(*number);
  return std::get<std::string>(field.value);
}

/// Keeps the fields of the last model, since spelling them is slow and rows come model by model.
class ModelValues {
 public:
  Value of(const Model& model, const ModelField& column) {
    if (model_ != model) fields_ = model_.emplace(model).fields();
    for (const ModelField& field : fields_) {
      if (field.place == column.place && field.name == column.name) return value_of(field);
    }
    return {};
  }

 private:
  std::optional<Model> model_;
  std::vector<ModelField> fields_;
};

/// A field of a grid's models. It is usual only if it is so in all of them, with one value.
struct GridField {
  ModelField field;
  std::size_t width = 0;

  [[nodiscard]] Style style() const {
    // A real's heading gets some room, as a start's does.
    if (field.place == Place::label)
      return {kText, std::holds_alternative<double>(field.value) ? std::max<std::size_t>(width, 7)
                                                                 : width};
    Formats formats = kData | kPage;
    if (field.audience == ModelField::Audience::tables) formats = kData | kHtmlCsv;
    if (field.audience == ModelField::Audience::programs) formats = kJson | kArrays;
    return {.formats = formats, .added = field.place == Place::appended ? kLatticeColumns : 0};
  }
};

std::vector<GridField> fields_in(const std::vector<Model>& models) {
  std::vector<GridField> all;
  for (const Model& model : models) {
    for (const ModelField& field : model.fields()) {
      auto known = std::ranges::find_if(all, [&](const GridField& each) {
        return each.field.place == field.place && each.field.name == field.name;
      });
      if (known == all.end()) known = all.insert(known, {field});
      known->field.is_usual &= field.is_usual && field.value == known->field.value;
      if (field.place == Place::label)
        known->width = std::max(known->width, value_of(field).text().size());
    }
  }
  return all;
}

/// A longer name than any of the first so many only shifts its own row.
constexpr std::size_t kMostMeasured = 100'000;

std::size_t start_width(const Grid& grid, const std::vector<Model>& models) {
  // A mixture may have thousands of parts.
  constexpr std::size_t kWidest = 100;
  const Model& first = models.front();
  std::size_t width = is_on_a_board(first) ? to_string(Start::uniform()).size() : 8;
  for (const Model& model : models)
    width = std::max(width, is_on_a_board(first) ? place_width(model) : 0);
  for (std::size_t i = 0; i < std::min(grid.starts.size(), kMostMeasured); ++i) {
    const StartRule& rule = grid.starts[i];
    width = std::max(
        width, rule == StartRule::all() ? place_width(first) : display_width(rule.text(first)));
  }
  return std::min(width, kWidest);
}

Value value_of(const Constant& constant) {
  return constant.is_real ? real(constant.value) : integer(std::llround(constant.value));
}

/// JSON has them in one object.
Table<Case> constant_columns(const std::vector<Model>& models) {
  Table<Case> table;
  for (std::size_t i = 0; i < models.front().constants().size(); ++i) {
    std::size_t width = 0;
    for (const Model& model : models)
      width = std::max(width, value_of(model.constants()[i]).text().size());
    table.push_back({models.front().constants()[i].column(),
                     {kText | kCsv | kArrays | kPage, width},
                     [i](const Case& problem) { return value_of(problem.model.constants()[i]); },
                     true});
  }
  const auto all = [](const Case& problem) {
    Fields fields;
    for (const Constant& constant : problem.model.constants())
      fields.push_back({constant.name, value_of(constant)});
    return object_of(fields);
  };
  if (!table.empty()) table.push_back({"constants", {kJson}, all, true});
  return table;
}

Table<Case> reward_columns(const Quantity& quantity) {
  if (!quantity.is_total()) return {};
  const auto column = [](std::string_view name, Formats formats, auto value_of_total) {
    const auto value = [=](const Case& problem) {
      return problem.quantity().is_total() ? value_of_total(problem.quantity()) : Value();
    };
    return Column<Case>{name, {.formats = formats, .added = kRewardColumns}, value, true};
  };
  return {column("reward", kData | kPage, [](auto& q) { return Value(q.reward().name()); }),
          column("discount", quantity.discount() > 0 ? kData | kPage : 0,
                 [](auto& q) { return real(q.discount()); }),
          column("reward_hash", kData | kHtmlCsv,
                 [](auto& q) { return Value(hash_text(q.reward().fingerprint())); })};
}

}  // namespace

std::string case_in_message(const Case& problem) { return verbatim(to_string(problem)); }

std::string start_in_message(const Case& problem) { return verbatim(start_of(problem)); }

std::size_t place_width(const Model& model) {
  // A cell is no wider than its board's name.
  if (is_on_a_board(model)) return model.name().size();
  std::size_t width = std::to_string(model.extent()[0] - 1).size();
  for (std::uint64_t i = 0; i < std::min<std::uint64_t>(model.start_count(), kMostMeasured); ++i)
    width = std::max(width, display_width(model.start_text(model.start_at(i))));
  return width;
}

Value steps_of(const Case& problem) {
  const Horizon horizon = problem.horizon();
  if (horizon.is_time()) return {Value::Kind::real, horizon.length(), 0};
  return horizon.is_ever() ? Value(Probability(HUGE_VAL)) : integer(problem.steps());
}

std::string after_text(Horizon horizon) {
  return horizon.is_ever() ? "until the walk ends"
                           : (horizon.is_time() ? "by " : "after ") + in_words(horizon);
}

std::string axis_name(const Model& model) { return model.has_rates() ? "time" : "steps"; }

Value log10_of(const Case& problem, Probability value) {
  const Value log10 = log10_of(value);
  return problem.quantity().is_total() && log10.is_empty() ? Value() : log10;
}

std::string scale_sentence() {
  return fmt::format("The rewards have both signs, so a relative error is a share of {}.", kScale);
}

Style scale_style(const Cases& cases) {
  const bool is_needed = std::ranges::any_of(cases.grids(), can_cancel, &Grid::quantity);
  return {.formats = is_needed ? kData : 0, .added = kTotalColumns};
}

Style undecided_style(const Grid& grid) {
  return {.formats = has_layers({grid.steps.longest(), grid.quantity}) ? kData : 0,
          .added = kTotalColumns};
}

Value undecided_of(const Undecided& undecided) {
  return undecided.is_zero() ? Value() : undecided.width();
}

Table<Case> case_columns(const Grid& grid, bool has_steps) {
  const std::vector<Model> models = models_of(grid);
  Table<Case> table = constant_columns(models);
  const auto add = [&, all = fields_in(models),
                    values = std::make_shared<ModelValues>()](Place place) {
    for (const GridField& each : all) {
      if (each.field.place != place || each.field.is_usual) continue;
      const auto value = [values, field = each.field](const Case& problem) {
        return values->of(problem.model, field);
      };
      table.push_back({each.field.name, each.style(), value, true});
    }
  };

  add(Place::label);
  table.push_back({"start", {kText, start_width(grid, models)}, start_of, true});
  add(Place::size);
  std::size_t width = to_string(grid.steps.longest()).size();
  for (const double time :
       grid.steps.times().first(std::min<std::size_t>(grid.steps.times().size(), kMostMeasured)))
    width = std::max(width, fmt::formatted_size("{}", time));
  if (has_steps)
    table.push_back(
        {models.front().horizon_name(), {kText | kData | kPage, width, Align::right}, steps_of});
  table.push_back({"start", {kData | kPage}, start_of, true});
  add(Place::rule);
  add(Place::appended);
  std::ranges::copy(reward_columns(grid.quantity), std::back_inserter(table));
  return table;
}

Table<Case> case_columns(const Cases& cases) {
  Grid outline = cases.outline();
  outline.starts.clear();
  for (const Grid& grid : cases.grids()) {
    if (!outline.quantity.is_total() || grid.quantity.discount() > 0)
      outline.quantity = grid.quantity;
    if (outline.starts.size() < kMostMeasured)
      outline.starts.insert(outline.starts.end(), grid.starts.begin(), grid.starts.end());
  }
  return case_columns(outline);
}

bool has_labels(const Model& model) {
  return !model.constants().empty() ||
         std::ranges::count(model.fields(), Place::label, &ModelField::place) > 0;
}

std::string short_name(const Model& model) {
  std::string name;
  for (const Constant& constant : model.constants())
    name += fmt::format("{}{}={}", name.empty() ? "" : ", ", constant.name, constant.text);
  if (name.empty()) name = model.name();
  for (const ModelField& field : model.fields()) {
    if (field.place == Place::label && !field.is_usual &&
        std::holds_alternative<double>(field.value))
      name += fmt::format(" with {} at {}", field.name, value_of(field).text());
  }
  return name;
}

std::string piece_of(const Model& model) { return field_text(model, "moves").value_or(""); }

bool has_several_pieces(std::span<const Model> models) {
  return std::ranges::count(models, piece_of(models.front()), piece_of) < std::ssize(models);
}

std::string short_text(const Case& problem) {
  return fmt::format("{} from {}, {}", problem.model.name(), start_of(problem),
                     in_words(problem.horizon(), problem.model.has_rates()));
}

Wording wording_for(const Case& problem) {
  if (const Quantity& quantity = problem.quantity(); quantity.is_total()) {
    const std::string total = quantity.discount() > 0 ? "discounted total" : "total";
    return {"mean " + total,
            "Mean " + total,
            fmt::format("mean {} of {}", total, on_one_line(quantity.reward().name())),
            "earned anything",
            "earn anything",
            "go on for ever"};
  }
  if (problem.model.has_targets()) {
    const char* const chance = "chance of reaching a target";
    return {chance,           "Reaching a target", chance, "reached a target",
            "reach a target", "miss the targets"};
  }
  return {"chance of survival", "Survival", "chance of survival", "survived", "survive", "be lost"};
}

bool is_plain_mean(const SimMethod& method, const Quantity& quantity) {
  return estimator_of(method, quantity).noise == &total_noise();
}

std::string rare_event_method(const Case& problem) {
  return has_layers(problem.question) || std::isfinite(problem.model.size().states)
             ? "splitting"
             : "fleming-viot";
}

CaseHashes hashes_of(const Cases& cases) {
  Fingerprint saved;
  Fingerprint junit;
  for (const Grid& grid : cases.grids()) {
    for (auto model = grid.models.begin(); model != grid.models.end();) {
      // The models of each piece are hashed as a grid of their own.
      const std::string piece = piece_of(*model);
      for (; model != grid.models.end() && piece_of(*model) == piece; ++model) {
        const std::uint64_t layouts = model->sampling().value_or(Sampling()).layouts;
        saved.add(model->with_sampling({layouts, 0}).hash().value());
        junit.add(model->name()).add(model->fingerprint());
      }
      for (const StartRule& start : grid.starts) {
        saved.add(start.text(grid.models.front()));
        junit.add(start.text(grid.models.front()));
      }
      saved.add(to_string(grid.steps));
      junit.add(piece.empty() ? to_string(Moves()) : piece).add(to_string(grid.steps));
      grid.quantity.add_to(saved);
      grid.quantity.add_to(junit);
    }
  }
  return {saved.value(), junit.value()};
}

}  // namespace knightwalk::report_detail
