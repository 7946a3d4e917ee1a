#include "budget.hpp"

#include <algorithm>
#include <array>

#include "knightwalk/model/limits.hpp"

namespace knightwalk {
namespace {

constexpr auto kRoundBudgets = [] {
  std::array<std::uint64_t, 3 * 18 + 1> budgets{1, 2, 5};
  for (std::size_t i = 3; i < budgets.size(); ++i) budgets[i] = 10 * budgets[i - 3];
  return budgets;
}();
static_assert(kRoundBudgets.back() == kMaxWalks);

}  // namespace

std::optional<std::uint64_t> walks_to_resolve(Judge& judge, Truth truth, std::uint64_t least,
                                              std::uint64_t most) {
  for (const std::uint64_t walks : kRoundBudgets) {
    if (walks >= least && walks <= most && judge.resolves(truth, walks)) return walks;
  }
  return std::nullopt;
}

std::uint64_t round_budget(double walks) {
  std::uint64_t budget = kDefaultWalks;
  for (const std::uint64_t round : kRoundBudgets) {
    if (static_cast<double>(round) <= walks) budget = std::max(budget, round);
  }
  return budget;
}

}  // namespace knightwalk
