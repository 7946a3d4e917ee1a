#include "knightwalk/sim/plan.hpp"

#include <bit>
#include <utility>

namespace knightwalk {

const Plan::Decision& Plan::add(const Key& key, const Decision& decision) {
  const auto added = decisions_.try_emplace(key, decision);
  if (added.second) new_keys_.push_back(key);
  return added.first->second;
}

std::vector<Plan::Key> Plan::take_new_keys() { return std::exchange(new_keys_, {}); }

Chunks::Limits planned_limits(Plan* plan, std::string subject, Chunks::Limits usual) {
  const Division limits = planned(plan, {std::move(subject)}, [&] {
    return Division{usual.cases, usual.starts};
  });
  return {limits.at(0), limits.at(1), usual.is_even};
}

std::uint64_t fingerprint_of(const Model& model, std::span<const Start> starts, const Steps& steps,
                             const Quantity& quantity) {
  Fingerprint hash = model.hash();
  hash.add(starts.size());
  for (const Start& start : starts) start.add_to(hash);
  for (const std::int64_t count : steps.list()) hash.add(count);
  for (const double time : steps.times()) hash.add(std::bit_cast<std::uint64_t>(time));
  if (steps.has_ever()) hash.add("ever");
  quantity.add_to(hash);
  return hash.value();
}

}  // namespace knightwalk
