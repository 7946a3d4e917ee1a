/// One kind of model as the exact methods see it: a linear map on its states' values, a graph of
/// its transitions, and a matrix. Each method is written once, over this.
#pragma once

#include <memory>
#include <optional>
#include <variant>
#include <vector>

#include "exact/src/graphs.hpp"
#include "exact/src/numbers.hpp"
#include "exact/src/table.hpp"
#include "knightwalk/base/machine.hpp"
#include "knightwalk/exact/solve.hpp"

namespace knightwalk::exact_detail {

/// What a table computes: the batch's own quantity, or the chance that the walk ends in exactly one
/// step more than the table has taken.
enum class Sought { chance, ending };

using AnyGraph = std::variant<RectangleGraph, ChainGraph>;

struct GraphSize {
  double states = 0;
  double transitions = 0;
  /// The transitions that are held in memory, and the bytes that listing them takes.
  double listed_transitions = 0;
  double bytes_to_list = 0;

  /// The cost of a recurrence that takes the steps one by one.
  [[nodiscard]] Cost cost(std::int64_t steps, double bytes_per_state) const {
    return {2e-9 * bytes_to_list + 5e-9 * transitions * static_cast<double>(steps + 1),
            bytes_to_list + states * bytes_per_state};
  }
};

/// How equations are solved.
struct Effort {
  Progress progress{};
  int threads = 1;
  /// The relative error that must be proved, from 1e-27 up. Fractions have none.
  double error = 1e-17;
};

/// The error that leaves the last of that many digits within one unit.
[[nodiscard]] inline double error_for(std::optional<int> digits) {
  if (!digits || *digits >= kMarkovDigits) return Effort().error;
  return times_power_of_ten(0.4, -*digits).to_double();
}

/// A kind of model must list its states. The other functions work on that listing, unless the kind
/// has a faster way. None checks its limits: the methods do that, by the costs.
class Operator {
 public:
  explicit Operator(Model model) : model_(std::move(model)) {}
  Operator(const Operator&) = delete;
  Operator(Operator&&) = delete;
  Operator& operator=(const Operator&) = delete;
  Operator& operator=(Operator&&) = delete;
  virtual ~Operator() = default;

  /// Holds at least the states that the starts reach.
  [[nodiscard]] virtual Listing listing(std::span<const Start> starts) const = 0;
  /// Holds every state, with its place if the states have names.
  [[nodiscard]] virtual Listing whole_listing() const { return listing({}); }
  [[nodiscard]] virtual ModelSize size() const { return model_.size(); }
  /// The same reward, by the numbers of its listing.
  [[nodiscard]] virtual Reward numbered(const Reward& reward) const { return reward; }
  /// Whether it is a plain rectangle, whose regularity the methods memo, simd and markov need.
  [[nodiscard]] virtual bool is_rectangle() const { return false; }

  /// The linear map, in doubles.
  [[nodiscard]] virtual Curves table(const Batch& batch, Sought sought, const Progress& progress,
                                     const Machine& machine) const;
  [[nodiscard]] virtual Cost table_cost(const Batch& batch, Sought sought) const;
  /// A bound on the table's relative error.
  [[nodiscard]] virtual double rounding(const Start& start, std::int64_t steps) const;

  /// Groups of starts that are cheaper with a graph each. Empty if all should share one.
  [[nodiscard]] virtual std::vector<Region> regions(const Batch& /*batch*/) const { return {}; }
  [[nodiscard]] virtual AnyGraph graph(const Batch& batch) const;
  [[nodiscard]] virtual GraphSize graph_size(const Batch& batch) const;
  /// About the length of the common denominator of all chances.
  [[nodiscard]] virtual double denominator_bits() const;

  /// Whether walks last for ever, if one answer holds for all of them and needs no equations.
  [[nodiscard]] virtual std::optional<bool> lasts_for_ever() const { return std::nullopt; }
  /// The time is only a guess.
  [[nodiscard]] Cost equations_cost(const Batch& batch, bool as_fractions) const;
  /// For each state of its listing. Empty if the kind has no decay rate.
  [[nodiscard]] virtual std::vector<double> decays(const Listing& /*listing*/) const { return {}; }
  [[nodiscard]] virtual Cost lifetime_cost(const Batch& batch) const;

 protected:
  [[nodiscard]] const Model& model() const { return model_; }

 private:
  Model model_;
};

using OperatorPtr = std::unique_ptr<const Operator>;

[[nodiscard]] OperatorPtr exploring_operator(const Model& model, Horizon horizon);

/// The one place that asks which kind a model is. The operator serves up to that horizon. That of
/// an ensemble gives only the costs and the rounding of a layout; see layouts.hpp.
[[nodiscard]] OperatorPtr operator_of(const Model& model, Horizon horizon);
[[nodiscard]] inline OperatorPtr operator_of(const Batch& batch) {
  return operator_of(batch.model, batch.steps.longest());
}

/// Throws BadInput for a start or a question that does not suit the model.
inline void require_starts(const Batch& batch) {
  batch.model.require_question({batch.steps.horizon(0), batch.quantity});
  for (const Start& start : batch.starts) batch.model.require_start(start);
}

/// A curve for each start, from `solve(graph, batch, progress)` on each region's graph and starts.
template <class Solve>
[[nodiscard]] auto over_graphs(const Operator& model, const Batch& batch, const Progress& progress,
                               Solve solve) {
  const auto solve_part = [&](const Batch& part, const Progress& share) {
    return std::visit([&](const auto& graph) { return solve(graph, part, share); },
                      model.graph(part));
  };
  const std::vector<Region> regions = model.regions(batch);
  if (regions.size() <= 1) return solve_part(batch, progress);
  decltype(solve_part(batch, progress)) curves(batch.starts.size(), {batch.steps, {}});
  Stages stages(progress, cells_in(regions));
  for (const Region& region : regions) {
    Batch part{batch.model, {}, batch.steps, batch.quantity};
    for (const std::size_t start : region.starts) part.starts.push_back(batch.starts[start]);
    auto found = solve_part(part, stages.next(region.cells));
    for (std::size_t i = 0; i < found.size(); ++i) curves[region.starts[i]] = std::move(found[i]);
  }
  return curves;
}

}  // namespace knightwalk::exact_detail
