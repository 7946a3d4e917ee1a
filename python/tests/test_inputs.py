"""Arrays and DataFrames mean what their users mean by them, or are refused."""

import fractions
import os
import resource

import numpy as np
import pandas as pd
import pytest
import scipy.sparse

import knightwalk as kw

pytestmark = pytest.mark.filterwarnings("ignore::knightwalk.Caveat")

STATES = ["well", "ill", "cured", "dead"]
COHORT = pd.DataFrame([[0.5, 0.4, 0, 0.1], [0.25, 0.25, 0.25, 0.25], [0, 0, 1, 0], [0, 0, 0, 1]],
                      index=STATES, columns=STATES)


def ever(chain, start, target, **more):
    return kw.exact(chain=chain, start=start, target=target, steps="inf", method="fraction",
                    **more)["fraction"][0]


def test_rounded_and_transposed_matrices_lose_no_walk():
    random = np.random.default_rng(1)
    for size in (3, 8, 30):
        counts = random.integers(1, 99, (size, size)).astype(np.float32)
        counts[-1, :-1] = 0
        narrow = counts / counts.sum(axis=1, keepdims=True)
        wide = counts.astype(float) / counts.sum(axis=1, keepdims=True)
        for matrix in (narrow, narrow.astype(float), scipy.sparse.csc_matrix(narrow), wide.round(5),
                       wide.T, 100 * wide):
            assert ever(matrix, 0, size - 1) == 1
        assert ever(counts, 0, size - 1, entries="counts") == 1


def test_a_result_says_how_its_rows_were_read():
    short = [[0.5, 0.4], [0, 1]]
    with pytest.raises(kw.BadInput, match="sum to 0.9.* with entries"):
        ever(short, 0, 1)
    assert ever(short, 0, 1, entries="leaky") == fractions.Fraction(4, 5)
    with pytest.warns(kw.Caveat, match="leak, by at most 0.1"):
        assert "leak" in kw.check(chain=short, entries="leaky", steps=2).details["reading"]
    with pytest.raises(kw.BadInput, match="give a time with until"):
        ever([[-2, 2], [0, 0]], 0, 1)


def test_a_frame_is_aligned_by_its_labels():
    table = COHORT.stack().rename_axis(["from", "to"]).reset_index(name="p")
    for frame in (COHORT, COHORT.sort_index(axis=1), COHORT.iloc[:2], COHORT.reset_index(drop=True),
                  table, table[table["p"] > 0][["p", "to", "from"]]):
        assert ever(frame, "well", "dead") == fractions.Fraction(7, 11)
    dead = pd.Series([True, False, False, False], STATES[::-1])
    for target in (3, ["dead"], dead, np.arange(4) == 3, np.where(np.arange(4) == 3)):
        assert ever(COHORT.sort_index(axis=1), 0, target) == fractions.Fraction(7, 11)


def test_states_keep_their_names():
    rows = {"very ill": {"very ill": 0.5, "a,b": 0.25, (0, 1): 0.25}, "a,b": {}}
    assert kw.exact(chain=rows, steps=1)["start"].tolist() == ["very ill", "a,b", "(0, 1)"]
    assert ever(rows, "very ill", ["a,b"]) == fractions.Fraction(1, 2)
    assert ever(rows, "very ill", ["a,b", (0, 1)]) == 1
    assert kw.exact(chain=COHORT.sort_index(axis=1), steps=1)["start"].tolist() == STATES


def test_what_numpy_and_pandas_save_or_print_is_read(tmp_path):
    frame = COHORT.rename(index={"ill": "very ill"}, columns={"ill": "very ill"})
    table = frame.stack().rename_axis(["from", "to"]).reset_index(name="p")
    path = tmp_path / "chain.npy"
    for text in (frame.to_csv(), frame.to_string(line_width=25), table.to_csv(), str(table),
                 repr(frame.to_numpy()), np.array2string(frame.to_numpy(), max_line_width=15)):
        path.write_text(text)
        assert ever(path, 0, 3) == fractions.Fraction(7, 11), text
    np.save(path, COHORT.to_numpy())
    np.save(tmp_path / "answers.npy", [7 / 11, 6 / 11, 0, 1])
    assert kw.check(chain=path, target=3, steps="inf", answers=tmp_path / "answers.npy")


def test_whole_numbers_as_labels_are_the_states():
    from_one = pd.DataFrame(COHORT.to_numpy(), index=range(1, 5), columns=list("1234"))
    found = kw.exact(chain=from_one[list("4321")], target=4, steps="inf")
    assert found["start"].tolist() == list("1234")
    assert found["probability"][0] == pytest.approx(7 / 11)
    counts = pd.DataFrame({"from": [5, 5], "to": [7, 9], "count": [1, 3]})
    assert ever(counts, 5, 9) == fractions.Fraction(3, 4)


def test_frames_and_index_arrays_are_masks_and_cells():
    mask = np.zeros((3, 4), bool)
    mask[[0, 1], [2, 3]] = True
    cells = pd.DataFrame({"col": [2, 3], "row": [0, 1]})

    def values(**problem):
        return kw.exact(**problem, moves="king", steps=2)["probability"].tolist()

    for keyword in ("blocked", "target"):
        expected = values(board=(3, 4), **{keyword: [(0, 2), (1, 3)]})
        for given in (pd.DataFrame(mask), np.where(mask), cells, mask[None]):
            assert values(board=(3, 4), **{keyword: given}) == expected
    assert values(board=pd.DataFrame(~mask)) == values(blocked=mask)
    hazards = np.arange(12).reshape(3, 4) / 20
    for given in (pd.DataFrame(hazards, list("abc")), hazards[None], hazards.astype(">f8")):
        assert values(hazard=given) == values(board=given) == values(hazard=hazards)


@pytest.mark.parametrize("problem, words", [
    (dict(chain=COHORT.reset_index()), "index_col"),
    (dict(chain=COHORT.rename(columns={"ill": "sick"})), "has no column"),
    (dict(chain=COHORT.replace(0, np.nan)), "missing values"),
    (dict(chain=COHORT, target="gone"), "'cured'"),
    (dict(board=3, blocked=pd.DataFrame([[0, 1], [1, 0]])), "astype"),
    (dict(hazard=pd.DataFrame({"Unnamed: 0": [0, 1], "a": [0.1, 0.2]})), "index_col"),
    (dict(hazard=pd.DataFrame(np.eye(2))[::-1]), "out of the order"),
    (dict(hazard=COHORT, blocked=COHORT[::-1] > 0.9), "different orders"),
])
def test_a_doubtful_frame_is_refused(problem, words):
    with pytest.raises(kw.BadInput, match=words):
        kw.exact(**problem)


def test_a_save_that_fails_keeps_the_earlier_file(tmp_path):
    saved = tmp_path / "saved.json"
    kw.exact(3, 1, 0, 0).save(saved)
    before = saved.read_bytes()
    larger = kw.exact(board=8)
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (1000, limits[1]))
    try:
        with pytest.raises(OSError, match="saved.json"):
            larger.save(saved)
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert saved.read_bytes() == before
    assert os.listdir(tmp_path) == ["saved.json"]
    (tmp_path / "link").symlink_to(saved)
    larger.save(tmp_path / "link")
    assert len(saved.read_bytes()) > 1000
