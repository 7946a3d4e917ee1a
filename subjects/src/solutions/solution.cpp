#include "knightwalk/subjects/solution.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <boost/algorithm/string/replace.hpp>
#include <charconv>
#include <cstdlib>
#include <filesystem>
#include <memory>
#include <set>
#include <sstream>
#include <string>
#include <system_error>

#include "knightwalk/base/character_reader.hpp"
#include "knightwalk/base/files.hpp"
#include "knightwalk/base/text.hpp"
#include "subjects/src/outside/program.hpp"
#include "subjects/src/solutions/languages.hpp"
#include "subjects/src/solutions/workspace.hpp"

namespace knightwalk {

using namespace subjects_detail;

namespace {

/// The program that is made of a solution.
class SolutionBuild {
 public:
  /// The canonical paths of all solutions that are checked together.
  using Peers = std::shared_ptr<const std::set<std::filesystem::path>>;

  /// Throws BadInput if the file cannot be read.
  SolutionBuild(const std::filesystem::path& path, const Language& language,
                SolutionOptions options, Peers peers);

  /// Builds it, the first time. Throws a SolverError for `problem` if that fails.
  void require_built(const Case& problem, const Progress& progress);
  /// For a shell.
  [[nodiscard]] std::string command() const;

 private:
  /// Returns the folders of the toolchain's programs, as the beginning of a PATH.
  [[nodiscard]] std::string confine(const Progress& progress) const;

  std::filesystem::path path_;
  const Language* language_;
  SolutionOptions options_;
  Peers peers_;
  std::string source_;
  Workspace workspace_;
  bool is_built_ = false;
};

constexpr std::size_t kMostSourceBytes = 1U << 22U;

std::string source_in(const std::filesystem::path& path) {
  std::string source;
  with_file(path, "solution", "save it as text",
            [&](std::streambuf& bytes) { source = read_text(bytes, kMostSourceBytes); });
  // Code that is copied from a web page has these in place of spaces.
  return boost::replace_all_copy(source, "\u00A0", " ");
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

std::string known_languages() {
  std::vector<std::string> names;
  for (const Language& language : languages())
    names.push_back(fmt::format("{} ({})", language.name, language.extensions.front()));
  return alternatives({names.begin(), names.end()});
}

void require_sound(const SolutionOptions& options) {
  constexpr auto kLetters = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ_0123456789";
  if (options.function.find_first_not_of(kLetters) != std::string::npos) {
    throw BadInput(fmt::format("{} is no name of a function; give the bare name, such as chance",
                               in_quotes(options.function)));
  }
  std::vector<std::string> asked = split(options.ask, " ");
  const auto is_integer = [](const std::string& word) {
    int number = 0;
    const auto [end, error] = std::from_chars(word.data(), word.data() + word.size(), number);
    return error == std::errc() && end == word.data() + word.size();
  };
  std::ranges::replace_if(asked, is_integer, "{k}");
  const std::vector<std::string> usual = split(SolutionOptions().ask, " ");
  if (!std::is_permutation(asked.begin(), asked.end(), usual.begin(), usual.end()))
    throw BadInput(
        "for a solution, `ask` is only the order of the four arguments, as in '{n} {row} {col} "
        "{k}'");
}

/// The function has no way to learn of anything else.
void require_four_numbers(const Cases& cases, const CaseTemplate& question) {
  for (const Model& model : cases.outline().models) {
    if (model.middle().coordinates() != 2 || model.sampling())
      throw BadInput(
          "a solution takes (n, k, row, col), which cannot tell of a chain, a third dimension or "
          "random traps; use `solver` or `answers`");
  }
  if (cases.has_rectangles())
    throw BadInput(
        "a solution takes (n, k, row, col), which cannot tell of a rectangle; give square boards, "
        "or use `solver`");
  if (cases.outline().steps.has_ever() && question.has(CaseTemplate::Part::k))
    throw BadInput(
        "a solution's k is a whole number, and cannot be inf; give finite `steps`, or a number "
        "that "
        "stands for ever, as in `ask` '{n} -1 {row} {col}'");
}

Solver solver_of(const std::filesystem::path& path, const SolutionOptions& options,
                 const SolutionBuild::Peers& peers, const std::vector<std::string>& warnings) {
  const Language* const language = language_of(path);
  if (language == nullptr) {
    throw BadInput(
        std::filesystem::exists(path)
            ? fmt::format("the solution {} is not in {}; make a program of it, and use `solver`",
                          in_quotes(path.string()), known_languages())
            : fmt::format("there is no solution {}; check the path", in_quotes(path.string())));
  }
  const auto build = std::make_shared<SolutionBuild>(path, *language, options, peers);
  const auto program =
      std::make_shared<Program>(Program::Role::solver, "solution", options.ask, options.timeout);
  program->in_command = CaseTemplate(build->command(), CaseTemplate::Kind::text, false);
  program->is_driver = true;
  program->notes->warnings = warnings;
  Settings arguments = program->arguments;
  arguments.front() = {"solution", path.string()};
  if (!options.function.empty()) arguments.push_back({"function", options.function});
  if (options.unconfined) arguments.push_back({"unconfined"});

  Solver::Stateful parts = asking(program, [build](const Batch& batch, const Progress& progress) {
    build->require_built(batch.problem(0, 0), progress);
  });
  parts.admit = [program, admit = parts.admit](const Cases& cases) {
    require_four_numbers(cases, program->in_line);
    admit(cases);
  };
  return {"the solution " + in_quotes(path.string()), parts, arguments,
          SolutionSpec{path.string()}};
}

void add_folder(const std::filesystem::path& folder, std::vector<std::filesystem::path>& solutions,
                std::vector<std::string>& warnings) {
  const std::vector<std::filesystem::path> files = files_in(folder);
  std::vector<std::filesystem::path> others;
  for (const std::filesystem::path& file : files)
    (language_of(file) != nullptr ? solutions : others).push_back(file);
  if (others.size() == files.size())
    throw BadInput(fmt::format("the folder {} has no file in {}; check the path",
                               in_quotes(folder.string()), known_languages()));
  if (others.empty()) return;
  warnings.push_back(fmt::format("{} in no language that is known here, such as {}, went unchecked",
                                 counted(others.size(), "file"),
                                 in_quotes(others.front().string())));
}

}  // namespace

std::vector<Solver> solution_solvers(const std::vector<std::filesystem::path>& paths,
                                     const SolutionOptions& options) {
  require_sound(options);
  std::vector<std::filesystem::path> files;
  std::vector<std::string> warnings;
  for (const std::filesystem::path& path : paths) {
    if (std::error_code ignored; std::filesystem::is_directory(path, ignored)) {
      add_folder(path, files, warnings);
    } else {
      files.push_back(path);
    }
  }
  const auto peers = std::make_shared<std::set<std::filesystem::path>>();
  std::set<std::filesystem::path> seen;
  std::vector<Solver> solvers;
  for (const std::filesystem::path& file : files) {
    if (!seen.insert(file.lexically_normal()).second) continue;
    solvers.push_back(solver_of(file, options, peers, warnings));
    peers->insert(std::filesystem::canonical(file));
  }
  if (!options.unconfined) require_confinement();
  return solvers;
}

Solver solution_solver(const std::filesystem::path& path, const SolutionOptions& options) {
  if (std::error_code ignored; std::filesystem::is_directory(path, ignored))
    throw BadInput(
        fmt::format("{} is a folder; give it to solution_solvers()", in_quotes(path.string())));
  return solution_solvers({path}, options).front();
}

}  // namespace knightwalk
