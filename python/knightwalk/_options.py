"""The keywords of each command, for type checkers. Each also takes its option's text."""

import os
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, TypedDict

from ._model import Model

Path = str | os.PathLike[str]
Number = float | str
Numbers = Number | Iterable[Number]
#: A cell, several, or a boolean array; on a chain, the names or numbers of states, or a label.
Places = int | str | Iterable[Any]
Names = str | Iterable[str]
#: A command or a function.
Subject = str | Callable[..., Any]


class Running(TypedDict, total=False):
    report: Path
    title: str
    threads: int
    simd: str
    progress: bool | Callable[[float], object]


class Walk(Running, total=False):
    board: int | str | Iterable[Any]
    board_file: Path
    blocked_by: str
    blocked: Places
    steps: Numbers
    #: A dict or a Series of weights is a mixture.
    start: Places | Mapping[Any, Any]
    moves: str | Iterable[Any]
    edges: Names
    walls: str
    hazard: Path | Iterable[Any]
    conductance: Path | Iterable[Any]
    traps: Numbers
    layouts: Number
    trap_chance: Number
    chain: Any
    #: A model of your own, or a file in the PRISM language.
    model: Model | Path
    const: Names | Mapping[str, Any]
    entries: str
    labels: Path
    lost: Places
    target: Places
    first_return: bool
    seed: int | str


class Problem(Walk, total=False):
    until: Numbers
    #: "time", a name or a file; an array; or a dict or a Series by states, transitions or cells.
    reward: Path | Iterable[Any]
    discount: Number


class Lifetime(Walk, total=False):
    confidence: Number


class Exact(Problem, total=False):
    confidence: Number
    method: str
    digits: int
    distribution: bool
    visits: bool


class LongRun(Problem, total=False):
    store: Path
    shard: str


class Simulate(LongRun, total=False):
    method: Names
    walks: Numbers | Mapping[str, Numbers]
    precision: Number
    replicates: Number
    engine: str
    confidence: Number
    interval: str


class TimedSimulate(Simulate, total=False):
    time: Number


class Program(TypedDict, total=False):
    ask: str
    timeout: Number


class Solution(Program, total=False):
    solution: Path | Iterable[Path]
    function: str
    unconfined: bool


class Solver(Solution, total=False):
    #: With `family`, also several in a list, or in a dict by their names.
    solver: Subject | Sequence[Subject] | Mapping[str, Subject]
    count_first: bool
    answers: Path
    default_board: int | str | tuple[int, ...]
    default_moves: str | Iterable[Any]
    plant: str
    exact_method: str
    tolerance: Number
    abs_tolerance: Number
    show: str


class Check(Problem, Solver, total=False):
    method: str
    quick: bool
    as_written: bool
    fail_fast: bool
    family: Names
    count: Number
    matrix: str | Iterable[Any]


class Validate(LongRun, Solver, total=False):
    method: Names
    walks: Number | Mapping[str, Number]
    resolve: Number
    alpha: Number


class Audit(Problem, Solution, total=False):
    simulator: Subject | Iterable[Subject] | Mapping[Any, Subject]
    reply: str
    results: Path
    method: str
    engine: str
    plant: str
    walks: Number
    replicates: Number
    quick: bool
    dependent: bool
    alpha: Number
    confidence: Number
    resolve: Number
    show: str


class Converge(Simulate, Program, total=False):
    simulator: Subject
    reply: str
    estimator: Callable[..., Any]


class Power(Problem, total=False):
    plant: Names
    method: Names
    walks: Numbers | Mapping[str, Numbers]
    replicates: Number
    alpha: Number
    tolerance: Number


class Compare(Running, total=False):
    alpha: Number
    tolerance: Number


class Report(Running, total=False):
    show: str
