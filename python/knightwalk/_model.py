"""A model of one's own, given by the successors of each state."""

import collections
import dataclasses
import fractions
import functools
import inspect
import math
import numbers
from collections.abc import Callable, Hashable, Iterable, Mapping
from typing import Any

from . import _core
from ._errors import BadInput


@dataclasses.dataclass(frozen=True, kw_only=True)
class Model:
    """A walk on any hashable states. Give it to a command as `model`.

    Its functions must give the same answers, in the same order, each time that they are called.

    >>> import knightwalk as kw
    >>> gambler = Model(start=1, successors=lambda n: {n + 1: 1, n - 1: 1},
    ...                 lost=lambda n: n == 0, target=lambda n: n == 4)
    >>> kw.exact(model=gambler, steps="inf", method="fraction")["fraction"][0]
    Fraction(1, 4)
    """

    start: Hashable
    #: A dict from the next states to their weights, which are scaled; or states that are equally
    #: likely. None, or no states, for a state that stays put.
    successors: Callable[[Any], Mapping[Any, Any] | Iterable[Any] | None]
    #: Entering such a state loses the walk, unless it is also a target.
    lost: Callable[[Any], object] | None = None
    #: If given, the question is whether such a state is reached before the walk is lost.
    target: Callable[[Any], object] | None = None
    name: str = "own model"
    #: If so, the weights are rates in continuous time, and commands take `until` for `steps`.
    rates: bool = False

    def __post_init__(self) -> None:
        _require_hashable(self.start)
        for name in ("successors", "lost", "target"):
            given = getattr(self, name)
            if not callable(given) and (given is not None or name == "successors"):
                raise TypeError(f"{name} is {given!r:.80}; give a function of a state")


def _require_hashable(state: object) -> None:
    try:
        hash(state)
    except TypeError:
        raise BadInput(f"the state {state!r:.80} is not hashable; make it of tuples and frozensets,"
                       " and not of lists, sets or arrays") from None


def _weights_in(are_rates: bool, found: Any, state: object) -> dict[object, float]:
    """What successors() returned for that state, unless it was a dict of ints and floats."""
    if isinstance(found, (str, bytes)) or not (found is None or isinstance(found, Iterable)):
        raise BadInput(f"successors({state!r:.80}) returned {found!r:.80}; return a dict from "
                       "states to weights, a list of states, or None")
    if not isinstance(found, Mapping):
        states = [] if found is None else list(found)
        for each in states:
            _require_hashable(each)
        return dict(collections.Counter(states))
    for weight in found.values():
        if not hasattr(weight, "__float__") or getattr(weight, "ndim", 0) > 0:
            raise BadInput(f"successors({state!r:.80}) gave the weight {weight!r:.80}; give an "
                           "int, a float or a Fraction")
    if not are_rates and all(isinstance(weight, numbers.Rational) for weight in found.values()):
        # As whole numbers, thirds stay exact for the method fraction.
        scale = math.lcm(*(weight.denominator for weight in found.values()))
        if scale * sum(found.values(), fractions.Fraction(0)) < 2**53:
            return {each: float(weight * scale) for each, weight in found.items()}
    return {each: float(weight) for each, weight in found.items()}


def as_input(model: object) -> _core.Input:
    if not isinstance(model, Model):
        raise TypeError(f"model is {model!r:.80}; give a knightwalk.Model, or a file's path")
    return _core.model(model.name, model.start, model.successors,
                       functools.partial(_weights_in, model.rates), model.lost, model.target,
                       model.rates)


def ask_for(function: Callable[..., Any], rest: str, has_rates: bool) -> str:
    """A function on a model takes its start, unless it has room only for the horizon and `rest`."""
    rest = ("{t}" if has_rates else "{k}") + rest
    ask = "{start} " + rest
    try:
        signature = inspect.signature(function)
    except ValueError:
        return ask
    try:
        signature.bind(*ask.split()[1:])
    except TypeError:
        return ask
    # Either would do, as for *arguments. A parameter with a default is the function's own.
    takes_any = any(each.kind is each.VAR_POSITIONAL for each in signature.parameters.values())
    return ask if takes_any else rest
