#include "python/src/functions.hpp"

#include <cmath>

#include "knightwalk/base/parse_number.hpp"
#include "knightwalk/base/stopwatch.hpp"
#include "subjects/src/outside/case_template.hpp"

namespace knightwalk::python_detail {
namespace {

using subjects_detail::CaseTemplate;

std::string line_for(const CaseTemplate& question, const RunRequest& asked) {
  std::string line;
  question.append_to(line, asked);
  return line;
}

Probability probability_in(pybind11::handle number) {
  if (!pybind11::isinstance<pybind11::str>(number)) return number.cast<double>();
  return parse_probability(number.cast<std::string>()).value_or(std::nan(""));
}

}  // namespace

Solver function_solver(pybind11::handle function, const std::string& ask) {
  const CaseTemplate question(ask, CaseTemplate::Kind::line, false);
  const Solver one_by_one([=](const Problem& problem) {
    const std::string line = line_for(question, {problem});
    const pybind11::gil_scoped_acquire lock;
    return probability_in(function(line));
  });
  return {"the solver",
          Solver::Stateful{
              [=](Solver::Upcoming upcoming) { return one_by_one.begin(std::move(upcoming)); },
              [=](const Cases& cases) { question.require_distinct(cases); }}};
}

Simulator function_simulator(pybind11::handle function, const std::string& ask) {
  using Part = CaseTemplate::Part;
  const CaseTemplate question(ask, CaseTemplate::Kind::line, true);
  Simulator::Parts parts = Simulator::one_by_one("the simulator", [=](const RunRequest& asked) {
    const std::string line = line_for(question, asked);
    const pybind11::gil_scoped_acquire lock;
    const pybind11::tuple given = function(line, asked.walks);
    RunReply reply{probability_in(given[1])};
    if (!given[0].is_none()) reply = RunReply::of({asked.walks, given[0].cast<std::uint64_t>()});
    if (!given[2].is_none()) reply.interval = {probability_in(given[2]), probability_in(given[3])};
    return reply;
  });
  parts.takes_rectangles = question.has(Part::rows) && question.has(Part::cols);
  parts.takes_walks = question.has(Part::walks);
  parts.takes_seed = question.has(Part::seed);
  parts.admit = [=](const Cases& cases, std::optional<std::uint64_t> given, std::uint64_t usual) {
    question.require_distinct(cases);
    if (!given && !question.has(Part::walks))
      throw BadInput("the function is not told its walks; say how many it takes with --walks");
    return given.value_or(usual);
  };
  return Simulator(std::move(parts));
}

Progress interruptible(pybind11::handle show) {
  // Taking the lock may wait for other threads, so it is not taken on every call.
  constexpr double kGapSeconds = 0.05;
  return [show, last = std::make_shared<Stopwatch>()](double done) {
    if (last->seconds() < kGapSeconds) return;
    const pybind11::gil_scoped_acquire lock;
    if (PyErr_CheckSignals() != 0) throw pybind11::error_already_set();
    if (!show.is_none()) show(done);
    *last = Stopwatch();
  };
}

}  // namespace knightwalk::python_detail
