/// Python's functions, for the library to call while it does not hold the interpreter's lock. What
/// one raises reaches the caller as it is.
#pragma once

#include <pybind11/pybind11.h>

#include "knightwalk/library/request.hpp"

namespace knightwalk::python_detail {

/// `answer` gets a tuple of the words that a program would read, as numbers and cells, with `start`
/// for {start} unless that is empty. It returns a float, or a decimal's text.
[[nodiscard]] Input function_solver(pybind11::object answer, pybind11::tuple start);

/// `ask` gets the rows, the targets, the steps or None, and the seconds that it may take. It
/// returns the values as `answer` would, and the other members of a ChainReply, with the fault's
/// name. `replay` makes a call of a list of (keyword, text).
[[nodiscard]] Input function_chain_solver(const std::string& name, pybind11::object ask,
                                          pybind11::object replay);

/// `run` gets that tuple, the walks and the name of the kind of reply. It returns the survivors or
/// None, and then the estimate and the ends of its interval, or None for those.
[[nodiscard]] Input function_simulator(pybind11::object run, pybind11::tuple start);

/// `lost` and `target` may be None. Unless `successors` returns a dict of ints and floats,
/// `weights_in` gets what it returned and the state, and makes such a dict.
[[nodiscard]] Input function_model(const std::string& name, pybind11::object start,
                                   pybind11::object successors, pybind11::object weights_in,
                                   pybind11::object lost, pybind11::object target, bool has_rates);

/// Lets Ctrl-C through, and tells `show`, unless that is None, the share that is done. `show` must
/// outlive the result.
[[nodiscard]] Progress interruptible(pybind11::handle show);

}  // namespace knightwalk::python_detail
