/// Runs that resume, and that are spread over shards or processes.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <span>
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

/// Other processes that help, each by calling serve_request() on what it is sent.
struct WorkerPool {
  int helpers = 0;
  /// Helpers are numbered from 0. Each gets one request at a time.
  std::function<void(int helper, const std::string& request)> send{};
  /// Waits for the reply, or throws what the helper threw.
  std::function<std::string(int helper)> receive{};
};

/// Does the work of a request, and returns the reply. Both are opaque, and hold for one release.
[[nodiscard]] std::string serve_request(const std::string& request, const Machine& machine);

/// Does a run's simulation in rounds of about a second. It skips what the store holds and what
/// belongs to other shards, shares the rest with the workers, and adds each round to the store. The
/// result never depends on any of that.
///
/// It serves one run, on one thread, and must outlive what take_over() returns. With a store or
/// workers it takes only built-in estimators, which others can find by their names.
class Coordinator final : public Dispatcher {
 public:
  /// With a store that was only read, it walks nothing, and what the store lacks is missing.
  explicit Coordinator(const std::optional<RunStore>& store = {}, Shard shard = {},
                       WorkerPool workers = {});

  /// The same run, with this doing its work, and a validation's budgets planned. A stored shard
  /// makes its whole deal here, and `progress` can stop that.
  [[nodiscard]] Run take_over(Run run, const Progress& progress = {});

  /// What validate() gives for a run that was taken over. Where they can, the workers also solve
  /// and judge a part of the cases each.
  [[nodiscard]] Verdict validate(const Cases& cases, const Solver& solver,
                                 const ValidateOptions& options,
                                 const std::function<void(const JudgedCase&)>& take = {},
                                 const Progress& progress = {});

  /// Notes in the store that this shard is done. Until then, the run counts as cut short.
  void finish();

  /// Of the run's simulation so far, by its estimated cost.
  [[nodiscard]] double missing_share() const {
    return all_seconds_ > 0 ? missing_seconds_ / all_seconds_ : 0;
  }

  void execute(const WorkRequest& work, std::span<const WorkPiece> pieces, const Take& take,
               const Progress& progress) override;
  [[nodiscard]] double local_share() const override;
  [[nodiscard]] Plan* plan() override;

 private:
  void plan_validation(Run& run, ValidateOptions& options);
  void rehearse(const Run& run, const Progress& progress);
  [[nodiscard]] bool can_write() const;
  [[nodiscard]] bool only_reads() const { return ledger_ && !can_write(); }

  std::shared_ptr<store_detail::Ledger> ledger_;
  Shard shard_;
  WorkerPool workers_;
  /// The estimated cost that each shard has been dealt. There is only one entry if the run asks
  /// just for this shard's work.
  std::vector<double> loads_;
  /// The estimated seconds that a thread gets in a round, which the clock corrects.
  double pace_ = 0.05;
  bool is_rehearsing_ = false;
  double all_seconds_ = 0;
  double missing_seconds_ = 0;
};

}  // namespace knightwalk
