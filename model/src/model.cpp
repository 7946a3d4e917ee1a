#include "knightwalk/model/model.hpp"

#include <fmt/format.h>

#include "knightwalk/model/kinds.hpp"

namespace knightwalk {
namespace {

std::shared_ptr<const ModelKind> kind_on(Board board, Moves moves, Settings origin) {
  if (const std::optional<Traps>& traps = board.lattice().traps; traps && !traps->layout)
    return std::make_shared<const Ensemble>(std::move(board), std::move(moves), std::move(origin));
  return std::make_shared<const BoardModel>(std::move(board), std::move(moves), std::move(origin));
}

const Model& classic_model() {
  static const Model knight{Board()};
  return knight;
}

Model with_traps(const Ensemble& ensemble, const Traps& traps) {
  Lattice rules = ensemble.board.lattice();
  rules.traps = traps;
  return {ensemble.board.with_rules(std::move(rules)), ensemble.moves, ensemble.origin()};
}

}  // namespace

Model::Model() : Model(classic_model()) {}

Model::Model(Board board, Moves moves, Settings origin)
    : Model(kind_on(std::move(board), std::move(moves), std::move(origin))) {}

Model::Model(Chain chain, Settings origin)
    : Model(std::make_shared<const ChainModel>(std::move(chain), std::move(origin))) {}

Model::Model(std::shared_ptr<const ModelKind> kind)
    : kind_(std::move(kind)), hash_(kind_->hash()) {}

bool Model::can_start(Start start) const {
  try {
    require_start(start);
  } catch (const BadInput&) {
    return false;
  }
  return true;
}

std::optional<Sampling> Model::sampling() const {
  const auto* const ensemble = as<Ensemble>();
  if (ensemble == nullptr) return std::nullopt;
  return Sampling{ensemble->traps().layouts, ensemble->traps().seed};
}

Model Model::layout(std::uint64_t number, Start start) const {
  const auto* const ensemble = as<Ensemble>();
  if (ensemble == nullptr) return *this;
  Traps traps = ensemble->traps();
  const std::int64_t index = ensemble->board.index_of(start.cell());
  traps.layout = number;
  traps.cleared = !start.is_uniform() && traps.holds(number, index) ? index : -1;
  return with_traps(*ensemble, traps);
}

Model Model::with_sampling(Sampling sampling) const {
  const auto* const ensemble = as<Ensemble>();
  if (ensemble == nullptr) return *this;
  Traps traps = ensemble->traps();
  traps.layouts = sampling.layouts;
  traps.seed = sampling.seed;
  return with_traps(*ensemble, traps);
}

std::optional<std::string> field_text(const Model& model, std::string_view name) {
  for (const ModelField& field : model.fields()) {
    if (field.name == name)
      return std::visit([](const auto& value) { return fmt::format("{}", value); }, field.value);
  }
  return std::nullopt;
}

}  // namespace knightwalk
