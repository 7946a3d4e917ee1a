#include "sim/src/steppers/prism.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <unordered_map>

#include "knightwalk/base/limits.hpp"
#include "knightwalk/base/text.hpp"
#include "knightwalk/sim/prism.hpp"

namespace knightwalk {
namespace sim_detail {

Memo::Memo(const PrismProgram& program, const std::vector<const Expression*>& expressions,
           std::size_t width, std::size_t& room)
    : last_(width - 1) {
  constexpr double kMostNumbers = 1U << 15U;
  std::set<int> read;
  for (const Expression* expression : expressions) {
    if (expression != nullptr) expression->add_variables_to(read);
  }
  const auto values_of = [&](int variable) {
    return std::int64_t{program.variables[variable].high} - program.variables[variable].low + 1;
  };
  auto size = static_cast<double>(width);
  for (const int variable : read) size *= static_cast<double>(values_of(variable));
  is_forgetful_ =
      read.size() > axes_.size() || size > std::min(kMostNumbers, static_cast<double>(room));
  auto stride = static_cast<std::int64_t>(width);
  std::size_t axis = 0;
  for (const int variable : is_forgetful_ ? std::set<int>() : read) {
    axes_.at(axis++) = {variable, stride};
    first_ -= stride * program.variables[variable].low;
    stride *= values_of(variable);
  }
  numbers_.resize(stride, NAN);
  room -= std::min(room, numbers_.size());
}

Composer::Composer(const PrismProgram& program)
    : program_(&program),
      mark_(program.mark()),
      parties_of_(program.actions),
      enabled_(program.commands.size()) {
  // Each block of walks fills the memos anew, so they must stay small.
  std::size_t room = 1U << 17U;
  kinds_ = Memo(program, {program.lost.get(), program.target.get()}, 1, room);
  std::map<std::pair<std::uint32_t, std::uint32_t>, std::uint32_t> parties;
  for (const PrismProgram::Command& command : program.commands) {
    const auto [party, is_new] = parties.try_emplace(
        {command.action, command.action > 0 ? command.module : 0}, parties.size());
    if (is_new) parties_of_[command.action].push_back(party->second);
    const ExpressionPtr& guard = program.guards[rules_.size() / 64].more[rules_.size() % 64];
    Rule& rule = rules_.emplace_back(Rule{&command, command.updates.size(), party->second});
    rule.guard = Memo(program, {guard.get()}, 1, room);
    std::vector<const Expression*> weights;
    for (const PrismProgram::Update& update : command.updates) {
      weights.push_back(update.weight.get());
      rule.moves.push_back(move_of(update, room));
    }
    rule.weights = Memo(program, weights, weights.size() + 1, room);
  }
  for (Rule& rule : rules_) rule.is_alone = parties_of_[rule.command->action].size() == 1;
  ready_.resize(parties.size());
  offers_.resize(parties.size());
  sums_.resize(parties.size());
  chosen_.resize(parties.size());
}

Composer::Move Composer::move_of(const PrismProgram::Update& update, std::size_t& room) const {
  Move move{&update};
  for (const PrismProgram::Assignment& each : update.assignments) {
    const std::int64_t fixed = each.value.value.numerator;
    if (each.value.is_constant() && fixed >= each.low && fixed <= each.high) {
      move.values.emplace_back(each.variable, fixed);
      continue;
    }
    move.values.emplace(move.values.begin() + std::ssize(move.computed), each.variable, 0);
    const bool is_plain = each.value.terms.empty();
    move.computed.push_back(
        {&each, is_plain, is_plain ? Memo() : Memo(*program_, {&each.value}, 1, room)});
  }
  return move;
}

// A party weighs as many as its enabled commands in a DTMC, and their rates in a CTMC. An action
// weighs the product of its parties.
double Composer::weigh(const int* state, std::size_t enabled) {
  const std::span numbers(enabled_.data(), enabled);
  for (const std::uint32_t number : numbers) {
    const std::uint32_t party = rules_[number].party;
    ++ready_[party];
    offers_[party].clear();
    sums_[party] = 0;
  }
  actions_.clear();
  for (const std::uint32_t number : numbers) {
    const PrismProgram::Command& command = program_->commands[number];
    const std::vector<std::uint32_t>& parties = parties_of_[command.action];
    const auto is_ready = [&](std::uint32_t party) { return ready_[party] > 0; };
    if (!std::ranges::all_of(parties, is_ready)) continue;
    if (std::ranges::count(actions_, command.action, &EnabledAction::action) == 0)
      actions_.push_back({command.action, 1});
    const double* weight = weights_of(rules_[number], state);
    const double scale = program_->has_rates ? 1 : 1 / weight[command.updates.size()];
    for (Move& move : rules_[number].moves) {
      const double own = *weight++ * scale;
      if (own > 0) offers_[rules_[number].party].push_back({&move, own});
      sums_[rules_[number].party] += own;
    }
  }
  for (const std::uint32_t number : numbers) ready_[rules_[number].party] = 0;
  double total = 0;
  for (EnabledAction& action : actions_) {
    for (const std::uint32_t party : parties_of_[action.action]) action.weight *= sums_[party];
    total += action.weight;
  }
  std::erase_if(actions_, [](const EnabledAction& action) { return action.weight == 0; });
  if (total < HUGE_VAL) return total;
  throw SourceFault(nullptr, "the product of synchronised weights is too large; scale the model");
}

void Composer::visit_parties(std::span<const std::uint32_t> parties, const int* state,
                             const Valuation& made, EnabledAction so_far,
                             const Visit& visit) const {
  if (parties.empty()) return visit(made, so_far.weight, so_far.action);
  Valuation next;
  for (const Offer& offer : offers_[parties.front()]) {
    next = made;
    for (const PrismProgram::Assignment& each : offer.move->update->assignments)
      next[each.variable] = program_->value_of(each, state);
    visit_parties(parties.subspan(1), state, next, {so_far.action, so_far.weight * offer.weight},
                  visit);
  }
}

void Composer::for_each_successor(const int* state, const Visit& visit) {
  weigh(state, find_enabled(state));
  Valuation moved(state, state + program_->variables.size());
  moved.back() = 0;
  for (const EnabledAction& action : actions_)
    visit_parties(parties_of_[action.action], state, moved, {action.action, 1}, visit);
}

bool Composer::is_at_rest(const int* state) {
  weigh(state, find_enabled(state));
  for (const EnabledAction& action : actions_) {
    const ExpressionPtr& reward = program_->action_rewards[action.action];
    if (reward && reward->real(state) != 0) return false;
    for (const std::uint32_t party : parties_of_[action.action]) {
      for (const Offer& offer : offers_[party]) {
        for (const PrismProgram::Assignment& each : offer.move->update->assignments) {
          if (each.value.whole(state) != state[each.variable]) return false;
        }
      }
    }
  }
  return true;
}

Census PrismCrowd::begin(const Block& block, std::uint64_t group, std::size_t walks) {
  const Valuation& start = program_->starts[block.start().state()];
  const Fate fate =
      fate_of(program_->in_state(start.data(), [&] { return program_->kind(start.data()); }));
  random_ = RandomWords(block.key, group);
  going_ = fate == Fate::goes_on ? walks : 0;
  states_.clear();
  for (std::size_t i = 0; i < going_; ++i)
    states_.insert(states_.end(), start.begin(), start.end());
  return {going_, fate == Fate::succeeds ? walks : 0};
}

Census PrismCrowd::step() {
  const std::size_t width = program_->variables.size();
  RandomWords random = random_;
  const auto fraction = [&] { return random.fraction(); };
  Census now;
  int* state = states_.data();
  try {
    for (const int* end = state + going_ * width; state != end;) {
      const Composer::Step step = composer_.draw(state, fraction);
      Fate fate = fate_of(composer_.take(state).kind);
      // Without a command, a walk comes to no target.
      if (step.total == 0 && fate == Fate::goes_on && program_->target) fate = Fate::fails;
      if (fate == Fate::goes_on) {
        state += width;
        continue;
      }
      now.succeeded += fate == Fate::succeeds ? 1 : 0;
      --going_;
      end -= width;
      if (state != end) std::copy_n(end, width, state);
    }
  } catch (const SourceFault& fault) {
    program_->refuse(fault, state);
  }
  random_ = random;
  now.going = going_;
  return now;
}

void PrismCrowd::restart(std::size_t first) {
  const std::size_t width = program_->variables.size();
  for (const std::size_t survivors = going_; going_ * width < states_.size(); ++going_)
    std::copy_n(&states_[first++ % survivors * width], width, &states_[going_ * width]);
}

Cost PrismCrowd::cost(const Workload& work) {
  const PrismProgram& program = *work.batch->model.as<PrismModel>()->program;
  const auto shared = static_cast<double>(std::ranges::count_if(
      program.commands, [](const PrismProgram::Command& command) { return command.action > 0; }));
  return {2e-6 + work.walk_steps() * (3e-8 + 1e-8 * std::sqrt(shared)),
          4 * std::min(work.walks, 65'536.0) * static_cast<double>(program.variables.size())};
}

namespace {

/// Most values take one byte, so that the methods that list states can hold many.
AnyState packed(const Valuation& values) {
  std::string bytes;
  for (const int value : values) {
    auto rest = static_cast<std::uint32_t>(value);
    for (; rest >= 128; rest >>= 7U) bytes += static_cast<char>(rest | 128U);
    bytes += static_cast<char>(rest);
  }
  return std::make_shared<const std::string>(bytes);
}

const std::string& bytes_of(const AnyState& state) {
  return *static_cast<const std::string*>(state.get());
}

/// Returns what `call(values)` does.
auto unpacked(const PrismProgram& program, const AnyState& state, const auto& call) {
  Valuation values(program.variables.size());
  auto value = values.begin();
  std::uint32_t shift = 0;
  for (const char letter : bytes_of(state)) {
    const auto byte = static_cast<unsigned char>(letter);
    *value |= static_cast<int>((byte & 127U) << shift);
    shift = byte < 128 ? 0 : shift + 7;
    value += byte < 128 ? 1 : 0;
  }
  return program.in_state(values.data(), [&] { return call(values); });
}

void add_successors(const PrismProgram& program, Composer& composer, Valuation& values,
                    std::vector<GeneratorModel::Successor>& row) {
  composer.for_each_successor(
      values.data(), [&](const Valuation& next, double weight, std::uint32_t action) {
        if (row.size() == kMaxSuccessors / 4) {
          throw TooExpensive(fmt::format("a state of {} has over {} successors",
                                         in_quotes(program.file_name), grouped(row.size())),
                             "choose `method walkers`, which lists none");
        }
        const ExpressionPtr& reward = program.action_rewards[action];
        row.push_back({packed(next), weight, reward ? reward->real(values.data()) : 0});
      });
  if (!row.empty() || program.has_rates) return;
  values.back() = 0;
  row.push_back({packed(values), 1});
}

/// The rows, for the methods that need all of a state's successors.
GeneratorModel::Parts generator_parts(const PrismProgramPtr& program) {
  GeneratorModel::Parts parts{.name = program->file_name,
                              .has_targets = program->target != nullptr,
                              .has_rates = program->has_rates};
  parts.successors = [program](const AnyState& state, std::vector<GeneratorModel::Successor>& row) {
    thread_local std::weak_ptr<const PrismProgram> last;
    thread_local std::optional<Composer> composer;
    if (last.lock() != program) composer.emplace(*program);
    // After a fault, a composer is not used again.
    last.reset();
    unpacked(*program, state,
             [&](Valuation& values) { add_successors(*program, *composer, values, row); });
    last = program;
  };
  parts.kind = [program](const AnyState& state) {
    return unpacked(*program, state,
                    [&](const Valuation& values) { return program->kind(values.data()); });
  };
  if (program->state_reward) {
    parts.reward = [program](const AnyState& state) {
      return unpacked(*program, state, [&](const Valuation& values) {
        return program->state_reward->real(values.data());
      });
    };
  }
  parts.new_numbering = []() -> GeneratorModel::Numbering {
    using Numbers = std::unordered_map<std::string_view, std::pair<std::size_t, AnyState>>;
    return [numbers = Numbers()](const AnyState& state) mutable {
      return numbers.try_emplace(bytes_of(state), numbers.size(), state).first->second.first;
    };
  };
  return parts;
}

}  // namespace
}  // namespace sim_detail

std::vector<Model> parse_prism_model(const std::string& text, const Settings& options,
                                     const std::filesystem::path& path) {
  std::vector<Model> models;
  const auto listed = std::make_shared<ListedStates>();
  for (const PrismProgramPtr& program : compile_prism(path.filename().string(), text, options)) {
    std::vector<AnyState> starts(program->starts.size());
    std::ranges::transform(program->starts, starts.begin(), sim_detail::packed);
    models.emplace_back(std::make_shared<const PrismModel>(
        program, sim_detail::generator_parts(program), std::move(starts), listed, path.string()));
  }
  return models;
}

std::vector<Model> read_prism_file(const std::filesystem::path& path, const Settings& options) {
  return parse_prism_model(read_prism_text(path), options, path);
}

}  // namespace knightwalk
