#include "knightwalk/subjects/solution.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <unistd.h>

#include <algorithm>
#include <boost/algorithm/string/replace.hpp>
#include <charconv>
#include <cstdlib>
#include <filesystem>
#include <limits>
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

/// What all the solutions of a run are asked.
struct Assignment {
  /// Throws BadInput for options that make no sense.
  Assignment(Program::Role given_role, SolutionOptions given);

  Program::Role role;
  SolutionOptions options;
  /// The names that the function may have, with the usual one first.
  std::vector<std::string> names;
  std::vector<std::string> arguments;
  /// The canonical paths of the solutions.
  std::set<std::filesystem::path> peers;
};

/// The program that is made of a solution.
class SolutionBuild {
 public:
  /// Throws BadInput if the file cannot be read.
  SolutionBuild(const std::filesystem::path& path, const Language& language,
                std::shared_ptr<const Assignment> assignment);

  /// Builds it, the first time. Throws a SolverError for `problem` if that fails.
  void require_built(const Case& problem, const Progress& progress);
  /// For a shell.
  [[nodiscard]] std::string command() const;

 private:
  /// Returns the folders of the toolchain's programs, as the beginning of a PATH.
  [[nodiscard]] std::string confine(const Progress& progress) const;

  std::filesystem::path path_;
  const Language* language_;
  std::shared_ptr<const Assignment> assignment_;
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
                             std::shared_ptr<const Assignment> assignment)
    : path_(path),
      language_(&language),
      assignment_(std::move(assignment)),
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
  for (const std::filesystem::path& peer : assignment_->peers) {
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
  const std::vector<std::string>& names = assignment_->names;
  // A driver passes a time as a double, and anything else as an int.
  std::vector<std::string> arguments = assignment_->arguments;
  for (std::string& word : arguments) {
    if (const Constant* const constant = constant_in(word, assignment_->options.constants))
      word = constant->is_real ? "{t}" : "{k}";
  }
  const std::optional<DrivenSource> files = with_driver(source_, *language_, names, arguments);
  if (!files)
    throw fault(
        fmt::format("has no function {}; name the one that it has with `function`", names.front()));
  // The toolchain is asked outside the confinement, and so before any of the solution is there.
  const std::string search_path = assignment_->options.unconfined ? "" : confine(progress);
  workspace_.write("settings",
                   fmt::format("export FOLDER={} PATH={}\"$PATH\"\n",
                               shell_word(folder_of(path_).string()), shell_word(search_path)));
  workspace_.write(language_->driver, files->driver);
  workspace_.write("solution" + std::string(language_->extensions.front()), files->source);
  const Workspace::Finished built =
      workspace_.run(fmt::format(". ./settings; {}", language_->build), progress);
  if (built.ending.kind == ExitStatus::Kind::running)
    throw fault(
        fmt::format("was not compiled after five minutes; compile it yourself, and use `{}`",
                    Program::noun_of(assignment_->role)));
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

bool is_int(const std::string& word) {
  int number = 0;
  const auto [end, error] = std::from_chars(word.data(), word.data() + word.size(), number);
  return error == std::errc() && end == word.data() + word.size();
}

Assignment::Assignment(Program::Role given_role, SolutionOptions given)
    : role(given_role),
      options(std::move(given)),
      names{"knightProbability", "knight_probability", "KnightProbability"},
      arguments(
          words_of_template(options.ask.empty() ? Program::usual_ask(role) : options.ask, ",")) {
  constexpr auto kLetters = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ_0123456789";
  if (options.function.find_first_not_of(kLetters) != std::string::npos) {
    throw BadInput(fmt::format("{} is no name of a function; give the bare name, such as chance",
                               in_quotes(options.function)));
  }
  if (role == Program::Role::simulator) names.insert(names.begin(), {"simulate", "Simulate"});
  if (!options.function.empty()) names = {options.function};
  const auto is_numeric = [](const std::string& word) {
    return is_int(word) || (word.starts_with('{') && word.find('}') == word.size() - 1 &&
                            word != "{moves}" && word != "{offsets}");
  };
  if (arguments.size() - 1 >= kMostArguments || !std::ranges::all_of(arguments, is_numeric))
    throw BadInput(fmt::format(
        "for a solution, `ask` lists 1 to {} arguments, each a whole number or a placeholder for "
        "one, as in '{{row}} {{col}} {{k}}'",
        kMostArguments));
}

void require_whole_numbers(const Cases& cases, const CaseTemplate& question) {
  for (const Grid& grid : cases.grids()) {
    if (grid.steps.has_ever() && question.has(CaseTemplate::Part::k))
      throw BadInput(
          "a solution's k is a whole number, and cannot be inf; give finite `steps`, or in `ask` "
          "leave out {k} or put a number that stands for ever in its place, as in " +
          in_quotes(boost::replace_all_copy(question.text(), "{k}", "-1")));
    if (grid.steps.has_ever() && question.has(CaseTemplate::Part::t))
      throw BadInput(
          "a solution's t cannot be inf; give a finite `until`, or in `ask` leave out {t}");
    if (!question.has(CaseTemplate::Part::start)) continue;
    for (const Model& model : grid.models) {
      const StartList starts(model, grid.starts);
      for (const Start& start : starts.part(0, starts.size())) {
        if (is_int(model.start_text(start))) continue;
        throw BadInput(fmt::format(
            "a solution takes whole numbers, and the start {} is none; in `ask`, a cell is {{row}} "
            "{{col}}, and {{row}} is also a state's place in its chain, from 0",
            in_quotes(model.start_text(start))));
      }
    }
  }
}

/// A solution, and the program that it becomes once it is built.
struct Solution {
  std::string path;
  std::shared_ptr<SolutionBuild> build;
  std::shared_ptr<const Program> program;

  [[nodiscard]] std::string name() const { return "the solution " + in_quotes(path); }
};

Solution solution_of(const std::filesystem::path& path,
                     const std::shared_ptr<const Assignment>& assignment,
                     const std::vector<std::string>& warnings) {
  const Language* const language = language_of(path);
  if (language == nullptr) {
    throw BadInput(
        std::filesystem::exists(path)
            ? fmt::format("the solution {} is not in {}; make a program of it, and use `{}`",
                          in_quotes(path.string()), known_languages(),
                          Program::noun_of(assignment->role))
            : fmt::format("there is no solution {}; check the path", in_quotes(path.string())));
  }
  const SolutionOptions& options = assignment->options;
  const auto build = std::make_shared<SolutionBuild>(path, *language, assignment);
  const auto program = std::make_shared<Program>(
      assignment->role, "solution", fmt::to_string(fmt::join(assignment->arguments, " ")),
      options.timeout, options.constants);
  program->in_command = CaseTemplate(build->command(), CaseTemplate::Kind::text, false);
  program->is_driver = true;
  program->notes->warnings = warnings;
  Settings& arguments = program->arguments;
  arguments.front() = {"solution", path.string()};
  if (!options.function.empty()) arguments.push_back({"function", options.function});
  if (options.unconfined) arguments.push_back({"unconfined"});
  return {path.string(), build, program};
}

Solver solver_of(const Solution& solution) {
  Solver::Stateful parts = asking(
      solution.program, [build = solution.build](const Batch& batch, const Progress& progress) {
        build->require_built(batch.problem(0, 0), progress);
      });
  parts.admit = [program = solution.program, admit = parts.admit](const Cases& cases) {
    admit(cases);
    require_whole_numbers(cases, program->in_line);
  };
  return {solution.name(), parts, solution.program->arguments, SolutionSpec{solution.path}};
}

Simulator simulator_of(const Solution& solution, std::optional<ReplyKind> reply) {
  Simulator::Parts parts =
      simulating(solution.program, reply, [solution](const Cases& cases, const RunRequest& first) {
        require_whole_numbers(cases, solution.program->in_line);
        if (first.walks > std::numeric_limits<int>::max())
          throw BadInput("a solution gets its walks as an int; give `walks` of at most 2e9");
        solution.build->require_built(first.problem, {});
      });
  parts.name = solution.name();
  parts.label = solution.path;
  return Simulator(std::move(parts));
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

std::vector<Solution> solutions_in(const std::vector<std::filesystem::path>& paths,
                                   Program::Role role, const SolutionOptions& options) {
  const auto assignment = std::make_shared<Assignment>(role, options);
  std::vector<std::filesystem::path> files;
  std::vector<std::string> warnings;
  for (const std::filesystem::path& path : paths) {
    if (std::error_code ignored; std::filesystem::is_directory(path, ignored)) {
      add_folder(path, files, warnings);
    } else {
      files.push_back(path);
    }
  }
  std::set<std::filesystem::path> seen;
  std::vector<Solution> solutions;
  for (const std::filesystem::path& file : files) {
    if (!seen.insert(file.lexically_normal()).second) continue;
    solutions.push_back(solution_of(file, assignment, warnings));
    assignment->peers.insert(std::filesystem::canonical(file));
  }
  if (!options.unconfined) require_confinement();
  return solutions;
}

}  // namespace

std::vector<Solver> solution_solvers(const std::vector<std::filesystem::path>& paths,
                                     const SolutionOptions& options) {
  std::vector<Solver> solvers;
  for (const Solution& solution : solutions_in(paths, Program::Role::solver, options))
    solvers.push_back(solver_of(solution));
  return solvers;
}

std::vector<Simulator> solution_simulators(const std::vector<std::filesystem::path>& paths,
                                           const SolutionOptions& options,
                                           std::optional<ReplyKind> reply) {
  std::vector<Simulator> simulators;
  for (const Solution& solution : solutions_in(paths, Program::Role::simulator, options))
    simulators.push_back(simulator_of(solution, reply));
  return simulators;
}

Solver solution_solver(const std::filesystem::path& path, const SolutionOptions& options) {
  if (std::error_code ignored; std::filesystem::is_directory(path, ignored))
    throw BadInput(
        fmt::format("{} is a folder; give it to solution_solvers()", in_quotes(path.string())));
  return solution_solvers({path}, options).front();
}

}  // namespace knightwalk
