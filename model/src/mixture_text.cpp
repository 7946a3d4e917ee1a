#include "model/src/mixture_text.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "knightwalk/base/parse_number.hpp"
#include "knightwalk/base/text.hpp"

namespace knightwalk::model_detail {
namespace {

constexpr std::string_view kBetweenParts = ",; \t";

void skip_any(std::string_view& text, std::string_view letters) {
  text.remove_prefix(std::min(text.size(), text.find_first_not_of(letters)));
}

/// Takes a part's name with any quotes, and leaves the text at the star behind it.
std::string_view take_name(std::string_view& text) {
  std::size_t end = 0;
  while (text.substr(end).starts_with('"'))
    end = std::min(text.find('"', end + 1), text.size() - 1) + 1;
  const std::string_view name = text.substr(0, text.find('*', end));
  text.remove_prefix(name.size());
  return name.substr(0, name.find_last_not_of(" \t") + 1);
}

Start::Part part_of(const Start& start, std::string_view weight) {
  constexpr std::string_view kWhat = "the weight of a start";
  const std::size_t bar = weight.find('/');
  if (bar != std::string_view::npos) {
    return {start, parse_ratio(weight.substr(0, bar), kWhat),
            parse_ratio(weight.substr(bar + 1), kWhat)};
  }
  double value = parse_ratio(weight, kWhat);
  // Dividing by 100 leaves 33.3% a bit off the double whose shortest decimal is 0.333.
  if (weight.ends_with('%')) value = parse_ratio(fmt::format("{:.15g}", value), kWhat);
  return {start, value};
}

}  // namespace

std::string quoted_if_needed(const std::string& name) {
  if (name != "all" && name != "uniform" && name.find_first_of("*\"") == std::string::npos &&
      name.find_first_not_of(kBetweenParts) == 0)
    return name;
  std::string text = "\"";
  for (const char letter : name) text.append(letter == '"' ? 2 : 1, letter);
  return text + '"';
}

std::string mixture_text(const Start& mixture,
                         const std::function<std::string(const Start&)>& name_of) {
  std::string text;
  for (const Start::Part& part : mixture.parts()) {
    text += fmt::format("{}{}*{}", text.empty() ? "" : ",", quoted_if_needed(name_of(part.start)),
                        part.weight_text());
  }
  return text;
}

Start parse_mixture(std::string_view text, const Model& model, const ModelKind& kind) {
  std::vector<Start::Part> parts;
  for (skip_any(text, kBetweenParts); !text.empty(); skip_any(text, kBetweenParts)) {
    const std::string_view name = take_name(text);
    if (!text.starts_with('*')) {
      throw BadInput(fmt::format(
          "{} has no weight in the mixture; write START*WEIGHT for each part, with a point in "
          "decimals, as in A*0.7,B*0.3",
          in_quotes(name)));
    }
    text.remove_prefix(1);
    skip_any(text, " \t");
    const std::vector<StartRule> rules = kind.parse_starts(name);
    const std::optional<Start> start = rules.size() == 1 ? rules.front().on(model) : std::nullopt;
    if (!start || !start->is_fixed()) {
      throw BadInput(fmt::format(
          "{} is more than one start, so it cannot be a part of a mixture; give each its weight",
          in_quotes(name)));
    }
    const std::string_view weight = text.substr(0, text.find_first_of(kBetweenParts));
    text.remove_prefix(weight.size());
    parts.push_back(part_of(*start, weight));
  }
  return Start::mixture(std::move(parts));
}

}  // namespace knightwalk::model_detail
