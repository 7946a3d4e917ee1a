// Python's values become a Request, and its Result becomes Python's values.
#include <pybind11/pybind11.h>
#include <pybind11/stl.h>

#include <cmath>
#include <cstring>

#include "knightwalk/knightwalk.hpp"
#include "knightwalk/model/chain_builder.hpp"
#include "python/src/functions.hpp"

namespace knightwalk::python_detail {
namespace {

namespace py = pybind11;

/// "trap_chance", or "steps='inf'".
std::string as_keyword(const Setting& setting) {
  return setting.name + (setting.value ? "='" + *setting.value + "'" : "");
}

/// A path, or a program's output, may be no UTF-8.
py::str str_of(std::string_view text) {
  return py::reinterpret_steal<py::str>(
      PyUnicode_DecodeUTF8(text.data(), static_cast<Py_ssize_t>(text.size()), "replace"));
}

py::str message_of(std::string_view text) { return str_of(spelled(text, as_keyword)); }

/// Lets other threads run meanwhile, and the library's own call Python's functions.
template <class Work>
auto unlocked(const Work& work) {
  const py::gil_scoped_release released;
  return work();
}

// Arrays cross as bytes, which ties the module to no version of NumPy.
template <class Item>
std::vector<Item> items_in(std::string_view bytes) {
  std::vector<Item> items(bytes.size() / sizeof(Item));
  if (!items.empty()) std::memcpy(items.data(), bytes.data(), items.size() * sizeof(Item));
  return items;
}

template <class Item>
py::bytes bytes_of(const std::vector<Item>& items) {
  if constexpr (std::same_as<Item, bool>) {
    return bytes_of(std::vector<char>(items.begin(), items.end()));
  } else {
    return {reinterpret_cast<const char*>(items.data()),  // NOLINT(*-reinterpret-cast)
            items.size() * sizeof(Item)};
  }
}

/// It takes what plain() in _keywords.py returns.
Input input_of(py::handle value) {
  if (py::isinstance<py::bool_>(value)) return value.cast<bool>();
  if (py::isinstance<py::float_>(value)) return value.cast<double>();
  if (py::isinstance<py::bytes>(value)) return value.cast<std::string>();
  if (py::isinstance<py::int_>(value))
    return value < py::int_(0) ? Input(value.cast<std::int64_t>()) : value.cast<std::uint64_t>();
  if (py::isinstance<Result>(value)) return value.cast<Result>();
  if (!py::isinstance<py::list>(value)) return value.cast<Input>();
  Input::List items;
  for (const py::handle item : value) items.push_back(input_of(item));
  return items;
}

/// `blocked` has a byte for each cell, or is empty.
Input board_of(const py::list& sides, std::string_view blocked) {
  std::string size = input_of(sides).text().value_or("");
  std::ranges::replace(size, ',', 'x');
  const Board board = parse_board(size);
  return blocked.empty() ? board
                         : board.with_mask(std::vector<bool>(blocked.begin(), blocked.end()));
}

std::vector<std::vector<int>> shapes_of(py::handle sizes) {
  std::vector<std::vector<int>> shapes;
  for (const Board& board : parse_boards(input_of(sizes).text().value_or(""))) {
    shapes.push_back({board.rows(), board.cols(), board.layers()});
    shapes.back().resize(board.dimensions());
  }
  return shapes;
}

std::optional<Entries> entries_named(const std::optional<std::string>& name) {
  return name ? std::optional(value_named(kEntries, *name, "kind of entries")) : std::nullopt;
}

/// From each transition's two states and its number.
Input chain_of(std::string_view from, std::string_view to, std::string_view numbers, State states,
               const std::optional<std::string>& entries) {
  const auto sources = items_in<State>(from);
  const auto successors = items_in<State>(to);
  const auto weights = items_in<double>(numbers);
  ChainBuilder builder;
  builder.reserve(weights.size());
  for (std::size_t i = 0; i < weights.size(); ++i)
    builder.add(sources.at(i), successors.at(i), weights[i]);
  if (states > kMaxStates || builder.states_seen() > states)
    throw BadInput("a chain's states must lie below " + grouped(kMaxStates) + "; renumber them");
  return Chain(std::move(builder).infer(states, Source::matrix, entries_named(entries)));
}

Input named_chain_of(std::vector<std::string> from, std::vector<std::string> to,
                     std::string_view numbers, const std::optional<std::string>& entries) {
  std::vector<Chain::Transition> transitions;
  for (const double weight : items_in<double>(numbers)) {
    const std::size_t i = transitions.size();
    transitions.push_back({std::move(from.at(i)), std::move(to.at(i)), weight});
  }
  return Chain::from_transitions(transitions, entries_named(entries));
}

/// With the state of each row, which is not its label if the index only counts the rows.
std::pair<Input, std::vector<std::string>> aligned_chain_of(
    const std::vector<std::string>& rows, std::vector<std::string> columns,
    std::string_view numbers, const std::optional<std::string>& entries) {
  const Chain chain =
      aligned_chain(rows, std::move(columns), items_in<double>(numbers), entries_named(entries));
  const bool has_own_rows = std::ranges::all_of(rows, [&](const std::string& row) {
    const std::optional<State> state = chain.find_state(row);
    return state && chain.name_of(*state) == row;
  });
  return {chain, has_own_rows ? rows : std::vector(chain.names().begin(), chain.names().end())};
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

/// For each keyword of a command: its help, its default, and whether it is a switch.
py::dict keywords_of(const std::string& command) {
  py::dict keywords;
  for (const OptionGroup& group : command_named(command).groups) {
    for (const Option& option : group.options) {
      for (const std::string& name : {option.name, option.alias}) {
        // A result is written in a format by save().
        if (name.empty() || name == "format") continue;
        keywords[name.c_str()] =
            py::make_tuple(message_of(option.help), message_of(option.usual), option.takes.empty());
      }
    }
  }
  return keywords;
}

/// The result and the warnings. `in_words` gives the call that repeats it, from its seed.
py::tuple run_command(const std::string& command, const py::list& operands,
                      const std::vector<std::pair<std::string, py::object>>& options,
                      py::handle in_words, py::handle show) {
  Request request{command};
  for (const py::handle operand : operands) request.operands.push_back(input_of(operand));
  for (const auto& [name, value] : options) request.options.push_back({name, input_of(value)});
  request = with_fixed_seed(std::move(request));
  const auto seed = std::ranges::find(request.options, "seed", &Request::Argument::name);
  const py::str call =
      in_words(seed != request.options.end() ? str_of(seed->value.text().value_or("")) : py::str());

  std::vector<std::string> warnings;
  Host host;
  host.progress = interruptible(show);
  host.warn = [&](const std::string& text) { warnings.push_back(text); };
  host.reproduction = call;
  while_waiting() = [heed = interruptible(Py_None)] { heed(0); };
  const Result result = unlocked([&] { return run(request, host); });
  py::list messages;
  for (const std::string& warning : warnings) messages.append(message_of(warning));
  return py::make_tuple(result, messages);
}

/// Counts and probabilities are text, as in JSON.
py::object object_of(const Value& value) {
  using enum Value::Kind;
  if (value.is_empty()) return py::none();
  if (value.kind() == truth) return py::bool_(value.whole() != 0);
  if (value.kind() == integer) return py::int_(value.whole());
  if (value.kind() == real && std::isfinite(value.number().to_double()))
    return py::float_(value.number().to_double());
  if (value.kind() < list) return str_of(value.text());
  py::list items;
  py::dict members;
  for (const auto& [name, member] : value.members()) {
    if (value.kind() != object) {
      items.append(object_of(member));
    } else if (member.kind() != missing) {
      members[name.c_str()] = object_of(member);
    }
  }
  return value.kind() == object ? py::object(members) : items;
}

/// The visitor of a column. It gives NumPy's name for the type, and the values. A real that no
/// float can hold is NaN, and the logarithms of all the reals then follow.
struct ArrayOfColumn {
  py::tuple operator()(std::monostate /*none*/) const { return py::make_tuple("", py::bytes()); }
  py::tuple operator()(const std::vector<bool>& truths) const {
    return py::make_tuple("bool", bytes_of(truths));
  }
  py::tuple operator()(const std::vector<std::int64_t>& wholes) const {
    return py::make_tuple("int64", bytes_of(wholes));
  }
  py::tuple operator()(const std::vector<std::string>& texts) const {
    py::list all;
    for (const std::string& text : texts) all.append(str_of(text));
    return py::make_tuple("object", all);
  }
  py::tuple operator()(const std::vector<Probability>& numbers) const {
    const auto fits = [](Probability one) { return one.exponent() == 0 || one.fits_double(); };
    std::vector<double> reals;
    reals.reserve(numbers.size());
    for (const Probability number : numbers)
      reals.push_back(fits(number) ? number.to_double() : NAN);
    if (std::ranges::all_of(numbers, fits)) return py::make_tuple("float64", bytes_of(reals));
    std::vector<double> logarithms;
    logarithms.reserve(numbers.size());
    for (const Probability number : numbers)
      logarithms.push_back(
          Probability::scaled(std::abs(number.mantissa()), number.exponent()).log10());
    return py::make_tuple("float64", bytes_of(reals), bytes_of(logarithms));
  }
};

py::dict columns_of(const Result& result) {
  py::dict all;
  for (const ResultColumn& column : result.columns()) {
    all[column.name.c_str()] = py::make_tuple(bytes_of(column.lengths), bytes_of(column.is_missing),
                                              std::visit(ArrayOfColumn(), column.values));
  }
  return all;
}

void bind_result(py::module_& module) {
  py::class_<Result>(module, "Result")
      .def("is_sound", [](const Result& result) { return result.outcome() == Outcome::pass; })
      .def("text", [](const Result& result) { return str_of(result.text(as_keyword)); })
      .def("details", [](const Result& result) { return object_of(result.details(as_keyword)); })
      .def("columns", columns_of)
      .def("figures",
           [](const Result& result) {
             py::list pictures;
             for (const Figure& figure : unlocked([&] { return result.figures(); }))
               pictures.append(str_of(figure.svg));
             return pictures;
           })
      .def("formatted",
           [](const Result& result, const std::string& name) {
             const Format format = value_named(kFormats, name, "format");
             return py::bytes(unlocked([&] { return result.formatted(format); }));
           })
      .def("write_report",
           [](const Result& result, const std::string& folder) {
             unlocked([&] { result.write_report(ReportFolder(folder)); });
           })
      .def(py::pickle(
          [](const Result& result) {
            return py::bytes(unlocked([&] { return result.to_bytes(); }));
          },
          [](const py::bytes& bytes) { return Result::from_bytes(bytes); }));
}

/// Its mantissa and its power of two.
std::pair<double, std::int64_t> solved(int side, std::int64_t steps, int row, int col) {
  const py::gil_scoped_release released;
  const Batch batch = batch_of(Problem{Board(side), {}, {row, col}, steps});
  const Probability value =
      solve(batch, ExactMethod::automatic, interruptible(Py_None))[0].values[0];
  return {value.mantissa(), value.exponent()};
}

void set_error(const char* module, const char* kind, const std::exception& error) {
  PyErr_SetObject(py::module_::import(module).attr(kind).ptr(), message_of(error.what()).ptr());
}

// NOLINTNEXTLINE(performance-unnecessary-value-param): pybind11 fixes the signature.
void translate_errors(std::exception_ptr thrown) {
  try {
    std::rethrow_exception(std::move(thrown));
  } catch (const py::builtin_exception&) {
    throw;
  } catch (const TooExpensive& error) {
    set_error("knightwalk._errors", "TooExpensive", error);
  } catch (const std::invalid_argument& error) {
    set_error("knightwalk._errors", "BadInput", error);
  } catch (const SolverError& error) {
    set_error("knightwalk._errors", "SolverError", error);
  } catch (const std::runtime_error& error) {
    set_error("builtins", "OSError", error);
  }
}

void bind(py::module_& module) {
  py::register_local_exception_translator(translate_errors);
  module.attr("version") = version();
  const py::class_<Input> input(module, "Input");
  bind_result(module);
  module.def("board", board_of);
  module.def("shapes_of", shapes_of);
  module.def("chain", chain_of);
  module.def("named_chain", named_chain_of);
  module.def("aligned_chain", aligned_chain_of);
  module.def("table_columns", table_columns);
  module.def("contents", [](const std::string& bytes) { return Input(Input::Contents{bytes}); });
  module.def("steps", [](std::int64_t first, std::int64_t last, std::int64_t stride) {
    return Input(Input::Range{first, last, stride});
  });
  module.def("keyed", [](const std::string& key, py::handle values) {
    return Input(Input::Keyed{key, {input_of(values)}});
  });
  module.def("solver", function_solver);
  module.def("chain_solver", function_chain_solver);
  module.def("simulator", function_simulator);
  module.def("model", function_model);
  module.def("keywords_of", keywords_of);
  module.def("run", run_command);
  module.def("solved", solved);
}

}  // namespace
}  // namespace knightwalk::python_detail

PYBIND11_MODULE(_core, module) {  // NOLINT: the macro's own code.
  knightwalk::python_detail::bind(module);
}
