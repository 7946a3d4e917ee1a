"""What a command returns."""

import decimal
import errno
import fractions
import html
import math
import os
import pathlib
import shutil
from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import _core

Array = NDArray[Any]

#: `log10` is that of the first of these that a result has.
_MAIN = ("chance", "visits", "probability", "mean", "expected", "exact", "estimate")


class Result:
    """The cases and the verdict of one command.

    It is true if the verdict is a pass, or, without one, if every case is sound and complete.
    Saving, drawing, copying and pickling it never run the command again.
    """

    #: A NumPy array for each field of the cases, under its name in JSON.
    columns: dict[str, Array]
    #: "pass", "fail" or "inconclusive"; None for a command that judges nothing.
    verdict: str | None
    #: The verdict and any caveats, in words.
    text: str
    #: The rest of the JSON, such as "summary", "first_failure" and "seed".
    details: dict[str, Any]

    def __init__(self, kept: _core.Result) -> None:
        self._kept = kept
        self.columns = _arrays_of(kept)
        self.details = kept.details() or {}
        self.verdict = self.details.get("verdict")
        self.text = kept.text().strip()

    def __reduce__(self) -> tuple[type["Result"], tuple[_core.Result]]:
        return type(self), (self._kept,)

    def __bool__(self) -> bool:
        return self._kept.is_sound()

    def __len__(self) -> int:
        return len(next(iter(self.columns.values()), ()))

    def __getitem__(self, name: str) -> Array:
        return self.columns[name]

    def __getattr__(self, name: str) -> Array:
        """A column, as in `result.mean`."""
        columns: dict[str, Array] = vars(self).get("columns", {})
        if name not in columns:
            raise AttributeError(f"this result has no {name!r}; its columns are "
                                 + (", ".join(columns) or "none"))
        return columns[name]

    def __float__(self) -> float:
        """The probability, the mean or the estimate of the only case."""
        if self.details["command"] not in ("exact", "lifetime", "simulate") or len(self) != 1:
            raise TypeError("only one case of exact, lifetime or simulate is a number; "
                            "choose from the columns")
        return float(next(self[name][0] for name in _MAIN if name in self.columns))

    def __str__(self) -> str:
        return self.text or repr(self)

    def __repr__(self) -> str:
        # One short line, for pytest cuts a long one in the middle.
        if not self.verdict:
            return f"<{self.details['command']}: {len(self):,} rows of {', '.join(self.columns)}>"
        failure = self.details.get("first_failure")
        if not failure:
            headlines = (line for line in self.text.splitlines()
                         if line.startswith(self.verdict.upper()))
            return f"<{next(headlines, self.verdict)}>"
        if "matrix" in failure:
            cause = ", ".join(failure["likely_bugs"]) or failure["fault"]
            return (f"<FAIL: {cause}: on {failure['states']} states it {failure['message']:.110}; "
                    "print the result for the chain and the remedy>")
        size = "x".join(str(failure[key]) for key in ("rows", "cols", "layers") if key in failure)
        place = failure.get("model") or f"{size or 'the chain'} from {failure['start']}"
        horizon = "until" if "until" in failure else "steps"
        return (f"<FAIL: the smallest failing case is {place}, {horizon} {failure[horizon]}: "
                f"got {failure.get('got')}, expected {failure.get('expected')}>")

    def to_pandas(self) -> Any:
        """The columns as a DataFrame. Counts stay exact where some are missing."""
        import pandas

        def column(array: Array) -> Any:
            if not isinstance(array, np.ma.MaskedArray):
                return array
            kind = pandas.arrays.BooleanArray if array.dtype == bool else pandas.arrays.IntegerArray
            return kind(array.data, array.mask)

        return pandas.DataFrame({name: column(array) for name, array in self.columns.items()})

    def report(self, folder: str | os.PathLike[str]) -> pathlib.Path:
        """Writes the HTML report, and returns the path of its page."""
        self._kept.write_report(os.fsencode(folder))
        return pathlib.Path(folder, "index.html")

    def save(self, path: str | os.PathLike[str], format: str = "json") -> None:
        """Writes what the program prints in that format."""
        _replace(pathlib.Path(path), self._kept.formatted(format))

    def _repr_html_(self) -> str:
        shown = min(len(self), 10)
        lines = [list(self.columns)]
        lines += [[str(array[row]) for array in self.columns.values()] for row in range(shown)]
        table = "".join("<tr>" + "".join(f"<td>{html.escape(cell)}</td>" for cell in line) + "</tr>"
                        for line in lines)
        more = f"<p>The first {shown} of {len(self):,} rows.</p>" if shown < len(self) else ""
        text = f'<pre style="white-space:pre-wrap">{html.escape(self.text)}</pre>'
        style = '<div style="display:inline-block;width:480px;max-width:100%;background:#fff">'
        figures = "".join(f"{style}{svg}</div>" for svg in self._kept.figures())
        return f"{text}<table>{table}</table>{more}{figures}"


def _fraction(text: str) -> fractions.Fraction | float | None:
    if text == "inf":
        return math.inf
    # int() refuses long numbers, and Decimal does not.
    terms = [int(decimal.Decimal(term)) for term in text.split("/") if term]
    return fractions.Fraction(*terms) if terms else None


def _arrays_of(kept: _core.Result) -> dict[str, Array]:
    """A number that is too small for a float is NaN, and never 0; a logarithm then has it."""
    arrays: dict[str, Array] = {}
    columns = kept.columns()
    # A mean may be negative, and then has no `log10`.
    main = None if "reward" in columns else next((name for name in _MAIN if name in columns), None)
    for name, (runs, gaps, (kind, values, *logarithms)) in columns.items():
        lengths, missing = np.frombuffer(runs, np.uint32), np.frombuffer(gaps, bool)
        if kind == "object":
            texts = [*map(_fraction, values)] if name == "fraction" else values
            arrays[name] = np.array(texts, dtype=object).repeat(lengths)
        elif kind == "float64":
            arrays[name] = np.where(missing, np.nan, np.frombuffer(values)).repeat(lengths)
            if logarithms and name != main:
                powers = np.where(missing, np.nan, np.frombuffer(logarithms[0]))
                arrays["log10_" + name] = powers.repeat(lengths)
        elif kind:
            arrays[name] = np.frombuffer(values, kind).repeat(lengths)
            if missing.any():
                mask = missing.repeat(lengths)
                arrays[name] = np.ma.array(arrays[name], mask=mask)  # type: ignore
        elif name == "log10":
            arrays[name] = np.full(lengths.sum(), np.nan)
    return arrays


def _replace(path: pathlib.Path, contents: bytes) -> None:
    """Writes beside the file and renames, so that a failure keeps what was there."""
    if path.exists() and not path.is_file():
        path.write_bytes(contents)
        return
    path = path.resolve()
    if path.exists() and not os.access(path, os.W_OK):
        raise PermissionError(errno.EACCES, os.strerror(errno.EACCES), str(path))
    beside = path.with_name(f".knightwalk-{os.urandom(6).hex()}")
    try:
        with beside.open("xb") as file:
            file.write(contents)
            file.flush()
            os.fsync(file.fileno())
        if path.exists():
            shutil.copymode(path, beside)
        beside.replace(path)
    except OSError as error:
        raise OSError(error.errno, error.strerror, str(path)) from None
    finally:
        beside.unlink(missing_ok=True)
