/// Keeping work between runs. It needs a file system with flock, and refuses a run that is limited
/// by EstimateOptions::seconds.
#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <variant>
#include <vector>

#include "knightwalk/base/errors.hpp"
#include "knightwalk/experiments/converge.hpp"
#include "knightwalk/sim/estimate.hpp"
#include "knightwalk/validate/validate.hpp"

namespace knightwalk {

namespace store_detail {
class Ledger;
}  // namespace store_detail

/// All that decides the result of a simulation, a validation or an experiment. Only a validation
/// may have several grids, or a filter.
struct Run {
  Cases cases;
  std::variant<EstimateOptions, ValidateOptions, ConvergeOptions> options;
  /// For a validation.
  Solver solver{};
};

/// The plan and the finished work of one run. docs/long-runs.md gives the format.
///
/// All of these throw BadInput, and leave every file unchanged, for a store that is
/// damaged, of a newer format or of another run.
class RunStore {
 public:
  /// Opens or makes the file, for this process alone to add to. The run may differ from an earlier
  /// one in its budget, levels and solver, but not in its problem, seed or methods. A validation
  /// whose budgets are automatic takes the store's. A model or an estimator that exists only in
  /// this process is refused.
  RunStore(const std::filesystem::path& path, const Run& run);

  /// Reads the stores of one run as if they were one, and adds to none.
  explicit RunStore(std::span<const std::filesystem::path> paths);

  /// Adds to `into` the work that it lacks. It is made if need be.
  static void merge(std::span<const std::filesystem::path> paths,
                    const std::filesystem::path& into);

  /// Nothing if there is no store there yet.
  [[nodiscard]] static std::optional<std::uint64_t> seed_in(const std::filesystem::path& path);

  /// The run as it was last begun, on this machine. An outside solver answers only from the store.
  [[nodiscard]] Run run(const Machine& machine = {}) const;

  /// The shards, such as "2/3", that have not finished.
  [[nodiscard]] std::vector<std::string> unfinished_shards() const;

 private:
  friend class Coordinator;

  std::shared_ptr<store_detail::Ledger> ledger_;
};

}  // namespace knightwalk
