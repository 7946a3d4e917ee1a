"""Arrays, from the columns that the extension collects."""

import decimal
import fractions
from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]

_MISSING, _INTEGER, _REAL, _TRUTH, _TEXT, _TINY = range(6)
#: The other plain numbers of JSON are floats, even where they happen to be whole.
_WHOLE = frozenset("rows cols layers states steps layouts leaking_rows walks survivors replicates "
                   "median caught missed cases rejected".split())
#: `log10` is that of the first of these that a result has.
_MAIN = ("chance", "probability", "expected", "exact", "estimate")


def _fraction(text: str) -> fractions.Fraction:
    # int() refuses long numbers, and Decimal does not.
    above, below = text.split("/")
    return fractions.Fraction(int(decimal.Decimal(above)), int(decimal.Decimal(below)))


def _log10(text: str) -> float:
    mantissa, _, exponent = text.partition("e")
    return float(np.log10(abs(float(mantissa)))) + int(exponent or 0)


def _array(name: str, tags: Array, words: Array, texts: list[str]) -> Array:
    missing = tags == _MISSING
    present = {tag for tag in (_INTEGER, _REAL, _TRUTH, _TEXT, _TINY) if (tags == tag).any()}
    if _TEXT in present:
        values: Any = [*map(_fraction, texts), None] if name == "fraction" else [*texts, ""]
        choices: Array = np.array(values, dtype="O")
        return choices.take(np.where(tags == _TEXT, words, len(texts)))
    if present == {_TRUTH} or (present == {_INTEGER} and name in _WHOLE):
        whole = words.astype(bool if present == {_TRUTH} else np.int64)
        return np.ma.array(whole, mask=missing) if missing.any() else whole  # type: ignore
    reals: Array = words.view(np.float64).copy()
    if _INTEGER in present:
        reals[tags == _INTEGER] = words[tags == _INTEGER]
    reals[missing | (tags == _TINY)] = np.nan
    return reals


def arrays_of(columns: dict[str, tuple[bytes, bytes, bytes, list[bytes]]]) -> dict[str, Array]:
    """A number that is too small for a float is NaN, and never 0; a logarithm then has it."""
    arrays = {}
    main = next((name for name in _MAIN if name in columns), None)
    for name, (firsts, tag_bytes, word_bytes, encoded) in columns.items():
        tags, words = np.frombuffer(tag_bytes, np.uint8), np.frombuffer(word_bytes, np.int64)
        if not tags.any() and name != "log10":
            continue
        texts = [text.decode(errors="replace") for text in encoded]
        lengths = np.diff(np.frombuffer(firsts, np.uint32))
        values = _array(name, tags, words, texts)
        arrays[name] = values.repeat(lengths)
        if name != main and (tiny := tags == _TINY).any():
            with np.errstate(divide="ignore", invalid="ignore"):
                logarithms = np.log10(np.abs(values))
            logarithms[tiny] = np.array([_log10(text) for text in texts])[words[tiny]]
            arrays["log10_" + name] = logarithms.repeat(lengths)
    return arrays
