"""DataFrames and NumPy's index arrays become the arrays and cells of a board."""

import numbers
import re
from typing import Any

import numpy as np

from ._errors import BadInput


def is_frame(value: object) -> bool:
    return hasattr(value, "columns") and hasattr(value, "index")


def label_of(value: Any) -> int | str:
    """read_csv makes numbers of the rows' labels and text of the columns', which must agree."""
    if isinstance(value, numbers.Real) and float(value).is_integer():
        return int(float(value))
    text = str(value).strip()
    return int(float(text)) if re.fullmatch(r"-?\d+(\.0*)?", text) else text


def _cells_of_frame(keyword: str, frame: Any) -> Any:
    """A DataFrame of cells names its columns, for an array of numbers could be a mask too."""
    names = {str(name).lower(): name for name in frame.columns}
    if "col" not in names and "column" in names:
        names["col"] = names.pop("column")
    if names.keys() not in ({"row", "col"}, {"row", "col", "layer"}):
        raise BadInput(f"{keyword} is a DataFrame, so it must list cells in the columns row and col"
                       + ("" if keyword == "start" else ", or be a mask; see astype(bool)"))
    return frame[[names[axis] for axis in ("row", "col", "layer") if axis in names]].to_numpy()


def is_shuffled(axis: Any) -> bool:
    labels = [label_of(label) for label in axis]
    in_order = list(range(len(labels)))
    return labels != in_order and set(labels) == set(in_order)


def unwrap_frames(given: dict[str, Any]) -> None:
    """A DataFrame is the board as it is shown, unless its labels say otherwise."""
    labels = set()
    for keyword in ("board", "hazard", "conductance", "blocked", "target", "start"):
        frame: Any = given.get(keyword)
        if not is_frame(frame):
            continue
        is_mask = keyword != "start" and all(kind.kind == "b" for kind in frame.dtypes)
        if not is_mask and keyword not in ("board", "hazard", "conductance"):
            given[keyword] = _cells_of_frame(keyword, frame)
            continue
        if "Unnamed: 0" in frame.columns or any(kind.kind not in "biuf" for kind in frame.dtypes):
            raise BadInput(f"{keyword} has a column of labels; make it the index, as index_col=0 "
                           "and set_index() do")
        if frame.isna().any(axis=None):
            raise BadInput(f"{keyword} has missing values; give each cell one, as with fillna()")
        if any(is_shuffled(axis) for axis in frame.axes):
            raise BadInput(f"{keyword} has its rows or columns out of the order of their numbers; "
                           "sort them, or take them as they are shown with to_numpy()")
        # Columns of different types come as objects.
        array = frame.to_numpy()
        given[keyword] = array.astype(bool if is_mask else float) if array.dtype == "O" else array
        labels.add((tuple(frame.index), tuple(frame.columns)))
    if len({tuple(map(frozenset, axes)) for axes in labels}) < len(labels):
        raise BadInput("the DataFrames have their labels in different orders; align them, as with "
                       "reindex_like()")


def unwrap_indices(given: dict[str, Any]) -> None:
    """A tuple of arrays has one for each axis, as np.where() gives it."""
    for keyword in ("blocked", "target", "start"):
        axes = given.get(keyword)
        if not isinstance(axes, tuple) or {getattr(axis, "ndim", 0) for axis in axes} != {1}:
            continue
        if len({len(axis) for axis in axes}) > 1:
            raise BadInput(f"{keyword} has arrays of different lengths; give one for each axis, or "
                           "a list of cells")
        given[keyword] = np.column_stack(axes)
