#include "python/src/functions.hpp"

#include <pybind11/stl.h>

#include <algorithm>
#include <cmath>

#include "knightwalk/base/stopwatch.hpp"
#include "knightwalk/base/text.hpp"
#include "knightwalk/model/generator.hpp"
#include "knightwalk/subjects/case_template.hpp"
#include "knightwalk/subjects/replies.hpp"

namespace knightwalk::python_detail {
namespace {

namespace py = pybind11;

/// A reference to a Python object that any thread may copy or drop, with or without the lock.
using Shared = AnyState;

Shared shared(py::object object) {
  return {object.release().ptr(), [](PyObject* held) {
            const py::gil_scoped_acquire lock;
            Py_DECREF(held);
          }};
}

py::handle object_in(const Shared& reference) {
  return static_cast<PyObject*>(const_cast<void*>(reference.get()));  // NOLINT(*-const-cast)
}

py::object argument_of(const std::string& word) {
  if (word == "inf") return py::float_(INFINITY);
  if (word.size() > 1 && word.front() == '-' &&
      word.find_first_not_of("0123456789", 1) == std::string::npos)
    return py::int_(std::stoll(word));
  if (word.find_first_not_of("0123456789,") != std::string::npos) return py::str(word);
  if (word.find(',') == std::string::npos) return py::int_(std::stoull(word));
  py::list cell;
  for (const std::string& number : split(word, ",")) cell.append(std::stoull(number));
  return py::tuple(cell);
}

constexpr auto kSpaces = " \t\n";

/// A cell is a tuple, a state its name or its number, and a mixture a dict of their chances.
py::object start_argument(const Model& model, const Start& start) {
  py::dict mixture;
  for (const Start::Part& part : start.parts())
    mixture[start_argument(model, part.start)] = part.chance;
  if (start.is_mixture()) return {mixture};
  const std::string name = model.start_text(start);
  if (start.coordinates() > 1) return argument_of(name);
  const bool is_number = name.size() < 19 && (name.size() == 1 || name.front() != '0') &&
                         name.find_first_not_of("0123456789") == std::string::npos;
  return is_number ? argument_of(name) : py::bytes(name).attr("decode")("utf-8", "replace");
}

/// The arguments of a function: one for each word of a template, but several for {offsets}.
class Arguments {
 public:
  Arguments(const auto& options, bool is_simulator, Shared own_start)
      : question(options.ask, CaseTemplate::Kind::line, is_simulator, options.constants),
        own_start_(std::move(own_start)) {
    for (const std::string& word : words_of_template(options.ask)) {
      const Constant* const constant = constant_in(word, options.constants);
      are_real_.push_back(constant != nullptr ? constant->is_real : word == "{t}");
      words_.emplace_back();
      if (word != "{start}")
        words_.back().emplace(word, CaseTemplate::Kind::line, is_simulator, options.constants);
    }
  }

  CaseTemplate question;

  /// It needs the interpreter's lock.
  [[nodiscard]] py::tuple of(const RunRequest& asked) const {
    const auto own = py::reinterpret_borrow<py::tuple>(object_in(own_start_));
    py::list all;
    for (const std::optional<CaseTemplate>& word : words_) {
      std::string text;
      if (word) word->append_to(text, asked);
      const bool is_real = are_real_[&word - words_.data()];
      for (const std::string& part : split(text, kSpaces))
        all.append(is_real ? py::float_(py::str(part)) : argument_of(part));
      if (word) continue;
      all.append(own.empty() ? start_argument(asked.problem.model, asked.problem.start)
                             : py::object(own[0]));
    }
    return {std::move(all)};
  }

 private:
  Shared own_start_;
  std::vector<bool> are_real_;
  /// Nothing for {start}, whose name may hold spaces.
  std::vector<std::optional<CaseTemplate>> words_;
};

Probability value_of(py::handle number, const Case& problem) {
  if (!py::isinstance<py::str>(number)) return number.cast<double>();
  return value_in(number.cast<std::string>(), problem.quantity()).value_or(std::nan(""));
}

Solver solver_of(const Shared& answer, const Arguments& arguments) {
  const Solver one_by_one([=](const Case& problem) {
    const py::gil_scoped_acquire lock;
    return value_of(object_in(answer)(arguments.of({problem})), problem);
  });
  return {"the solver",
          Solver::Stateful{
              [=](Solver::Upcoming upcoming) { return one_by_one.begin(std::move(upcoming)); },
              [=](const Cases& cases) { arguments.question.require_distinct(cases); }}};
}

Simulator simulator_of(const Shared& run, const Arguments& arguments,
                       std::optional<ReplyKind> kind) {
  using Part = CaseTemplate::Part;
  const std::string_view kind_name = kind ? name_in(kReplyKinds, *kind) : "";
  Simulator::Parts parts = Simulator::one_by_one("the simulator", [=](const RunRequest& asked) {
    const py::gil_scoped_acquire lock;
    const Case& problem = asked.problem;
    const py::tuple given = object_in(run)(arguments.of(asked), asked.walks,
                                           problem.quantity().is_total() ? "estimate" : kind_name);
    RunReply reply{value_of(given[1], problem)};
    if (!given[0].is_none()) reply = RunReply::of({asked.walks, given[0].cast<std::uint64_t>()});
    if (!given[2].is_none())
      reply.interval = {value_of(given[2], problem), value_of(given[3], problem)};
    if (reply.interval && (kind == ReplyKind::count || kind == ReplyKind::lost))
      reply.interval = as_probabilities(*reply.interval, asked.walks);
    return kind == ReplyKind::lost ? of_survivors(reply, asked.walks) : reply;
  });
  const CaseTemplate& question = arguments.question;
  parts.takes_rectangles = question.has(Part::rows) && question.has(Part::cols);
  parts.takes_walks = question.has(Part::walks);
  parts.takes_seed = question.has(Part::seed);
  parts.admit = [question, kind](const Cases& cases, std::optional<std::uint64_t> given,
                                 std::uint64_t usual) {
    question.require_distinct(cases);
    require_kind_of_reply(kind, cases.grids().front().quantity);
    if (!given && !question.has(Part::walks))
      throw BadInput("the function is not told its walks; say how many it takes with `walks`");
    return given.value_or(usual);
  };
  return Simulator(std::move(parts));
}

bool is_plain_row(py::handle row) {
  if (!py::isinstance<py::dict>(row)) return false;
  const auto weights = py::reinterpret_borrow<py::dict>(row);
  return std::all_of(weights.begin(), weights.end(), [](const auto& entry) {
    return py::isinstance<py::float_>(entry.second) || py::isinstance<py::int_>(entry.second);
  });
}

bool holds_for(const Shared& test, const AnyState& state) {
  return !object_in(test).is_none() && py::bool_(object_in(test)(object_in(state)));
}

GeneratorModel::Numbering new_numbering() {
  const py::gil_scoped_acquire lock;
  return [numbers = shared(py::dict())](const AnyState& state) {
    const py::gil_scoped_acquire relock;
    PyObject* const all = object_in(numbers).ptr();
    const py::int_ next(PyDict_Size(all));
    const py::handle number = PyDict_SetDefault(all, object_in(state).ptr(), next.ptr());
    if (!number) throw py::error_already_set();
    return number.cast<std::size_t>();
  };
}

}  // namespace

Input function_model(const std::string& name, py::object start, py::object successors,
                     py::object weights_in, py::object lost, py::object target, bool has_rates) {
  GeneratorModel::Parts parts{.name = name,
                              .start = shared(std::move(start)),
                              .successors = {},
                              .kind = {},
                              .new_numbering = new_numbering,
                              .has_targets = !target.is_none(),
                              .has_rates = has_rates,
                              .is_serial = true};
  parts.successors = [next = shared(std::move(successors)), tidy = shared(std::move(weights_in))](
                         const AnyState& state, std::vector<GeneratorModel::Successor>& row) {
    const py::gil_scoped_acquire lock;
    // Listing states may report no progress, and a function written in C heeds no signal.
    if (PyErr_CheckSignals() != 0) throw py::error_already_set();
    py::object found = object_in(next)(object_in(state));
    if (!is_plain_row(found)) found = object_in(tidy)(found, object_in(state));
    for (const auto& [successor, weight] : py::reinterpret_borrow<py::dict>(found)) {
      row.push_back({shared(py::reinterpret_borrow<py::object>(successor)),
                     py::float_(py::reinterpret_borrow<py::object>(weight))});
    }
  };
  parts.kind = [is_lost = shared(std::move(lost)),
                is_target = shared(std::move(target))](const AnyState& state) {
    const py::gil_scoped_acquire lock;
    if (holds_for(is_target, state)) return StateKind::target;
    return holds_for(is_lost, state) ? StateKind::lost : StateKind::open;
  };
  return Model(std::make_shared<const GeneratorModel>(std::move(parts)));
}

Input function_solver(py::object answer, py::tuple start) {
  return Input::SolverMaker([function = shared(std::move(answer)),
                             own = shared(std::move(start))](const OutsideOptions& options) {
    return solver_of(function, {options, false, own});
  });
}

Input function_chain_solver(const std::string& name, py::object ask, py::object replay) {
  ChainSolver solver(name, [function = shared(std::move(ask))](
                               const DenseChain& chain, const Question& question, double seconds) {
    const py::gil_scoped_acquire lock;
    const Horizon horizon = question.horizon;
    const py::tuple given = object_in(function)(
        chain.matrix, chain.targets,
        horizon.is_ever() ? std::nullopt : std::optional(horizon.steps()), seconds);
    const auto text = [&](int at) {
      return given[at].attr("encode")("utf-8", "replace").cast<std::string>();
    };
    ChainReply reply{{}, value_named(kChainFaults, text(1), "fault"), text(2), text(3)};
    const Case asked{{}, {}, question};
    for (const py::handle value : given[0]) reply.values.push_back(value_of(value, asked));
    return reply;
  });
  solver.replay = [function = shared(std::move(replay))](const Settings& settings) {
    const py::gil_scoped_acquire lock;
    py::list keywords;
    for (const Setting& each : settings) keywords.append(py::make_tuple(each.name, each.value));
    return object_in(function)(keywords).cast<std::string>();
  };
  return solver;
}

Input function_simulator(py::object run, py::tuple start) {
  return Input::SimulatorMaker([function = shared(std::move(run)), own = shared(std::move(start))](
                                   const OutsideSimulatorOptions& options) {
    return simulator_of(function, {options, true, own}, options.reply);
  });
}

Progress interruptible(py::handle show) {
  // Taking the lock may wait for other threads, so it is not taken on every call.
  constexpr double kGapSeconds = 0.05;
  return [show, last = std::make_shared<Stopwatch>()](double done) {
    if (last->seconds() < kGapSeconds) return;
    const py::gil_scoped_acquire lock;
    if (PyErr_CheckSignals() != 0) throw py::error_already_set();
    if (!show.is_none()) show(done);
    *last = Stopwatch();
  };
}

}  // namespace knightwalk::python_detail
