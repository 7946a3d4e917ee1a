#include "knightwalk/model/steps.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>
#include <stdexcept>

#include "knightwalk/base/errors.hpp"
#include "knightwalk/base/limits.hpp"
#include "knightwalk/base/text.hpp"
#include "model/src/listed_steps.hpp"

namespace knightwalk {

using namespace model_detail;

namespace {

void require_possible(std::int64_t count) {
  if ((count >= 0 && count <= kMaxSteps) || count == kEndless) return;
  throw BadInput(
      fmt::format("a walk cannot have {} steps; give 0 to {}", count, grouped(kMaxSteps)));
}

}  // namespace

std::string steps_text(std::int64_t count) {
  return count == kEndless ? "inf" : std::to_string(count);
}

std::string to_string(const Steps& steps) {
  std::string text;
  for (std::size_t first = 0, last = 0; first < steps.size(); first = ++last) {
    while (last + 1 < steps.size() && steps[last + 1] == steps[last] + 1) ++last;
    text += fmt::format("{}{}", first > 0 ? "," : "", steps_text(steps[first]));
    if (last > first) text += fmt::format("..{}", steps[last]);
  }
  return text;
}

Steps::Steps(std::vector<std::int64_t> counts) {
  std::sort(counts.begin(), counts.end());
  counts.erase(std::unique(counts.begin(), counts.end()), counts.end());
  require_listable(std::ssize(counts));
  require_possible(counts.front());
  std::for_each(std::upper_bound(counts.begin(), counts.end(), kMaxSteps), counts.end(),
                require_possible);
  counts_ = std::make_shared<const std::vector<std::int64_t>>(std::move(counts));
}

Steps Steps::range(std::int64_t first, std::int64_t last) {
  require_possible(first);
  require_possible(last);
  require_listable(last - first + 1);
  std::vector<std::int64_t> counts(last - first + 1);
  std::iota(counts.begin(), counts.end(), first);
  return Steps(std::move(counts));
}

std::size_t Steps::index_of(std::int64_t count) const {
  const auto found = std::lower_bound(counts_->begin(), counts_->end(), count);
  if (found == counts_->end() || *found != count) {
    throw std::out_of_range(fmt::format("{} is not among the step counts asked for", count));
  }
  return found - counts_->begin();
}

}  // namespace knightwalk
