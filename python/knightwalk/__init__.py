"""Survival of random walks on boards, lattices and Markov chains, exactly and by simulation.

Each command of the program is a function, and each of its options a keyword.

>>> import knightwalk as kw
>>> kw.exact(board=(5, 8), steps=1, start=[(0, 0), "center"])["probability"].tolist()
[0.25, 1.0]
"""

from . import _core
from ._commands import (audit, check, compare, converge, exact, lifetime, merge, power, probability,
                        report, simulate, validate)
from ._errors import BadInput, Caveat, SolverError, TooExpensive
from ._model import Model
from ._result import Result

__version__: str = _core.version
__all__ = ["BadInput", "Caveat", "Model", "Result", "SolverError", "TooExpensive", "audit", "check",
           "compare", "converge", "exact", "lifetime", "merge", "power", "probability", "report",
           "simulate", "validate"]
