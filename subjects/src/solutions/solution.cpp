#include "knightwalk/subjects/solution.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "knightwalk/base/files.hpp"
#include "knightwalk/base/named.hpp"
#include "subjects/src/outside/program.hpp"
#include "subjects/src/solutions/solution_build.hpp"

namespace knightwalk {

using namespace subjects_detail;

namespace {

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
  const std::vector<std::string> asked = split(options.ask, " ");
  const std::vector<std::string> usual = split(SolutionOptions().ask, " ");
  if (!std::is_permutation(asked.begin(), asked.end(), usual.begin(), usual.end()))
    throw BadInput(
        "for a solution, `ask` is only the order of the four arguments, as in '{n} {row} {col} "
        "{k}'");
}

/// The function has no way to learn of anything else.
void require_four_numbers(const Cases& cases) {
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
  parts.admit = [admit = parts.admit](const Cases& cases) {
    require_four_numbers(cases);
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
