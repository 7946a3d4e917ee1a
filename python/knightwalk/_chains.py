"""Arrays, sparse matrices and DataFrames become chains, and their labels become states."""

import dataclasses
import re
from collections.abc import Iterable
from typing import Any

import numpy as np

from . import _core
from ._errors import BadInput
from ._frames import is_frame, label_of


@dataclasses.dataclass
class Chain:
    """Without transitions, it stands for a file, whose states the library finds."""

    transitions: _core.Input | None = None
    #: The state of each row of a matrix, which a boolean array picks from.
    rows: list[int] | range = range(0)
    #: The state of each label, unless the labels are the states themselves.
    names: dict[int | str, int] = dataclasses.field(default_factory=dict)

    def states(self, keyword: str, value: Any) -> Any:
        """The same states by their numbers."""
        if isinstance(value, (str, bytes)) or not isinstance(value, Iterable):
            return self._state(keyword, value)
        given = np.asarray(value if hasattr(value, "dtype") else list(value))
        if given.dtype == bool and hasattr(value, "iloc"):
            given = np.asarray(getattr(value, "index"))[given]
        elif given.dtype == bool and given.shape == (len(self.rows),):
            return np.asarray(self.rows)[given]
        if given.dtype.kind in "bf" or np.squeeze(given).ndim > 1 or len(
                set(given.flat)) < given.size:
            raise BadInput(f"{keyword} must list distinct states, or be a boolean array with an "
                           "entry for each row of the matrix")
        return [self._state(keyword, state) for state in given.flat]

    def _state(self, keyword: str, value: Any) -> Any:
        if not self.names:
            return value
        if label_of(value) in self.names:
            return self.names[label_of(value)]
        has_numbers = any(isinstance(name, int) for name in self.names)
        if value in ("all", "uniform") or not (has_numbers or re.search("[^0-9., ]", str(value))):
            return value
        raise BadInput(f"{keyword} names no state {value!r}; the chain has "
                       + ", ".join(map(repr, list(self.names)[:50])))


def _transitions(sources: Any, successors: Any, values: Any, states: int, entries: str | None,
                 is_matrix: bool = True, has_gaps: bool = False) -> _core.Input:
    if values.dtype.kind not in "biufO":
        raise BadInput(f"chain holds {values.dtype}; give it real numbers")
    # A float32 of 0.1 stands for one tenth, as a float64 does.
    if values.dtype.kind == "f" and values.dtype.itemsize < 8:
        values = values.astype(str)
    values = values.astype(np.float64)
    if np.isnan(values).any():
        raise BadInput("chain has missing values; if they are no transitions, make them 0")
    return _core.chain(
        sources.astype(np.uint32).tobytes(), successors.astype(np.uint32).tobytes(),
        values.tobytes(), min(states, 2**32 - 1), is_matrix, has_gaps, entries)


def _numbered(labels: list[int | str]) -> tuple[dict[int | str, int], bool]:
    """The state of each label, and whether that is the label itself, as in a file."""
    own = {label: label for label in labels if isinstance(label, int) and label >= 0}
    if own.keys() == set(labels):
        return {label: own[label] for label in own}, True
    return {label: state for state, label in enumerate(dict.fromkeys(labels))}, False


def _from_table(frame: Any, places: list[int], entries: str | None) -> Chain:
    if frame.iloc[:, places[:2]].isna().any(axis=None):
        raise BadInput("chain has a transition without its states; give it both, or drop its row")
    sources, successors = ([*map(label_of, frame.iloc[:, place])] for place in places[:2])
    states, are_own = _numbered(sources + successors)
    made = _transitions(np.array([states[label] for label in sources]),
                        np.array([states[label] for label in successors]),
                        frame.iloc[:, places[2]].to_numpy(), max(states.values(), default=-1) + 1,
                        entries, is_matrix=False)
    return Chain(made, names={} if are_own else states)


def _axes(frame: Any) -> tuple[list[int | str], list[int | str]]:
    """The labels of the rows and the columns. An axis that pandas numbered takes the other's."""
    rows, columns = ([label_of(label) for label in axis] for axis in frame.axes)
    if len(set(rows)) < len(rows) or len(set(columns)) < len(columns):
        raise BadInput("chain has a label twice; give each state one row and one column")
    if len(rows) == len(columns) and set(rows) != set(columns):
        for axis, labels, other in zip(frame.axes, (rows, columns), (columns, rows)):
            if hasattr(axis, "step") and labels == list(range(len(labels))):
                return other, other
    if not set(rows) & set(columns) or any(kind.kind not in "biuf" for kind in frame.dtypes):
        raise BadInput("chain is no matrix whose rows and columns share their labels, nor a table "
                       "of from, to and p; make its column of states the index, as index_col=0 "
                       "does, or rename its labels")
    return rows, columns


def _from_labelled_matrix(frame: Any, entries: str | None) -> Chain:
    rows, columns = _axes(frame)
    states, are_own = _numbered(rows + columns)
    row_states = np.array([states[label] for label in rows])
    column_states = np.array([states[label] for label in columns])
    dense = frame.to_numpy()
    at_rows, at_columns = np.nonzero(dense)
    sources, successors = row_states[at_rows], column_states[at_columns]
    # A transition of 0 to itself keeps a state that no other transition names.
    idle = np.setdiff1d(list(states.values()), np.concatenate([sources, successors]))
    values = np.concatenate([dense[at_rows, at_columns], np.zeros(len(idle), dense.dtype)])
    made = _transitions(np.concatenate([sources, idle]), np.concatenate([successors, idle]), values,
                        max(states.values()) + 1, entries, has_gaps=True)
    return Chain(made, row_states.tolist(), {} if are_own else states)


def chain_of(matrix: Any, entries: str | None) -> Chain:
    if is_frame(matrix):
        table = _core.table_columns([str(name) for name in matrix.columns], entries)
        if table and set(matrix.columns) != set(matrix.index):
            return _from_table(matrix, *table)
        return _from_labelled_matrix(matrix, entries)
    shape = matrix.shape if hasattr(matrix, "tocsr") else np.shape(matrix)
    if len(shape) != 2 or shape[0] != shape[1]:
        raise BadInput(f"chain has the shape {shape}; give a square matrix, or a file's path")
    if hasattr(matrix, "tocsr"):
        rows = matrix.tocsr(copy=True)
        rows.sum_duplicates()
        listed = rows.tocoo()
        sources, successors, values = listed.row, listed.col, listed.data
    else:
        dense = np.asarray(matrix)
        sources, successors = np.nonzero(dense)
        values = dense[sources, successors]
    return Chain(_transitions(sources, successors, values, shape[0], entries), range(shape[0]))
