"""Mixtures, names, blocks of cells and arrays mean what their text does."""

from fractions import Fraction

import numpy as np
import pandas as pd
import pytest

import knightwalk as kw

NAMES = ["Well, at home", 'Ill "2*"', "Dead"]
HEALTH = pd.DataFrame([[0.7, 0.2, 0.1], [0, 0.5, 0.5], [0, 0, 1]], NAMES, NAMES)


def fractions(**keywords):
    return list(kw.exact(**{"steps": 1, **keywords}, method="fraction")["fraction"])


@pytest.mark.parametrize("start", [
    dict(zip(NAMES, (0.7, 0.3))), dict(zip(NAMES, (Fraction(7, 10), Fraction(3, 10), 0))),
    pd.Series([0.3, 0.7], NAMES[1::-1], np.float32), pd.Series([700, 300], NAMES[:2])])
def test_weights_are_a_mixture(start):
    assert fractions(chain=HEALTH, start=start, lost="Dead") == [Fraction(78, 100)]


def test_a_mixture_on_a_board_has_cells_as_its_keys():
    weights = {(0, 0): 1, (3, 3): 2}
    assert fractions(start=weights) == fractions(start=pd.Series(weights)) == [Fraction(3, 4)]
    assert fractions(start=[weights, (0, 0)]) == [Fraction(1, 4), Fraction(3, 4)]
    assert fractions(start=pd.Series({"row": 0, "col": 1})) == [Fraction(3, 8)]


def test_whole_numbers_by_numbers_may_be_weights_or_states():
    with pytest.raises(kw.BadInput, match="to_dict"):
        fractions(chain=HEALTH.to_numpy(), start=pd.Series([0, 1, 1]).value_counts())


def test_states_go_by_their_names():
    assert fractions(chain=HEALTH, start=NAMES[:2], lost=NAMES[1:]) == [Fraction(7, 10), 0]
    assert fractions(chain=HEALTH, start=NAMES[0], target=NAMES[0], first_return=True) == [
        Fraction(7, 10)]


def test_a_landscape_is_made_of_arrays_and_ranges():
    field = np.array([[1, 2, 4], [0.1, 1, 1]], np.float32)
    problem = dict(moves="wazir", edges=("redraw", "wrap"), start=(0, 0), target=(range(2), 2))
    for given in (field, field.tolist(), pd.DataFrame(field), field[None]):
        assert float(fractions(conductance=given, **problem)[0]) == pytest.approx(40 / 61)
    assert fractions(conductance=np.ma.masked_equal(field, 2), walls="redraw", **problem) == [
        Fraction(40, 41)]
