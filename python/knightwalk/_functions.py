"""Python functions on trial. Each gets the words of the line that a program would read."""

import decimal
import fractions
import math
import numbers
from collections.abc import Callable
from typing import Any

Function = Callable[..., Any]
_Number = float | str
_Reply = tuple[int | None, _Number, _Number | None, _Number | None]


def _argument(word: str) -> object:
    if word.isdigit():
        return int(word)
    if word.replace(",", "").isdigit():
        return tuple(int(part) for part in word.split(","))
    return math.inf if word == "inf" else word


def _call(function: Function, line: str) -> tuple[Any, str]:
    """Also returns the call in words."""
    arguments = [_argument(word) for word in line.split()]
    call = f"{getattr(function, '__name__', 'function')}({', '.join(map(repr, arguments))})"
    try:
        return function(*arguments), call
    except Exception as error:
        if hasattr(error, "add_note"):
            error.add_note(f"knightwalk had called {call}")
        raise


def _number(value: Any, call: str) -> _Number:
    """A fraction or a decimal becomes text, since it may be too small for a float."""
    if isinstance(value, fractions.Fraction):
        with decimal.localcontext(decimal.Context(prec=20, Emin=decimal.MIN_EMIN)):
            return str(decimal.Decimal(value.numerator) / value.denominator)
    if isinstance(value, decimal.Decimal):
        return str(value)
    if not hasattr(value, "__float__"):
        raise TypeError(f"{call} returned {value!r:.80}; return a number")
    return float(value)


def as_solver(function: Function) -> Callable[[str], _Number]:
    return lambda line: _number(*_call(function, line))


def as_simulator(function: Function, kind: object) -> Callable[[str, int], _Reply]:
    """Unless `kind` says otherwise, an integer is a count of survivors, and a float an estimate."""
    if kind not in (None, "count", "estimate", "percent"):
        raise ValueError(f"unknown reply {kind!r}; choose 'count', 'estimate' or 'percent'")

    def run(line: str, walks: int) -> _Reply:
        reply, call = _call(function, line)
        parts = list(reply) if isinstance(reply, (tuple, list)) else [reply]
        if len(parts) not in (1, 3):
            raise TypeError(f"{call} returned {reply!r:.80}; return a result, or it with low, high")
        values = [_number(part, call) for part in parts]
        if kind == "percent":
            values = [float(value) / 100 for value in values]
        low, high = values[1:] or (None, None)
        if kind == "count" or (kind is None and isinstance(parts[0], numbers.Integral)):
            is_count = parts[0] >= 0 and parts[0] == int(parts[0]) and parts[0] <= walks
            return int(parts[0]) if is_count else None, float(parts[0]) / walks, low, high
        return None, values[0], low, high

    return run
