/// What a run decides from estimates of cost: each job's method, walks and replicates, and how the
/// jobs are divided among chunks and shards.
///
/// Each decision is made once, and then followed. A store holds them, so a run resumes and reports
/// alike after the estimates have changed.
#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <variant>
#include <vector>

#include "knightwalk/model/chunks.hpp"
#include "knightwalk/sim/simulate.hpp"

namespace knightwalk {

struct MethodBudget {
  SimMethod method = SimMethod::walkers;
  /// For each start, up to kMaxWalks. 0 leaves the choice to a validation; an experiment refuses
  /// it.
  std::uint64_t walks = 0;
};

/// How one start is simulated.
struct JobPlan {
  SimMethod method = SimMethod::walkers;
  /// Of one run.
  std::uint64_t walks = 0;
  std::uint64_t replicates = 1;
  /// The listed step from which a pilot showed that no walk survives.
  std::optional<std::size_t> first_lost{};

  friend bool operator==(const JobPlan&, const JobPlan&) = default;
};

/// Numbers that say where work is cut, or which shard gets each part of it.
using Division = std::vector<std::uint64_t>;

class Plan {
 public:
  using Decision = std::variant<JobPlan, Division>;
  /// The subject says what is decided, and the fingerprint for which work.
  struct Key {
    std::string subject;
    std::uint64_t fingerprint = 0;
    friend auto operator<=>(const Key&, const Key&) = default;
  };

  /// Null until it is decided.
  template <class Kind>
  [[nodiscard]] const Kind* find(const Key& key) const {
    const auto found = decisions_.find(key);
    return found != decisions_.end() ? std::get_if<Kind>(&found->second) : nullptr;
  }
  /// Keeps the first decision for a key, and returns that.
  const Decision& add(const Key& key, const Decision& decision);

  [[nodiscard]] const std::map<Key, Decision>& decisions() const { return decisions_; }
  /// The keys that were added since the last call.
  [[nodiscard]] std::vector<Key> take_new_keys();

 private:
  std::map<Key, Decision> decisions_;
  std::vector<Key> new_keys_;
};

/// The subject of the jobs of estimate(). Those of a validation have their method's name.
inline constexpr auto kEstimateSubject = "estimate";
/// That of the one method by which all layouts of random traps are estimated.
inline constexpr auto kLayoutsSubject = "layouts";

/// What the plan holds, or else what `decide` returns, which it then holds. A run that keeps no
/// plan passes null.
template <class Decide, class Kind = std::invoke_result_t<Decide>>
[[nodiscard]] Kind planned(Plan* plan, const Plan::Key& key, Decide decide) {
  if (plan == nullptr) return decide();
  if (const Kind* const known = plan->find<Kind>(key)) return *known;
  return std::get<Kind>(plan->add(key, decide()));
}

/// The limits that a run began with, since the keys of its work follow from its chunks.
[[nodiscard]] Chunks::Limits planned_limits(Plan* plan, std::string subject, Chunks::Limits usual);

/// Plans and stores know work by this, so it must never change.
[[nodiscard]] std::uint64_t fingerprint_of(const Model& model, std::span<const Start> starts,
                                           const Steps& steps, const Quantity& quantity = {});
[[nodiscard]] inline std::uint64_t fingerprint_of(const SimJob& job) {
  return fingerprint_of(job.model, {&job.start, 1}, job.steps, job.quantity);
}

}  // namespace knightwalk
