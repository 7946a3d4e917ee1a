/// How a simulation method runs, and what a run costs.
#pragma once

#include <algorithm>
#include <concepts>
#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <string>
#include <variant>
#include <vector>

#include "knightwalk/base/machine.hpp"
#include "knightwalk/base/probability.hpp"
#include "knightwalk/base/progress.hpp"
#include "knightwalk/model/problem.hpp"
#include "knightwalk/sim/stream.hpp"
#include "knightwalk/stats/tally.hpp"

namespace knightwalk {

/// Whether a question is for a time, for ever, or for a total. A run of such a question has a Layer
/// of values for each thing that its interval needs.
[[nodiscard]] inline bool has_layers(const Question& longest) {
  return !longest.horizon.is_steps() || longest.quantity.is_total();
}

/// Each has a value for every listed step. A count has only the first two.
enum class Layer : std::uint8_t {
  estimate,
  /// Those of Undecided. For a count, `above` is the number of walks that were cut off.
  above,
  below,
  /// Of a total: Sample::scale for a method with a population, and otherwise the mean square.
  size,
};
inline constexpr std::size_t kLayers = 4;

/// The work that one random stream serves: some of a count's walks, or one whole run.
struct Block {
  StreamKey key{};
  /// Only one, unless the sampler answers all starts.
  std::span<const Start> starts{};
  std::uint64_t walks = 0;
  const Steps* steps = nullptr;
  /// Never empty. It throws if the work is to stop, so a long block must call it as it goes.
  Progress progress = [](double /*done*/) {};
  Quantity quantity{};

  [[nodiscard]] const Start& start() const { return starts.front(); }
  [[nodiscard]] Question longest() const { return {steps->longest(), quantity}; }
  /// How many values each start has, and where one of them lies among those.
  [[nodiscard]] std::size_t width() const {
    return steps->size() * (has_layers(longest()) ? kLayers : 1);
  }
  [[nodiscard]] std::size_t slot(Layer layer, std::size_t listed) const {
    return static_cast<std::size_t>(layer) * steps->size() + listed;
  }
};

/// What blocks found in each slot, start after start. Zeros at the end may be left out.
struct BlockResult {
  /// A kernel that counts adds to these. They become shares if the noise model takes no counts.
  std::vector<std::uint64_t> survivors{};
  /// Any other kernel sets these.
  std::vector<Probability> estimates{};
  /// For a sampler that weighs its walks: the mean of the squared weights.
  std::vector<Probability> mean_squares{};

  void add_survivors(std::size_t listed, std::uint64_t count) {
    if (listed >= survivors.size()) survivors.resize(listed + 1);
    survivors[listed] += count;
  }
};

/// Runs blocks on one model. Each thread runs its own copy, so a kernel may keep scratch space, and
/// shares large tables by pointer.
using Kernel = std::function<void(const Block&, BlockResult&)>;

/// How long walks last, roughly.
struct WalkLength {
  /// The mean number of steps of a walk. It may lie beyond the horizon.
  double mean = 0;
  /// The steps in which the late survivors fall by a factor of e.
  double decay = 0;
};

/// One run whose cost is asked for. The batch has one start, unless the sampler answers all.
struct Workload {
  const Batch* batch = nullptr;
  double walks = 0;
  WalkLength length{};

  /// For a time or for ever, more than any walk is followed.
  [[nodiscard]] double steps() const {
    return batch->steps.longest().is_steps() ? static_cast<double>(batch->steps.last()) : 1e15;
  }
  [[nodiscard]] const Start& start() const { return batch->starts.front(); }
  /// The steps of all walks together, if the lost are not replaced. A beginning counts as one.
  [[nodiscard]] double walk_steps() const { return walks * (1 + std::min(steps(), length.mean)); }
};

/// Of one run on one core, to within a factor of about five.
struct Cost {
  double seconds = 0;
  double bytes = 0;
  /// Tables that all threads share, which come on top of each thread's `bytes`.
  double shared_bytes = 0;
};

/// The working part of an Estimator. A plain function converts to it. Immutable and cheap to copy.
class Sampler {
 public:
  struct Parts {
    /// It is never given an ensemble, only one layout of it at a time.
    std::function<Kernel(const Model&, const Machine&)> kernel;
    /// For an ensemble, of one layout.
    std::function<Cost(const Workload&)> cost;
    /// If given: why the method does not apply to a model, or nothing if it does.
    std::function<std::string(const Model&)> why_not_for{};
    /// Whether one run answers many starts for less than they cost one by one. No start's result
    /// may depend on the others.
    bool answers_all_starts = false;
    /// Whether the kernel sets BlockResult::mean_squares.
    bool weighs_walks = false;
    /// Whether the kernel takes times, the horizon ever, and Block::quantity.
    bool takes_any_question = false;
  };

  /// One run of `walks`: its survivors, or an unbiased estimate. It is called from several threads
  /// at once, and for each listed step count. Results repeat if all randomness comes from `random`.
  using Function = std::function<std::variant<Tally, Probability>(
      const Case& problem, std::uint64_t walks, Stream& random)>;

  Sampler() = default;
  // NOLINTBEGIN(*-explicit-*)
  Sampler(Parts parts) : parts_(std::make_shared<const Parts>(std::move(parts))) {}
  /// A function of a Case is given any model and any question. One of a Problem is given only plain
  /// rectangles, because it would silently ignore a lattice's rules if it did not know of them.
  template <std::convertible_to<Function> Run>
  Sampler(Run run) : Sampler(parts_of(Function(std::move(run)), kTakesCase<Run>)) {}
  // NOLINTEND(*-explicit-*)

  explicit operator bool() const { return parts_ && parts_->kernel && parts_->cost; }
  const Parts* operator->() const { return parts_.get(); }
  /// True only for copies.
  friend bool operator==(const Sampler&, const Sampler&) = default;

 private:
  /// Becoming a Problem would take a second conversion, which C++ does not make.
  struct OnlyACase {
    operator const Case&() const;  // NOLINT(*-explicit-*)
  };
  template <class Run>
  static constexpr bool kTakesCase = requires(Run run, Stream random) {
    std::function(run);  // Rules out a generic lambda before it is instantiated.
    run(OnlyACase(), std::uint64_t(), random);
  };

  static Parts parts_of(Function run, bool takes_a_case);

  std::shared_ptr<const Parts> parts_;
};

}  // namespace knightwalk
