// The commands are those of the program, so that one seed gives the same numbers in both.
#include <pybind11/pybind11.h>
#include <pybind11/stl.h>

#include <cstring>
#include <sstream>

#include "cli/commands/table.hpp"
#include "knightwalk/base/limits.hpp"
#include "model/src/chains/formats.hpp"
#include "python/src/columns.hpp"
#include "python/src/functions.hpp"
#include "subjects/src/outside/child_process.hpp"

namespace knightwalk::python_detail {
namespace {

namespace py = pybind11;

template <class Value>
std::vector<Value> values_in(std::string_view bytes) {
  std::vector<Value> values(bytes.size() / sizeof(Value));
  if (!values.empty()) std::memcpy(values.data(), bytes.data(), values.size() * sizeof(Value));
  return values;
}

Board masked_board(const std::string& size, std::string_view blocked) {
  return parse_board(size).with_mask(std::vector<bool>(blocked.begin(), blocked.end()));
}

std::optional<Entries> entries_named(const std::optional<std::string>& name) {
  return name ? std::optional(value_named(kEntries, *name, "kind of entries")) : std::nullopt;
}

/// From each transition's two states and its number.
Board chain_board(std::string_view from, std::string_view to, std::string_view numbers,
                  State states, bool is_matrix, bool has_gaps,
                  const std::optional<std::string>& entries) {
  const auto sources = values_in<State>(from);
  const auto successors = values_in<State>(to);
  const auto weights = values_in<double>(numbers);
  ChainBuilder builder;
  builder.reserve(weights.size());
  for (std::size_t i = 0; i < weights.size(); ++i)
    builder.add(sources.at(i), successors.at(i), weights[i]);
  if (states > kMaxStates || builder.states_seen() > states)
    throw BadInput("a chain's states must lie below " + grouped(kMaxStates) + "; renumber them");
  const Source matrix = has_gaps ? Source::numbered_matrix : Source::matrix;
  const Source source = is_matrix ? matrix : Source::table;
  return Board::of(Chain(std::move(builder).infer(states, source, entries_named(entries))));
}

/// The places of from, to and the number, and what the numbers are.
std::optional<std::pair<std::array<std::size_t, 3>, std::optional<std::string_view>>> table_columns(
    const std::vector<std::string>& names, const std::optional<std::string>& entries) {
  const std::vector<std::string_view> views(names.begin(), names.end());
  const auto found = table_columns(views, entries_named(entries));
  if (!found) return std::nullopt;
  return std::pair(found->places, found->entries ? std::optional(name_in(kEntries, *found->entries))
                                                 : std::nullopt);
}

cli::Host host_for(const py::dict& objects) {
  cli::Host host;
  if (objects.contains("board")) host.board = objects["board"].cast<Board>();
  if (objects.contains("hazard")) host.hazards = objects["hazard"].cast<std::string>();
  if (objects.contains("solver")) {
    host.solver = [function = py::handle(objects["solver"].ptr())](const std::string& ask) {
      return function_solver(function, ask);
    };
  }
  if (objects.contains("simulator")) {
    host.simulator = [function = py::handle(objects["simulator"].ptr())](const std::string& ask) {
      return function_simulator(function, ask);
    };
  }
  return host;
}

py::tuple run(const std::vector<std::string>& words, const py::dict& objects, py::handle show) {
  std::vector<const char*> argv{"knightwalk"};
  for (const std::string& word : words) argv.push_back(word.c_str());
  cli::Host host = host_for(objects);
  py::list warnings;
  host.warn = [&](const std::string& message) {
    const py::gil_scoped_acquire lock;
    warnings.append(py::bytes(message));
  };
  std::ostringstream json;
  std::ostringstream remarks;
  Columns columns;
  Output output{.results = json,
                .remarks = remarks,
                .format = Format::json,
                .take_case = [&](std::span<const CaseField> fields) { columns.add(fields); }};
  const cli::ExitCode code = [&] {
    const py::gil_scoped_release unlocked;
    cli::Arguments arguments = cli::read_arguments(static_cast<int>(argv.size()), argv.data());
    if (arguments.command == nullptr) throw BadInput("no command is named; begin with one");
    if (arguments.has("--format")) output.take_case = nullptr;
    arguments.host = std::move(host);
    subjects_detail::while_waiting() = [heed = interruptible(Py_None)] { heed(0); };
    return cli::invoke(std::move(arguments), {}, output, interruptible(show));
  }();
  return py::make_tuple(static_cast<int>(code), py::bytes(json.str()), py::bytes(remarks.str()),
                        warnings, columns.release());
}

/// For each option of a command: its help, and whether it is a flag.
std::map<std::string, std::pair<std::string, bool>> options_of(const std::string& name) {
  std::map<std::string, std::pair<std::string, bool>> options;
  for (const cli::Command& command : cli::table()) {
    for (const cli::OptionGroup& group : command.groups) {
      for (const cli::Option& option : group.options) {
        if (command.name != name) continue;
        for (const std::string& spelling : split(option.names, ","))
          options[spelling] = {option.help, option.value.empty()};
      }
    }
  }
  return options;
}

Batch knight_case(int side, std::int64_t steps, int row, int col) {
  return batch_of({Board(side), {}, {row, col}, steps});
}

/// Its mantissa and its power of two.
std::pair<double, std::int64_t> solved(int side, std::int64_t steps, int row, int col) {
  const py::gil_scoped_release unlocked;
  const Probability value =
      solve(knight_case(side, steps, row, col), ExactMethod::automatic, interruptible(Py_None))[0]
          .values[0];
  return {value.mantissa(), value.exponent()};
}

void translate(const std::exception_ptr& thrown, const char* kind) {
  try {
    std::rethrow_exception(thrown);
  } catch (const std::exception& error) {
    const py::object made =
        py::module_::import("knightwalk._errors").attr("error_for")(kind, py::bytes(error.what()));
    PyErr_SetObject(made.get_type().ptr(), made.ptr());
  }
}

// NOLINTNEXTLINE(performance-unnecessary-value-param): pybind11 fixes the signature.
void translate_errors(std::exception_ptr thrown) {
  try {
    std::rethrow_exception(thrown);
  } catch (const py::builtin_exception&) {
    throw;
  } catch (const TooExpensive&) {
    translate(thrown, "TooExpensive");
  } catch (const std::invalid_argument&) {
    translate(thrown, "BadInput");
  } catch (const SolverError&) {
    translate(thrown, "SolverError");
  } catch (const std::runtime_error&) {
    translate(thrown, "OSError");
  }
}

}  // namespace
}  // namespace knightwalk::python_detail

PYBIND11_MODULE(_core, module) {  // NOLINT: the macro's own code.
  using namespace knightwalk::python_detail;
  pybind11::register_local_exception_translator(translate_errors);
  const pybind11::class_<knightwalk::Board> board(module, "Board");
  module.attr("version") = knightwalk::version();
  module.def("masked_board", masked_board);
  module.def("chain_board", chain_board);
  module.def("table_columns", table_columns);
  module.def("run", run);
  module.def("options_of", options_of);
  module.def("solved", solved);
}
