"""A result is a value: saving, drawing, copying and comparing it run nothing again."""

import copy
import doctest
import html
import json
import pathlib
import pickle
import re
import subprocess

import numpy as np
import pandas as pd
import pytest

import knightwalk as kw

FORMATS = ("text", "json", "csv", "junit", "latex", "markdown")


def show_everywhere(result, folder):
    for name in FORMATS:
        result.save(folder / name, name)
    return result.report(folder / "report").read_text(), result._repr_html_()


@pytest.mark.parametrize("command", [kw.check, kw.validate])
def test_showing_a_result_never_calls_the_solver(command, tmp_path):
    calls = []

    def counting(*case):
        calls.append(case)
        return kw.probability(*case)

    result = command(solver=counting, board=4, steps=range(4))
    asked = len(calls)
    page, shown = show_everywhere(result, tmp_path)
    pickle.dumps(result)
    assert len(calls) == asked >= 64
    assert "PASS" in page and "<svg" in shown


def test_a_failure_is_saved_as_one_although_a_second_run_would_pass(tmp_path):
    is_first_run = True

    def flaky(*case):
        return kw.probability(*case) * (0.5 if is_first_run else 1)

    failed = kw.check(3, 2, 0, 0, solver=flaky)
    is_first_run = False
    page, shown = show_everywhere(failed, tmp_path)
    assert json.loads((tmp_path / "json").read_text())["verdict"] == "fail"
    assert "<failure" in (tmp_path / "junit").read_text()
    assert "FAIL" in page and "FAIL" in shown
    assert kw.check(3, 2, 0, 0, solver=flaky)


@pytest.mark.parametrize("name", FORMATS)
def test_save_writes_what_the_program_prints(name, tmp_path):
    kw.check(board=4, steps=range(4), plant="missing-move").save(tmp_path / "saved", name)
    words = f"knightwalk check --board 4 --steps 0..3 --plant missing-move --format {name}".split()
    printed = subprocess.run(words, capture_output=True, check=False).stdout
    saved = (tmp_path / "saved").read_bytes()
    if name == "json":
        saved, printed = ({**json.loads(text), "run": None} for text in (saved, printed))
    if name == "junit":
        saved, printed = (text[text.index(b"<failure"):] for text in (saved, printed))
    assert saved == printed


def test_details_are_the_rest_of_the_json(tmp_path):
    result = kw.validate(board=4, steps=range(4), plant="missing-move")
    result.save(tmp_path / "saved")
    saved = json.loads((tmp_path / "saved").read_text())
    del saved["cases"]
    assert result.details == saved


@pytest.mark.parametrize("make", [
    lambda: kw.exact(board=3, steps=[2, 1000], method="fraction"),
    lambda: kw.validate(3, 1, 0, 0, show="all", seed="random"),
    lambda: kw.check(solver=lambda n, k, row, col: 0.5, board=3, steps=2),
    lambda: kw.audit(simulator=lambda *run: run[4] // 2, quick=True),
])
@pytest.mark.parametrize("clone", [
    copy.copy, copy.deepcopy, lambda result: pickle.loads(pickle.dumps(result))])
def test_a_copy_shows_the_same(make, clone, tmp_path):
    result = make()
    other = clone(result)
    assert (bool(other), other.text, other.details) == (bool(result), result.text, result.details)
    np.testing.assert_equal(other.columns, result.columns)
    assert other._repr_html_() == result._repr_html_()
    assert other.report(tmp_path / "a").read_text() == result.report(tmp_path / "b").read_text()


def test_the_report_names_the_call_that_repeats_it(tmp_path):
    result = kw.simulate(board=(4, 5), steps=range(3), start=(0, 1), seed="random")
    seed = result.details["seed"]
    call = f"knightwalk simulate --board 4x5 --steps 0..2 --start 0,1 --seed {seed} --report rerun"
    assert call in result.report(tmp_path / "later").read_text()
    kw.check(3, 1, 0, 0, solver=kw.probability, report=tmp_path / "now")
    assert "kw.check(3, 1, 0, 0, solver=...)" in (tmp_path / "now/index.html").read_text()


@pytest.mark.filterwarnings("ignore::knightwalk.Caveat")
def test_the_worked_examples_run(monkeypatch):
    monkeypatch.chdir(pathlib.Path(__file__).parents[2])
    page = pathlib.Path("docs/tutorial.md").read_text().replace("\n```\n", "\n\n")
    examples = doctest.DocTestParser().get_doctest(page, {}, "tutorial.md", None, 0)
    runner = doctest.DocTestRunner(optionflags=doctest.NORMALIZE_WHITESPACE)
    failed, attempted = runner.run(examples)
    assert failed == 0 < attempted


@pytest.mark.filterwarnings("ignore::knightwalk.Caveat")
def test_states_stay_text_and_tiny_visits_have_their_logarithm():
    names = ["1e5", "inf", "<b>", "end"]
    rows = [[0, 1e-200, 0, 1], [0, 0, 1e-200, 1], [0, 0, 0, 1], [0, 0, 0, 1]]
    result = kw.exact(chain=pd.DataFrame(rows, names, names), start="1e5", visits=True)
    assert result["state"].tolist() == names
    assert np.isnan(result["visits"][2]) and result["log10"][2] == pytest.approx(-400)
    assert "log10_visits" not in result.columns and "<b>" not in result._repr_html_()
    assert kw.compare(result, pickle.loads(pickle.dumps(result))).verdict == "pass"


@pytest.mark.filterwarnings("ignore::knightwalk.Caveat")
@pytest.mark.parametrize("keywords", [
    {"chain": {"=a, b": {"=a, b": 0.5, 'c "d"': 0.25, "#e": 0.25}}, "target": ["#e"]},
    {"chain": np.array([[0, 0, 0], [1, 2, 3], [0, 0, 0]]), "entries": "counts", "target": 2},
    {"chain": [[0.5, 0.25], [0.125, 0.5]], "reward": [1, 2]},
    {"chain": [[-2, 2], [0, 0]], "until": 0.5},
    {"board": ~np.eye(4, dtype=bool), "hazard": np.full((4, 4), 0.1), "start": (0, 1)},
])
def test_a_reports_command_works_from_its_folder(keywords, tmp_path):
    result = pickle.loads(pickle.dumps(kw.simulate(**keywords, method="walkers", walks=1000,
                                                   title="Mine")))
    page = result.report(tmp_path / "out").read_text()
    command = html.unescape(re.search('<pre id="command">(.*)</pre>', page)[1])
    again = subprocess.check_output(command + " --format json", shell=True, cwd=tmp_path / "out")
    assert [float(case["estimate"]) for case in json.loads(again)["cases"]] == [*result.estimate]
    assert '<p id="title">Mine</p>' in page
