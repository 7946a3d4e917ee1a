#!/usr/bin/env python3
"""Tabulates the accuracy of PyDTMC, deeptime and SciPy on the generated chains, as Markdown.

It needs those three, and the package knightwalk.
"""

import importlib.metadata
import warnings
from typing import Any

import numpy as np
import pydtmc
import scipy.linalg
import scipy.sparse.csgraph
from deeptime.markov.tools import analysis

import knightwalk as kw


def reaching(matrix: Any, goals: Any, targets: list[int]) -> Any:
    """Whether a walk from each state can come to a goal before it ends on a target."""
    edges = matrix > 0
    edges[targets] = False
    return np.isfinite(scipy.sparse.csgraph.shortest_path(edges)[:, goals]).any(axis=1)


def stuck(matrix: Any, targets: list[int]) -> Any:
    return np.flatnonzero(~reaching(matrix, targets, targets))


def by_scipy(matrix: Any, targets: list[int], is_time: bool) -> Any:
    """SciPy knows no chains, so this is the textbook's system after a search of the graph."""
    values = np.zeros(len(matrix))
    settled = stuck(matrix, targets)
    if is_time:
        settled = np.flatnonzero(reaching(matrix, settled, targets))
        values[settled] = np.inf
    else:
        values[targets] = 1
    free = np.setdiff1d(range(len(matrix)), [*targets, *settled])
    given = np.ones(len(free)) if is_time else matrix[free] @ values
    values[free] = scipy.linalg.solve(np.eye(len(free)) - matrix[free][:, free], given)
    return values


PROBABILITIES = {
    "PyDTMC": lambda matrix, targets: pydtmc.MarkovChain(matrix).hitting_probabilities(targets),
    # A committor must be told where walks fail.
    "deeptime": lambda matrix, targets: analysis.committor(matrix, stuck(matrix, targets), targets),
    "SciPy": lambda matrix, targets: by_scipy(matrix, targets, False),
}
TIMES = {
    "PyDTMC": lambda matrix, targets: pydtmc.MarkovChain(matrix).hitting_times(targets),
    "deeptime": lambda matrix, targets: analysis.mfpt(matrix, targets),
    "SciPy": lambda matrix, targets: by_scipy(matrix, targets, True),
}

if __name__ == "__main__":
    warnings.simplefilter("ignore")
    for package in ("PyDTMC", "deeptime", "scipy", "numpy"):
        print(package, importlib.metadata.version(package), flush=True)
    kw.check(solver=PROBABILITIES, family="all").save("/dev/stdout", "markdown")
    kw.check(solver=TIMES, family="all", reward="time").save("/dev/stdout", "markdown")
