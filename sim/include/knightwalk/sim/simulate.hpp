/// Random walks, counted.
///
/// The counts follow from the seed, method, replicate, model, start and number of walks.
/// They never depend on threads, instruction set, other jobs, or which steps are asked for.
#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string_view>
#include <vector>

#include "knightwalk/base/machine.hpp"
#include "knightwalk/base/progress.hpp"
#include "knightwalk/model/curve.hpp"
#include "knightwalk/model/problem.hpp"
#include "knightwalk/stats/tally.hpp"

namespace knightwalk {

struct Estimator;

/// Names a method, built in or the user's own. Cheap to copy, and compared by name.
class SimMethod {
 public:
  /// Leaves the choice to the function that takes it.
  static const SimMethod automatic;
  /// One walk at a time: slow, and plainly right.
  static const SimMethod reference;
  /// Many walks at a time; on a plain board, one in each bit of a vector.
  static const SimMethod walkers;
  /// A count for each state, split by binomial draws: the same distribution, at any number of
  /// walks.
  static const SimMethod population;
  /// The same with the population refilled; see splitting.hpp.
  static const SimMethod splitting;
  /// Splitting run backwards, which answers every start of a model in one pass.
  static const SimMethod mesh;

  /// `automatic`. sim_methods() in estimator.hpp lists all that are built in.
  constexpr SimMethod() = default;
  /// Keeps a copy of a user's estimator. Throws BadInput if that is named `auto`.
  SimMethod(const Estimator& estimator);  // NOLINT(*-explicit-*)

  [[nodiscard]] std::string_view name() const { return name_; }
  /// estimator_of() this.
  const Estimator* operator->() const;

  friend bool operator==(const SimMethod& a, const SimMethod& b) { return a.name_ == b.name_; }
  friend auto operator<=>(const SimMethod& a, const SimMethod& b) { return a.name_ <=> b.name_; }

 private:
  constexpr explicit SimMethod(const char* built_in) noexcept : name_(built_in) {}

  std::string_view name_ = "auto";
  std::shared_ptr<const Estimator> own_;
};

inline constinit const SimMethod SimMethod::automatic{};
inline constinit const SimMethod SimMethod::reference{"reference"};
inline constinit const SimMethod SimMethod::walkers{"walkers"};
inline constinit const SimMethod SimMethod::population{"population"};
inline constinit const SimMethod SimMethod::splitting{"splitting"};
inline constinit const SimMethod SimMethod::mesh{"mesh"};

inline constexpr std::uint64_t kDefaultWalks = 1'000'000;

class Dispatcher;

struct SimOptions {
  SimMethod method = SimMethod::walkers;
  /// For each start, unless a job gives its own.
  std::uint64_t walks = kDefaultWalks;
  std::uint64_t seed = 1;
  /// Runs that differ only in this are independent.
  std::uint64_t replicate = 0;
  Machine machine{};
  /// If given, it stores, shards or spreads the walks; see dispatcher.hpp.
  Dispatcher* dispatcher = nullptr;
};

/// The walks from one start.
struct SimJob {
  Model model{};
  Start start{};
  Steps steps{10};
  /// 0 for the walks of the options.
  std::uint64_t walks = 0;
  /// The independent runs of a method that counts no survivors.
  std::uint64_t replicates = 1;
  Quantity quantity{};

  /// The case of the last horizon.
  [[nodiscard]] Case longest() const { return {model, start, {steps.longest(), quantity}}; }
};

[[nodiscard]] inline std::uint64_t walks_of(const SimJob& job, const SimOptions& options) {
  return job.walks != 0 ? job.walks : options.walks;
}

/// One curve for each job. The threads share all jobs, so pass many small ones together, with those
/// of one model next to each other.
///
/// Throws std::invalid_argument for a start that does not suit the model, a job that is too large,
/// a total, or a method that counts no survivors; and for ever, if any walk had to be cut off.
[[nodiscard]] std::vector<Curve<Tally>> simulate(std::span<const SimJob> jobs,
                                                 const SimOptions& options = {},
                                                 const Progress& progress = {});

/// One curve for each start.
[[nodiscard]] std::vector<Curve<Tally>> simulate(const Batch& batch, const SimOptions& options = {},
                                                 const Progress& progress = {});

[[nodiscard]] Tally simulate(const Case& problem, const SimOptions& options = {});
[[nodiscard]] inline Tally simulate(const Problem& problem, const SimOptions& options = {}) {
  return simulate(Case(problem), options);
}

/// A job for each start.
[[nodiscard]] std::vector<SimJob> jobs_of(const Batch& batch);
[[nodiscard]] std::vector<SimJob> jobs_of(std::span<const Batch> batches);

}  // namespace knightwalk
