#include "knightwalk/library/saved_result.hpp"

#include <fmt/format.h>

#include <sstream>

#include "knightwalk/base/text.hpp"
#include "knightwalk/library/commands.hpp"
#include "library/src/saved_json.hpp"

namespace knightwalk {
namespace {

void add_field(std::vector<SavedResult::Field>& row, std::string_view name, const Value& value) {
  if (value.is_empty()) return;
  SavedResult::Field& field = row.emplace_back(SavedResult::Field{std::string(name)});
  if (value.kind() == Value::Kind::real || value.kind() == Value::Kind::probability) {
    field.number = value.number();
  } else {
    field.text = name == "solver_error" ? "true" : value.text();
  }
}

/// The members of an object, and those of its summary.
std::vector<SavedResult::Field> saved_fields_of(const Value& object) {
  std::vector<SavedResult::Field> row;
  for (const Value* const part : {&object, &object["summary"]}) {
    for (const Value::Member& member : part->members()) add_field(row, member.name, member.value);
  }
  return row;
}

std::string_view command_behind(const Run& run) {
  if (std::holds_alternative<EstimateOptions>(run.options)) return "simulate";
  return std::holds_alternative<ValidateOptions>(run.options) ? "validate" : "converge";
}

/// Takes the values that `write` gives to an output, in place of their text.
SavedResult collected(const std::string& name, std::string_view command,
                      const std::function<void(const Output&)>& write) {
  SavedResult result(name, std::string(command));
  std::vector<SavedResult::Field> row;
  const auto take_case = [&](std::span<const CaseField> fields) {
    row.clear();
    // A model's constants are the columns before its name.
    bool is_constant = std::ranges::count(fields, "model", &CaseField::name) > 0;
    for (const CaseField& field : fields) {
      is_constant &= field.name != "model";
      add_field(row, std::string(field.name) + (is_constant ? "=" : ""), *field.value);
    }
    result.add(row);
  };
  const auto take_details = [&](const Value& details) {
    for (const std::string_view list : {"solvers", "simulators", "tests"}) {
      for (const Value::Member& one : details[list].members())
        result.add(saved_fields_of(one.value));
    }
    result.conclude(saved_fields_of(details));
  };
  std::ostringstream unread;
  write({.results = unread,
         .remarks = unread,
         .format = Format::json,
         .take_case = take_case,
         .take_details = take_details});
  return result;
}

}  // namespace

SavedResult read_saved_result(const std::filesystem::path& path, const Machine& machine,
                              const Progress& progress) {
  if (std::optional<SavedResult> saved = library_detail::read_saved_json(path, progress))
    return *std::move(saved);
  const RunStore store({&path, 1});
  Coordinator coordinator(store);
  const Run run = store.run(machine);
  return collected(path.string(), command_behind(run), [&](const Output& output) {
    report_run(run, coordinator, Show::all, output, progress);
  });
}

SavedResult saved_result_of(const Result& result, const std::string& name) {
  return collected(name, result.details()["command"].text(),
                   [&](const Output& output) { result.write(output); });
}

}  // namespace knightwalk
