// The options that choose the quantity.
#include <fmt/format.h>

#include <algorithm>

#include "knightwalk/model/reward_file.hpp"
#include "library/src/call.hpp"

namespace knightwalk::library_detail {
namespace {

/// Each model works out its own reward, and the grid's has bounds that hold for all.
Reward for_all(const std::vector<Model>& models) {
  double least = 0;
  double most = 0;
  for (const Model& model : models) {
    least = std::min(least, model.rewards().front().least());
    most = std::max(most, model.rewards().front().most());
  }
  const Reward& first = models.front().rewards().front();
  return Reward::of_the_model(first.name(), least, most, first.is_earned_by_transitions());
}

Reward reward_from(const Call& call, const Model& model) {
  RewardFileOptions options{.warn = [&](const std::string& message) { call.warn(message); }};
  if (const auto* const given = call.object<Input::Contents>("reward"))
    return parse_reward(given->bytes, model, options);
  const std::string text = call.text("reward").value();
  const auto named = std::ranges::find(model.rewards(), text, &Reward::name);
  if (named != model.rewards().end())
    return named->is_of_the_model() ? for_all(models_from(call).all) : *named;
  if (text == "time") return Reward::time();
  const auto exists = [&](const std::string& path) {
    std::error_code ignored;
    return model.source_text().empty() && std::filesystem::exists(path, ignored);
  };
  if (exists(text)) return read_reward_file(text, model, options);
  if (const std::size_t colon = text.rfind(':');
      colon != std::string::npos && exists(text.substr(0, colon))) {
    options.column = text.substr(colon + 1);
    return read_reward_file(text.substr(0, colon), model, options);
  }
  std::string known;
  for (const std::string& name : model.reward_names()) known += in_quotes(name) + ", ";
  if (!model.source_text().empty())
    throw BadInput(
        fmt::format("the model has no reward {}; give {}or time", in_quotes(text), known));
  throw BadInput(fmt::format("there is no reward or file {}; give {}time, or a file that exists",
                             in_quotes(text), known));
}

double discount_from(const Call& call) {
  const std::string text = folded(call.text("discount").value_or("0"));
  require(!text.starts_with('-'),
          "`discount` is negative; give 0, or a rate for one step such as 0.03 or 3%");
  const double rate = call.ratio("discount").value_or(0);
  // People also write 0.97 for the factor, or 3 for 3%.
  if (rate > 0.5 && !text.ends_with('%') && !models_from(call).all.front().has_rates()) {
    call.warn(
        fmt::format("`discount` is a rate, so each step counts {:.3g} times as much as the "
                    "one before; for 3%, write 0.03",
                    1 / (1 + rate)));
  }
  return rate;
}

}  // namespace

std::vector<Option> reward_options() {
  return {{"reward", kFile,
           "Ask for the mean total of this: time, a reward that the model names, or a file with a "
           "value for each state, transition or cell"},
          {"discount", "RATE",
           "A reward that is earned j steps on counts (1 + RATE)^-j, and at a time t exp(-RATE t)",
           "0"}};
}

const Quantity& quantity_from(const Call& call) {
  if (call.quantity) return *call.quantity;
  require(call.has("reward") || !call.has("discount"),
          "`discount` is for a total; say of what with `reward`, as in `reward time`");
  if (!call.has("reward")) return call.quantity.emplace();
  const double discount = discount_from(call);
  constexpr std::array<std::string_view, 1> kOrigin{"reward"};
  return call.quantity.emplace(reward_from(call, models_from(call).all.front()), discount,
                               call.settings(kOrigin).front().value.value());
}

}  // namespace knightwalk::library_detail
