/// A validation's methods, the order of its work, and what that costs.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <vector>

#include "knightwalk/base/limits.hpp"
#include "knightwalk/sim/estimator.hpp"
#include "knightwalk/validate/validate.hpp"

namespace knightwalk::validate_detail {

/// What walks that are chosen for the user may cost, by the estimate for one core.
inline constexpr double kChosenBudgetSeconds = 60;
/// The same where walks are cut off, so that more of them would settle nothing.
inline constexpr double kSecondsIfCutOff = 2;

struct PlannedMethod {
  PlannedMethod(SimMethod listed, std::optional<std::uint64_t> given = {});  // NOLINT(*-explicit-*)

  SimMethod method;
  /// For probabilities; serving() gives that for a total.
  const Estimator* estimator;
  /// For each start. Nothing if they follow from the resolution.
  std::optional<std::uint64_t> walks;
  /// A user's estimator whose noise model has no test shares its walks among several runs, and is
  /// tested by their spread. The others take one.
  std::uint64_t runs = 1;
  /// Whether one run answers many starts.
  bool is_pass;

  /// On one core, with a guess at walks that are open.
  [[nodiscard]] double seconds(const Batch& batch) const;
};

/// The next three need planned_budgets(). This one throws BadInput unless there is a method, and
/// each is listed once.
[[nodiscard]] std::vector<PlannedMethod> planned_methods(const Cases& cases,
                                                         const ValidateOptions& options);
[[nodiscard]] double planned_resolve(const ValidateOptions& options);
/// The index of the method that gets furthest with more walks.
[[nodiscard]] std::size_t sharpest_of(const std::vector<PlannedMethod>& methods);

/// Estimated seconds on one core.
struct ValidationCost {
  /// Of the tables, one solver and the judging.
  double judging = 0;
  /// Of the methods that answer many starts in one pass.
  double passes = 0;
  /// Of those that take each start by itself.
  double walks = 0;

  [[nodiscard]] double total() const { return judging + passes + walks; }
  void add(const ValidationCost& other, double times = 1) {
    judging += times * other.judging;
    passes += times * other.passes;
    walks += times * other.walks;
  }
};

/// Batches that the solver is asked, and that are walked and judged, together.
struct Chunk {
  std::vector<Batch> batches;
  ValidationCost cost;
};

/// Chunks that share their tables and passes. A table also computes the cells around its starts,
/// so one for each chunk would take quadratic time.
struct Stretch {
  std::vector<Chunk> chunks;
  /// The same starts, with one batch for each model.
  std::vector<Batch> batches;
  ValidationCost cost;
};

class Schedule {
 public:
  /// For all of `cases`, which must outlive it. Throws TooExpensive for a model that the table
  /// cannot take.
  Schedule(const Cases& cases, const std::vector<PlannedMethod>& methods, Plan* plan = nullptr);

  /// Cuts the batches into parts of about equal cost: the first batch of each, and then the end.
  [[nodiscard]] Division cut_into(std::uint64_t parts) const;
  /// The cost of the largest of those parts.
  [[nodiscard]] double largest_part(std::uint64_t parts) const;
  /// Drops all batches but those from `first` up to `end`.
  void keep(std::size_t first, std::size_t end);

  [[nodiscard]] ValidationCost cost() const;
  /// The schedule must outlive it.
  [[nodiscard]] Batches batches() const;
  void for_each_stretch(const std::function<void(const Stretch&)>& visit) const;

 private:
  struct Entry : BatchPlace {
    ValidationCost cost{};
  };

  [[nodiscard]] static Stretch stretch_of(std::span<const Entry> entries);

  std::vector<Entry> entries_;
  Chunks::Limits stretch_limits_;
};

}  // namespace knightwalk::validate_detail
