"""The package gives what the program does, and takes what Python users have."""

import doctest
import fractions
import json
import math
import pathlib
import re
import shlex
import subprocess
import typing

import nbclient
import nbformat
import numpy as np
import pytest
import scipy.sparse

import knightwalk as kw
from knightwalk import _commands, _keywords, _model, _options

ROOT = pathlib.Path(__file__).parents[2]
TEXTS = ("start moves blocked chain target edges method interval verdict bug unfit "
         "why_no_slope").split()


def program(arguments):
    ran = subprocess.run(["knightwalk", *shlex.split(arguments), "--format", "json"],
                         capture_output=True, check=False)
    return json.loads(ran.stdout)


@pytest.mark.filterwarnings("ignore::knightwalk.Caveat")
@pytest.mark.parametrize("arguments, keywords", [
    ("exact --board 3,4x5 --steps 0..9:3 --start a1 --start 1,2",
     dict(board=[3, (4, 5)], steps=range(0, 10, 3), start=["a1", (1, 2)])),
    ("exact --board 3x3x3 --edges wrap --traps 0.1,0.2 --layouts 20 --seed 4",
     dict(board=(3, 3, 3), edges="wrap", traps=np.array([0.1, 0.2]), layouts=20, seed=4)),
    ("lifetime --board 5 --start corner --steps 4 --moves king --moves '1:0*1/3 0:1'",
     dict(board=5, start="corner", steps=4,
          moves=["king", {(1, 0): fractions.Fraction(1, 3), (0, 1): 1}])),
    ("simulate --board 4 --steps 3,30 --blocked '1,1 2,2' --seed 7 --method population",
     dict(board=4, steps=[3, 30], blocked=[(1, 1), (2, 2)], seed=7, method="population")),
    ("validate --board 3..4 --steps 2 --show all --seed 3 --walks walkers=1e4",
     dict(board=range(3, 5), steps=2, show="all", seed=3, walks={"walkers": 1e4})),
    ("check --quick --plant tiny-cut", dict(quick=True, plant="tiny-cut")),
    ("audit --quick --seed 2 --engine mt19937", dict(quick=True, seed=2, engine="mt19937")),
    ("converge --method walkers,rosenbluth --walks 1e3,1e4 --replicates 20",
     dict(method=["walkers", "rosenbluth"], walks=[1000, 1e4], replicates=20)),
    ("power --plant tiny-cut --walks 1e6 --replicates 1",
     dict(plant="tiny-cut", walks=10**6, replicates=1)),
])
def test_one_seed_gives_the_numbers_of_the_program(arguments, keywords):
    printed = program(arguments)
    result = getattr(kw, arguments.split()[0])(**keywords)
    cases = [{**case, **budget} for case in printed["cases"]
             for budget in case.pop("budgets", [{}])]
    assert len(result) == len(cases) > 0
    assert result.verdict == printed.get("verdict")
    for row, case in enumerate(cases):
        for name, value in case.items():
            if value is not None:
                assert (result[name].dtype == object) == (name in TEXTS), name
                found = result[name][row]
                kind = {"f": float, "i": int, "b": bool, "O": str}[result[name].dtype.kind]
                assert found == kind(value), (row, name)


def test_stores_merge_report_and_compare(tmp_path):
    run = dict(board=5, steps=6, method="walkers", walks=1e5)
    with pytest.warns(kw.Caveat, match="Shard"):
        for shard in (1, 2):
            kw.simulate(**run, shard=f"{shard}/2", store=tmp_path / str(shard))
    kw.merge(tmp_path / "1", tmp_path / "2", store=tmp_path / "both")
    assert (kw.report(tmp_path / "both")["survivors"] == kw.simulate(**run)["survivors"]).all()
    kw.simulate(**run, seed=2, store=tmp_path / "other")
    assert kw.compare(tmp_path / "both", tmp_path / "other")
    kw.simulate(**run, seed=3).save(tmp_path / "saved")
    from_file = kw.compare(tmp_path / "both", tmp_path / "saved").details["summary"]
    assert from_file["values"] == "25"
    first = kw.simulate(**run)
    assert kw.compare(first, kw.simulate(**run, seed=3)).details["summary"] == from_file
    assert kw.compare(first, kw.simulate(**run, moves="king")).verdict == "fail"


def test_arrays_are_boards_hazards_and_chains():
    keypad = np.ones((4, 3), bool)
    keypad[3, [0, 2]] = False
    for board in (dict(board=keypad), dict(blocked=~keypad), dict(blocked=~keypad.T.copy().T),
                  dict(board=(4, 3), blocked=np.argwhere(~keypad)),
                  dict(hazard=np.ma.masked_array(np.where(keypad, 0, -9.0), ~keypad))):
        assert kw.exact(**board, steps=2, start="uniform")["probability"][0] == 0.071875
    for hazards in (dict(board=np.full((3, 4), 0.1)),
                    dict(hazard=np.full((2, 2), 0.1, np.float32))):
        found = kw.exact(**hazards, edges="wrap", steps=2, start=(0, 0), method="fraction")
        assert found["fraction"][0] == fractions.Fraction(81, 100)
    chances = np.array([[0.5, 0.25, 0.25], [0, 1, 0], [0, 0, 1]])
    for matrix in (chances, scipy.sparse.coo_matrix(chances), chances.tolist()):
        found = kw.exact(chain=matrix, start=[0, 1], target=[2], steps=[1, math.inf])
        assert found["probability"].tolist() == [0.25, 0.5, 0, 0]
        assert found["steps"].tolist() == [1, math.inf] * 2


def test_nothing_is_lost_to_a_float():
    found = kw.simulate(board=3, steps=[1, 1000], start="corner")
    assert np.isnan(found["estimate"][1])
    assert found["log10"][1] == pytest.approx(-602.06, abs=1e-3)
    assert found["log10_low"][1] < found["log10"][1] < found["log10_high"][1]
    assert kw.simulate(3, 0, 0, 0, method="population", walks=10**18 - 1)["survivors"][0] % 10 == 9
    assert kw.exact(3, 9000, 0, 0, method="fraction")["fraction"][0] * 4**9000 == 1
    with pytest.raises(ValueError, match="log10"):
        kw.probability(3, 1000, 0, 0)
    frame = kw.validate(3, 1, 0, 0, show="all").to_pandas()
    assert str(frame["survivors"].dtype) == "Int64"
    assert frame["survivors"].isna().tolist() == [False, True]


@pytest.mark.parametrize("call, kind, words", [
    (lambda: kw.exact(trap_chance=0.5), ValueError, "trap_chance"),
    (lambda: kw.exact(stpes=3), TypeError, "did you mean 'steps'"),
    (lambda: kw.simulate(walks=0), ValueError, "walks"),
    (lambda: kw.exact(steps=[]), ValueError, "steps is empty"),
    (lambda: kw.exact(board=np.ones((3, 3), int)), ValueError, "astype"),
    (lambda: kw.exact(board=np.full((3, 3), 2.0)), ValueError, "from 0 to 1"),
    (lambda: kw.exact(board=4, blocked=np.zeros((4, 5), bool)), ValueError, "4x5"),
    (lambda: kw.exact(board=8, target=np.eye(3, dtype=bool)), ValueError, "3x3"),
    (lambda: kw.exact(chain=np.eye(3), target=[0, 0, 1]), ValueError, "distinct"),
    (lambda: kw.exact(chain=np.eye(3), target=[False, True]), ValueError, "each row"),
    (lambda: kw.exact(chain=np.ones((2, 2))), ValueError, "sum"),
    (lambda: kw.exact(10000, 1e6, 5000, 5000, method="fraction"), kw.TooExpensive, "fraction"),
    (lambda: kw.probability(8, -1, 0, 0), ValueError, "steps"),
    (lambda: kw.check(solver="exit 3", quick=True), kw.SolverError, "status 3"),
])
def test_errors_name_keywords(call, kind, words):
    with pytest.raises(kind, match=words) as caught:
        call()
    assert "--" not in str(caught.value)


def test_a_result_shows_its_verdict_and_figures(tmp_path):
    result = kw.validate(board=4, steps=range(9), plant="slight-bias", seed="random")
    assert result.text.startswith("FAIL")
    shown = result._repr_html_()
    assert "FAIL" in shown and "<svg" in shown
    assert result.details["seed"] in result.report(tmp_path / "out").read_text()


def test_the_types_list_the_keywords():
    names = dict(simulate="TimedSimulate")
    for command in ("exact lifetime simulate validate check audit converge power compare "
                    "report").split():
        listed = typing.get_type_hints(getattr(_options, names.get(command, command.title())))
        assert listed.keys() - {"progress", "estimator"} == _keywords.keywords_of(command).keys()


def test_the_examples_run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for module in (kw, _commands, _model):
        failed, attempted = doctest.testmod(module)
        assert failed == 0 < attempted
    page = re.sub(r"^```$", "", (ROOT / "docs/python.md").read_text(), flags=re.MULTILINE)
    failed, attempted = doctest.DocTestRunner().run(
        doctest.DocTestParser().get_doctest(page, {}, "python.md", None, 0))
    assert failed == 0 < attempted


def test_the_notebook_runs_and_draws():
    notebook = nbformat.read(ROOT / "examples/tour.ipynb", 4)
    nbclient.NotebookClient(notebook, timeout=300).execute()
    assert "<svg" in json.dumps(notebook)
