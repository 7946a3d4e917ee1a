#include "store/src/run_json.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <iterator>
#include <memory>
#include <set>
#include <unordered_set>
#include <variant>

#include "knightwalk/model/parse.hpp"
#include "knightwalk/sim/dispatcher.hpp"
#include "knightwalk/subjects/planted.hpp"
#include "store/src/codec.hpp"

namespace knightwalk::store_detail {
namespace {

constexpr std::array<std::string_view, 3> kStoredCommands{"simulate", "validate", "converge"};

void for_each_case(const Cases& cases, const std::function<void(const Case&)>& visit) {
  const Batches batches = batches_of(cases, {});
  while (const std::optional<Batch> batch = batches()) {
    for (std::size_t i = 0; i < batch->starts.size() * batch->steps.size(); ++i)
      visit(batch->problem(i / batch->steps.size(), i % batch->steps.size()));
  }
}

/// Appends an entry for each run of the grid's models that have one piece.
void add_grid(Json& grids, const Grid& grid) {
  std::vector<std::string> starts;
  starts.reserve(grid.starts.size());
  for (const StartRule& start : grid.starts) starts.push_back(start.text(grid.models.front()));
  std::optional<std::string> moves;
  for (const Model& model : grid.models) {
    const ModelText text = encoded(model);
    if (std::exchange(moves, text.moves) == text.moves) {
      grids.back()["board"].get_ref<std::string&>().append(" ").append(text.board);
      continue;
    }
    grids.push_back({{"board", text.board},
                     {"moves", text.moves},
                     {"start", starts},
                     {"steps", encoded(grid.steps)}});
    if (text.moves.empty()) grids.back().erase("moves");
    if (grid.quantity.is_total()) grids.back()["reward"] = encoded(grid.quantity);
  }
}

Settings settings_in(const Json& list) {
  Settings settings;
  for (const Json& entry : list) {
    settings.push_back({text_of(entry.at(0))});
    if (entry.size() > 1) settings.back().value = text_of(entry[1]);
  }
  return settings;
}

std::vector<Grid> grids_in(const Json& header, const Json& local) {
  const Settings origin = settings_in(local.at("origin"));
  std::vector<Grid> grids;
  const Json* previous = nullptr;
  for (const Json& stored : header.at("grids")) {
    const std::string moves = stored.value("moves", "");
    const bool is_next_piece = previous != nullptr && previous->value("moves", "") != moves &&
                               previous->at("start") == stored.at("start") &&
                               previous->at("steps") == stored.at("steps");
    previous = &stored;
    if (!is_next_piece)
      grids.push_back({.starts = {}, .steps = decoded_steps(text_of(stored.at("steps")))});
    Grid& grid = grids.back();
    for (const std::string& board : split(text_of(stored.at("board")), " "))
      grid.models.push_back(decoded_model({board, moves}, origin, local.value("hazard_file", "")));
    if (is_next_piece) continue;
    grid.quantity = decoded_quantity(stored.value("reward", ""), local.value("reward_name", ""),
                                     local.value("reward_option", ""));
    for (const Json& start : stored.at("start"))
      grid.starts.push_back(grid.models.at(0).parse_starts(text_of(start)).at(0));
  }
  return grids;
}

Cases cases_in(const Json& header, const Json& local) {
  Cases all(grids_in(header, local));
  if (!header.contains("cases")) return all;
  const auto key_of = [](const Case& problem) {
    return fingerprint_of(problem.model, {&problem.start, 1}, {problem.horizon()});
  };
  const std::vector<bool> bits = decoded_bits(text_of(header.at("cases")), all.count());
  auto bit = bits.begin();
  const auto kept = std::make_shared<std::unordered_set<std::uint64_t>>();
  for_each_case(all, [&](const Case& problem) {
    if (*bit++) kept->insert(key_of(problem));
  });
  return {all.grids(), [=](const Case& problem) { return kept->contains(key_of(problem)); },
          kept->size()};
}

Solver solver_in(const Json& settings, const Machine& machine) {
  const Json& local = settings.at(kLocalSettings);
  const Settings options = settings_in(local.at("solver_options"));
  // Only the user's solvers have warnings.
  if (local.contains("solver_warnings")) {
    const auto notes = std::make_shared<SolverNotes>();
    local["solver_warnings"].get_to(notes->warnings);
    return {text_of(settings.at("solver")), Solver::Stateful{.begin = {}, .notes = notes}, options};
  }
  std::vector<Solver> ours;
  ours.reserve(kExactMethods.size() + kBugs.size());
  for (const auto& method : kExactMethods) ours.emplace_back(method.value, machine);
  for (const auto& bug : kBugs) ours.push_back(planted(bug.value));
  const auto found = std::ranges::find(ours, options, &Solver::arguments);
  if (found == ours.end())
    throw BadInput("the store names a solver that this knightwalk lacks; use a newer one");
  return *found;
}

/// Calls `visit` on the name and the place of each setting, to write it or to read it.
template <class Options, class Visit>
void for_each_setting(Options& options, Visit visit) {
  if constexpr (requires { options.alpha; }) {
    visit("walks", options.budgets);
    visit("replicate", options.replicate);
    visit("alpha", options.alpha);
    visit("resolve", options.resolve);
    visit("tolerance", options.tolerance);
    visit("abs_tolerance", options.abs_tolerance);
  } else {
    if constexpr (requires { options.budgets; }) {
      visit("walks", options.budgets);
    } else {
      visit("walks", options.walks);
    }
    visit("replicates", options.replicates);
    visit("precision", options.precision);
    visit("confidence", options.confidence);
    visit("interval", options.interval);
  }
}

template <class Value>
Json setting_json(const Value& value) {
  return value;
}
Json setting_json(IntervalMethod interval) { return name_in(kIntervalMethods, interval); }
Json setting_json(const std::vector<MethodBudget>& budgets) {
  Json list = Json::array();
  for (const MethodBudget& budget : budgets)
    list.push_back(Json::array({budget.method.name(), budget.walks}));
  return list;
}
template <class Value>
Json setting_json(const std::optional<Value>& value) {
  return value ? setting_json(*value) : Json();
}

template <class Value>
void read_setting(const Json& json, Value& value) {
  json.get_to(value);
}
void read_setting(const Json& json, IntervalMethod& interval) {
  interval = value_named(kIntervalMethods, text_of(json), "interval");
}
void read_setting(const Json& json, std::vector<MethodBudget>& budgets) {
  budgets = budgets_in(json);
}
template <class Value>
void read_setting(const Json& json, std::optional<Value>& value) {
  if (!json.is_null()) read_setting(json, value.emplace());
}

[[noreturn]] void refuse_own_method() {
  throw BadInput(
      "your own method exists only in this process, so no store or helper can repeat it; name only "
      "built-in methods, or use neither");
}

std::string methods_text(const std::vector<MethodBudget>& budgets) {
  std::set<std::string_view> names;
  for (const MethodBudget& budget : budgets) {
    require_built_in(estimator_of(budget.method));
    names.insert(budget.method.name());
  }
  return fmt::to_string(fmt::join(names, ","));
}
std::string methods_text(const EstimateOptions& options) {
  if (options.estimator) refuse_own_method();
  return methods_text(std::vector<MethodBudget>{{options.method}});
}
std::string methods_text(const ValidateOptions& options) { return methods_text(options.budgets); }
std::string methods_text(const ConvergeOptions& options) {
  if (!options.estimators.empty() || options.simulator) refuse_own_method();
  return methods_text(options.budgets);
}

}  // namespace

Json header_of(const Run& run) {
  Json header{{kStoreMark, kStoreVersion},
              {"streams", kStreamsVersion},
              {"command", kStoredCommands[run.options.index()]}};
  std::visit(
      [&](const auto& options) {
        header["seed"] = std::to_string(options.seed);
        header["method"] = methods_text(options);
      },
      run.options);
  for (const Grid& grid : run.cases.grids()) add_grid(header["grids"], grid);
  if (run.cases.is_filtered()) {
    std::vector<bool> bits;
    for_each_case(run.cases,
                  [&](const Case& problem) { bits.push_back(run.cases.includes(problem)); });
    header["cases"] = encoded(bits);
  }
  return header;
}

Json settings_json(const Settings& settings) {
  Json list = Json::array();
  for (const Setting& setting : settings) {
    list.push_back(Json::array({setting.name}));
    if (setting.value) list.back().push_back(*setting.value);
  }
  return list;
}

void add_solver_options(Json& settings, Settings options) {
  settings[kLocalSettings]["solver_options"] = settings_json(options);
  // A longer time-out changes no answer.
  std::erase_if(options, [](const Setting& option) { return option.name == "timeout"; });
  settings["solver_command"] = shell_words(options);
}

Json settings_of(const Run& run) {
  const Model& model = run.cases.grids().front().models.front();
  Json settings;
  settings[kLocalSettings]["origin"] = settings_json(model.origin());
  if (const auto file = hazard_file_of(model)) settings[kLocalSettings]["hazard_file"] = *file;
  if (const Quantity& quantity = run.cases.grids().front().quantity; quantity.is_total()) {
    settings[kLocalSettings]["reward_name"] = quantity.reward().name();
    settings[kLocalSettings]["reward_option"] = value_in(quantity.settings(), "reward").value();
  }
  const auto write = [&](const char* name, const auto& value) {
    settings[name] = setting_json(value);
  };
  std::visit([&](const auto& options) { for_each_setting(options, write); }, run.options);
  if (std::holds_alternative<ValidateOptions>(run.options)) {
    settings["solver"] = run.solver.name();
    add_solver_options(settings, run.solver.arguments());
    if (!run.solver.is_our_own())
      settings[kLocalSettings]["solver_warnings"] = run.solver.notes().warnings;
  }
  return settings;
}

std::vector<MethodBudget> budgets_in(const Json& list) {
  std::vector<MethodBudget> budgets;
  for (const Json& budget : list) budgets.push_back({method_in(budget.at(0)), budget.at(1)});
  return budgets;
}

SimMethod method_in(const Json& name) {
  return value_named(sim_methods(), text_of(name), "method");
}

void require_built_in(const Estimator& estimator) {
  if (!is_built_in(estimator)) refuse_own_method();
}

Run run_of(const Json& header, const Json& settings, const Machine& machine) {
  Run run{cases_in(header, settings.at(kLocalSettings)), ConvergeOptions()};
  if (header.at("command") == "simulate") {
    run.options = EstimateOptions{.method = method_in(header.at("method"))};
  } else if (header.at("command") == "validate") {
    run.options = ValidateOptions();
    run.solver = solver_in(settings, machine);
  }
  const auto read = [&](const char* name, auto& value) { read_setting(settings.at(name), value); };
  std::visit(
      [&](auto& options) {
        options.seed = std::stoull(text_of(header.at("seed")));
        options.machine = machine;
        for_each_setting(options, read);
      },
      run.options);
  return run;
}

std::string difference(const Json& a, std::string_view a_name, const Json& b,
                       std::string_view b_name) {
  const auto shown = [](const Json& value) {
    return value.is_null() ? "not given"
                           : in_quotes(value.is_string() ? text_of(value) : value.dump());
  };
  Json both = a;
  both.update(b);
  for (const auto& field : both.items()) {
    const Json ours = a.value(field.key(), Json());
    const Json theirs = b.value(field.key(), Json());
    // Work on other random streams is as good, and independent.
    if (ours == theirs || field.key() == kLocalSettings || field.key() == "streams") continue;
    if (field.key() == "grids" && ours.size() == theirs.size() && ours[0] != theirs[0])
      return difference(ours[0], a_name, theirs[0], b_name);
    if (field.key() == "reward")
      return fmt::format("the reward or its discount is not the same in {} and {}", a_name, b_name);
    // The spelling of a chain or of a lattice's rules means nothing to a reader.
    if (field.key() == "board" && (ours.dump() + theirs.dump()).find('=') != std::string::npos) {
      return fmt::format(
          "the chain, the model, or the board with its targets, hazards and traps, is not the same "
          "in {} and "
          "{}",
          a_name, b_name);
    }
    return fmt::format("{} is {} in {}, but {} in {}", field.key(), shown(ours), a_name,
                       shown(theirs), b_name);
  }
  return {};
}

}  // namespace knightwalk::store_detail
