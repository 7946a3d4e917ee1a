/// A simulation method, as a value. The built-in ones and a user's own are of this one type.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "knightwalk/base/named.hpp"
#include "knightwalk/sim/noise_model.hpp"
#include "knightwalk/sim/sampler.hpp"
#include "knightwalk/sim/simulate.hpp"

namespace knightwalk {

inline constexpr std::uint64_t kDefaultReplicates = 16;

/// How a method's walks are best chosen and divided.
struct Budgeting {
  /// For a count: threads and shards may cut it into blocks of this many walks.
  std::optional<std::uint64_t> block_walks{};
  /// Whether the cost goes by the states that are reached, so that more walks are nearly free.
  bool goes_by_cells = false;
  /// How many runs make an estimate by default, if it counts no survivors.
  std::uint64_t runs = kDefaultReplicates;
  /// The largest budget that an experiment tries by default.
  std::uint64_t largest_trial = 100'000;

  friend bool operator==(const Budgeting&, const Budgeting&) = default;
};

/// Give a name and `run`. The rest makes its intervals sharper, or its work easier to share.
struct Estimator {
  /// Its identity in results, stores and random streams.
  std::string name;
  /// A function of (problem, walks, random); see Sampler::Function.
  Sampler run{};
  /// It must outlive the estimator. With binomial_noise(), `run` must return a Tally.
  const NoiseModel* noise = &replicate_noise();
  Budgeting budget{};
  /// If given, it takes this one's place for totals, which cannot be counted. It has the same name.
  std::shared_ptr<const Estimator> for_totals{};

  /// This estimator, or the one that stands in for it.
  [[nodiscard]] const Estimator& serving(const Quantity& quantity) const {
    return quantity.is_total() && for_totals ? *for_totals : *this;
  }
  [[nodiscard]] bool counts_survivors() const { return noise->counts_survivors(); }
  /// Whether each run gets all the walks as its population. Otherwise the runs share them.
  [[nodiscard]] bool walks_are_per_run() const { return noise->has_population(); }
  /// What one of `runs` gets of a budget of `walks`, rounded up.
  [[nodiscard]] std::uint64_t walks_of_a_run(std::uint64_t walks, std::uint64_t runs) const {
    return walks_are_per_run() ? walks : (walks + runs - 1) / runs;
  }
  /// Why it does not apply to the model and the question, or nothing if it does.
  [[nodiscard]] std::string why_not_for(const Model& model, const Question& question = {}) const;

  /// True only for copies.
  friend bool operator==(const Estimator&, const Estimator&) = default;
};

/// The built-in methods, ordered by the precision that they can reach, least precise first.
[[nodiscard]] const std::vector<Estimator>& estimators();

/// `automatic` stands for walkers. A user's estimator lasts as long as some copy of `method` does.
[[nodiscard]] const Estimator& estimator_of(const SimMethod& method, const Quantity& quantity = {});

/// `auto`, and the name of every built-in method.
[[nodiscard]] const std::vector<Named<SimMethod>>& sim_methods();

/// Whether it is a copy of a built-in method, which other processes know by its name.
[[nodiscard]] bool is_built_in(const Estimator& estimator);

/// The number in StreamKey::method. It follows from the name.
[[nodiscard]] std::uint32_t stream_of(const Estimator& estimator);

}  // namespace knightwalk
