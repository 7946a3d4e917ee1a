#include "subjects/src/solutions/solution_build.hpp"

#include <fmt/format.h>

#include <boost/algorithm/string/replace.hpp>
#include <cstdlib>
#include <fstream>
#include <regex>
#include <sstream>
#include <system_error>

#include "base/src/character_reader.hpp"
#include "base/src/stopwatch.hpp"
#include "knightwalk/base/text.hpp"
#include "subjects/src/outside/child_process.hpp"

namespace knightwalk::subjects_detail {
namespace {

constexpr std::size_t kMostSourceBytes = 1U << 22U;
/// std::regex recurses for each character, so longer lines are left as they are.
constexpr std::size_t kLongestEditedLine = 1000;

std::string source_in(const std::filesystem::path& path) {
  std::filebuf file;
  if (file.open(path, std::ios::in | std::ios::binary) == nullptr) {
    throw BadInput(fmt::format("cannot read the solution {} ({}); check the path",
                               in_quotes(path.string()), std::generic_category().message(errno)));
  }
  // Code that is copied from a web page has these in place of spaces.
  return boost::replace_all_copy(base_detail::read_text(file, kMostSourceBytes), "\u00A0", " ");
}

bool has_match(const std::string& source, const std::string& pattern) {
  return std::regex_search(source, std::regex(pattern));
}

std::string edited(const std::string& source, const Language& language) {
  std::vector<std::regex> patterns;
  patterns.reserve(language.edits.size());
  for (const Language::Edit& edit : language.edits)
    patterns.emplace_back(std::string(edit.pattern));
  std::string text;
  std::istringstream lines(source);
  for (std::string line; std::getline(lines, line); text.append(line) += '\n') {
    for (std::size_t i = 0; i < patterns.size() && line.size() <= kLongestEditedLine; ++i)
      line = std::regex_replace(line, patterns[i], std::string(language.edits[i].replacement));
  }
  return language.needs_class && !has_match(text, R"(\bclass [ \w<>,.]{1,200}\s{0,99}\{)")
             ? "class Solution { " + text + "}\n"
             : text;
}

void write_file(const std::filesystem::path& path, const std::string& text) {
  std::ofstream file(path, std::ios::binary);
  if (!(file << text << std::flush))
    throw std::system_error(errno, std::generic_category(),
                            "cannot write " + in_quotes(path.string()));
}

}  // namespace

SolutionBuild::SolutionBuild(const std::filesystem::path& path, const Language& language,
                             std::string function)
    : path_(path), language_(&language), function_(std::move(function)), source_(source_in(path)) {
  std::string name =
      std::filesystem::absolute(std::filesystem::temp_directory_path() / "knightwalk-XXXXXX")
          .string();
  if (mkdtemp(name.data()) == nullptr)
    throw std::system_error(
        errno, std::generic_category(),
        "cannot make a folder such as " + in_quotes(name) + ", which TMPDIR can move");
  folder_ = name;
}

SolutionBuild::~SolutionBuild() {
  std::error_code ignored;
  std::filesystem::remove_all(folder_, ignored);
}

std::string SolutionBuild::in_the_folder(std::string_view command) const {
  return fmt::format("cd {} && export TMPDIR=\"$PWD\" FOLDER={} && {}",
                     shell_word(folder_.string()),
                     shell_word(std::filesystem::absolute(path_).parent_path().string()), command);
}

std::string SolutionBuild::command() const {
  // Judges allow deep recursion, and large arrays on the stack.
  return in_the_folder(fmt::format(
      "{{ ulimit -s 262144 2>/dev/null || :; }} && exec {} 4>&1 5<&0 >/dev/null </dev/null",
      language_->run));
}

bool SolutionBuild::write_files() {
  const std::vector<std::string> names =
      function_.empty()
          ? std::vector<std::string>{"knightProbability", "knight_probability", "KnightProbability"}
          : std::vector{function_};
  const auto name = std::find_if(names.begin(), names.end(), [&](const std::string& candidate) {
    return has_match(source_, "\\b" + candidate + R"(\s{0,99}[(=:<])");
  });
  if (name == names.end()) return false;
  const bool is_method =
      has_match(source_, R"(\b(class|struct|impl) {1,9}Solution\b\s{0,99}[{:f])");
  const std::string source = edited(source_, *language_);
  std::string driver(driver_text(*language_));
  boost::replace_all(driver, "knightProbability",
                     std::string(is_method ? language_->method_prefix : "") + *name);
  boost::replace_first(driver, "/* SOURCE */", source);
  write_file(folder_ / language_->driver, driver);
  write_file(folder_ / ("solution" + std::string(language_->extensions.front())), source);
  return true;
}

void SolutionBuild::require_built(const Problem& problem, const Progress& progress) {
  constexpr double kLongestBuild = 300;
  constexpr std::size_t kKeptBytes = 2000;
  if (is_built_) return;
  const auto fault = [&](const std::string& text, const std::string& messages = {}) {
    return SolverError(fmt::format("the solution {} {}", in_quotes(path_.string()), text), problem,
                       messages, SolverError::Cause::build);
  };
  if (source_.size() > kMostSourceBytes)
    throw fault("is larger than 4 MB; give only the function and what it needs");
  if (!write_files()) {
    throw fault(function_.empty() ? "has no function knightProbability or knight_probability; name "
                                    "the one that it has with --function"
                                  : fmt::format("has no function {}; check --function", function_));
  }
  std::string no_input;
  std::string no_errors;
  std::string messages;
  ChildProcess compiler(in_the_folder(fmt::format("exec {} 2>&1 </dev/null", language_->build)),
                        no_errors);
  for (const base_detail::Stopwatch stopwatch; compiler.exchange(no_input, messages, 0.05);) {
    // The first errors are the ones to read.
    messages.resize(std::min(messages.size(), kKeptBytes));
    if (progress) progress(0);
    if (stopwatch.seconds() > kLongestBuild)
      throw fault("was not compiled after five minutes; compile it yourself, and use --solver");
  }
  const ExitStatus ending = compiler.ending();
  if (ending.is_not_found()) {
    throw fault(fmt::format(
        "is in {}, which needs the program {}; install that, or put it on the PATH",
        language_->name, in_quotes(language_->build.substr(0, language_->build.find(' ')))));
  }

  if (ending.is_failure()) throw fault("does not compile", messages);
  is_built_ = true;
}

}  // namespace knightwalk::subjects_detail
