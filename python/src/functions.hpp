/// Python's functions, for the library to call while it does not hold the interpreter's lock. Each
/// must outlive what is made of it. What one raises reaches the caller as it is.
#pragma once

#include <pybind11/pybind11.h>

#include <string>

#include "knightwalk/subjects/simulator.hpp"

namespace knightwalk::python_detail {

/// The function gets the line that a program would read, and returns a float or a decimal's text.
[[nodiscard]] Solver function_solver(pybind11::handle function, const std::string& ask);

/// The function gets that line and the walks. It returns the survivors or None, and then the
/// estimate and the ends of its interval, or None for those.
[[nodiscard]] Simulator function_simulator(pybind11::handle function, const std::string& ask);

/// Lets Ctrl-C through, and tells `show`, unless that is None, the share that is done.
[[nodiscard]] Progress interruptible(pybind11::handle show);

}  // namespace knightwalk::python_detail
