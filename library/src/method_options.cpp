// The options that say how a job is run: its methods, budgets, seed, levels and machine.
#include <fmt/format.h>

#include <algorithm>
#include <limits>

#include "knightwalk/base/parse_number.hpp"
#include "library/src/call.hpp"

namespace knightwalk::library_detail {
namespace {

SimMethod parse_listed_method(std::string_view name) {
  require(
      folded(name) != sim_methods().front().name,
      "the method auto stands alone, and serves only simulate and validate; list others, such as "
      "walkers,splitting");
  return value_named(std::span(sim_methods()).subspan(1), name, "simulation method");
}

/// A listed method, and the text of the walks that are meant for it.
struct MethodWalks {
  SimMethod method;
  std::optional<std::string> walks{};
  /// Whether those are plain walks, meant for a sharper method beside this one.
  bool outpaced = false;
};

bool is_sharp(const MethodWalks& entry) { return entry.method->budget.goes_by_cells; }

std::vector<MethodWalks> listed_methods(const Call& call) {
  std::vector<MethodWalks> methods;
  for (const Input& value : call.values("method")) {
    if (const auto* const own = value.as<SimMethod>();
        own != nullptr && *own != SimMethod::automatic) {
      methods.push_back({*own});
      continue;
    }
    for (const std::string& name : split(text_of(value, "method"), ","))
      methods.push_back({parse_listed_method(name)});
  }
  require(!methods.empty(), "`method` names no method; give one, such as walkers");
  return methods;
}

/// The entry that METHOD=N is for. Beside auto, that also lists a method which auto may choose.
MethodWalks& entry_named(std::vector<MethodWalks>& methods, const std::string& name) {
  const bool is_automatic = methods.front().method == SimMethod::automatic;
  for (MethodWalks& entry : std::span(methods).subspan(is_automatic ? 1 : 0)) {
    if (folded(entry.method.name()) == folded(name)) return entry;
  }
  const SimMethod method = parse_listed_method(name);
  std::vector choosable{SimMethod::walkers, SimMethod::splitting, SimMethod::mesh};
  // Auto runs only one of the last two.
  if (std::ranges::any_of(methods, is_sharp)) choosable.resize(1);
  require(is_automatic && std::ranges::count(choosable, method) > 0,
          "`walks` names a method that is not run; add it to `method`");
  return methods.emplace_back(MethodWalks{method});
}

void share_walks(const Call& call, std::vector<MethodWalks>& methods, bool outpaced_take_walks) {
  std::optional<std::string> plain;
  for (const std::string& text : call.texts("walks")) {
    const std::size_t equals = text.find('=');
    std::optional<std::string>& walks =
        equals == std::string::npos ? plain : entry_named(methods, text.substr(0, equals)).walks;
    require(!walks, "`walks` is given twice; give it once, or once for each METHOD=N");
    walks = equals == std::string::npos ? text : text.substr(equals + 1);
  }
  const bool any_sharp = std::ranges::any_of(methods, is_sharp);
  bool plain_is_used = false;
  for (MethodWalks& entry : methods) {
    if (entry.walks) continue;
    entry.walks = plain;
    entry.outpaced = any_sharp && !is_sharp(entry);
    plain_is_used |= !entry.outpaced || outpaced_take_walks;
  }
  require(!plain || plain_is_used,
          "a `walks` without a method reaches none here; write it as METHOD=N");
}

}  // namespace

Option shared_option(std::string_view name) {
  static const std::vector<Option> all{
      {"seed", "S", "A whole number, or random", "1"},
      {"confidence", "C", "0.95 or 95%", "0.95"},
      {"interval", "NAME", choices(kIntervalMethods), "clopper-pearson"},
      {"alpha", "A", "The chance that a correct solver fails the grid", "1e-3"},
      {"engine", "NAME",
       "Run the method reference on a Boost.Random engine, such as mt19937, minstd_rand or "
       "ranlux48, or on randu"}};
  return all.at(std::ranges::find(all, name, &Option::name) - all.begin());
}

Option tolerance_option(std::string usual) {
  return {"tolerance", "E", "The relative rounding allowed to an answer", std::move(usual)};
}

OptionGroup layout_options() {
  return {"With `traps`", {shared_option("seed"), shared_option("confidence")}};
}

OptionGroup running_options() {
  return {"Running",
          {{"format", "NAME", choices(kFormats), "text"},
           {"report", "FOLDER", "Also write index.html there, with its figures, data and inputs"},
           {"title", "TEXT", "The name of the study, for its report"},
           {"threads", "T", "How many threads to use", "every core"},
           {"simd", "NAME", "An instruction set from `version`", "the best"}}};
}

Machine machine_from(const Call& call) {
  Machine machine{static_cast<int>(call.count("threads", 1, kMaxThreads).value_or(0))};
  if (const auto name = call.text("simd")) machine.simd = InstructionSet::named(*name);
  return machine;
}

std::uint64_t seed_from(const Call& call) {
  const auto text = call.text("seed");
  return text ? parse_count(*text, "`seed`, unless it is 'random',", 0,
                            std::numeric_limits<std::uint64_t>::max())
              : SimOptions().seed;
}

double confidence_from(const Call& call) {
  return call.ratio("confidence").value_or(EstimateOptions().confidence);
}

Show show_from(const Call& call) {
  return call.choice("show", kShows, "choice of cases").value_or(Show::automatic);
}

std::optional<std::string> engine_from(const Call& call) {
  const std::string& reference = SimMethod::reference->name;
  require(!call.has("engine") || folded(call.text("method").value_or(reference)) == reference,
          "only the method reference takes an `engine`; leave out `method`");
  return call.text("engine");
}

std::optional<SimMethod> method_from(const Call& call, std::span<const Named<SimMethod>> table) {
  const auto* const own = call.object<SimMethod>("method");
  if (own != nullptr && call.values("method").size() == 1) return *own;
  return call.choice("method", table, "simulation method");
}

Option methods_option(std::string usual, bool must_judge) {
  std::vector<std::string_view> names;
  for (const Estimator& estimator : estimators()) {
    if (!must_judge || estimator.noise->test(1e-3, 0)) names.push_back(estimator.name);
  }
  return {"method", "NAMES", "One or more of " + alternatives(names), std::move(usual)};
}

std::vector<MethodBudget> budgets_from(const Call& call) {
  const std::string automatic(sim_methods().front().name);
  std::vector<MethodWalks> methods{{SimMethod::automatic}};
  if (folded(call.text("method").value_or(automatic)) != automatic) methods = listed_methods(call);
  share_walks(call, methods, false);
  std::vector<MethodBudget> budgets;
  for (const MethodWalks& entry : methods) {
    const std::uint64_t walks =
        entry.walks ? parse_count(*entry.walks, "`walks`", 1, kMaxWalks) : 0;
    budgets.push_back({entry.method, entry.outpaced ? 0 : walks});
  }
  return budgets;
}

Option budget_lists_option(std::string_view slow_limit) {
  return {"walks", "LIST",
          fmt::format("Budgets: 1e4,1e6 or 1e3..1e9, or METHOD=LIST for one method; if population, "
                      "splitting or mesh is listed too, walkers stop at {} unless walkers=LIST is "
                      "given",
                      slow_limit),
          "", true};
}

std::vector<MethodBudget> budget_lists_from(
    const Call& call, const std::vector<MethodBudget>& usual,
    std::vector<MethodBudget> (*budgets_of)(const SimMethod&)) {
  std::vector<MethodWalks> methods;
  for (const MethodBudget& budget : usual) {
    if (methods.empty() || methods.back().method != budget.method)
      methods.push_back({budget.method});
  }
  if (call.has("method")) methods = listed_methods(call);
  share_walks(call, methods, true);
  std::vector<MethodBudget> budgets;
  for (const MethodWalks& entry : methods) {
    const std::vector<MethodBudget> own = budgets_of(entry.method);
    std::vector<std::uint64_t> list;
    if (entry.walks) list = parse_budgets(*entry.walks, "`walks`");
    if (entry.outpaced) std::erase_if(list, [&](auto walks) { return walks > own.back().walks; });
    for (const std::uint64_t walks : list) budgets.push_back({entry.method, walks});
    if (list.empty()) budgets.insert(budgets.end(), own.begin(), own.end());
  }
  return budgets;
}

}  // namespace knightwalk::library_detail
