"""Totals of rewards: what `reward` takes, and what the results hold."""

import fractions
import math
import pickle

import numpy as np
import pandas as pd
import pytest
import scipy.sparse

import knightwalk as kw

pytestmark = pytest.mark.filterwarnings("ignore:A walk is lost")

STATES = ["Well", "Ill", "Cured", "Dead"]
CHANCES = [[0.7, 0.25, 0, 0.05], [0.2, 0.4, 0.3, 0.1], [0, 0, 1, 0], [0, 0, 0, 1]]
COHORT = pd.DataFrame(CHANCES, index=STATES, columns=STATES)


def total(reward, **more):
    found = kw.exact(chain=COHORT, start="Well", reward=reward, method="fraction", **more)
    return found["fraction"][0]


@pytest.mark.parametrize("costs", [
    {"Ill": 2500, "Well": 100},
    pd.Series([2500.0, 100.0], index=["Ill", "Well"]),
    pd.DataFrame({"state": ["Ill", "Well"], "cost": [2500, 100]}),
    pd.DataFrame({"cost": [2500, 100]}, index=["Ill", "Well"]),
    np.array([100, 2500, 0, 0], dtype=np.float32),
    [100, 2500, 0, 0],
])
def test_every_form_of_a_reward_gives_the_same_total(costs):
    assert total(costs) == fractions.Fraction(68500, 13)


def test_transitions_have_rewards_too():
    relapses = fractions.Fraction(15, 13)  # 60/13 steps in Well, of which a quarter fall ill.
    assert total({("Well", "Ill"): 1}) == total({"Well": {"Ill": True}}) == relapses
    matrix = scipy.sparse.csr_matrix(([1], ([0], [1])), shape=(4, 4))
    for reward in (matrix, matrix.toarray()):
        assert float(kw.exact(chain=CHANCES, start=0, reward=reward)) == pytest.approx(15 / 13)


@pytest.mark.parametrize("reward, cause", [
    ({"Well": 1, "Ill": 1, "Sick": 1}, "Sick"),
    ({"Well": 1}, "no reward is given for the state 'Ill'"),
    (pd.Series([1, math.nan], index=["Well", "Ill"]), "no finite number"),
    ({"Well": 1, ("Well", "Ill"): 1}, "either states or pairs"),
    ([1, 2], "2 rewards"),
    (["a", "b", "c", "d"], "no array of numbers"),
])
def test_a_bad_reward_is_refused_with_its_cause(reward, cause):
    with pytest.raises(kw.BadInput, match=cause):
        total(reward)


def test_a_board_takes_an_array_or_a_dict_of_cells():
    corner = np.zeros((3, 3))
    corner[0, 0] = -2
    masked = np.ma.array(np.full((3, 3), -2), mask=corner == 0)
    for reward in (corner, masked, pd.DataFrame(corner), {(0, 0): -2}):
        assert kw.exact(board=3, start=(0, 0), steps=3, reward=reward).mean.tolist() == [-2.0625]
    with pytest.raises(kw.BadInput, match="no cell of the 3x3 board"):
        kw.exact(board=3, reward={(0, 0.5): 1})


def test_a_mean_is_a_column_and_a_number():
    result = kw.exact(board=3, start=(0, 0), reward="time")
    assert float(pickle.loads(pickle.dumps(result))) == pytest.approx(4 / 3)
    assert not hasattr(result, "probability")
    estimated = kw.simulate(board=3, start=(0, 0), reward="time", seed=1)
    assert float(estimated) == pytest.approx(4 / 3, rel=1e-3)

    curve = kw.exact(board=3, start=(0, 0), steps=[0, 2, math.inf], reward="time", discount=1)
    frame = curve.to_pandas()
    assert frame["steps"].tolist() == [0, 2, math.inf]
    assert frame["mean"].tolist() == pytest.approx([0, 1.125, 8 / 7])
    assert set(zip(frame["reward"], frame["discount"])) == {("time", 1)}
    with pytest.raises(TypeError, match="only one case"):
        float(curve)


def test_an_infinite_mean_says_why():
    with pytest.warns(kw.Caveat, match="may never end.*discount"):
        result = kw.exact(chain=[[0, 1], [1, 0]], start=0, reward="time", method="fraction")
    assert float(result) == result["fraction"][0] == math.inf
