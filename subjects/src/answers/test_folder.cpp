#include "subjects/src/answers/test_folder.hpp"

#include <fmt/format.h>

#include <set>

#include "base/src/character_reader.hpp"
#include "knightwalk/base/named.hpp"
#include "subjects/src/answers/partial_case.hpp"
#include "subjects/src/answers/record_file.hpp"
#include "subjects/src/folder.hpp"

namespace knightwalk::subjects_detail {
namespace {

namespace fs = std::filesystem;

/// "1.in" has "1.out" or "1.ans", and "input/input3.txt" has "output/output3.txt". The first is the
/// usual one, and a file that is no input has none.
std::vector<fs::path> outputs_of(fs::path input) {
  if (input.extension() == ".in")
    return {fs::path(input).replace_extension(".out"), input.replace_extension(".ans")};
  std::string text = input.string();
  for (std::size_t at = 0; (at = text.find("input", at)) != std::string::npos;)
    text.replace(at, 2, "out");
  return text == input.string() ? std::vector<fs::path>() : std::vector<fs::path>{text};
}

std::string text_in(const fs::path& path) {
  constexpr std::size_t kMostBytes = 1U << 24U;
  std::string text;
  open_record_file(path, FileKind::answers, [&](std::streambuf& bytes) {
    text = base_detail::read_text(bytes, kMostBytes);
  });
  if (text.size() > kMostBytes)
    throw BadInput(fmt::format("{} is larger than 16 MB; split it", in_quotes(path.string())));
  return text;
}

}  // namespace

std::vector<std::string> read_test_folder(
    const fs::path& folder, std::vector<std::string>& inputs,
    const std::function<void(const Record&, std::int64_t)>& take) {
  std::set<fs::path> unread;
  for (const fs::path& file : files_in(folder)) unread.insert(file.lexically_relative(folder));
  const auto shown = [&](const fs::path& file) { return in_quotes((folder / file).string()); };
  for (const fs::path& input : std::set(unread)) {
    const std::vector<fs::path> outputs = outputs_of(input);
    if (outputs.empty() || !unread.contains(input)) continue;
    const auto output = std::find_if(outputs.begin(), outputs.end(),
                                     [&](const fs::path& file) { return unread.contains(file); });
    if (output == outputs.end())
      throw BadInput(
          fmt::format("{} has no answer; put it in {}", shown(input), shown(outputs.front())));
    inputs.push_back((folder / input).string());
    const std::string question = text_in(folder / input);
    const std::string answer = text_in(folder / *output);
    try {
      read_test(question, answer, {FileKind::answers, take, {}}, std::ssize(inputs));
    } catch (const std::invalid_argument& error) {
      throw BadInput(fmt::format("{}: {}", shown(input), error.what()));
    }
    unread.erase(input);
    unread.erase(*output);
  }
  for (const fs::path& file : unread) {
    if (file.extension() == ".out" || file.extension() == ".ans" ||
        file.string().find("output") != std::string::npos)
      throw BadInput(
          fmt::format("{} has no input of its own; add that, or remove it", shown(file)));
  }
  if (inputs.empty())
    throw BadInput(
        fmt::format("the folder {} has no pair of files such as 1.in and 1.out; name one file of "
                    "answers instead",
                    in_quotes(folder.string())));
  if (unread.empty()) return {};
  return {fmt::format("{} of no test, such as {}, went unread", counted(unread.size(), "file"),
                      shown(*unread.begin()))};
}

}  // namespace knightwalk::subjects_detail
