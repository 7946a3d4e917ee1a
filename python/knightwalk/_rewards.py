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


def _numbers(value: Any) -> Any:
    try:
        array = np.asarray(np.ma.filled(value, np.nan) if np.ma.is_masked(value) else value)
        return array if array.dtype.kind in "biuf" else array.astype(float)
    except (TypeError, ValueError) as error:
        raise BadInput("reward is no array of numbers; give one, or a dict") from error


def of_chain(value: Any) -> bytes:
    if not _is_labelled(value):
        return saved(_numbers(value))
    text = io.StringIO()
    if _frames.is_frame(value):
        # An index that only counts the rows is no column, unless the rows are a matrix's.
        is_count = hasattr(value.index, "step") and all(isinstance(name, str) for name in value)
        value.to_csv(text, index=not is_count or value.shape[1] == 1)
        return text.getvalue().encode()
    values = value.values() if isinstance(value, Mapping) else value.to_numpy()
    rows = [(*map(_frames.label_of, key if isinstance(key, tuple) else (key,)), str(each))
            for key, each in zip(value.keys(), values)]
    has_pairs = any(len(row) > 2 for row in rows)
    table = csv.writer(text, quoting=csv.QUOTE_ALL)
    table.writerows([("from", "to", "value") if has_pairs else ("state", "value"), *rows])
    return text.getvalue().encode()


def of_board(value: Any, shape: list[int]) -> bytes:
    """A cell that a dict leaves out earns nothing."""
    if not _is_labelled(value) or _frames.is_frame(value):
        return saved(_numbers(value))
    array = np.zeros(shape)
    for cell, each in value.items():
        if (not isinstance(cell, tuple) or len(cell) != len(shape)
                or not all(0 <= place < side for place, side in zip(cell, shape))):
            raise BadInput(f"reward names {cell!r}, which is no cell of the "
                           f"{'x'.join(map(str, shape))} board; give tuples, and the board's size")
        array[cell] = each
    return saved(array)
