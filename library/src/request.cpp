#include "knightwalk/library/request.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <ostream>
#include <random>
#include <sstream>

#include "knightwalk/base/parse_number.hpp"
#include "library/src/commands/table.hpp"

namespace knightwalk {

using namespace library_detail;

namespace {

/// The visitor of Input::text().
struct TextOfInput {
  using Text = std::optional<std::string>;

  template <class Type>
  Text operator()(const Type& value) const {
    if constexpr (std::is_arithmetic_v<Type>) {
      return fmt::to_string(value);
    } else if constexpr (std::same_as<Type, Moves> || std::same_as<Type, Start> ||
                         std::same_as<Type, Steps>) {
      return to_string(value);
    } else {
      return std::nullopt;
    }
  }
  Text operator()(const std::string& text) const { return text; }
  Text operator()(ExactMethod method) const { return std::string(name_in(kExactMethods, method)); }
  Text operator()(const SimMethod& method) const { return std::string(method.name()); }
  Text operator()(const Board& board) const {
    return board == parse_board(to_string(board)) ? Text(to_string(board)) : std::nullopt;
  }
  Text operator()(const Input::Range& range) const {
    const std::string ends = fmt::format("{}..{}", range.first, range.last);
    return range.stride == 1 ? ends : fmt::format("{}:{}", ends, range.stride);
  }
  Text operator()(const Input::Keyed& keyed) const {
    const Text values = (*this)(keyed.values);
    return values ? Text(keyed.key + "=" + *values) : std::nullopt;
  }
  Text operator()(const Input::List& items) const {
    std::string list;
    for (const Input& item : items) {
      const Text text = item.text();
      if (!text) return std::nullopt;
      list.append(&item == items.data() ? "" : ",").append(*text);
    }
    return list;
  }
};

bool is_number(const Input& value) {
  return value.as<std::int64_t>() != nullptr || value.as<std::uint64_t>() != nullptr ||
         value.as<double>() != nullptr;
}

Input::List items_of(const Option& option, const Input& value) {
  if (option.takes.empty()) {
    const bool* const is_on = value.as<bool>();
    if (is_on == nullptr)
      throw BadInput(option_text(option.name) + " is a switch; give it true or false");
    return *is_on ? Input::List{value} : Input::List();
  }
  const auto* const list = value.as<Input::List>();
  if (list != nullptr && list->empty())
    throw BadInput(option_text(option.name) + " is empty; give it a value, or leave it out");
  return list == nullptr || std::ranges::all_of(*list, is_number) ? Input::List{value} : *list;
}

std::string joined(const Option& option, const std::vector<std::string>& texts) {
  return fmt::to_string(
      fmt::join(texts, option.takes == kCells || option.takes == kStates ? " " : ","));
}

std::ostream& nowhere() {
  thread_local std::ostream stream(nullptr);
  return stream;
}

}  // namespace

std::optional<std::string> Input::text() const { return std::visit(TextOfInput(), *held_); }

const Option* Command::option(std::string_view called) const {
  for (const OptionGroup& group : groups) {
    for (const Option& each : group.options) {
      if (each.name == called || (!called.empty() && each.alias == called)) return &each;
    }
  }
  return nullptr;
}

const std::vector<Command>& commands() { return table(); }

const Command& command_named(std::string_view name) {
  const auto found = std::ranges::find(table(), name, &Command::name);
  if (found != table().end()) return *found;
  throw BadInput(
      fmt::format("unknown command {}; begin with {}", in_quotes(name), choices(table())));
}

Status run(const Request& request, const Output& output, const Host& host) {
  const Request repeatable = with_fixed_seed(request);
  Call call(repeatable);
  call.output = output;
  call.host = host;
  call.output.format = call.choice("format", kFormats, "format").value_or(output.format);
  std::optional<ReportFolder> folder;
  if (call.has("report") || output.folder != nullptr || output.keeper != nullptr)
    call.output.study = study_of(call, repeatable);
  if (const auto path = call.text("report")) {
    call.output.folder = &folder.emplace(*path);
    folder->require_spared(files_named_in(call));
    folder->require_room(call.output.study());
  }
  return call.command.run(call);
}

Result run(const Request& request, const Host& host) {
  return Result::of([&](const Output& output) {
    const Status status = run(request, output, host);
    if (status == Status::done) return Outcome::pass;
    return status == Status::fail ? Outcome::fail : Outcome::inconclusive;
  });
}

Request with_fixed_seed(Request request) {
  const auto seed = std::ranges::find(request.options, "seed", &Request::Argument::name);
  if (seed == request.options.end() || folded(seed->value.text().value_or("")) != "random")
    return request;
  const Call call(request);
  require(!call.has("shard"), "all shards need the same seed; give `seed` a number");
  std::random_device device;
  const auto store = call.text("store");
  const auto stored = store ? RunStore::seed_in(*store) : std::nullopt;
  seed->value = stored.value_or(std::uniform_int_distribution<std::uint64_t>()(device));
  return request;
}

std::string to_string(const Request& request) {
  const Call call(request);
  std::string line = "knightwalk " + request.command;
  for (const Input& operand : request.operands)
    line += ' ' + shell_word(operand.text().value_or(std::string(kFile)));
  std::vector<std::string_view> names;
  for (const Request::Argument& argument : request.options) {
    const std::string_view name = call.command.option(argument.name)->name;
    if (std::ranges::count(names, name) == 0) names.push_back(name);
  }
  const Settings options = call.settings(names);
  return options.empty() ? line : line + ' ' + shell_words(options);
}

Machine machine_of(const Request& request) { return machine_from(Call(request)); }

void library_detail::require(bool condition, const char* message) {
  if (!condition) throw BadInput(message);
}

std::string library_detail::option_text(std::string_view name) { return fmt::format("`{}`", name); }

std::string library_detail::text_of(const Input& value, std::string_view option) {
  const std::optional<std::string> text = value.text();
  if (!text)
    throw BadInput(option_text(option) + " takes no object of that type; give it text or numbers");
  if (text->find('\0') != std::string::npos)
    throw BadInput(option_text(option) + " holds a null character; remove it");
  return *text;
}

Call::Call(const Request& request)
    : command(command_named(request.command)),
      output{nowhere(), nowhere()},
      operands(request.operands) {
  for (const auto& [name, value] : request.options) {
    const Option* const option = command.option(name);
    if (option == nullptr)
      throw BadInput(
          fmt::format("{} has no option {}; see its help", command.name, in_quotes(name)));
    Input::List& items = given_[option->name];
    if (!items.empty() && !option->repeats && !option->takes.empty())
      throw BadInput(option_text(option->name) + " is given twice; give it once");
    std::ranges::move(items_of(*option, value), std::back_inserter(items));
  }
}

const Input::List& Call::values(std::string_view option) const {
  static const Input::List none;
  if (const auto found = given_.find(option); found != given_.end()) return found->second;
  const auto has_it = [&](const Command& each) { return each.option(option) != nullptr; };
  if (has_it(command) || std::ranges::any_of(table(), has_it)) return none;
  throw std::logic_error("no command has the option " + in_quotes(option));
}

int Call::given(Names options) const {
  return static_cast<int>(std::ranges::count_if(options, [&](auto name) { return has(name); }));
}

std::vector<std::string> Call::texts(std::string_view option) const {
  std::vector<std::string> all;
  for (const Input& value : values(option)) all.push_back(text_of(value, option));
  return all;
}

std::optional<std::string> Call::text(std::string_view option) const {
  if (!has(option)) return std::nullopt;
  return joined(*command.option(option), texts(option));
}

std::optional<double> Call::ratio(std::string_view option) const {
  const std::optional<std::string> number = text(option);
  return number ? std::optional(parse_ratio(*number, option_text(option))) : std::nullopt;
}

std::optional<double> Call::seconds(std::string_view option) const {
  const std::optional<std::string> time = text(option);
  return time ? std::optional(parse_seconds(*time, option_text(option))) : std::nullopt;
}

std::optional<std::uint64_t> Call::count(std::string_view option, std::uint64_t least,
                                         std::uint64_t most) const {
  const std::optional<std::string> number = text(option);
  return number ? std::optional(parse_count(*number, option_text(option), least, most))
                : std::nullopt;
}

std::vector<std::string> Call::words() const {
  std::vector<std::string> all;
  all.reserve(operands.size());
  for (const Input& operand : operands) all.push_back(text_of(operand, command.operands.name));
  return all;
}

Settings Call::settings(std::span<const std::string_view> options) const {
  Settings all;
  for (const std::string_view name : options) {
    if (!has(name)) continue;
    const Option& option = *command.option(name);
    std::vector<std::string> items;
    for (const Input& value : values(name))
      items.push_back(value.text().value_or(std::string(option.takes)));
    if (!option.repeats) items = {joined(option, items)};
    for (const std::string& item : items)
      all.push_back({option.name, option.takes.empty() ? std::nullopt : std::optional(item)});
  }
  return all;
}

void Call::warn(const std::string& message) const {
  if (host.warn) return host.warn(message);
  remark(output, "Warning: " + message + ".");
}

}  // namespace knightwalk
