#include "subjects/src/solutions/workspace.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstdlib>
#include <fstream>
#include <system_error>

#include "knightwalk/base/errors.hpp"
#include "knightwalk/base/stopwatch.hpp"
#include "knightwalk/base/text.hpp"
#include "subjects/src/outside/child_process.hpp"

namespace knightwalk::subjects_detail {
namespace {

void write_file(const std::filesystem::path& path, const std::string& text) {
  std::ofstream file(path, std::ios::binary);
  if (!(file << text << std::flush))
    throw std::system_error(errno, std::generic_category(),
                            "cannot write " + in_quotes(path.string()));
}

}  // namespace

Workspace::Workspace() {
  std::string name =
      (std::filesystem::canonical(std::filesystem::temp_directory_path()) / "knightwalk-XXXXXX")
          .string();
  if (mkdtemp(name.data()) == nullptr)
    throw std::system_error(
        errno, std::generic_category(),
        "cannot make a folder such as " + in_quotes(name) + ", which TMPDIR can move");
  root_ = name;
  std::filesystem::create_directory(root_ / "work");
  write_file(root_ / "enter",
             fmt::format("cd {} && exec sh -c \"$1\"\n", shell_word((root_ / "work").string())));
}

Workspace::~Workspace() {
  std::error_code ignored;
  std::filesystem::remove_all(root_, ignored);
}

std::filesystem::path Workspace::write(std::string_view name, const std::string& text) const {
  std::filesystem::path path = root_ / "work" / name;
  write_file(path, text);
  return path;
}

void Workspace::confine(std::vector<std::filesystem::path> readable,
                        std::vector<std::filesystem::path> hidden) const {
  if (std::count(readable.begin(), readable.end(), root_.parent_path()) == 0)
    hidden.push_back(root_.parent_path());
  const Confinement confinement{root_ / "work", std::move(readable), std::move(hidden)};
  write_file(root_ / "filter", socket_filter());
  // A cache that solutions shared would show one's code to the next.
  write_file(root_ / "enter", fmt::format("export XDG_CACHE_HOME={0} GOCACHE={0} CCACHE_DISABLE=1\n"
                                          "exec {1}/bin/sh -c \"$1\"\n",
                                          shell_word((confinement.own / "cache").string()),
                                          confinement.prefix(root_ / "filter")));
}

std::string Workspace::command(const std::string& script) const {
  return fmt::format("set -- {}; . {}", shell_word("export TMPDIR=\"$PWD\"; " + script),
                     shell_word((root_ / "enter").string()));
}

Workspace::Finished Workspace::run(const std::string& script, const Progress& progress) const {
  constexpr double kLongestSeconds = 300;
  constexpr std::size_t kKeptBytes = 1U << 16U;
  std::string no_input;
  std::string no_errors;
  Finished finished;
  ChildProcess child("exec 2>&1 </dev/null; " + command(script), no_errors, Inherits::nothing);
  for (const Stopwatch stopwatch; child.exchange(no_input, finished.output, 0.05);) {
    finished.output.resize(std::min(finished.output.size(), kKeptBytes));
    if (progress) progress(0);
    if (stopwatch.seconds() > kLongestSeconds) return finished;
  }
  // Having closed its output, a command that is slow to go has not overrun.
  finished.ending = child.ending();
  if (finished.ending.kind == ExitStatus::Kind::running)
    finished.ending.kind = ExitStatus::Kind::unknown;
  return finished;
}

void require_confinement() {
  const Workspace workspace;
  workspace.confine({}, {});
  const Workspace::Finished tried = workspace.run("echo confined");
  if (tried.output.ends_with("confined\n")) return;
  throw BadInput(fmt::format(
      "solutions cannot be confined here, because {}. To run them with all your permissions "
      "instead, give `unconfined`",
      tried.ending.is_not_found()
          ? "the program bwrap is missing; install the package bubblewrap"
          : fmt::format("bubblewrap fails ({})", tried.output.substr(0, tried.output.find('\n')))));
}

}  // namespace knightwalk::subjects_detail
