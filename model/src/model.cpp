#include "knightwalk/model/model.hpp"

#include <fmt/format.h>

#include <mutex>
#include <set>

#include <algorithm>

#include "knightwalk/base/text.hpp"
#include "knightwalk/model/kinds.hpp"
#include "knightwalk/model/prism.hpp"
#include "model/src/mixture_text.hpp"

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

std::string ModelKind::how_to_end_at(std::span<const Cell> /*places*/) const {
  return geometry() != nullptr ? "To end it there, name such cells with `target`."
                               : "To end it there, count such states as lost or as targets.";
}

std::vector<std::string> ModelKind::reward_names() const {
  std::vector<std::string> names;
  for (const Reward& reward : rewards()) names.push_back(reward.name());
  return names;
}

std::string_view Constant::column() const {
  constexpr std::string_view kTaken =
      " answer bias bug caught chain chance confidence correlation coverage dependent detectable "
      "discount error estimate exact expected fit fraction got high interval k kind log10 lost low "
      "mean median method missed model precision probability reading replicates reward rmse scale "
      "seed share shows slope start state steps survivors t target theory undecided until variance "
      "verdict visits vouched walks width z ";
  // Results keep the names of their columns for longer than their models.
  static std::mutex mutex;
  static std::set<std::string> names;
  const std::scoped_lock lock(mutex);
  return *names
              .insert(kTaken.find(' ' + name + ' ') == std::string_view::npos ? name
                                                                              : "const_" + name)
              .first;
}

std::string Constant::placeholder() const {
  constexpr std::array kTaken{"k", "t", "start", "walks", "seed"};
  return (std::ranges::count(kTaken, name) > 0 ? "{const_" : "{") + name + '}';
}

Model::Model() : Model(classic_model()) {}

Model::Model(Board board, Moves moves, Settings origin)
    : Model(kind_on(std::move(board), std::move(moves), std::move(origin))) {}

Model::Model(Chain chain, Settings origin)
    : Model(std::make_shared<const ChainModel>(std::move(chain), std::move(origin))) {}

Model::Model(std::shared_ptr<const ModelKind> kind)
    : kind_(std::move(kind)), hash_(kind_->hash()) {}

void Model::require_start(const Start& start) const {
  if (!start.is_mixture()) return kind_->require_start(start);
  for (const Start::Part& part : start.parts()) kind_->require_start(part.start);
}

std::vector<StartRule> Model::parse_starts(std::string_view text) const {
  try {
    return kind_->parse_starts(text);
  } catch (const BadInput&) {
    // A state's name may hold a star, so a mixture is only the second reading.
    if (text.find('*') == std::string_view::npos) throw;
  }
  return {model_detail::parse_mixture(text, *this, *kind_)};
}

std::string Model::start_text(const Start& start) const {
  if (start.is_mixture())
    return model_detail::mixture_text(start, [&](const Start& part) { return start_text(part); });
  return start.is_fixed() && start.coordinates() == 1 ? place_text(start.cell()) : to_string(start);
}

void Model::require_question(const Question& question) const {
  if (has_rates() && question.horizon.is_steps()) {
    throw BadInput(fmt::format("the {} has rates, so it takes no steps; give a time with `until`",
                               description()));
  }
  if (!has_rates() && question.horizon.is_time()) {
    throw BadInput(fmt::format(
        "the {} moves in steps, so it takes no time; give `steps`{}", description(),
        as<ChainModel>() != nullptr ? ", or `entries rates` if its numbers are rates" : ""));
  }
  const Quantity& quantity = question.quantity;
  if (!quantity.is_total() || quantity.reward().is_time()) return;
  const Reward& reward = quantity.reward();
  const auto require = [&](bool holds, std::string_view fault) {
    if (holds) return;
    throw BadInput(fmt::format("the reward {} does not suit the {}: {}", in_quotes(reward.name()),
                               description(), fault));
  };
  if (reward.is_of_the_model()) {
    return require(!rewards().empty() && rewards().front().fingerprint() == reward.fingerprint(),
                   "it is another model's; read this one with that `reward`");
  }
  const bool is_chain = as<ChainModel>() != nullptr;
  require(is_chain || geometry() != nullptr, "its states have no numbers; use `reward time`");
  const auto places = static_cast<std::size_t>(size().states);
  if (!reward.places().empty() && reward.places().size() != places) {
    require(false,
            fmt::format("it has {}; give one for each of {}",
                        counted(reward.places().size(), "value"), counted(places, place_noun())));
  }
  require(is_chain || reward.transitions().empty(),
          "only a chain's transitions have rewards; give a matrix of the board's shape");
  require(
      std::ranges::all_of(reward.transitions(),
                          [&](const auto& each) { return std::max(each.from, each.to) < places; }),
      "it names a state that is out of range; number them as the chain does");
  require(!sampling() || reward.least() == 0,
          "a mean over random traps has no interval if a reward is negative; ask for the gains and "
          "the losses apart");
}

Model Model::with_first_return() const {
  if (!has_targets()) {
    throw BadInput(
        "`first_return` asks when a walk comes to a target, and there is none; name the start with "
        "`target` too");
  }
  if (const auto* const listed = as<ChainModel>())
    return {listed->chain.with_first_return(), origin()};
  if (as<PrismModel>() != nullptr) throw BadInput("read the model again, with `first_return`");
  if (const auto* const own = as<GeneratorModel>()) return own->with_first_return();
  Lattice rules = geometry()->board.lattice();
  rules.first_return = true;
  return {geometry()->board.with_rules(std::move(rules)), geometry()->moves, origin()};
}

bool Model::can_start(const Start& start) const {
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

Model Model::layout(std::uint64_t number, const Start& start) const {
  const auto* const ensemble = as<Ensemble>();
  if (ensemble == nullptr) return *this;
  Traps traps = ensemble->traps();
  const std::int64_t index = ensemble->board.index_of(start.cell());
  traps.layout = number;
  traps.cleared = start.is_fixed() && traps.holds(number, index) ? index : -1;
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
