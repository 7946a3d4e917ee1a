#include "sim/src/alias/crowd.hpp"

#include <algorithm>
#include <bit>
#include <utility>

#include "knightwalk/base/portable_math.hpp"

namespace knightwalk::sim_detail {

void AliasCrowdCore::clear(const AliasRows& rows, const StreamKey& key, std::uint64_t group,
                           std::size_t walks) {
  rows_ = &rows;
  walks_ = walks;
  walkers_.draws.seed(key, 2 * group);
  walkers_.words = RandomWords(key, 2 * group + 1);
  walkers_.moving.resize(walks + 1);
  walkers_.events.resize(walks + 1);
  walkers_.moving_count = walkers_.event_count = 0;
  for (std::vector<Sleeper>& some : sleepers_) some.clear();
  logs_.clear();
  steps_ = sleeping_ = 0;
}

void AliasCrowdCore::file(Sleeper sleeper) {
  sleepers_[std::bit_width(sleeper.until ^ steps_) - 1].push_back(sleeper);
}

double AliasCrowdCore::log_of_a_fraction() {
  if (logs_.empty()) {
    // Several at once do not wait for each other.
    logs_.resize(32);
    for (double& log : logs_) log = portable_log(walkers_.words.fraction());
  }
  const double log = logs_.back();
  logs_.pop_back();
  return log;
}

Census AliasCrowdCore::take_events() {
  // No simulation takes so many steps.
  constexpr double kLongestStay = 0x1p62;
  const auto events = std::span(walkers_.events).first(std::exchange(walkers_.event_count, 0));
  if (rows_->stays.empty()) return {walkers_.moving_count, events.size()};
  std::uint64_t succeeded = 0;
  for (const AliasRows::Walker walker : events) {
    if (walker == AliasRows::kSucceeded) {
      ++succeeded;
      continue;
    }
    const AliasRows::Stay& stay = rows_->stays[walker - AliasRows::kFirstStay];
    const double length = log_of_a_fraction() / stay.log_chance;
    file({steps_ + 1 + static_cast<std::uint64_t>(std::min(length, kLongestStay)), stay.leaving});
    ++sleeping_;
  }
  return {walkers_.moving_count + sleeping_, succeeded};
}

Census AliasCrowdCore::step() {
  std::vector<Sleeper>& nearest = sleepers_[std::countr_zero(++steps_)];
  for (const Sleeper sleeper : nearest) {
    if (sleeper.until == steps_) {
      walkers_.moving[walkers_.moving_count++] = sleeper.walker;
      --sleeping_;
    } else {
      file(sleeper);
    }
  }
  nearest.clear();
  if (walkers_.moving_count == 0) return {sleeping_, 0};
  kernel_(*rows_, walkers_);
  return take_events();
}

void AliasCrowdCore::restart(std::size_t first) {
  const std::size_t going = std::exchange(walkers_.moving_count, walks_);
  for (std::size_t i = going; i < walks_; ++i) {
    walkers_.moving[i] = walkers_.moving[first];
    first = first + 1 < going ? first + 1 : 0;
  }
}

}  // namespace knightwalk::sim_detail
