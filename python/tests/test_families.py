"""Solvers of whole chains: right ones pass, and each mistake is found, named and shrunk."""

import math
import pickle
import re
import textwrap
import threading
import time
import xml.etree.ElementTree as ET
from fractions import Fraction

import numpy as np
import pytest

import knightwalk as kw


def reaching(P, goals, ends=()):
    found = np.isin(range(len(P)), goals)
    for _ in P:
        found = found | ((P @ found > 0) & ~np.isin(range(len(P)), ends))
    return found


def unknowns(P, targets):
    return reaching(P, targets) & ~np.isin(range(len(P)), targets)


def eliminate(P, x, free, cost):
    """Solves x = cost + P x in the free states, without subtraction."""
    A = np.column_stack([P, np.full(len(P), cost, P.dtype)])
    for state in np.flatnonzero(free):
        A[state, state] = 0
        A[state] /= A[state, :-1].sum()
        entering = A[:, state].copy()
        A[:, state] = 0
        A += np.outer(entering, A[state])
    return np.where(free, A[:, :-1] @ x + A[:, -1], x)


def indicator(P, targets):
    return np.isin(range(len(P)), targets).astype(P.dtype)


def gth(P, targets):
    return eliminate(P, indicator(P, targets), unknowns(P, targets), 0)


def gth_times(P, targets):
    endless = reaching(P, np.flatnonzero(~reaching(P, targets)), targets)
    x = eliminate(P, np.zeros(len(P)), unknowns(P, targets) & ~endless, 1)
    return np.where(endless, math.inf, x)


def table(P, targets, k):
    x = indicator(P, targets)
    for _ in range(k):
        x = P @ x
        x[targets] = 1
    return x


def lu(P, targets, free=None):
    free = unknowns(P, targets) if free is None else free
    x = indicator(P, targets)
    x[free] = np.linalg.solve(np.eye(free.sum()) - P[free][:, free], P[free] @ x)
    return x


def iterate(P, targets):
    x = indicator(P, targets)
    for _ in range(300):
        before, x = x, P @ x
        x[targets] = 1
        if abs(x - before).max() < 1e-10:
            break
    return x


def only_absorbing(P, targets):
    return eliminate(P, indicator(P, targets), (P.diagonal() < 1) & (indicator(P, targets) == 0), 0)


MISTAKES = [
    ("early-stop", iterate, {}),
    ("cancellation", lu, {}),
    ("closed-class", only_absorbing, {}),
    ("transposed", lambda P, targets: lu(P.T, targets), {}),
    ("transposed", lambda P, targets, k: table(P.T, targets, k), {"steps": 5}),
    ("missing-step", lambda P, targets, k: table(P, targets, k - 1), {"steps": 5}),
    ("missing-step", lambda P, targets: np.maximum(gth_times(P, targets) - 1, 0),
     {"reward": "time"}),
    ("extra-step", lambda P, targets, k: table(P, targets, k + 1), {"steps": 5}),
    ("open-targets", lambda P, targets, k: np.linalg.matrix_power(P, k)[:, targets].sum(1),
     {"steps": 5}),
    ("chance-of-loss", lambda P, targets: 1 - gth(P, targets), {}),
    ("underflow", lambda P, targets: (x := gth(P, targets)) * (x > 1e-30), {}),
    ("dropped-chances", lambda P, targets: gth(P * (P > 1e-8), targets), {}),
    ("transposed", lambda P, targets: gth_times(P.T, targets), {"reward": "time"}),
    ("rounded", lambda P, targets: gth(P, targets).round(6), {}),
    ("single-precision", lambda P, targets: gth(P.astype(np.float32), targets), {}),
]


@pytest.mark.parametrize("solver, question", [
    (gth, {}), (gth_times, {"reward": "time"}), (table, {"steps": [1, 30]})])
def test_a_solver_without_subtraction_passes(solver, question):
    result = kw.check(solver=solver, family="all", count=20, **question)
    assert result, result
    assert result["digits"].min() >= 14 and result["stiffness"].max() > 1e15


@pytest.mark.filterwarnings("ignore::RuntimeWarning")
@pytest.mark.parametrize("name, solver, question", MISTAKES)
def test_a_mistake_is_named_shrunk_and_replayed(name, solver, question):
    result = kw.check(solver=solver, family="all", count=8, **question)
    failure = result.details["first_failure"]
    assert not result and failure["likely_bugs"] == [name] and name in repr(result), result
    assert failure["states"] == len(failure["matrix"]) <= (12 if name == "cancellation" else 6)
    again = eval(failure["replay"].replace("...", "solver"), {**globals(), "solver": solver})
    assert again.details["first_failure"]["message"] == failure["message"]
    pasted = {}
    exec(textwrap.dedent(re.search(r"(?s)  P = .*?  expected = .*?\n", result.text)[0]),
         {"math": math}, pasted)
    assert (pasted["P"], pasted["targets"]) == (failure["matrix"], failure["targets"])


def test_a_mistake_that_is_not_known_gets_no_name():
    result = kw.check(solver=lambda P, targets: gth(P, targets) ** 2, family="all", count=5)
    assert not result and result.details["first_failure"]["likely_bugs"] == []


def test_values_below_a_double_count_only_on_request():
    def in_fractions(P, targets):
        return eliminate(np.vectorize(Fraction)(P), indicator(P, targets).astype(int),
                         unknowns(P, targets), 0)

    chain = np.eye(24, k=1) * 2.0**-50
    chain[0, 1], chain[-1, -1] = 0, 1
    chain[:, 0] += 1 - chain.sum(1)
    assert "abs_tolerance" in kw.check(solver=gth, matrix=chain, target=23).text
    strict = dict(matrix=chain, target=23, abs_tolerance=0)
    assert kw.check(solver=gth, **strict).details["first_failure"]["likely_bugs"] == ["underflow"]
    assert kw.check(solver=in_fractions, **strict)


def changes(P, targets):
    P[targets] = 0
    return gth(P, targets)


def spins(P, targets):
    while len(P) > 2:
        pass
    return gth(P, targets)


@pytest.mark.parametrize("fault, solver", [
    ("wrong-length", lambda P, targets: gth(P, targets)[1:]),
    ("wrong-length", lambda P, targets: P),
    ("wrong-length", lambda P, targets: None),
    ("nan", lambda P, targets: gth(P, targets) * math.nan),
    ("changed-matrix", changes),
    ("crash", lambda P, targets: exit("`steps` <&>")),
    ("hang", spins),
    ("hang", lambda P, targets: time.sleep(1))])
def test_faults_are_told_apart(fault, solver):
    timeout = 0.1 if fault == "hang" else 10
    result = kw.check(solver=solver, family="dense", count=5, timeout=timeout)
    assert set(result["fault"]) == {fault} and len(result) == (1 if fault == "hang" else 5)
    assert result.details["first_failure"]["fault"] == fault
    assert fault != "crash" or "SystemExit: `steps` <&>" in result.text


def test_a_loop_that_timed_out_is_ended():
    before = set(threading.enumerate())
    kw.check(solver=spins, matrix=np.eye(3), target=0, timeout=0.05)
    for thread in set(threading.enumerate()) - before:
        thread.join(10)
        assert not thread.is_alive()


def test_solvers_stand_side_by_side(tmp_path):
    result = kw.check(solver={"G<T>H & 1%": gth, "LU": lu}, family=["dense", "well"], count=20)
    result = pickle.loads(pickle.dumps(result))
    assert [each["verdict"] for each in result.details["solvers"]] == ["pass", "fail"]
    assert result.text.split()[:5] == ["chains", "G<T>H", "&", "1%", "LU"]
    rows = {(row["solver"], row.get("family") or row["stiffness"]): row
            for row in result.details["accuracy"]}
    assert rows["LU", "below 1e3"]["fewest_digits"] > 12 > rows["LU", "well"]["fewest_digits"]
    assert int(rows["LU", "well"]["lost_digits"]) > 0 < int(rows["LU", "well"]["wrong"])
    result.save(tmp_path / "a.xml", "junit")
    tests = ET.parse(tmp_path / "a.xml").iter("testcase")
    failed = {test.get("name") for test in tests if len(test)}
    assert "LU: well" in failed and not failed & {"LU: dense", "G<T>H & 1%: well"}
    result.save(tmp_path / "a.tex", "latex")
    assert r"chains & G\textless{}T\textgreater{}H \& 1\% & LU" in (tmp_path / "a.tex").read_text()
    assert "G<T>" not in result.report(tmp_path / "report").read_text()


def test_a_function_of_other_arguments_is_refused():
    with pytest.raises(kw.BadInput, match=r"\(P, targets, k\)"):
        kw.check(solver=table, family="all")
