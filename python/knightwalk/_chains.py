"""Arrays, sparse matrices, DataFrames and dicts become chains, by the library's rules for files."""

import dataclasses
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import numpy as np

from . import _core
from ._errors import BadInput
from ._frames import is_frame, label_of


def _quoted(name: object) -> str:
    return '"' + str(name).replace('"', '""') + '"'


@dataclasses.dataclass
class Chain:
    """Without transitions, it stands for a file."""

    transitions: _core.Input | None = None
    #: The state of each row of a matrix, which a boolean array picks from.
    rows: Sequence[int | str] = range(0)

    def states(self, keyword: str, value: Any) -> Any:
        """The same states, as numbers or as text that the library reads."""
        if isinstance(value, (str, bytes)) or not isinstance(value, Iterable):
            return value
        if isinstance(value, tuple) and str(value) in self.rows:
            return _quoted(value)
        if hasattr(value, "dtype") or any(isinstance(part, np.ndarray) for part in value):
            given = np.asarray(value)
            listed = list(given.flat) if np.squeeze(given).ndim <= 1 else [given]
        else:
            listed = list(value)
        if listed and all(isinstance(part, (bool, np.bool_)) for part in listed):
            rows = getattr(value, "index") if hasattr(value, "iloc") else self.rows
            if len(rows) == len(listed):
                listed = [label_of(row) for row, is_picked in zip(rows, listed) if is_picked]
        if any(isinstance(part, (bool, np.bool_, float, np.floating, list, np.ndarray))
               for part in listed) or len(set(listed)) < len(listed):
            raise BadInput(f"{keyword} must list distinct states, or be a boolean array with an "
                           "entry for each row of the matrix")
        # Each start is read alone, and may be a word such as "uniform".
        return [part if isinstance(part, (int, np.integer)) else
                str(part) if keyword == "start" else _quoted(part) for part in listed]


def _numbers(values: Any) -> bytes:
    if values.dtype.kind not in "biufO":
        raise BadInput(f"chain holds {values.dtype}; give it real numbers")
    # A float32 of 0.1 stands for one tenth, as a float64 does.
    if values.dtype.kind == "f" and values.dtype.itemsize < 8:
        values = values.astype(str)
    try:
        values = values.astype(np.float64)
    except (TypeError, ValueError) as error:
        raise BadInput(f"chain holds what is no number ({error}); correct it") from None
    if np.isnan(values).any():
        raise BadInput("chain has missing values; if they are no transitions, make them 0")
    return bytes(values.tobytes())


def _names(labels: Iterable[Any]) -> list[str]:
    return [str(label if isinstance(label, (str, bool)) else label_of(label)).strip()
            for label in labels]


def state_text(label: object) -> str:
    """The state with that label, as one item of a list or a mixture."""
    return _quoted(_names([label])[0])


def _from_table(frame: Any, places: list[int], entries: str | None) -> Chain:
    if frame.iloc[:, places[:2]].isna().any(axis=None):
        raise BadInput("chain has a transition without its states; give it both, or drop its row")
    sources, successors, values = (frame.iloc[:, place] for place in places)
    return Chain(_core.named_chain(_names(sources), _names(successors), _numbers(values.to_numpy()),
                                   entries))


def _from_frame(frame: Any, entries: str | None) -> Chain:
    rows, columns = _names(frame.index), _names(frame.columns)
    table = _core.table_columns(columns, entries)
    if table and not set(columns) & set(rows):
        return _from_table(frame, *table)
    if any(kind.kind not in "biuf" for kind in frame.dtypes):
        raise BadInput("chain is no matrix of numbers, nor a table of from, to and p; make its "
                       "column of states the index, as index_col=0 does, or rename its columns")
    made, states = _core.aligned_chain(rows, columns, _numbers(frame.to_numpy()), entries)
    return Chain(made, states[:len(rows)] or rows)


def _from_dicts(rows: Mapping[Any, Any], entries: str | None) -> Chain:
    if not all(isinstance(row, Mapping) for row in rows.values()):
        raise BadInput("chain is a dict, so it must be {state: {successor: chance}}")
    # A transition of 0 to itself keeps a state that has no other.
    listed = [(state, *pair) for state, row in rows.items() for pair in (row or {state: 0}).items()]
    sources, successors, values = ([each[place] for each in listed] for place in range(3))
    return Chain(_core.named_chain(_names(sources), _names(successors),
                                   _numbers(np.array(values)), entries), _names(rows))


def chain_of(matrix: Any, entries: str | None) -> Chain:
    if is_frame(matrix):
        return _from_frame(matrix, entries)
    # SciPy's dok_matrix is a dict too.
    is_dict = isinstance(matrix, Mapping) and not hasattr(matrix, "tocsr")
    if is_dict:
        return _from_dicts(matrix, entries)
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
    return Chain(_core.chain(sources.astype(np.uint32).tobytes(),
                             successors.astype(np.uint32).tobytes(), _numbers(values),
                             min(shape[0], 2**32 - 1), entries), range(shape[0]))
