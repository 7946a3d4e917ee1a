#include "subjects/src/answers/formats.hpp"

#include <fmt/format.h>

#include <map>
#include <regex>

#include "knightwalk/base/character_reader.hpp"
#include "knightwalk/base/files.hpp"
#include "subjects/src/answers/partial_case.hpp"
#include "subjects/src/answers/record_file.hpp"

namespace knightwalk::subjects_detail {
namespace {

namespace fs = std::filesystem;

/// The path with a word replaced wherever it stands; empty if it lacks that word.
fs::path renamed(const fs::path& path, const std::regex& word, const char* replacement) {
  const std::string text = path.string();
  const std::string changed = std::regex_replace(text, word, replacement);
  return changed == text ? "" : changed;
}

std::string text_in(const fs::path& path) {
  constexpr std::size_t kMostBytes = 1U << 24U;
  std::string text;
  open_record_file(path, FileKind::answers,
                   [&](std::streambuf& bytes) { text = read_text(bytes, kMostBytes); });
  if (text.size() > kMostBytes)
    throw BadInput(fmt::format("{} is larger than 16 MB; split it", in_quotes(path.string())));
  return text;
}

}  // namespace

std::vector<std::string> read_test_folder(
    const fs::path& folder, std::vector<std::string>& inputs,
    const std::function<void(const Record&, std::int64_t)>& take) {
  // By their paths within the folder, in lower case.
  std::map<fs::path, fs::path> unread;
  for (const fs::path& file : files_in(folder)) {
    if (!unread.emplace(folded(file.lexically_relative(folder).string()), file).second)
      throw BadInput(fmt::format("{} differs from another file only in its letter case; rename one",
                                 in_quotes(file.string())));
  }
  const std::regex input_word("(^|[^a-z])in(puts?)?(?![a-z])");
  const std::regex output_word("(^|[^a-z])(out(puts?)?|ans)(?![a-z])");
  const auto shown = [](const fs::path& file) { return in_quotes(file.string()); };
  for (const auto& input : std::map(unread)) {
    // "1.in" has "1.out", and "input/input3.txt" has "output/output3.txt".
    const fs::path usual = renamed(input.first, input_word, "$1out$2");
    if (usual.empty() || !unread.contains(input.first)) continue;
    auto output = unread.find(usual);
    if (output == unread.end())
      output = unread.find(fs::path(input.first).replace_extension(".ans"));
    if (output == unread.end() || output->first == input.first)
      throw BadInput(fmt::format("{} has no answer; put it in {}", shown(input.second),
                                 shown(folder / usual)));
    inputs.push_back(input.second.string());
    const std::string question = text_in(input.second);
    const std::string answer = text_in(output->second);
    try {
      read_test(question, answer, {FileKind::answers, take, {}}, std::ssize(inputs));
    } catch (const std::invalid_argument& error) {
      throw BadInput(fmt::format("{}: {}{}", shown(input.second), error.what(),
                                 encoding_hint(question + answer)));
    }
    unread.erase(output);
    unread.erase(input.first);
  }
  for (const auto& file : unread) {
    if (!renamed(file.first, output_word, "-").empty())
      throw BadInput(
          fmt::format("{} has no input of its own; add that, or remove it", shown(file.second)));
  }
  if (inputs.empty())
    throw BadInput(
        fmt::format("the folder {} has no pair of files such as 1.in and 1.out; name one file of "
                    "answers instead",
                    in_quotes(folder.string())));
  if (unread.empty()) return {};
  return {fmt::format("{} of no test, such as {}, went unread", counted(unread.size(), "file"),
                      shown(unread.begin()->second))};
}

}  // namespace knightwalk::subjects_detail
