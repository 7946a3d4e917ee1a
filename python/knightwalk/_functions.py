"""Python functions on trial, and what their replies mean."""

import decimal
import fractions
import numbers
from collections.abc import Callable, Iterable, Mapping
from typing import Any

from . import _core

Function = Callable[..., Any]
_Number = float | str
_Reply = tuple[int | None, _Number, _Number | None, _Number | None]


def _in_words(function: Function, arguments: tuple[object, ...]) -> str:
    return f"{getattr(function, '__name__', 'function')}({', '.join(map(repr, arguments))})"


def _call(function: Function, arguments: tuple[object, ...]) -> Any:
    try:
        return function(*arguments)
    except Exception as error:
        if hasattr(error, "add_note"):
            error.add_note(f"knightwalk had called {_in_words(function, arguments)}")
        raise


def number_in(value: Any) -> _Number | None:
    """A fraction or a decimal becomes text, since it may be too small for a float."""
    if isinstance(value, fractions.Fraction):
        with decimal.localcontext(decimal.Context(prec=20, Emin=decimal.MIN_EMIN)):
            return str(decimal.Decimal(value.numerator) / value.denominator)
    if isinstance(value, decimal.Decimal):
        return str(value)
    return float(value) if hasattr(value, "__float__") else None


def _number(value: Any, function: Function, arguments: tuple[object, ...]) -> _Number:
    number = number_in(value)
    if number is None:
        raise TypeError(f"{_in_words(function, arguments)} returned {value!r:.80}; return a number")
    return number


def named(simulators: Iterable[Any]) -> list[tuple[str, Any]]:
    """A function goes by its key in a dict, or else by its own name, and a command by its text."""
    if isinstance(simulators, Mapping):
        return [(str(name), each) for name, each in simulators.items()]
    return [(getattr(each, "__name__", "function") if callable(each) else str(each), each)
            for each in simulators]


def as_solver(function: Function, start: tuple[object, ...]) -> _core.Input:
    """`start` holds what the function gets for {start}, if that is not the library's own."""
    return _core.solver(
        lambda arguments: _number(_call(function, arguments), function, arguments), start)


def as_simulator(function: Function, start: tuple[object, ...]) -> _core.Input:
    """Without `reply` or a reward, an integer counts survivors, and a float is an estimate."""

    def run(arguments: tuple[object, ...], walks: int, kind: str) -> _Reply:
        reply = _call(function, arguments)
        parts = list(reply) if isinstance(reply, (tuple, list)) else [reply]
        if len(parts) not in (1, 3):
            raise TypeError(f"{_in_words(function, arguments)} returned {reply!r:.80}; return a "
                            "result, or it with low, high")
        values = [_number(part, function, arguments) for part in parts]
        if kind == "percent":
            values = [float(value) / 100 for value in values]
        low, high = values[1:] or (None, None)
        if kind in ("count", "lost") or (not kind and isinstance(parts[0], numbers.Integral)):
            is_count = 0 <= parts[0] <= walks and parts[0] == int(parts[0])
            return int(parts[0]) if is_count else None, float(parts[0]) / walks, low, high
        return None, values[0], low, high

    return _core.simulator(run, start)
