"""Python functions on trial, and calls that take long."""

import fractions
import functools
import os
import signal
import threading
import time
import traceback

import numpy as np
import pytest

import knightwalk as kw

MOVES = [(1, 2), (2, 1), (-1, 2), (-2, 1), (1, -2), (2, -1), (-1, -2), (-2, -1)]


@functools.cache
def survival(rows, cols, k, row, col):
    if not (0 <= row < rows and 0 <= col < cols):
        return fractions.Fraction(0)
    if k == 0:
        return fractions.Fraction(1)
    return sum(survival(rows, cols, k - 1, row + a, col + b) for a, b in MOVES) / 8


def survivors(n, k, row, col, walks, seed):
    random = np.random.default_rng(seed)
    at = np.tile((row, col), (walks, 1))
    for _ in range(k):
        at = at + np.array(MOVES)[random.integers(8, size=len(at))]
        at = at[((at >= 0) & (at < n)).all(axis=1)]
    return len(at)


def test_a_solver_passes_or_shows_its_smallest_failure():
    grid = dict(board=[3, (4, 6)], steps=range(6), ask="{rows} {cols} {k} {row} {col}")
    assert kw.check(solver=survival, **grid)
    assert kw.validate(solver=survival, **grid)
    assert kw.check(solver=kw.probability)
    with pytest.raises(AssertionError, match="4x6 from 0,4, steps 0: got 0, expected 1"):
        assert kw.check(solver=lambda rows, cols, *rest: survival(cols, rows, *rest), **grid)


def test_a_solver_may_answer_below_the_least_float():
    assert kw.check(3, 600, 0, 0, solver=lambda n, k, row, col: fractions.Fraction(1, 4**k))
    assert not kw.check(3, 600, 0, 0, solver=lambda n, k, row, col: 0.25**k)


def test_a_solver_on_a_chain_takes_a_state():
    with pytest.warns(kw.Caveat, match="taken to leak"):
        assert kw.check(chain=[[0.5]], steps=range(5), solver=lambda state, k: 0.5**k)


# A false alarm has a chance of 2e-3.
def test_a_simulator_is_audited():
    assert kw.audit(simulator=survivors, quick=True)
    assert kw.audit(simulator=lambda *run: survivors(*run) / run[4], quick=True)
    assert kw.audit(simulator=lambda *run: survivors(*run[:5], 1), quick=True).verdict == "fail"


# A false alarm has a chance of 1e-3.
def test_a_simulator_may_count_the_walks_that_are_lost():
    def lost(*run):
        return run[4] - survivors(*run)

    found = kw.audit(simulator=lost, reply="lost", quick=True)
    assert found
    assert (found["estimate"] == kw.audit(simulator=survivors, quick=True)["estimate"]).all()
    assert kw.audit(simulator=lost, quick=True).verdict == "fail"


# A false alarm has a chance of 2e-3.
def test_a_class_of_simulators_gets_a_row_each():
    def right(start, k, walks, seed):
        return np.random.default_rng(seed).binomial(walks, 0.25)

    def unfair(*run):
        return right(*run) * 11 // 10

    game = dict(chain=[[0, 0.25, 0.75], [0, 1, 0], [0, 0, 1]], target=1, start=0, steps=1)
    found = kw.audit(simulator=[right, unfair], quick=True, **game)
    assert found["name"].tolist() == ["right", "unfair"]
    assert found["verdict"].tolist() == ["pass", "fail"]
    assert not found and "1 passed, 1 failed" in repr(found)
    named = kw.audit(simulator={"Ada": right, "Bob": "exit 1"}, quick=True, **game)
    assert [(one["name"], one["verdict"]) for one in named.details["simulators"]] == [
        ("Ada", "pass"), ("Bob", "inconclusive")]


def test_an_estimator_converges_beside_ours():
    found = kw.converge(estimator=survivors, method="walkers", walks=[1e3, 1e4], replicates=50)
    own = found["method"] != "walkers"
    assert own.sum() == 2
    assert found["relative_rmse"][own] == pytest.approx(found["theory"][own], rel=0.5)


@pytest.mark.parametrize("command, keyword", [
    (kw.check, "solver"), (kw.validate, "solver"), (kw.audit, "simulator"),
    (kw.converge, "estimator")])
def test_an_exception_comes_back_with_its_traceback(command, keyword):
    def broken(*_):
        raise KeyError("mine")

    with pytest.raises(KeyError, match="mine") as caught:
        command(**{keyword: broken})
    assert traceback.extract_tb(caught.tb)[-1].name == "broken"
    with pytest.raises(TypeError, match="returned None"):
        command(**{keyword: lambda *_: None})


@pytest.mark.parametrize("call", [
    lambda: kw.simulate(25, 100, 12, 12, method="walkers", walks=1e12),
    lambda: kw.exact(board=2000, steps=10**5, start="center", edges="wrap"),
    lambda: kw.validate(board=100, steps=range(101)),
    lambda: kw.check(solver="sleep 600", timeout=600),
    lambda: kw.probability(3000, 10**5, 1500, 1500),
])
def test_ctrl_c_stops_a_long_call(call):
    # The timer can only fire if the call lets go of the interpreter. Each would take minutes.
    threading.Timer(0.3, os.kill, (os.getpid(), signal.SIGINT)).start()
    began = time.monotonic()
    with pytest.raises(KeyboardInterrupt):
        call()
    assert time.monotonic() - began < 20


def test_progress_is_told():
    seen = []
    kw.simulate(25, 100, 12, 12, method="walkers", time=0.4, progress=seen.append)
    assert len(seen) > 1 and seen[-1] == 1


def test_a_whole_number_is_the_mean_of_a_total():
    # From the centre of 3x3 every walk takes one step. As a count, 1 would be one survivor.
    case = dict(board=3, start=(1, 1), reward="time")
    assert list(kw.audit(simulator=lambda *run: 1, **case)["estimate"]) == [1]
    assert kw.check(solver=lambda n, k, row, col: int(k == float("inf")), **case)
    with pytest.raises(ValueError, match="replies with its mean"):
        kw.audit(simulator=lambda *run: 1, reply="count", **case)
