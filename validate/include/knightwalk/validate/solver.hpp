#pragma once

#include <functional>
#include <string>
#include <type_traits>
#include <utility>
#include <vector>

#include "knightwalk/exact/solve.hpp"

namespace knightwalk {

/// Anything that answers cases: a built-in method, a planted bug or a lambda. It is called on one
/// thread only.
class Solver {
 public:
  using Answers = std::vector<Curve<Probability>>;
  using BatchFunction = std::function<Answers(const Batch&, const Progress&)>;

  Solver(ExactMethod method = ExactMethod::automatic,  // NOLINT(*-explicit-*)
         const Machine& machine = {});

  /// From a function that answers one Problem, with a double or a Probability.
  template <class Function>
  requires std::is_invocable_r_v<Probability, Function&, const Problem&> Solver(
      Function answer)  // NOLINT(*-explicit-*)
      : Solver("the solver", one_by_one(std::move(answer))) {}

  /// `name` is the subject of a sentence. `options` choose this solver on the command line.
  Solver(std::string name, BatchFunction answer, std::vector<std::string> options = {},
         bool remembers = false);

  /// One curve for each start. Throws std::invalid_argument if the function gave another shape.
  [[nodiscard]] Answers operator()(const Batch& batch, const Progress& progress = {}) const;

  [[nodiscard]] const std::string& name() const { return name_; }
  [[nodiscard]] const std::vector<std::string>& options() const { return options_; }
  /// Whether an answer is known to depend on the cases that were asked before.
  [[nodiscard]] bool remembers() const { return remembers_; }

 private:
  static BatchFunction one_by_one(std::function<Probability(const Problem&)> answer);

  std::string name_;
  BatchFunction answer_;
  std::vector<std::string> options_;
  bool remembers_ = false;
};

}  // namespace knightwalk
