#include "knightwalk/model/question.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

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

/// Times that are evenly spaced become a range, if that gives each of them again.
std::string times_text(std::span<const double> times) {
  if (times.size() > 3) {
    const auto gaps = static_cast<double>(times.size() - 1);
    const double stride = to_digits((times.back() - times.front()) / gaps, 12);
    if (std::ranges::equal(times, times_between(times.front(), times.back(), stride)))
      return fmt::format("{}..{}:{}", times.front(), times.back(), stride);
  }
  return fmt::to_string(fmt::join(times, ","));
}

}  // namespace

Quantity::Quantity(Reward reward, double discount, std::string origin) {
  if (discount != 0 && !(discount >= kLeastDiscount && discount <= kMaxDiscount)) {
    throw BadInput(
        fmt::format("the discount is {}; give 0, or a rate for one step or unit of time from {} to "
                    "{}, such as 3%",
                    discount, kLeastDiscount, kMaxDiscount));
  }
  Fingerprint hash;
  hash.add(reward.fingerprint()).add(std::bit_cast<std::uint64_t>(discount + 0.0));
  if (origin.empty()) origin = reward.name();
  total_ = std::make_shared<const Total>(
      Total{std::move(reward), discount, std::move(origin), hash.value() | 1U});
}

Settings Quantity::settings() const {
  if (!total_) return {};
  Settings all{{"reward", total_->origin}};
  if (discount() > 0) all.push_back({"discount", fmt::to_string(discount())});
  return all;
}

Horizon Horizon::at(double time) {
  if (time == HUGE_VAL) return ever();
  if (time != 0 && !(time >= kLeastTime && time <= kMaxTime)) {
    throw BadInput(
        fmt::format("a walk cannot be followed until the time {}; give 0, {} to {}, or inf", time,
                    kLeastTime, kMaxTime));
  }
  // Adding 0 drops the sign of -0.
  return {Kind::time, std::bit_cast<std::int64_t>(time + 0.0)};
}

void Horizon::refuse() const {
  if (is_time()) throw BadInput("this job counts steps, so it is not for a model with rates");
  throw TooExpensive("this job takes a finite number of steps", "give one with `steps`");
}

std::string to_string(Horizon horizon) {
  return horizon.is_steps() ? std::to_string(horizon.steps()) : fmt::to_string(horizon.length());
}

std::string in_words(Horizon horizon, bool has_rates) {
  if (horizon.is_ever())
    return has_rates ? "without a limit on the time" : "without a limit on the steps";
  return horizon.is_time() ? "time " + to_string(horizon) : counted(horizon.steps(), "step");
}

std::string to_string(const Steps& steps) {
  const std::span<const std::int64_t> counts = steps.list();
  std::string text = times_text(steps.times());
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

Steps::Steps(std::span<const Horizon> horizons) {
  std::vector<std::int64_t> counts;
  std::vector<double> times;
  for (const Horizon horizon : horizons) {
    if (horizon.is_steps()) counts.push_back(horizon.steps());
    if (horizon.is_time()) times.push_back(horizon.length());
    has_ever_ = has_ever_ || horizon.is_ever();
  }
  if (times.empty()) {
    *this = Steps(std::move(counts), has_ever_);
    return;
  }
  if (!counts.empty()) throw BadInput("these horizons mix steps and times; give one kind");
  std::ranges::sort(times);
  times.erase(std::unique(times.begin(), times.end()), times.end());
  require_listable(std::ssize(times) + (has_ever_ ? 1 : 0));
  counts_ = std::make_shared<const std::vector<std::int64_t>>();
  times_ = std::make_shared<const std::vector<double>>(std::move(times));
}

Steps Steps::at(std::span<const double> times) {
  std::vector<Horizon> horizons;
  horizons.reserve(times.size());
  for (const double time : times) horizons.push_back(Horizon::at(time));
  return Steps(horizons);
}

std::optional<Steps> Steps::finite() const {
  if (finite_size() == 0) return std::nullopt;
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
  const std::size_t index =
      has_times() ? std::ranges::lower_bound(*times_, horizon.length()) - times_->begin()
                  : std::lower_bound(counts_->begin(), counts_->end(), horizon) - counts_->begin();
  if (index == size() || this->horizon(index) != horizon)
    throw std::out_of_range(to_string(horizon) + " is not among the horizons asked for");
  return index;
}

}  // namespace knightwalk
