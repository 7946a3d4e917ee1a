#include "knightwalk/library/saved_result.hpp"

#include <fmt/format.h>

#include <fstream>
#include <nlohmann/json.hpp>
#include <sstream>

#include "base/src/character_reader.hpp"
#include "knightwalk/base/limits.hpp"
#include "knightwalk/base/text.hpp"
#include "knightwalk/library/commands.hpp"

namespace knightwalk {
namespace {

using SavedJson = nlohmann::json;
using Texts = std::map<std::string, std::string, std::less<>>;

Texts with_members(Texts texts, const SavedJson& object) {
  for (const auto& member : object.items()) {
    const SavedJson& value = member.value();
    if (!value.is_primitive() || value.is_null()) continue;
    std::string& text = texts[member.key()] =
        value.is_string() ? value.get<std::string>() : value.dump();
    // Some tools save 3 again as 3.0.
    if (value.is_number() && text.ends_with(".0")) text.resize(text.size() - 2);
  }
  return texts;
}

/// With those of its summary. Of any solver_error, only its presence is kept.
Texts texts_of(const SavedJson& entry, Texts shared = {}) {
  Texts texts = with_members(std::move(shared), entry);
  if (entry.contains("solver_error")) texts["solver_error"] = "true";
  return entry.contains("summary") ? with_members(std::move(texts), entry["summary"]) : texts;
}

/// The texts must outlive the result.
SavedResult::Fields fields_in(const Texts& texts) {
  return [&texts](std::string_view name) {
    const auto found = texts.find(name);
    return found != texts.end() ? std::string_view(found->second) : std::string_view();
  };
}

void add_case(SavedResult& result, const SavedJson& entry, const Texts& shared = {}) {
  const Texts texts = texts_of(entry, shared);
  if (!entry.contains("budgets")) return result.add(fields_in(texts));
  for (const SavedJson& budget : entry["budgets"]) add_case(result, budget, texts);
}

SavedResult result_in(const std::string& text, const std::string& name, const Progress& progress) {
  using Event = SavedJson::parse_event_t;
  // A tool such as jq may have sorted the members, so the command need not come first.
  const SavedJson whole = SavedJson::parse(text, [](int depth, Event event, const SavedJson& part) {
    return depth != 1 || event != Event::key || part != "cases";
  });
  SavedResult result(name, whole.is_object() ? whole.value("command", "") : "");
  // Each case is dropped once it is read, for there may be millions.
  std::string member;
  std::ignore = SavedJson::parse(text, [&](int depth, Event event, const SavedJson& part) {
    if (depth == 1 && event == Event::key) member = part.get<std::string>();
    if (depth != 2 || event != Event::object_end ||
        (member != "cases" && member != "solvers" && member != "tests"))
      return true;
    if (progress) progress(0);
    add_case(result, part);
    return false;
  });
  result.conclude(fields_in(texts_of(whole)));
  return result;
}

std::string json_of_store(const std::filesystem::path& path, const Machine& machine,
                          const Progress& progress) {
  const RunStore store({&path, 1});
  Coordinator coordinator(store);
  std::ostringstream json;
  std::ostringstream remarks;
  report_run(store.run(machine), coordinator, Show::all, {json, remarks, Format::json}, progress);
  return std::move(json).str();
}

}  // namespace

SavedResult read_saved_result(const std::filesystem::path& path, const Machine& machine,
                              const Progress& progress) {
  const std::string name = path.string();
  std::filebuf file;
  if (std::error_code ignored; std::filesystem::is_directory(path, ignored) ||
                               file.open(path, std::ios::in | std::ios::binary) == nullptr)
    throw BadInput(
        fmt::format("cannot read {}; name a saved JSON result or a store", in_quotes(name)));
  std::string text = base_detail::read_text(file, kMaxAnswerBytes);
  if (text.size() > kMaxAnswerBytes)
    throw BadInput(fmt::format("{} is over 1 GB; compare a smaller grid", in_quotes(name)));
  if (text.substr(0, text.find('\n')).find("\"knightwalk_store\"") != std::string::npos)
    text = json_of_store(path, machine, progress);
  try {
    return result_in(text, name, progress);
  } catch (const SavedJson::exception&) {
    throw BadInput(fmt::format(
        "{} is empty, cut short or no JSON result; save one with --format json", in_quotes(name)));
  }
}

}  // namespace knightwalk
