#include "knightwalk/library/saved_result.hpp"

#include <fmt/format.h>

#include <fstream>
#include <sstream>

#include "knightwalk/base/character_reader.hpp"
#include "knightwalk/base/limits.hpp"
#include "knightwalk/base/text.hpp"
#include "knightwalk/library/commands.hpp"
#include "store/src/saved_json.hpp"

namespace knightwalk {
namespace {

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
  std::string text = read_text(file, kMaxAnswerBytes);
  if (text.size() > kMaxAnswerBytes)
    throw BadInput(fmt::format("{} is over 1 GB; compare a smaller grid", in_quotes(name)));
  if (text.substr(0, text.find('\n')).find("\"knightwalk_store\"") != std::string::npos)
    text = json_of_store(path, machine, progress);
  return store_detail::parse_saved_result(text, name, progress);
}

}  // namespace knightwalk
