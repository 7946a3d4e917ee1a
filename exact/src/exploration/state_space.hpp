/// A model whose states are found by following its transitions.
#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "knightwalk/model/prism.hpp"

namespace knightwalk::exact_detail {

/// Numbers the states as it meets them. The first are the starts.
class StateSpace {  // NOLINT(*-special-member-functions)
 public:
  struct Transition {
    State to = 0;
    /// An index into `fractions`.
    std::uint32_t fraction = 0;
    double weight = 0;
    double reward = 0;
  };
  struct Limits {
    std::size_t states = 0;
    std::size_t transitions = 0;
    double seconds = 0;
  };

  virtual ~StateSpace() = default;

  /// It is asked for each open state once, in their order. Returns the state's own reward.
  virtual double expand(State state, std::vector<Transition>& row) = 0;
  [[nodiscard]] virtual Limits limits() const = 0;
  /// Empty if the states have no names.
  [[nodiscard]] virtual std::string name_of(State /*state*/) const { return {}; }

  /// Of the states that were met.
  std::vector<StateKind> kinds;
  /// The weights that are not their doubles' shortest decimals. The first is none.
  std::vector<std::string> fractions{""};
  /// The same for the rewards.
  std::map<double, std::string> reward_fractions;
};

[[nodiscard]] std::unique_ptr<StateSpace> prism_states(PrismProgramPtr program);

}  // namespace knightwalk::exact_detail
