"""Python functions that are handed a whole chain."""

import contextvars
import ctypes
import inspect
import os
import threading
import traceback
from collections.abc import Mapping
from typing import Any

import numpy as np

from . import _core
from ._errors import BadInput
from ._functions import Function, number_in

#: The values, a fault by its name in JSON, what the function did, and its traceback.
_Reply = tuple[list[float | str], str, str, str]
_NUMBERS = ("steps", "tolerance", "abs_tolerance", "timeout")


def _within(seconds: float, work: Function) -> _Reply:
    """Works on a thread of its own, which can be left behind even if it never wakes."""
    replies: list[_Reply] = []
    errors = np.geterr()

    def run() -> None:
        try:
            with np.errstate(**errors):
                replies.append(work())
        except BaseException as error:
            frames = traceback.extract_tb(error.__traceback__)
            theirs = [frame for frame in frames if frame.filename != __file__]
            replies.append(([], "crash", f"raised {type(error).__name__}: {error}",
                            "".join(traceback.format_list(theirs[-3:]))))

    thread = threading.Thread(target=contextvars.copy_context().run, args=(run,), daemon=True)
    thread.start()
    try:
        thread.join(min(seconds, threading.TIMEOUT_MAX))
        return replies[0] if replies else ([], "hang", "", "")
    finally:
        if not replies:
            # Only the C API can end a loop on another thread.
            ctypes.pythonapi.PyThreadState_SetAsyncExc(ctypes.c_ulong(thread.ident or 0),
                                                       ctypes.py_object(SystemExit))


def _values(result: Any) -> list[float | str] | None:
    """A row, a column, or a dict by states. None for anything else."""
    if isinstance(result, Mapping):
        result = [result.get(state) for state in range(len(result))]
    array = np.asarray(result, dtype=object)
    if array.ndim == 0 or array.size not in (0, *array.shape):
        return None
    numbers = (number_in(value.real if isinstance(value, complex) and not value.imag else value)
               for value in array.ravel())
    return [np.nan if number is None else number for number in numbers]


def _require_arguments(function: Function, name: str, steps: int | None) -> None:
    try:
        signature = inspect.signature(function)
    except ValueError:
        return
    try:
        signature.bind(*range(2 if steps is None else 3))
    except TypeError:
        raise BadInput(f"{name}{signature} must take (P, targets), or with finite steps "
                       "(P, targets, k); change its arguments, or steps") from None


def _chain_solver(function: Function) -> _core.Input:
    name = getattr(function, "__name__", "solver")

    def ask(rows: list[list[float]], targets: list[int], steps: int | None,
            seconds: float) -> _Reply:
        _require_arguments(function, name, steps)

        def work() -> _Reply:
            matrix, own_targets = np.array(rows), list(targets)
            result = function(matrix, own_targets, *([] if steps is None else [steps]))
            values = _values(result)
            if values is None:
                shape = getattr(result, "shape", ())
                shown = f"an array of shape {shape}" if len(shape) > 1 else f"{result!r:.80}"
                return [], "wrong-length", f"returned {shown}", ""
            if not np.array_equal(matrix, rows):
                return values, "changed-matrix", "changed P", ""
            if sorted(own_targets) != targets:
                return values, "changed-matrix", "changed its list of targets", ""
            return values, "", "", ""

        return _within(seconds, work)

    def replay(settings: list[tuple[str, str]]) -> str:
        keywords = (f"{key}={text if key in _NUMBERS else repr(text)}" for key, text in settings)
        solver = name if name.isidentifier() else "..."
        return f"kw.check(solver={solver}, {', '.join(keywords)})"

    return _core.chain_solver(name, ask, replay)


def as_chain_solvers(solvers: Any) -> Any:
    """A function or a command, a list of those, or a dict of them by their names."""
    if isinstance(solvers, Mapping):
        return [_core.keyed(str(name), as_chain_solvers(each)) for name, each in solvers.items()]
    if isinstance(solvers, (list, tuple)):
        return [as_chain_solvers(each) for each in solvers]
    if isinstance(solvers, str):
        return os.fsencode(solvers)
    if not callable(solvers):
        raise TypeError(f"solver is {solvers!r:.80}; give a function or a command")
    return _chain_solver(solvers)
