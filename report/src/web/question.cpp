#include "report/src/web/question.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <boost/algorithm/string/replace.hpp>

#include "knightwalk/base/text.hpp"
#include "report/src/cases.hpp"
#include "report/src/formats.hpp"
#include "report/src/web/state_diagram.hpp"

namespace knightwalk::report_detail {
namespace {

std::string asked_starts(const Grid& grid, const Model& model) {
  constexpr std::size_t kMostNamed = 4;
  if (grid.starts.size() > kMostNamed) return "each of several starts";
  std::vector<std::string> names;
  for (const StartRule& rule : grid.starts) {
    if (rule != StartRule::all()) {
      names.push_back(rule.text(model));
    } else if (model.start_count() == 1) {
      names.push_back(model.start_text(model.start_at(0)));
    } else {
      const std::string_view noun = model.place_noun();
      names.push_back(noun == "cell" ? "every cell"
                                     : "each of " + counted(model.start_count(), noun));
    }
  }
  return fmt::to_string(fmt::join(names, " and "));
}

std::string asked_horizons(const Steps& steps, const Model& model) {
  const std::size_t finite = steps.finite_size();
  if (finite == 0 || steps.size() == 1) return after_text(steps.horizon(0));
  const std::string text =
      finite == 1
          ? after_text(steps.horizon(0))
          : fmt::format("{} each of {} {} from {} to {}", model.has_rates() ? "by" : "after",
                        grouped(finite), model.has_rates() ? "times" : "numbers of steps",
                        to_string(steps.horizon(0)), to_string(steps.horizon(finite - 1)));
  return text + (steps.has_ever() ? ", and until the walk ends" : "");
}

/// A sentence for each rule on where walks end.
std::string rules_text(const Model& model) {
  std::string text;
  for (const ModelField& field : model.fields()) {
    if (field.is_usual || field.audience != ModelField::Audience::people) continue;
    const std::string value = field_text(model, field.name).value_or("");
    if (field.name == "target") text += " The target is " + in_quotes(value) + '.';
    if (field.name == "lost") text += " A walk is lost where " + in_quotes(value) + " holds.";
    if (field.name == "first_return")
      text += " A start on a target counts only when the walk returns.";
  }
  if (const std::optional<std::string> lost = value_in(model.origin(), "lost"))
    text += " A walk is lost in " + in_quotes(*lost) + '.';
  return text;
}

std::optional<Section> states_section(const Model& model) {
  constexpr std::size_t kMostStates = 1000;
  constexpr std::size_t kMostSuccessors = 10;
  const std::optional<Diagram> diagram = model.diagram(kMostStates);
  if (!diagram) return std::nullopt;
  const auto name_of = [&](std::size_t node) {
    return model.place_text(diagram->nodes[node].place);
  };
  std::vector<std::vector<std::string>> successors(diagram->nodes.size());
  for (const Diagram::Arrow& arrow : diagram->arrows) {
    std::vector<std::string>& listed = successors[arrow.from];
    if (listed.size() > kMostSuccessors) continue;
    listed.push_back(listed.size() < kMostSuccessors
                         ? fmt::format("{} ({:.6g})", name_of(arrow.to), arrow.chance)
                         : "and more");
  }
  Section section{"model", "The chain",
                  fmt::format("Each state, and where it leads at what {}.",
                              model.has_rates() ? "rate" : "chance in one step")};
  for (std::size_t node = 0; node < successors.size(); ++node) {
    const auto& [place, kind, leak] = diagram->nodes[node];
    section.data.push_back(
        {{"state", name_of(node)},
         {"kind", std::array{"open", "lost", "target"}.at(static_cast<std::size_t>(kind))},
         {"leak", leak > 0 ? real(leak, 6) : Value()},
         {"leads_to", fmt::to_string(fmt::join(successors[node], "; "))}});
  }
  return section;
}

}  // namespace

std::string question_text(std::string asked, const Grid& grid,
                          std::optional<std::uint64_t> some_cases) {
  const std::vector<Model> models = models_of(grid);
  const Model& first = models.front();
  if (const Quantity& quantity = grid.quantity; asked.empty()) {
    asked = "What is the " + wording_for({first, Start::uniform(), {0, quantity}}).value;
    if (quantity.is_total()) asked += " of " + in_quotes(quantity.reward().name());
    if (quantity.discount() > 0) asked += fmt::format(", at a discount of {}", quantity.discount());
  }
  const std::string subject =
      models.size() == 1
          ? "the " + first.description()
          : fmt::format("{} ({}, up to {})", counted(models.size(), model_noun(first)),
                        first.description(), short_name(models.back()));
  if (some_cases)
    return fmt::format("{}? It is asked in {} on {}.{}", asked, counted(*some_cases, "case"),
                       subject, rules_text(first));
  return fmt::format("{}? It is asked of {}, from {}, {}.{}", asked, subject,
                     asked_starts(grid, first), asked_horizons(grid.steps, first),
                     rules_text(first));
}

void add_model(Page& page, const Model& model) {
  if (const std::optional<StateDiagram> diagram = StateDiagram::of(model)) {
    page.sections.insert(page.sections.begin(), diagram->section());
  } else if (std::string text(model.source_text()); !text.empty()) {
    boost::replace_all(text, "\t", "    ");
    std::erase(text, '\r');
    page.sections.push_back(
        {"model", "The model", "As it was read.", {}, "", "<pre>" + xml_text(text) + "</pre>\n"});
  } else {
    page.add(states_section(model));
  }
}

}  // namespace knightwalk::report_detail
