"""Arrays, dicts, Series and DataFrames of rewards become the contents of a file."""

import csv
import io
from collections.abc import Mapping
from typing import Any

import numpy as np

from . import _frames
from ._errors import BadInput


def saved(array: Any) -> bytes:
    """As a .npy file."""
    file = io.BytesIO()
    np.save(file, array, allow_pickle=False)
    return file.getvalue()


def _is_labelled(value: Any) -> bool:
    return isinstance(value, Mapping) or hasattr(value, "iloc")


def _numbers(value: Any, if_masked: float = np.nan) -> Any:
    try:
        if np.ma.is_masked(value):  # type: ignore
            value = value.astype(float).filled(if_masked)
        array = np.asarray(value.toarray() if hasattr(value, "toarray") else value)
        return array if array.dtype.kind in "iuf" else array.astype(float)
    except (TypeError, ValueError) as error:
        raise BadInput("reward is no array of numbers; give one, or a dict") from error


def _rows_of(value: Any, outer: tuple[Any, ...] = ()) -> list[tuple[Any, ...]]:
    """A key is a state or a pair of states. A dict of dicts has pairs too, as a chain's does."""
    rows = []
    # A Series' own items would turn a float32 into the double with the same bits.
    values = value.values() if isinstance(value, Mapping) else value.to_numpy()
    for key, each in zip(value.keys(), values):
        states = (*outer, *map(_frames.label_of, key if isinstance(key, tuple) else (key,)))
        if isinstance(each, Mapping):
            rows += _rows_of(each, states)
        else:
            rows.append((*states, str(int(each) if isinstance(each, (bool, np.bool_)) else each)))
    return rows


def of_chain(value: Any) -> bytes:
    text = io.StringIO()
    if hasattr(value, "tocoo"):
        entries = value.tocoo(copy=True)
        entries.sum_duplicates()
        value = dict(zip(zip(entries.row, entries.col), entries.data)) or {(0, 0): 0}
    if not _is_labelled(value):
        return saved(_numbers(value))
    if _frames.is_frame(value):
        # An index that only counts the rows is no column, unless the rows are a matrix's.
        is_count = hasattr(value.index, "step") and all(isinstance(name, str) for name in value)
        value.to_csv(text, index=not is_count or value.shape[1] == 1)
        return text.getvalue().encode()
    rows = _rows_of(value)
    widths = {len(row) for row in rows}
    if widths not in ({2}, {3}):
        raise BadInput("reward must name either states or pairs of states; give one kind of key")
    table = csv.writer(text, quoting=csv.QUOTE_ALL)
    table.writerows([("state", "value") if widths == {2} else ("from", "to", "value"), *rows])
    return text.getvalue().encode()


def of_board(value: Any, shape: list[int]) -> bytes:
    """A cell that is masked, or that a dict leaves out, earns nothing."""
    if _frames.is_frame(value) and any(map(_frames.is_shuffled, value.axes)):
        raise BadInput("reward has its rows or columns out of the order of their numbers; sort "
                       "them, or take them as they are shown with to_numpy()")
    if not _is_labelled(value) or _frames.is_frame(value):
        return saved(_numbers(value, 0))
    array = np.zeros(shape)
    for cell, each in value.items():
        if (not isinstance(cell, tuple) or len(cell) != len(shape)
                or not all(place in range(side) for place, side in zip(cell, shape))):
            raise BadInput(f"reward names {cell!r}, which is no cell of the "
                           f"{'x'.join(map(str, shape))} board; give tuples, and the board's size")
        number = _numbers(each)
        if number.ndim > 0:
            raise BadInput(f"reward gives the cell {cell!r} several numbers; give it one")
        array[tuple(map(int, cell))] = number
    return saved(array)
