/// Runs that resume, and that are spread over shards or processes.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

#include "knightwalk/sim/dispatcher.hpp"
#include "knightwalk/store/store.hpp"

namespace knightwalk {

/// One of `count` parts of about equal cost, numbered from 1.
struct Shard {
  std::uint64_t number = 1;
  std::uint64_t count = 1;

  /// "2/3". Throws std::invalid_argument for anything else, or for more than 100,000 shards.
  [[nodiscard]] static Shard parse(std::string_view text);
};

/// Other processes that help, each by calling carry_out_order() on the orders that it is sent.
struct Crew {
  int helpers = 0;
  /// Helpers are numbered from 0. Each gets one order at a time.
  std::function<void(int helper, const std::string& order)> send{};
  /// Waits for the reply, or throws what the helper threw.
  std::function<std::string(int helper)> receive{};
};

/// Does the walks of an order, and returns the reply. Both are opaque, and hold for one release.
[[nodiscard]] std::string carry_out_order(const std::string& order, const Machine& machine);

class Rounds;

/// Does a run's simulation in rounds of about a second. It skips what the store holds and what
/// belongs to other shards, shares the rest with the crew, and adds each round to the store. The
/// result never depends on any of that.
///
/// It serves one run, on one thread, and must outlive what take_over() returns.
class Coordinator final : public Dispatcher {
 public:
  /// With a store that was only read, it walks nothing, and what the store lacks is missing.
  explicit Coordinator(const std::optional<RunStore>& store = {}, Shard shard = {}, Crew crew = {});

  /// The same run, with this doing its work.
  [[nodiscard]] Run take_over(Run run);

  /// Notes in the store that this shard is done. Until then, the run counts as cut short.
  void finish();

  /// Of the run's simulation so far, by its estimated cost.
  [[nodiscard]] double missing_share() const {
    return all_seconds_ > 0 ? missing_seconds_ / all_seconds_ : 0;
  }
  /// The outside solver's answers that came from the store.
  [[nodiscard]] std::uint64_t reused_answers() const;

  std::vector<Curve<Tally>> count(std::span<const SimJob> jobs, const SimOptions& options,
                                  const Progress& progress) override;
  std::vector<Curve<Replicates>> split(std::span<const SimJob> jobs, const SimOptions& options,
                                       const Progress& progress) override;
  [[nodiscard]] CostModel cost_model() const override;

 private:
  template <class Value>
  std::vector<Curve<Value>> gather(std::span<const SimJob> jobs, const SimOptions& options,
                                   const Progress& progress);

  std::shared_ptr<Ledger> ledger_;
  Shard shard_;
  /// The estimated cost that each shard has been dealt.
  std::vector<double> shard_loads_;
  std::shared_ptr<Rounds> rounds_;
  double all_seconds_ = 0;
  double missing_seconds_ = 0;
};

}  // namespace knightwalk
