"""A function for each command. Its keywords are the command's options."""

from __future__ import annotations

import math
import os
import sys
import textwrap
import warnings
from collections.abc import Callable, Mapping
from numbers import Number
from typing import TYPE_CHECKING, Any, TypeVar

from . import _core, _options
from ._errors import BadInput, Caveat
from ._keywords import keywords_of, options_for, plain
from ._result import Result

if TYPE_CHECKING:
    from typing_extensions import Unpack

_Function = TypeVar("_Function", bound=Callable[..., Any])


def _print_progress(done: float) -> None:
    print(f"\r{done:4.0%}", end="\n" if done >= 1 else "", file=sys.stderr, flush=True)


def _literal(value: object) -> str:
    """Its source, for a report; or three dots for a function, a model, an array or a long list."""
    if isinstance(value, os.PathLike):
        return repr(os.fspath(value))
    is_short = isinstance(value, (list, tuple, dict)) and len(value) <= 100
    return repr(value) if is_short or isinstance(value, (str, Number, range)) else "..."


def _run(command: str, operands: tuple[object, ...], options: Mapping[str, Any]) -> Result:
    keywords = dict(options)
    progress = keywords.pop("progress", False)
    show = _print_progress if progress is True else progress or None

    def in_words(seed: str) -> str:
        fixed = dict(keywords, seed=int(seed)) if seed.isdecimal() else keywords
        words = [_literal(operand) for operand in operands]
        words += [f"{key}={_literal(fixed[key])}" for key in fixed
                  if key not in ("report", "store")]
        return f"kw.{command}({', '.join(words)})"

    kept, caveats = _core.run(command, plain(operands), options_for(command, keywords), in_words,
                              show)
    if show:
        show(1.0)
    result = Result(kept)
    caveats += [result.details.get("reading", ""), *result.details.get("warnings", []),
                "" if result.verdict else result.text]
    for caveat in filter(None, caveats):
        warnings.warn(caveat, Caveat, stacklevel=3)
    return result


def _with_keywords(function: _Function) -> _Function:
    """Ends the docstring with the library's help on each option."""
    lines = [textwrap.fill(f"{name}: {meaning}" + (usual and f" [{usual}]"), 96,
                           initial_indent="    ", subsequent_indent="        ")
             for name, (meaning, usual, _) in keywords_of(function.__name__).items()]
    function.__doc__ = "\n".join([function.__doc__ or "", "    Keywords, with defaults:", *lines])
    return function


def probability(n: int, k: int, row: int, col: int) -> float:
    """The chance that a knight on an n x n board survives k moves from (row, col).

    >>> probability(3, 2, 0, 0)
    0.0625
    """
    mantissa, exponent = _core.solved(n, k, row, col)
    value = math.ldexp(mantissa, max(exponent, -5000))
    if mantissa != 0 and value < sys.float_info.min:
        raise BadInput(f"the chance is too small for a float; exact({n}, {k}, {row}, {col}) has "
                       "its log10")
    return value


@_with_keywords
def exact(*problem: float, **options: Unpack[_options.Exact]) -> Result:
    """The probability of each case. `problem` is n, k, row, col, or nothing.

    >>> exact(board=3, steps=range(3), start="corner")["probability"].tolist()
    [1.0, 0.25, 0.0625]
    >>> exact(3, 2, 0, 0, method="fraction")["fraction"][0]
    Fraction(1, 16)
    """
    return _run("exact", problem, options)


@_with_keywords
def lifetime(*problem: float, **options: Unpack[_options.Lifetime]) -> Result:
    """How long a walk lasts. `problem` is n, row, col, or nothing.

    >>> lifetime(3, 0, 0, steps=2)["chance"][1:].tolist()
    [0.75, 0.1875]
    """
    return _run("lifetime", problem, options)


@_with_keywords
def simulate(*problem: float, **options: Unpack[_options.TimedSimulate]) -> Result:
    """An estimate of each case, with its confidence interval.

    >>> simulate(8, 10, 0, 0, method="walkers", walks=1e6)["survivors"].tolist()
    [17469]
    """
    return _run("simulate", problem, options)


@_with_keywords
def validate(*problem: float, **options: Unpack[_options.Validate]) -> Result:
    """Holds a solver against simulation. `solver` may be a function of (n, k, row, col).

    >>> validate(board=range(3, 6), steps=range(11), method="auto").verdict
    'pass'
    """
    return _run("validate", problem, options)


@_with_keywords
def check(*problem: float, **options: Unpack[_options.Check]) -> Result:
    """Holds a solver against the exact answers. `solver` may be a function of (n, k, row, col).

    With `family` it is a function of (P, targets), or of (P, targets, k) with finite `steps`, and
    returns the hitting probability of each state, or with reward="time" its mean hitting time.

    >>> check(solver=lambda n, k, row, col: 1.0)
    <FAIL: the smallest failing case is 1x1 from 0,0, steps 1: got 1, expected 0>
    """
    return _run("check", problem, options)


@_with_keywords
def audit(*problem: float, **options: Unpack[_options.Audit]) -> Result:
    """Tests a simulator, which may be a function of (n, k, row, col, walks, seed).

    It returns its survivors as an integer or its estimate as a float, or else (that, low, high).
    A list of simulators, or a dict of them by their names, gives a row for each.

    >>> audit(simulator=lambda n, k, row, col, walks, seed: walks // 2, quick=True).verdict
    'fail'
    """
    return _run("audit", problem, options)


@_with_keywords
def converge(*problem: float, **options: Unpack[_options.Converge]) -> Result:
    """How the error falls with the walks. `estimator` is a function, as for audit().

    >>> converge(method="walkers", walks=[1e3, 1e4])["walks"].tolist()
    [1000, 10000]
    """
    keywords: dict[str, Any] = dict(options)
    if "estimator" in keywords:
        if "simulator" in keywords:
            raise TypeError("estimator and simulator are two names for one keyword; give one")
        keywords["simulator"] = keywords.pop("estimator")
    return _run("converge", problem, keywords)


@_with_keywords
def power(*problem: float, **options: Unpack[_options.Power]) -> Result:
    """How often a validation catches each planted bug.

    >>> power(plant="extra-step", method="walkers", walks=1e3, replicates=2)["caught"].tolist()
    [2, 0]
    """
    return _run("power", problem, options)


@_with_keywords
def compare(old: Result | _options.Path, new: Result | _options.Path,
            **options: Unpack[_options.Compare]) -> Result:
    """Holds two runs against each other: results, stores, or JSON as Result.save() writes it.

    >>> compare(exact(board=3), exact(board=3, method="fraction")).verdict
    'pass'
    """
    runs = tuple(run._kept if isinstance(run, Result) else run for run in (old, new))
    return _run("compare", runs, options)


@_with_keywords
def report(*stores: _options.Path, **options: Unpack[_options.Report]) -> Result:
    """The result of the run that those stores hold."""
    return _run("report", stores, options)


def merge(*stores: _options.Path, store: _options.Path) -> None:
    """Joins the stores of one run into `store`."""
    _run("merge", stores, {"store": store})
