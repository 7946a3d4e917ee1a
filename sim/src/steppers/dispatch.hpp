/// The one place where the simulators ask which kind a model is.
#pragma once

#include "knightwalk/model/kinds.hpp"
#include "sim/src/steppers/board.hpp"
#include "sim/src/steppers/generator.hpp"
#include "sim/src/steppers/lattice.hpp"
#include "sim/src/steppers/listed.hpp"

namespace knightwalk::sim_detail {

/// A rectangle, perhaps with blocked cells, that has no lattice rules or targets.
[[nodiscard]] inline bool is_plain_board(const Model& model) {
  return model.geometry() != nullptr && model.geometry()->board.is_plain();
}

/// Calls `visit<S>()` with the model's stepper. An ensemble gets that of its layouts.
template <class Visit>
auto with_stepper(const Model& model, Visit visit) {
  if (is_plain_board(model)) return visit.template operator()<BoardStepper>();
  if (model.as<ChainModel>() != nullptr) return visit.template operator()<ChainStepper>();
  if (model.as<GeneratorModel>() != nullptr) return visit.template operator()<GeneratorStepper>();
  return visit.template operator()<LatticeStepper>();
}

}  // namespace knightwalk::sim_detail
