// How a model in the PRISM language describes itself and its faults.
#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "knightwalk/base/limits.hpp"
#include "knightwalk/base/text.hpp"
#include "knightwalk/model/prism.hpp"

namespace knightwalk {
namespace {

/// " with N=3, p=0.5", or nothing.
std::string constants_text(const PrismProgram& program) {
  std::string text;
  for (const Constant& constant : program.constants)
    text += fmt::format("{} {}={}", text.empty() ? " with" : ",", constant.name, constant.text);
  return text;
}

/// So many states are explored for the model's size, and splitting takes no more.
constexpr GeneratorModel::Reach kSizedStates{.states = 1U << 17U, .transitions = 400'000};

}  // namespace

std::string PrismTexts::where(const char* place) const {
  for (const auto& [label, text] : all) {
    if (std::less()(place, text.data()) || std::less()(text.data() + text.size(), place)) continue;
    const std::string_view before(text.data(), place);
    const auto column =
        1 + std::ranges::count_if(before.substr(before.rfind('\n') + 1), [](char byte) {
          return (static_cast<unsigned char>(byte) & 0xC0U) != 0x80U;
        });
    if (&text != &all.front().text) return fmt::format("column {} of {}", column, label);
    return fmt::format("line {}, column {} of {}", 1 + std::ranges::count(before, '\n'), column,
                       label);
  }
  return all.front().label;
}

const double* PrismProgram::weights(const Command& command, const int* state, double* room) const {
  constexpr double kMostRoundOff = 1e-5;
  if (!command.fixed_weights.empty()) return command.fixed_weights.data();
  double sum = 0;
  double* next = room;
  for (const Update& update : command.updates) {
    const double weight = *next++ = update.weight->real(state);
    sum += weight;
    if (weight == 0 || (has_rates ? weight >= kLeastRate && weight <= kMaxRate : weight > 0))
      continue;
    throw SourceFault(command.place,
                      has_rates
                          ? fmt::format("this command has the rate {}; give 0, or {} to {}", weight,
                                        kLeastRate, kMaxRate)
                          : fmt::format("this command has the chance {}; give 0 to 1", weight));
  }
  if (!has_rates && std::abs(sum - 1) > kMostRoundOff) {
    throw SourceFault(command.place,
                      fmt::format("the chances of this command sum to {:.12g}; make them sum "
                                  "to 1, or if they are rates begin the model with ctmc",
                                  sum));
  }
  *next = sum;
  return room;
}

std::string PrismProgram::state_text(const int* state, const Valuation* usual) const {
  std::string text;
  for (std::size_t i = 0; i < mark(); ++i) {
    if (usual != nullptr && (*usual)[i] == state[i]) continue;
    const Variable& variable = variables[i];
    text +=
        fmt::format("{}{}={}", text.empty() ? "" : "&", variable.name,
                    variable.is_truth ? fmt::to_string(state[i] != 0) : fmt::to_string(state[i]));
  }
  return text;
}

void PrismProgram::refuse(const SourceFault& fault, const int* state) const {
  throw BadInput(fmt::format("{}{}{}: {}", texts->where(fault.place), constants_text(*this),
                             state != nullptr ? ", in the state " + state_text(state) : "",
                             fault.what()));
}

void PrismProgram::refuse_value(const Assignment& assignment, std::int64_t value) const {
  throw SourceFault(
      assignment.value.place,
      fmt::format(
          "this sets {} to {}, outside its range {}..{}; guard the command, or widen the range",
          variables[assignment.variable].name, value, assignment.low, assignment.high));
}

PrismModel::PrismModel(PrismProgramPtr compiled, Parts parts, std::vector<AnyState> starts,
                       std::shared_ptr<ListedStates> listed, std::string path)
    : GeneratorModel(std::move(parts), std::move(starts), kSizedStates, std::move(listed),
                     {{"model", std::move(path)}}),
      program(std::move(compiled)) {}

std::string PrismModel::name() const { return program->file_name + constants_text(*program); }

std::string PrismModel::description() const {
  return "model " + in_quotes(program->file_name) + constants_text(*program);
}

std::vector<ModelField> PrismModel::fields() const {
  using enum ModelField::Place;
  using enum ModelField::Audience;
  const auto option = [&](std::string_view name) {
    return value_in(program->options, name).value_or("");
  };
  const bool is_first_return = program->starts.front().back() == PrismProgram::kUnmoved;
  return {
      {"model", program->file_name, ModelField::Place::size},
      {"chain", hash_text(fingerprint()), ModelField::Place::size, tables},
      {"target", option("target"), rule, people, !program->target},
      {"lost", option("lost"), rule, people, !program->lost},
      {"first_return", std::int64_t{is_first_return ? 1 : 0}, appended, people, !is_first_return}};
}

Settings PrismModel::settings() const {
  Settings all = origin();
  std::ranges::copy_if(program->options, std::back_inserter(all),
                       [](const Setting& option) { return option.name != "reward"; });
  return all;
}

void PrismModel::require_start(const Start& start) const {
  if (start.is_fixed() && start.cell().col == 0 && start.state() < start_count()) return;
  throw BadInput(fmt::format("the {} has {}; describe others with `start`", description(),
                             counted(start_count(), "start")));
}

std::vector<StartRule> PrismModel::parse_starts(std::string_view text) const {
  if (text == "all") return {StartRule::all()};
  std::string name(text);
  std::erase(name, ' ');
  const auto found = std::ranges::find(program->start_names, name);
  if (found != program->start_names.end()) return {start_at(found - program->start_names.begin())};
  throw BadInput(fmt::format("{} is no start of the {}; name one as results do, such as {}",
                             in_quotes(text), description(),
                             in_quotes(program->start_names.front())));
}

}  // namespace knightwalk
