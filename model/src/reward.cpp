#include "knightwalk/model/reward.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <cmath>

#include "knightwalk/base/fingerprint.hpp"
#include "knightwalk/base/limits.hpp"

namespace knightwalk {
namespace {

std::pair<std::uint32_t, std::uint32_t> ends_of(const Reward::Transition& transition) {
  return {transition.from, transition.to};
}

}  // namespace

void require_reward(double value) {
  if (value == 0 || (std::abs(value) >= kLeastReward && std::abs(value) <= kMaxReward)) return;
  throw BadInput(fmt::format("a reward is {}; give 0, or a number whose size is from {} to {}",
                             value, kLeastReward, kMaxReward));
}

Reward Reward::time() {
  return Reward(Values{.name = "time",
                       .is_time = true,
                       .most = 1,
                       .fingerprint = Fingerprint().add("time").value()});
}

Reward::Reward(std::string name, std::vector<double> of_places,
               std::vector<Transition> of_transitions)
    : Reward(checked({std::move(name), std::move(of_places), std::move(of_transitions)})) {}

Reward Reward::of_the_model(std::string name, double least, double most, bool has_transitions) {
  const std::uint64_t fingerprint = Fingerprint().add("of the model").add(name).value();
  return Reward(Values{.name = std::move(name),
                       .is_of_the_model = true,
                       .has_transitions = has_transitions,
                       .least = least,
                       .most = most,
                       .fingerprint = fingerprint});
}

Reward Reward::with_fractions(std::map<double, std::string> fractions) const {
  Values values = *values_;
  values.fractions = std::move(fractions);
  return Reward(std::move(values));
}

Reward::Values Reward::checked(Values values) {
  std::ranges::sort(values.transitions, {}, ends_of);
  const auto repeated = std::ranges::adjacent_find(values.transitions, {}, ends_of);
  if (repeated != values.transitions.end()) {
    throw BadInput(fmt::format("the transition from {} to {} has two rewards; give it one",
                               repeated->from, repeated->to));
  }
  std::erase_if(values.transitions, [](const Transition& each) { return each.value == 0; });
  Fingerprint hash;
  const auto add = [&](double value, double& least, double& most) {
    require_reward(value);
    // Adding 0 drops the sign of -0.
    hash.add(std::bit_cast<std::uint64_t>(value + 0.0));
    least = std::min(least, value);
    most = std::max(most, value);
  };
  hash.add(values.places.size());
  for (const double value : values.places) add(value, values.least, values.most);
  double least = 0;
  double most = 0;
  for (const Transition& each : values.transitions) {
    hash.add(each.from).add(each.to);
    add(each.value, least, most);
  }
  values.has_transitions = !values.transitions.empty();
  values.least += least;
  values.most += most;
  values.fingerprint = hash.value();
  return values;
}

double Reward::find(std::uint32_t from, std::uint32_t to) const {
  const auto found =
      std::ranges::equal_range(values_->transitions, std::pair(from, to), {}, ends_of);
  return found.empty() ? 0 : found.front().value;
}

}  // namespace knightwalk
