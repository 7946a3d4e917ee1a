#include "knightwalk/model/question.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <numeric>
#include <stdexcept>

#include "knightwalk/base/errors.hpp"
#include "knightwalk/base/limits.hpp"
#include "knightwalk/base/text.hpp"
#include "model/src/ranges.hpp"

namespace knightwalk {

using namespace model_detail;

namespace {

void require_possible(std::int64_t count) {
  if (count >= 0 && count <= kMaxSteps) return;
  throw BadInput(
      fmt::format("a walk cannot have {} steps; give 0 to {}", count, grouped(kMaxSteps)));
}

std::vector<std::int64_t> finite_counts(std::span<const Horizon> horizons) {
  std::vector<std::int64_t> counts;
  for (const Horizon horizon : horizons) {
    if (!horizon.is_ever()) counts.push_back(horizon.steps());
  }
  return counts;
}

}  // namespace

Quantity::Quantity(Reward reward, double discount, std::string origin) {
  if (discount != 0 && !(discount >= kLeastDiscount && discount <= kMaxDiscount)) {
    throw BadInput(
        fmt::format("the discount is {}; give 0, or a rate for one step from {} to {}, such as 3%",
                    discount, kLeastDiscount, kMaxDiscount));
  }
  Fingerprint hash;
  hash.add(reward.fingerprint()).add(std::bit_cast<std::uint64_t>(discount + 0.0));
  if (origin.empty()) origin = reward.name();
  total_ = std::make_shared<const Total>(
      Total{std::move(reward), discount, std::move(origin), hash.value() | 1U});
}

double Quantity::weight_of(Horizon horizon) const {
  const double for_ever = discount() > 0 ? (1 + 1 / discount()) * (1 + 0x1p-50) : HUGE_VAL;
  return horizon.is_ever() ? for_ever : std::min(for_ever, static_cast<double>(horizon.steps()));
}

double Quantity::least(Horizon horizon) const {
  return total_ && reward().least() < 0 ? reward().least() * weight_of(horizon) : 0;
}

double Quantity::most(Horizon horizon) const {
  if (!total_) return 1;
  return reward().most() > 0 ? reward().most() * weight_of(horizon) : 0;
}

Settings Quantity::settings() const {
  if (!total_) return {};
  Settings all{{"reward", total_->origin}};
  if (discount() > 0) all.push_back({"discount", fmt::to_string(discount())});
  return all;
}

void Horizon::refuse_ever() {
  throw TooExpensive("this job takes a finite number of steps", "give one with `steps`");
}

std::string to_string(Horizon horizon) {
  return horizon.is_ever() ? "inf" : std::to_string(horizon.steps());
}

std::string in_words(Horizon horizon) {
  return horizon.is_ever() ? "without a limit on the steps" : counted(horizon.steps(), "step");
}

std::string to_string(const Steps& steps) {
  const std::span<const std::int64_t> counts = steps.list();
  std::string text;
  for (std::size_t first = 0, last = 0; first < counts.size(); first = ++last) {
    while (last + 1 < counts.size() && counts[last + 1] == counts[last] + 1) ++last;
    text += fmt::format("{}{}", first > 0 ? "," : "", counts[first]);
    if (last > first) text += fmt::format("..{}", counts[last]);
  }
  return steps.has_ever() ? text + (text.empty() ? "inf" : ",inf") : text;
}

Steps::Steps(std::vector<std::int64_t> counts, bool has_ever) : has_ever_(has_ever) {
  std::sort(counts.begin(), counts.end());
  counts.erase(std::unique(counts.begin(), counts.end()), counts.end());
  require_listable(std::ssize(counts) + (has_ever ? 1 : 0));
  if (!counts.empty()) {
    require_possible(counts.front());
    require_possible(counts.back());
  }
  counts_ = std::make_shared<const std::vector<std::int64_t>>(std::move(counts));
}

Steps::Steps(std::span<const Horizon> horizons)
    : Steps(finite_counts(horizons), std::ranges::any_of(horizons, &Horizon::is_ever)) {}

std::optional<Steps> Steps::finite() const {
  if (counts_->empty()) return std::nullopt;
  Steps steps = *this;
  steps.has_ever_ = false;
  return steps;
}

Steps Steps::range(std::int64_t first, std::int64_t last) {
  require_possible(first);
  require_possible(last);
  require_listable(last - first + 1);
  std::vector<std::int64_t> counts(last - first + 1);
  std::iota(counts.begin(), counts.end(), first);
  return Steps(std::move(counts));
}

std::size_t Steps::index_of(Horizon horizon) const {
  const auto found = std::lower_bound(counts_->begin(), counts_->end(), horizon);
  if (found == counts_->end() ? !(has_ever_ && horizon.is_ever()) : *found != horizon)
    throw std::out_of_range(to_string(horizon) + " is not among the step counts asked for");
  return found - counts_->begin();
}

}  // namespace knightwalk
