/// One case, and all the cases that one pass over a model answers.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "knightwalk/model/model.hpp"
#include "knightwalk/model/question.hpp"

namespace knightwalk {

struct Case;

/// The short way to speak of a case on a board: is the piece still on it after `steps` random
/// moves? If the board has targets: has it reached one by then?
struct Problem {
  Board board{};
  Moves moves{};
  Start start{};
  std::int64_t steps = 10;

  operator Case() const;  // NOLINT(*-explicit-*)
  friend bool operator==(const Problem&, const Problem&) = default;
};

/// One question about one model, from one start.
struct Case {
  Model model{};
  Start start{};
  Question question{};

  [[nodiscard]] Horizon horizon() const { return question.horizon; }
  /// Throws as Horizon::steps() does.
  [[nodiscard]] std::int64_t steps() const { return question.horizon.steps(); }

  [[nodiscard]] const Quantity& quantity() const { return question.quantity; }
  /// The same case with another horizon.
  [[nodiscard]] Case until(Horizon other) const { return {model, start, {other, quantity()}}; }

  /// Bounds on what one walk comes to, which may be infinite. They are 0 and 1 for a probability.
  [[nodiscard]] double least() const;
  [[nodiscard]] double most() const;
  /// For a total by a time, of which all but a share e^-j lie in a range of j times this. It
  /// bounds the rewards of transitions, which have no bound of their own. Otherwise infinite.
  [[nodiscard]] double tail() const;

  /// By this a user's function of a Problem serves as one of a Case. Throws BadInput unless the
  /// model is a board, the horizon is finite and the quantity is the probability.
  operator Problem() const;  // NOLINT(*-explicit-*)
  friend bool operator==(const Case&, const Case&) = default;
};

/// Every listed start with every listed horizon, on one model.
struct Batch {
  Model model{};
  std::vector<Start> starts{};
  Steps steps{10};
  Quantity quantity{};

  /// The indices are not checked.
  [[nodiscard]] Case problem(std::size_t start_index, std::size_t step_index) const {
    return {model, starts[start_index], {steps.horizon(step_index), quantity}};
  }
};

[[nodiscard]] Batch batch_of(const Case& problem);

/// Whether the two lie on one curve, and so differ at most in their horizons.
[[nodiscard]] inline bool is_same_start(const Case& a, const Case& b) {
  return a.start == b.start && a.model == b.model && a.quantity() == b.quantity();
}

/// The order (extent, horizon, start), in which the smallest failing case comes first.
[[nodiscard]] bool is_smaller(const Case& a, const Case& b);

/// "knight on 8x8 from 0,0, 10 steps", and for a total ", reward 'time'".
[[nodiscard]] std::string to_string(const Case& problem);

}  // namespace knightwalk
