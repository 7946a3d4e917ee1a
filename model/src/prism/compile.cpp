// From a model's syntax and its options to a program for each value of its constants.
#include <fmt/format.h>

#include <ranges>

#include <algorithm>
#include <climits>
#include <list>

#include "knightwalk/base/character_reader.hpp"
#include "knightwalk/base/files.hpp"
#include "knightwalk/base/limits.hpp"
#include "knightwalk/base/lines.hpp"
#include "knightwalk/base/text.hpp"
#include "knightwalk/model/prism.hpp"
#include "model/src/prism/scope.hpp"
#include "model/src/prism/starts.hpp"
#include "model/src/prism/sweep.hpp"

namespace knightwalk {

using namespace model_detail;

namespace {

std::vector<const Syntax*> parts_of(const Syntax& whole, Syntax::Kind kind) {
  std::vector<const Syntax*> found;
  for (const Syntax& part : whole.parts) {
    if (part.kind == kind) found.push_back(&part);
  }
  return found;
}

/// Enters a part of a command's guard into the index's tables, if it can.
bool tabulate(PrismProgram::GuardIndex& index, std::uint64_t bit, const Expression& part,
              const PrismProgram& program) {
  constexpr std::int64_t kMostWork = 20'000;
  if (part.reads < 0) return false;
  const PrismProgram::Variable& variable = program.variables[part.reads];
  const std::int64_t values = std::int64_t{variable.high} - variable.low + 1;
  if (values * part.size > kMostWork) return false;
  std::vector<bool> holds(values);
  Valuation state(program.variables.size());
  try {
    for (int i = 0; i < values; ++i) {
      state[part.reads] = variable.low + i;
      holds[i] = part.whole(state.data()) != 0;
    }
  } catch (const SourceFault&) {
    return false;  // The parts before it may rule out that value.
  }
  auto table =
      std::ranges::find(index.tables, part.reads, &PrismProgram::GuardIndex::Table::variable);
  if (table == index.tables.end())
    table = index.tables.insert(table,
                                {part.reads, variable.low, std::vector(values, ~std::uint64_t{0})});
  for (int i = 0; i < values; ++i) table->allowed[i] &= holds[i] ? ~std::uint64_t{0} : ~bit;
  return true;
}

void index_guards(PrismProgram& program) {
  std::map<int, int> readers;
  for (const PrismProgram::Command& command : program.commands) {
    for (const ExpressionPtr& part : conjuncts_of(command.guard)) ++readers[part->reads];
  }
  for (const PrismProgram::Command& command : program.commands) {
    if (program.guards.empty() || program.guards.back().more.size() == 64)
      program.guards.emplace_back();
    PrismProgram::GuardIndex& index = program.guards.back();
    const std::uint64_t bit = std::uint64_t{1} << index.more.size();
    // Every step reads every table, so a guard that has one gets none that would serve it alone.
    bool has_table = false;
    std::vector<ExpressionPtr> rest;
    for (const ExpressionPtr& part : conjuncts_of(command.guard)) {
      if ((!has_table || readers[part->reads] > 1) && tabulate(index, bit, *part, program)) {
        has_table = true;
      } else {
        rest.push_back(part);
      }
    }
    const Expression& more =
        *index.more.emplace_back(formed(Form::all, Type::truth, rest, command.place));
    index.commands |= !more.is_constant() || more.value.numerator != 0 ? bit : 0;
    index.have_more |= more.is_constant() ? 0 : bit;
  }
}

void add_hashes(PrismProgram& program) {
  Fingerprint hash = Fingerprint().add(program.has_rates ? "ctmc" : "dtmc");
  const auto add = [&](const ExpressionPtr& part) { hash.add(part ? part->hash : 0); };
  for (const Constant& constant : program.constants) hash.add(constant.name).add(constant.text);
  for (const auto& variable : std::span(program.variables).first(program.mark()))
    hash.add(variable.name).add(variable.low).add(variable.high);
  for (const PrismProgram::Command& command : program.commands) {
    hash.add(command.module).add(command.action).add(command.guard->hash);
    for (const PrismProgram::Update& update : command.updates) {
      add(update.weight);
      for (const auto& each : update.assignments) hash.add(each.variable).add(each.value.hash);
    }
  }
  add(program.lost);
  add(program.target);
  program.fingerprint = hash.add(program.starts.front().back()).value();
  for (const Valuation& start : program.starts) {
    for (const int value : start) hash.add(value);
  }
  add(program.state_reward);
  std::ranges::for_each(program.action_rewards, add);
  program.hash = hash.value();
}

/// It must set a variable that the condition reads, and none to a value that the condition rules
/// out.
bool may_make_true(const PrismProgram::Update& update, const ExpressionPtr& condition) {
  if (!condition) return false;
  std::set<int> read;
  condition->add_variables_to(read);
  bool sets_one = false;
  for (const PrismProgram::Assignment& each : update.assignments) {
    sets_one = sets_one || read.contains(each.variable);
    const auto rules_it_out = [&](const ExpressionPtr& part) {
      const std::int64_t value = each.value.value.numerator;
      return part->form == Form::within && part->variable == each.variable &&
             (value >= part->low && value <= part->high) == (part->value.numerator == 1);
    };
    if (each.value.is_constant() && std::ranges::any_of(conjuncts_of(condition), rules_it_out))
      return false;
  }
  return sets_one;
}

/// An option's expression, with the option's name.
using Condition = std::pair<std::string, Syntax>;

class ProgramCompiler {
 public:
  /// `scope` has the constants that were given.
  ProgramCompiler(PrismProgram& program, const Syntax& file, Scope& scope)
      : program_(&program), file_(&file), scope_(&scope) {}

  void run(const std::vector<Condition>& conditions) {
    read_type();
    find_modules();
    const ExpressionPtr initial = add_variables_of_all();
    for (std::uint32_t module = 0; module < modules_.size(); ++module) {
      for (const Syntax* command : parts_of(*modules_[module].body, Syntax::Kind::command))
        add_command(*command, module);
    }
    program_->actions = actions_.size() + 1;
    program_->action_rewards.resize(program_->actions);
    for (const Syntax* rewards : parts_of(*file_, Syntax::Kind::rewards)) add_rewards(*rewards);
    scope_->check_the_rest();
    add_question(conditions, initial);
    index_guards(*program_);
    add_hashes(*program_);
    if (scope_->has_rounded())
      add_sentence("Powers and logarithms that are no short fractions were rounded to 15 digits.");
  }

 private:
  static constexpr std::uint32_t kGlobal = UINT32_MAX;
  struct Module {
    const Syntax* body;
    const Renaming* renaming;
  };

  void add_sentence(std::string_view sentence) {
    if (program_->reading.find(sentence) == std::string::npos)
      program_->reading.append(program_->reading.empty() ? "" : " ").append(sentence);
  }

  void read_type() {
    const auto types = parts_of(*file_, Syntax::Kind::model_type);
    if (types.size() != 1) {
      throw SourceFault(
          types.empty() ? file_->text.data() : types[1]->text.data(),
          "a model needs one type, or PRISM takes it for an mdp; begin it with dtmc or "
          "ctmc");
    }
    program_->has_rates = types[0]->text == "ctmc" || types[0]->text == "stochastic";
  }

  void find_modules() {
    std::map<std::string_view, const Syntax*> named;
    for (const Syntax* module : parts_of(*file_, Syntax::Kind::module)) {
      const std::string_view name = module->parts[0].text;
      if (!named.try_emplace(name, module).second)
        throw SourceFault(name.data(), "two modules have this name; rename one");
    }
    for (const Syntax* module : parts_of(*file_, Syntax::Kind::module)) {
      if (module->parts.back().kind != Syntax::Kind::renaming) {
        modules_.push_back({module, nullptr});
        continue;
      }
      const std::vector<Syntax>& names = module->parts.back().parts;
      const auto original = named.find(names[0].text);
      if (original == named.end() || original->second->parts.back().kind == Syntax::Kind::renaming)
        throw SourceFault(names[0].text.data(),
                          "no module of this name is written out; copy one that is");
      Renaming& renaming = renamings_.emplace_back();
      for (std::size_t i = 1; i < names.size(); i += 2) {
        if (!renaming.try_emplace(names[i].text, names[i + 1].text).second)
          throw SourceFault(names[i].text.data(), "this is renamed twice; give it one new name");
        if (scope_->is_formula(names[i].text))
          throw SourceFault(names[i].text.data(),
                            "formulas are written out before a module is "
                            "renamed; rename the variables in this one");
      }
      modules_.push_back({original->second, &renaming});
    }
    if (modules_.empty()) throw SourceFault(file_->text.data(), "the model has no module; add one");
  }

  /// Returns the condition of the initial states.
  ExpressionPtr add_variables_of_all() {
    std::vector<std::pair<const Syntax*, const Renaming*>> declared;
    const auto declare = [&](const Syntax& holder, std::uint32_t owner, const Renaming* renaming) {
      for (const Syntax* variable : parts_of(holder, Syntax::Kind::variable)) {
        if (declared.size() == kMaxVariables)
          throw SourceFault(variable->text.data(),
                            fmt::format("a model may have {} variables", grouped(kMaxVariables)));
        scope_->add_variable(renamed(variable->parts[0].text, renaming),
                             static_cast<int>(declared.size()), declared_type(variable->parts[1]));
        declared.emplace_back(variable, renaming);
        owners_.push_back(owner);
      }
    };
    declare(*file_, kGlobal, nullptr);
    for (std::uint32_t module = 0; module < modules_.size(); ++module)
      declare(*modules_[module].body, module, modules_[module].renaming);

    const auto blocks = parts_of(*file_, Syntax::Kind::initial);
    std::vector<ExpressionPtr> equalities;
    for (const auto& [variable, renaming] : declared) {
      if (!blocks.empty() && variable->parts.size() == 3)
        throw SourceFault(variable->parts[2].text.data(),
                          "the model has an init block; give this value there");
      equalities.push_back(add_variable(*variable, renaming));
    }
    program_->variables.push_back({"", false, PrismProgram::kUnmoved, 0});
    if (blocks.size() > 1)
      throw SourceFault(blocks[1]->text.data(), "the model has two init blocks; join them with &");
    return blocks.empty() ? formed(Form::all, Type::truth, equalities, file_->text.data())
                          : scope_->of(blocks[0]->parts[0], Type::truth);
  }

  /// Returns the condition that it has its initial value.
  ExpressionPtr add_variable(const Syntax& declaration, const Renaming* renaming) {
    const Syntax& domain = declaration.parts[1];
    const Type type = declared_type(domain);
    const auto value_of = [&](const Syntax& syntax) {
      return scope_->constant(syntax, type, renaming);
    };
    const bool is_bounded = domain.kind == Syntax::Kind::range;
    mpq_class low = type == Type::truth ? 0 : INT_MIN;
    mpq_class high = type == Type::truth ? 1 : INT_MAX;
    if (is_bounded)
      std::tie(low, high) = std::pair(value_of(domain.parts[0]), value_of(domain.parts[1]));
    mpq_class first = is_bounded ? low : 0;
    if (declaration.parts.size() == 3) first = value_of(declaration.parts[2]);
    const char* const place = declaration.text.data();
    const std::string name(renamed(declaration.parts[0].text, renaming));
    if (low < INT_MIN || high > INT_MAX || first < low || first > high) {
      throw SourceFault(place,
                        fmt::format("{} begins at {}, and has the range {}..{}; give it a range "
                                    "of 32 bits that holds its first value",
                                    name, first.get_str(), low.get_str(), high.get_str()));
    }
    program_->variables.push_back({name, type == Type::truth,
                                   static_cast<int>(low.get_num().get_si()),
                                   static_cast<int>(high.get_num().get_si())});
    const ExpressionPtr variable = scope_->variable(declaration.parts[0], renaming);
    if (type == Type::truth)
      return first == 1 ? variable : formed(Form::negation, type, {variable}, place);
    return formed(Form::equal, Type::truth, {variable, constant_of(first, type, place)}, place);
  }

  void add_command(const Syntax& syntax, std::uint32_t module) {
    const Renaming* const renaming = modules_[module].renaming;
    PrismProgram::Command command{module, 0, scope_->of(syntax.parts[1], Type::truth, renaming)};
    command.place = syntax.text.data();
    for (const Syntax& name : syntax.parts[0].parts)
      command.action =
          actions_.try_emplace(renamed(name.text, renaming), actions_.size() + 1).first->second;
    for (const Syntax& update : std::span(syntax.parts).subspan(2))
      command.updates.push_back(update_of(update, command));
    program_->most_updates = std::max(program_->most_updates, command.updates.size());
    if (std::ranges::all_of(command.updates, &Expression::is_constant,
                            &PrismProgram::Update::weight))
      fix_weights(command);
    program_->commands.push_back(std::move(command));
  }

  void fix_weights(PrismProgram::Command& command) {
    std::vector<double> weights(command.updates.size() + 1);
    try {
      program_->weights(command, &kNoState, weights.data());
    } catch (const SourceFault&) {
      return;  // It is a fault only in a state where the command is enabled.
    }
    mpq_class sum = 0;
    for (const PrismProgram::Update& update : command.updates) sum += exact_value(*update.weight);
    if (!program_->has_rates && sum != 1)
      add_sentence("The chances of some commands were scaled to sum to 1, by at most 1e-05.");
    command.fixed_weights = weights;
  }

  PrismProgram::Update update_of(const Syntax& syntax, const PrismProgram::Command& command) {
    const Renaming* const renaming = modules_[command.module].renaming;
    PrismProgram::Update update{constant_of(1, Type::whole, syntax.text.data())};
    for (const Syntax& part : syntax.parts) {
      if (part.kind != Syntax::Kind::assignment) {
        update.weight = scope_->of(part, Type::real, renaming);
        continue;
      }
      const ExpressionPtr variable = scope_->variable(part.parts[0], renaming);
      const int number = variable->variable;
      const auto& [name, is_truth, low, high] = program_->variables[number];
      const char* const place = part.parts[0].text.data();
      if (owners_[number] != kGlobal && owners_[number] != command.module)
        throw SourceFault(place,
                          name + " belongs to another module; update it there, or make it global");
      if (std::ranges::count(update.assignments, number, &PrismProgram::Assignment::variable) > 0)
        throw SourceFault(place, name + " is set twice in one update; set it once");
      if (command.action != 0 &&
          writers_.try_emplace({command.action, number}, command.module).first->second !=
              command.module)
        throw SourceFault(place,
                          "two modules set " + name + " in one action; let only one of them");
      update.assignments.push_back(
          {*scope_->of(part.parts[1], variable->type, renaming), number, low, high});
      update.assignments.back().value.place = place;
    }
    return update;
  }

  void add_rewards(const Syntax& block) {
    std::vector<std::string>& names = program_->reward_names;
    std::string name =
        std::ranges::count(names, "default") == 0 ? "default" : std::to_string(names.size() + 1);
    for (const Syntax* quoted : parts_of(block, Syntax::Kind::quoted))
      name = quoted->text.substr(1, quoted->text.size() - 2);
    const char* const place = block.text.data();
    if (std::ranges::count(names, name) > 0)
      throw SourceFault(place, "two rewards have this name; rename one");
    names.push_back(name);

    // The last holds those of the states.
    std::vector<std::vector<ExpressionPtr>> terms(program_->actions + 1);
    for (const Syntax* earning : parts_of(block, Syntax::Kind::earning)) {
      const std::vector<Syntax>& parts = earning->parts;
      std::size_t action = parts.size() == 2 ? program_->actions : 0;
      if (action == 0 && !parts[0].parts.empty()) {
        const auto known = actions_.find(parts[0].parts[0].text);
        if (known == actions_.end())
          throw SourceFault(parts[0].text.data(),
                            "no command has this action; name one that some has");
        action = known->second;
      }
      terms[action].push_back(
          formed(Form::choice, Type::real,
                 {scope_->of(parts.end()[-2], Type::truth), scope_->of(parts.back(), Type::real),
                  constant_of(0, Type::real, place)},
                 earning->text.data()));
    }
    if (value_in(program_->options, "reward") == name) choose_reward(name, terms, place);
  }

  void choose_reward(const std::string& name, const std::vector<std::vector<ExpressionPtr>>& terms,
                     const char* place) {
    std::vector<Span> variables;
    variables.reserve(program_->variables.size());
    for (const PrismProgram::Variable& variable : program_->variables)
      variables.push_back({variable.low == INT_MIN ? -HUGE_VAL : variable.low,
                           variable.high == INT_MAX ? HUGE_VAL : variable.high});
    Span of_states;
    Span of_actions;
    for (std::size_t i = 0; i < terms.size(); ++i) {
      if (terms[i].empty()) continue;
      const bool is_action = i < program_->actions;
      ExpressionPtr& sum = is_action ? program_->action_rewards[i] : program_->state_reward;
      sum = terms[i].size() == 1 ? terms[i][0] : formed(Form::sum, Type::real, terms[i], place);
      const Span own = span_of(*sum, variables);
      Span& all = is_action ? of_actions : of_states;
      all = {std::min(all.low, own.low), std::max(all.high, own.high)};
      if (is_action) program_->variables.back().high = static_cast<int>(program_->actions);
    }
    constexpr double kRounding = 1 + 1e-12;
    program_->rewards = {Reward::of_the_model(name, (of_states.low + of_actions.low) * kRounding,
                                              (of_states.high + of_actions.high) * kRounding,
                                              program_->variables.back().high > 0)};
  }

  void add_question(const std::vector<Condition>& conditions, const ExpressionPtr& initial) {
    scope_->allow_labels(initial);
    std::vector<ExpressionPtr> starts;
    for (const auto& [option, syntax] : conditions) {
      auto condition = std::make_shared<Expression>(*scope_->of(syntax, Type::truth));
      condition->place = syntax.text.data();
      if (option == "start") {
        starts.emplace_back(condition);
      } else {
        (option == "lost" ? program_->lost : program_->target) = condition;
      }
    }
    for (PrismProgram::Command& command : program_->commands) {
      for (PrismProgram::Update& update : command.updates)
        update.may_end =
            may_make_true(update, program_->lost) || may_make_true(update, program_->target);
    }
    add_starts(*program_, initial, starts);
    if (std::ranges::count(program_->options, "first_return", &Setting::name) == 0) return;
    for (Valuation& start : program_->starts) start.back() = PrismProgram::kUnmoved;
  }

  PrismProgram* program_;
  const Syntax* file_;
  Scope* scope_;
  std::list<Renaming> renamings_;
  std::vector<Module> modules_;
  /// The module of each variable.
  std::vector<std::uint32_t> owners_;
  std::map<std::string_view, std::uint32_t> actions_;
  /// The module that sets a variable in an action.
  std::map<std::pair<std::uint32_t, int>, std::uint32_t> writers_;
};

/// `blank` has all that does not depend on the constants.
PrismProgramPtr program_at(std::size_t combination, const std::vector<SweptConstant>& sweep,
                           const Syntax& file, const std::vector<Condition>& conditions,
                           const PrismProgram& blank) {
  auto program = std::make_shared<PrismProgram>(blank);
  try {
    Scope scope(file);
    for (const SweptConstant& constant : sweep | std::views::reverse) {
      const mpq_class& value = constant.values[combination % constant.values.size()];
      combination /= constant.values.size();
      scope.set_constant(constant.name, value);
      const std::string text =
          constant.type == Type::truth ? fmt::to_string(value != 0) : exact_text(value);
      program->options.insert(program->options.begin(),
                              {"const", fmt::format("{}={}", constant.name, text)});
      program->constants.insert(
          program->constants.begin(),
          {std::string(constant.name), text,
           constant_of(value, Type::real, constant.name.data())->real(&kNoState),
           constant.type == Type::real});
    }
    ProgramCompiler(*program, file, scope).run(conditions);
  } catch (const SourceFault& fault) {
    program->refuse(fault, nullptr);
  }
  return program;
}

}  // namespace

std::vector<PrismProgramPtr> compile_prism(const std::string& file_name, const std::string& text,
                                           const Settings& options) {
  if (text.size() > kMaxModelBytes)
    throw BadInput(in_quotes(file_name) +
                   " is larger than 1 MB; if it lists states, give it as `chain`");
  const auto texts = std::make_shared<PrismTexts>();
  PrismProgram blank;
  blank.file_name = file_name;
  blank.texts = texts;
  const auto kept = [&](std::string label, std::string_view whole) -> std::string_view {
    return texts->all.emplace_back(PrismTexts::Text{std::move(label), plain_text(whole)}).text;
  };
  Syntax file;
  std::vector<Condition> conditions;
  try {
    file = parse_prism(kept(in_quotes(file_name), text));
    for (const auto& [name, value] : options) {
      if (name != "const") blank.options.push_back({name, value});
      if (name != "lost" && name != "target" && name != "start") continue;
      const std::string given = value.value_or("");
      const bool is_initial = given == "init" || (name == "start" && given == "all");
      conditions.emplace_back(name, parse_prism_expression(kept(fmt::format("`{}`", name),
                                                                is_initial ? "\"init\"" : given)));
    }
  } catch (const SourceFault& fault) {
    blank.refuse(fault, nullptr);
  }
  const std::vector<SweptConstant> sweep = sweep_of(file, options);
  std::size_t count = 1;
  for (const SweptConstant& constant : sweep) count *= constant.values.size();
  std::vector<PrismProgramPtr> programs;
  while (programs.size() < count)
    programs.push_back(program_at(programs.size(), sweep, file, conditions, blank));
  return programs;
}

std::string read_prism_text(const std::filesystem::path& path) {
  std::string text;
  with_file(path, "model", "save it as text in the PRISM language",
            [&](std::streambuf& bytes) { text = read_text(bytes, kMaxModelBytes); });
  return text;
}

}  // namespace knightwalk
