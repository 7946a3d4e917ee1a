// A program that is started for each chain.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <cmath>
#include <fstream>
#include <sstream>

#include "knightwalk/base/parse_number.hpp"
#include "knightwalk/base/stopwatch.hpp"
#include "knightwalk/subjects/chain_solver.hpp"
#include "knightwalk/subjects/replies.hpp"
#include "subjects/src/answers/formats.hpp"
#include "subjects/src/outside/child_process.hpp"
#include "subjects/src/solutions/workspace.hpp"

namespace knightwalk {

using namespace subjects_detail;

namespace {

/// With the exact decimals, so that the rows also sum to 1 for a solver that reads fractions.
std::string matrix_market(const DenseChain& chain) {
  std::vector<std::string> entries;
  for (State from = 0; from < chain.states(); ++from) {
    for (State to = 0; to < chain.states(); ++to) {
      if (const double chance = chain.matrix[from][to]; chance > 0)
        entries.push_back(fmt::format("{} {} {:.{}g}", from + 1, to + 1, chance, kChanceBits));
    }
  }
  return fmt::format("%%MatrixMarket matrix coordinate real general\n{0} {0} {1}\n{2}\n",
                     chain.states(), entries.size(), fmt::join(entries, "\n"));
}

/// In a command, ${k} is the shell's.
std::string filled(std::string command, std::string_view placeholder, const std::string& value) {
  for (std::size_t at = command.size(); at-- > 0;) {
    if (command.compare(at, placeholder.size(), placeholder) == 0 &&
        (at == 0 || command[at - 1] != '$'))
      command.replace(at, placeholder.size(), shell_word(value));
  }
  return command;
}

/// Throws std::invalid_argument if the output is not understood.
ChainReply vector_in(const std::string& output, const Case& problem) {
  if (folded(output).empty()) return {};
  const std::size_t states = problem.model.start_count();
  std::vector<std::optional<Probability>> values(states);
  const auto take = [&](const Record& record, std::int64_t /*line*/) {
    const std::optional<std::uint64_t> state = whole_number_in(record[Role::start]);
    if (state >= states || !state || values[*state])
      throw BadInput(fmt::format("each state from 0 to {} needs one value", states - 1));
    if (!(values[*state] = value_in(record[Role::answer], problem.quantity())))
      throw BadInput(in_quotes(record[Role::answer]) + " is no number");
  };
  std::stringbuf bytes(output);
  Lines lines(bytes);
  try {
    read_any_text(lines, {FileKind::answers, take, [](auto, auto) {}, &problem.model});
  } catch (const WrongLength& error) {
    return {std::vector<Probability>(error.values)};
  }
  ChainReply reply;
  for (const std::optional<Probability>& value : values) {
    if (value) reply.values.push_back(*value);
  }
  if (reply.values.empty()) throw BadInput("it holds no value");
  return reply;
}

ChainReply ask_program(const std::string& command, const DenseChain& chain,
                       const Question& question, double seconds) {
  constexpr std::size_t kMostBytes = 1U << 20U;
  constexpr double kWait = 0.05;
  const Workspace folder;
  const std::string matrix = matrix_market(chain);
  const std::string path = folder.write("chain.mtx", matrix);
  std::string line = filled(command, "{k}", to_string(question.horizon));
  line = filled(line, "{target}", fmt::to_string(fmt::join(chain.targets, ",")));

  std::string errors;
  std::string no_input;
  std::string output;
  ChildProcess child(filled(line, "{chain}", path), errors, Inherits::descriptors);
  child.close_input();
  for (bool is_open = true; is_open && output.size() <= kMostBytes;) {
    if (seconds <= 0) return {{}, ChainFault::hang, "", errors};
    const Stopwatch lap;
    is_open = child.exchange(no_input, output, kWait);
    // A long lap means that this process was suspended.
    seconds -= std::min(lap.seconds(), 2 * kWait);
  }
  const ExitStatus ending = child.ending();
  const Case problem{chain.chain(), Start::state(0), question};
  if (ending.is_not_found() || ending.is_not_executable())
    throw SolverError("its command cannot be started; check the program's name", problem, errors);
  if (ending.is_failure()) return {{}, ChainFault::crash, ending.text(), errors};
  try {
    if (output.size() > kMostBytes) throw BadInput("it has over a megabyte");
    ChainReply reply = vector_in(output, problem);
    if (std::string(std::istreambuf_iterator(std::ifstream(path).rdbuf()), {}) != matrix)
      reply = {reply.values, ChainFault::changed_matrix, "changed the file of its matrix"};
    reply.errors = errors;
    return reply;
  } catch (const std::invalid_argument& error) {
    throw SolverError(fmt::format("its output {} cannot be read: {}. Print one value for each "
                                  "state, and all else on standard error",
                                  in_quotes(output), error.what()),
                      problem, errors, SolverError::Cause::unreadable);
  }
}

}  // namespace

ChainSolver outside_chain_solver(const std::string& command) {
  const auto has = [&](std::string_view placeholder) {
    return filled(command, placeholder, "") != command;
  };
  if (!has("{chain}") || !has("{target}")) {
    throw BadInput(fmt::format(
        "{} is not told the chain; add {{chain}} for its file, and {{target}} for its targets",
        in_quotes(command)));
  }
  ChainSolver solver(command, std::bind_front(ask_program, command));
  solver.takes_steps = has("{k}");
  solver.replay = [command](Settings settings) {
    settings.push_back({"solver", command});
    return "knightwalk check " + shell_words(settings);
  };
  return solver;
}

}  // namespace knightwalk
