#include "subjects/src/solutions/solution_build.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <boost/algorithm/string/replace.hpp>
#include <cstdlib>
#include <fstream>
#include <sstream>
#include <system_error>

#include "knightwalk/base/character_reader.hpp"
#include "knightwalk/base/text.hpp"
#include "subjects/src/solutions/driven_source.hpp"

namespace knightwalk::subjects_detail {
namespace {

constexpr std::size_t kMostSourceBytes = 1U << 22U;

std::string source_in(const std::filesystem::path& path) {
  std::filebuf file;
  if (file.open(path, std::ios::in | std::ios::binary) == nullptr) {
    throw BadInput(fmt::format("cannot read the solution {} ({}); check the path",
                               in_quotes(path.string()), std::generic_category().message(errno)));
  }
  // Code that is copied from a web page has these in place of spaces.
  return boost::replace_all_copy(read_text(file, kMostSourceBytes), "\u00A0", " ");
}

std::filesystem::path folder_of(const std::filesystem::path& file) {
  return std::filesystem::weakly_canonical(std::filesystem::absolute(file).parent_path());
}

struct Toolchain {
  std::vector<std::filesystem::path> folders;
  /// Each folder of its programs, followed by a colon.
  std::string search_path;
};

/// From the output of Language::locate.
Toolchain toolchain_in(const std::string& paths) {
  const char* const home = std::getenv("HOME");
  const std::filesystem::path real_home =
      std::filesystem::weakly_canonical(home != nullptr ? home : "/");
  Toolchain toolchain;
  std::istringstream lines(paths);
  for (std::string line; std::getline(lines, line);) {
    const std::filesystem::path path = std::filesystem::path(line).lexically_normal();
    std::error_code missing;
    const std::filesystem::path real = std::filesystem::canonical(path, missing);
    if (missing || !path.is_absolute()) continue;
    std::vector folders{path, real};
    if (!std::filesystem::is_directory(real) && access(real.c_str(), X_OK) == 0) {
      toolchain.search_path += path.parent_path().string() + ':';
      // A program in PREFIX/bin has its libraries elsewhere in PREFIX.
      folders = {path.parent_path(), real.parent_path(), real.parent_path().parent_path()};
    }
    for (const std::filesystem::path& folder : folders) {
      if (!is_within(real_home, std::filesystem::canonical(folder)))
        toolchain.folders.push_back(folder);
    }
  }
  return toolchain;
}

}  // namespace

SolutionBuild::SolutionBuild(const std::filesystem::path& path, const Language& language,
                             SolutionOptions options, Peers peers)
    : path_(path),
      language_(&language),
      options_(std::move(options)),
      peers_(std::move(peers)),
      source_(source_in(path)) {}

std::string SolutionBuild::command() const {
  // Judges allow deep recursion, and large arrays on the stack.
  return workspace_.command(
      fmt::format(". ./settings; ulimit -s 262144 2>/dev/null; exec {} 4>&1 5<&0 >/dev/null "
                  "</dev/null",
                  language_->run));
}

std::string SolutionBuild::confine(const Progress& progress) const {
  Toolchain toolchain =
      toolchain_in(workspace_.run(std::string(language_->locate), progress).output);
  const std::filesystem::path own = std::filesystem::weakly_canonical(path_);
  const std::filesystem::path folder = folder_of(path_);
  std::set<std::filesystem::path> hidden;
  for (const std::filesystem::path& peer : *peers_) {
    if (peer != own) hidden.insert(peer.parent_path());
  }
  // The temporary folder holds the builds of the others.
  const bool shows_others =
      std::any_of(hidden.begin(), hidden.end(),
                  [&](const std::filesystem::path& other) { return is_within(other, folder); }) ||
      (!hidden.empty() &&
       std::filesystem::equivalent(folder, std::filesystem::temp_directory_path()));
  if (!shows_others) toolchain.folders.push_back(folder);
  workspace_.confine(std::move(toolchain.folders), {hidden.begin(), hidden.end()});
  return toolchain.search_path;
}

void SolutionBuild::require_built(const Case& problem, const Progress& progress) {
  constexpr std::size_t kShownBytes = 2000;
  if (is_built_) return;
  const auto fault = [&](const std::string& text, const std::string& messages = {}) {
    // The first errors are the ones to read.
    return SolverError(fmt::format("the solution {} {}", in_quotes(path_.string()), text), problem,
                       messages.substr(0, kShownBytes), SolverError::Cause::build);
  };
  if (source_.size() > kMostSourceBytes)
    throw fault("is larger than 4 MB; give only the function and what it needs");
  const std::optional<DrivenSource> files = with_driver(source_, *language_, options_.function);
  if (!files) {
    throw fault(options_.function.empty()
                    ? "has no function knightProbability or knight_probability; name the one that "
                      "it has with `function`"
                    : fmt::format("has no function {}; check `function`", options_.function));
  }
  // The toolchain is asked outside the confinement, and so before any of the solution is there.
  const std::string search_path = options_.unconfined ? "" : confine(progress);
  workspace_.write("settings",
                   fmt::format("export FOLDER={} PATH={}\"$PATH\"\n",
                               shell_word(folder_of(path_).string()), shell_word(search_path)));
  workspace_.write(language_->driver, files->driver);
  workspace_.write("solution" + std::string(language_->extensions.front()), files->source);
  const Workspace::Finished built =
      workspace_.run(fmt::format(". ./settings; {}", language_->build), progress);
  if (built.ending.kind == ExitStatus::Kind::running)
    throw fault("was not compiled after five minutes; compile it yourself, and use `solver`");
  if (built.ending.is_not_found()) {
    throw fault(fmt::format(
        "is in {}, which needs the program {}; install that, or put it on the PATH",
        language_->name, in_quotes(language_->build.substr(0, language_->build.find(' ')))));
  }
  if (built.ending.is_failure()) throw fault("does not compile", built.output);
  is_built_ = true;
}

}  // namespace knightwalk::subjects_detail
