"""Models of one's own. Self-avoiding walks are the example, since their counts are published."""

import fractions
import gc
import math
import os
import pickle
import random
import signal
import threading
import time
import traceback
import weakref

import numpy as np
import pytest

import knightwalk as kw

#: OEIS A001411: how many of the 4^k walks on the square lattice avoid themselves.
AVOIDING = [1, 4, 12, 36, 100, 284, 780, 2172, 5916]


def neighbours(cell):
    x, y = cell
    return [(x + 1, y), (x - 1, y), (x, y + 1), (x, y - 1)]


WALK = kw.Model(start=((0, 0),), name="self-avoiding walk",
                successors=lambda path: {path + (cell,): 1 for cell in neighbours(path[-1])},
                lost=lambda path: path[-1] in path[:-1])


def survivors(start, k, walks, seed):
    draw = random.Random(seed).choice
    count = 0
    for _ in range(walks):
        path = start
        while len(path) <= k and not WALK.lost(path):
            path += (draw(neighbours(path[-1])),)
        count += not WALK.lost(path)
    return count


def line(**changes):
    """From 1, until 0 loses the walk or 3 is reached."""
    parts = dict(start=1, successors=lambda n: [n - 1, n + 1], lost=lambda n: n == 0,
                 target=lambda n: n == 3)
    return kw.Model(**{**parts, **changes})


def ever(model):
    return kw.exact(model=model, steps="inf", method="fraction")["fraction"][0]


def test_exact_counts_the_self_avoiding_walks():
    found = kw.exact(model=WALK, steps=range(9))
    assert (found["probability"] * 4.0**found["steps"]).tolist() == AVOIDING
    assert set(found["model"]) == {"self-avoiding walk"}


# A false alarm has a chance of 1e-3.
def test_validate_passes_them_and_fails_a_wrong_count():
    assert kw.validate(model=WALK, steps=range(9)).verdict == "pass"
    wrong = kw.validate(model=WALK, steps=range(5), solver=lambda k: 0.75**max(k - 1, 0))
    assert wrong.details["first_failure"]["steps"] == 4


# Their number is close to 1.177 * 2.63816^k * k^(11/32). The estimate's standard error is about
# 35%, or 0.15 in its logarithm, so a false alarm has a chance of about 1e-4.
@pytest.mark.filterwarnings("ignore::knightwalk.Caveat")
def test_fleming_viot_estimates_what_no_solver_can_list():
    found = kw.simulate(model=WALK, steps=200, method="fleming-viot", walks=800, replicates=4)
    expected = 1.177 * (2.63816 / 4)**200 * 200**(11 / 32)
    assert found["log10"][0] == pytest.approx(math.log10(expected), abs=0.6)


def test_exact_refuses_what_it_cannot_list():
    began = time.process_time()
    with pytest.raises(kw.TooExpensive, match="states"):
        kw.exact(model=WALK, steps=200)
    assert time.process_time() - began < 15


def test_a_solver_takes_the_models_own_start_or_only_the_steps():
    def from_path(path, k):
        assert path == ((0, 0),)
        return AVOIDING[k] / 4**k

    for solver in (from_path, lambda k: AVOIDING[k] / 4**k, lambda *both: from_path(*both),
                   lambda k, base=4: AVOIDING[k] / base**k):
        assert kw.check(model=WALK, steps=range(5), solver=solver)
    assert kw.check(model=WALK, steps=3, solver=lambda k, path: from_path(path, k),
                    ask="{k} {start}")
    failed = kw.check(model=WALK, steps=range(5), solver=lambda k: 0.75**max(k - 1, 0))
    assert "self-avoiding walk, steps 4" in repr(failed)


# A false alarm has a chance of 1e-3.
def test_a_simulator_is_audited_and_converges():
    runs = dict(model=WALK, steps=4, walks=200, replicates=100)
    assert kw.audit(**runs, simulator=survivors)
    short = kw.audit(**runs, simulator=lambda k, n, seed: survivors(WALK.start, k - 1, n, seed))
    assert short.verdict == "fail"
    found = kw.converge(**runs, estimator=survivors, method="walkers")
    assert found["relative_rmse"] == pytest.approx(found["theory"], rel=0.5)


def test_lifetime_is_the_duration_of_the_gamblers_ruin():
    assert kw.lifetime(model=line(start=2, target=lambda n: n == 7))["mean"][0] == pytest.approx(10)


def test_successors_may_be_weights_of_any_kind_or_a_list():
    third = fractions.Fraction(1, 3)
    for successors in (lambda n: {n - 1: 1, n + 1: 2}, lambda n: {n - 1: 0.25, n + 1: 0.5},
                       lambda n: {n - 1: third / 7, n + 1: 2 * third / 7, 9: 0},
                       lambda n: {n - 1: np.int64(1), n + 1: np.float32(2)},
                       lambda n: iter((n + 1, n - 1, n + 1))):
        assert ever(line(successors=successors)) == fractions.Fraction(4, 7)
    for nothing in (None, [], {}):
        stuck = line(successors=lambda n: [0, 2] if n == 1 else nothing, target=None)
        assert ever(stuck) == fractions.Fraction(1, 2)


@pytest.mark.parametrize("changes, words", [
    (dict(start=[1]), r"\[1\] is not hashable"),
    (dict(successors=lambda n: [[n]]), r"\[1\] is not hashable"),
    (dict(successors=lambda n: n + 1), r"successors\(1\) returned 2"),
    (dict(successors=lambda n: "up"), "returned 'up'"),
    (dict(successors=lambda n: {0: "1"}), "gave the weight '1'"),
    (dict(successors=lambda n: {0: -1, 2: 2}), "the weight -1"),
    (dict(successors=lambda n: {0: math.nan}), "the weight nan"),
])
def test_a_bad_state_or_weight_is_named(changes, words):
    with pytest.raises(kw.BadInput, match=words):
        ever(line(**changes))


def test_a_model_takes_the_place_of_the_board():
    with pytest.raises(kw.BadInput, match="model gives the whole walk"):
        kw.exact(model=WALK, board=3)
    with pytest.raises(TypeError, match="knightwalk.Model"):
        kw.exact(model=neighbours)
    with pytest.raises(TypeError, match="give a function"):
        line(lost=[0])


@pytest.mark.parametrize("command", [kw.exact, kw.simulate, kw.validate, kw.converge])
def test_an_exception_comes_back_from_deep_in_a_run(command):
    def broken(n):
        # Further than the model is explored before the run begins.
        return {n + 1: 1 / (1500 - n)}

    with pytest.raises(ZeroDivisionError) as caught:
        command(model=kw.Model(start=0, successors=broken), steps=1600)
    assert traceback.extract_tb(caught.tb)[-1].name == "broken"


def test_ctrl_c_stops_a_walk():
    threading.Timer(0.3, os.kill, (os.getpid(), signal.SIGINT)).start()
    with pytest.raises(KeyboardInterrupt):
        kw.simulate(model=WALK, steps=20, method="walkers", walks=1e7)


def test_its_result_is_shown_and_pickled_without_it_and_keeps_no_state(tmp_path):
    class Place:
        made = weakref.WeakSet()

        def __init__(self):
            Place.made.add(self)

    calls = []

    def successors(state):
        calls.append(None)
        return {Place(): 9, None: 1}

    model = kw.Model(start=0, successors=successors, lost=lambda state: state is None)
    result = kw.simulate(model=model, steps=range(5), method="walkers", walks=100)
    asked = len(calls)
    other = pickle.loads(pickle.dumps(result))
    assert "<svg" in other.report(tmp_path).read_text() and "<svg" in result._repr_html_()
    assert len(calls) == asked
    del result
    gc.collect()
    assert not Place.made


def test_rates_come_from_a_generator_matrix_or_a_model():
    times = [0.1, 1.0, 2.5]
    decay = kw.Model(start=1, successors=lambda n: {0: fractions.Fraction(1, 3)},
                     lost=lambda n: n == 0, rates=True)
    for given in ({"model": decay}, {"chain": [[-1 / 3, 1 / 3], [0, 0]], "start": 0}):
        found = kw.exact(until=times, **given)
        assert found["until"].tolist() == times
        assert found["probability"] == pytest.approx([math.exp(-t / 3) for t in times], rel=1e-14)
    assert kw.check(model=decay, until=times, solver=lambda t: math.exp(-t / 3))
    assert "until 0.1" in repr(kw.check(model=decay, until=times, solver=lambda t: 1 - t / 3))
    assert kw.exact(model=decay, until=[1, math.inf])["until"].tolist() == [1, math.inf]


def test_a_file_in_the_prism_language_is_swept_over_its_constants():
    race = {"model": os.path.dirname(__file__) + "/../../examples/race.prism", "target": "won",
            "lost": "beaten", "const": {"N": range(1, 2), "p": [0.5, fractions.Fraction(1, 3)]}}
    found = kw.exact(**race, steps="inf", method="fraction")
    assert found["fraction"].tolist() == [fractions.Fraction(1, 15), fractions.Fraction(1, 22)]
    assert found["N"].tolist() == [1, 1]
    assert kw.check(**race, steps=1, solver=lambda n, p, k: p / 8)
    assert not kw.check(**race, steps=1, solver=lambda n, p, k: 1 / 16)
