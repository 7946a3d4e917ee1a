"""Keywords become the typed options of a request."""

import difflib
import functools
import numbers
import os
from collections.abc import Callable, Iterable, Mapping
from typing import Any

import numpy as np

from . import _chain_solvers, _chains, _core, _frames, _functions, _model, _rewards
from ._errors import BadInput

keywords_of = functools.cache(_core.keywords_of)


def _is_collection(value: object) -> bool:
    return isinstance(value, Iterable) and not isinstance(value, (str, bytes))


def plain(value: Any) -> Any:
    """What the extension takes: its own objects, bools, numbers, text as bytes, and lists."""
    if isinstance(value, (_core.Input, _core.Result, bool)):
        return value
    if isinstance(value, numbers.Integral) and -2**63 <= int(value) < 2**64:
        return int(value)
    if isinstance(value, (float, np.floating)):
        # A float32 of 0.1 stands for one tenth, as a float64 does.
        return float(value if isinstance(value, float) else str(value))
    if _is_collection(value):
        return [plain(part) for part in value]
    return os.fsencode(value if isinstance(value, (bytes, os.PathLike)) else str(value))


def _boards(value: Any) -> Any:
    """A tuple is one board."""
    sizes = value if _is_collection(value) and not isinstance(value, tuple) else [value]
    return [_core.board(plain(size), b"") if _is_collection(size) else size for size in sizes]


def _steps(value: Any) -> Any:
    """A range is not written out, since it may be far too long."""
    if isinstance(value, range) and value:
        first, last = sorted((value[0], value[-1]))
        fits = max(-first, last, abs(value.step)) < 2**63
        return _core.steps(first, last, abs(value.step)) if fits else [first, last]
    return [_steps(part) for part in value] if _is_collection(value) else value


def _piece(value: Any) -> Any:
    """In the notation of offsets, whose weights stay exact."""
    if not _is_collection(value):
        return value
    weights = value.items() if isinstance(value, Mapping) else [(move, 1) for move in value]
    return " ".join(f"{':'.join(map(str, move)) if _is_collection(move) else move}*{weight}"
                    for move, weight in weights)


def _pieces(value: Any) -> Any:
    def is_offset(move: Any) -> bool:
        return _is_collection(move) and all(isinstance(part, numbers.Real) for part in move)

    is_one = not _is_collection(value) or (len(value) > 0 and all(map(is_offset, value)))
    return _piece(value) if is_one else [_piece(piece) for piece in value]


def _walks(value: Any) -> Any:
    if isinstance(value, Mapping):
        return [_core.keyed(str(method), plain(walks)) for method, walks in value.items()]
    # The budgets are one list, even where they are text.
    return [value] if _is_collection(value) else value


def _constants(value: Any) -> Any:
    """A dict of values by name, whose decimals and fractions stay exact."""
    def text(values: Any) -> str:
        if isinstance(values, range) and values and values.step > 0:
            return f"{values[0]}..{values[-1]}:{values.step}"
        return ",".join(map(text, values)) if _is_collection(values) else str(values)

    is_named = isinstance(value, Mapping)
    return [f"{name}={text(values)}" for name, values in value.items()] if is_named else value


def _cells(value: Any) -> Any:
    """A tuple that holds a range is a block of cells."""
    def text(part: Any) -> str:
        if not isinstance(part, range):
            return str(part)
        if not part or part.step != 1:
            raise BadInput(f"{part} is no block of cells; give a range that rises by 1, or a list "
                           "of cells")
        return f"{part[0]}..{part[-1]}"

    if isinstance(value, tuple) and any(isinstance(part, range) for part in value):
        return ",".join(map(text, value))
    return [_cells(part) for part in value] if isinstance(value, list) else value


def _holds_weights(value: Any) -> bool:
    """A Series may also be a mask, a list of states, or the coordinates of a cell."""
    if not hasattr(value, "iloc") or _frames.is_frame(value):
        return isinstance(value, Mapping)
    labels = value.index
    if value.dtype.kind == "O":
        return labels.dtype.kind == "O" and all(isinstance(each, numbers.Real) for each in value)
    if value.dtype.kind == "b" or {"row", "col"} <= {str(label).lower() for label in labels}:
        return False
    if value.dtype.kind == "f" or labels.dtype.kind not in "iu":
        return True
    if not hasattr(labels, "step"):
        raise BadInput("start is a Series of whole numbers, which may be weights or states; say "
                       "which with to_dict() or to_list()")
    return False


def _mixture(value: Any, has_cells: bool) -> str:
    """Weights by their starts, in the notation of a mixture, in which fractions stay exact."""
    def name(start: Any) -> str:
        is_cell = has_cells and isinstance(start, tuple)
        return ",".join(map(str, start)) if is_cell else _chains.state_text(start)

    if len(value) == 0:
        raise BadInput("start is a mixture of nothing; give it weights, or leave it out")
    # A Series would widen each float32 that it hands out, and so change its shortest decimal.
    weights = value.values() if isinstance(value, Mapping) else value.to_numpy()
    return ",".join(f"{name(start)}*{weight!s}" for start, weight in zip(value.keys(), weights))


_SHAPES: dict[str, Callable[[Any], Any]] = {
    "board": _boards,
    "default_board": _boards,
    "const": _constants,
    "steps": _steps,
    "until": _steps,
    "moves": _pieces,
    "default_moves": _pieces,
    "walks": _walks,
}


def _is_grid(value: object) -> bool:
    return isinstance(value, np.ndarray) and value.ndim > 1


def _is_mask(value: object) -> bool:
    return isinstance(value, np.ndarray) and value.dtype == bool


def _shapes_of(board: object) -> list[list[int]]:
    return _core.shapes_of(plain(_boards(board)))


def _require_shape(given: dict[str, Any], keyword: str, shape: tuple[int, ...]) -> None:
    """Makes it the board's size, unless that is given and differs."""
    stated = _shapes_of(given.setdefault("board", shape))
    if stated != [list(shape)]:
        ours, theirs = (",".join("x".join(map(str, sides)) for sides in shapes)
                        for shapes in ([list(shape)], stated))
        raise BadInput(f"{keyword} is a {ours} array, but the board is {theirs}; make them agree")


def _drop_bands(given: dict[str, Any]) -> None:
    """Rasters and images come with an axis for their one band, which makes no box."""
    for keyword in ("board", "hazard", "conductance", "blocked", "target"):
        array: Any = given.get(keyword)
        if not _is_grid(array) or array.ndim != 3 or 1 not in array.shape[::2]:
            continue
        board = given.get("board")
        if board is None or _is_grid(board) or len(_shapes_of(board)[0]) < 3:
            given[keyword] = array[0] if array.shape[0] == 1 else array[..., 0]


def _take_lattice(given: dict[str, Any]) -> None:
    """Makes the library's objects of the arrays."""
    _frames.unwrap_frames(given)
    _frames.unwrap_indices(given)
    _drop_bands(given)
    for keyword in given.keys() & {"blocked", "target", "start"}:
        given[keyword] = _cells(given[keyword])
    masks = {}
    if _is_grid(given.get("board")):
        board = given.pop("board")
        if board.dtype.kind == "f" and "hazard" not in given:
            given["hazard"] = board
        elif board.dtype == bool:
            masks["board"] = ~np.ma.filled(board, False)  # type: ignore
        else:
            raise BadInput("an array as the board must hold bools, True where it is open, or "
                           "floats, its hazards; say which with astype()")
    if _is_mask(given.get("blocked")):
        masks["blocked"] = given.pop("blocked")
    if "blocked" in given and _is_collection(given["blocked"]) and len(given["blocked"]) == 0:
        del given["blocked"]
    for keyword in ("hazard", "conductance"):
        if not _is_collection(matrix := given.get(keyword)):
            continue
        # A raster's cells without data are masked.
        if isinstance(matrix, np.ma.MaskedArray):
            masks[keyword] = np.broadcast_to(matrix.mask, matrix.shape)
        given[keyword] = _core.contents(_rewards.saved(np.ma.filled(matrix, 0)))  # type: ignore
    if _is_mask(given.get("target")):
        _require_shape(given, "target", given["target"].shape)
        given["target"] = np.argwhere(given["target"])
    for keyword, mask in masks.items():
        _require_shape(given, keyword, mask.shape)
    if masks:
        blocked = np.logical_or.reduce(list(masks.values()))
        given["board"] = _core.board(list(blocked.shape), blocked.tobytes())


def _take_chain(given: dict[str, Any]) -> None:
    chain = _chains.Chain()
    if not isinstance(given["chain"], (str, bytes, os.PathLike)):
        chain = _chains.chain_of(given["chain"], given.pop("entries", None))
        given["chain"] = chain.transitions
    for keyword in given.keys() & {"start", "target", "lost"}:
        given[keyword] = chain.states(keyword, given[keyword])


def _take_reward(given: dict[str, Any]) -> None:
    """It needs the board's arrays, so it comes before they are taken."""
    reward = given.get("reward")
    if not _is_collection(reward):
        return
    if "chain" in given or "model" in given:
        given["reward"] = _core.contents(_rewards.of_chain(reward))
        return
    arrays = [given[name] for name in ("board", "hazard", "conductance")
              if getattr(given.get(name), "ndim", 0) > 1]
    shape = list(arrays[0].shape) if arrays else _shapes_of(given.get("board", 8))[0]
    given["reward"] = _core.contents(_rewards.of_board(reward, shape))


def _take_mixtures(given: dict[str, Any]) -> list[str]:
    """Takes them out of the starts, which may be one mixture, or a list that holds some."""
    starts = given["start"] if isinstance(given.get("start"), list) else [given.get("start")]
    mixtures = [_mixture(start, "chain" not in given) for start in starts if _holds_weights(start)]
    if mixtures:
        given["start"] = [start for start in starts if not _holds_weights(start)]
        if not given["start"]:
            del given["start"]
    return mixtures


def _take_functions(given: dict[str, Any]) -> None:
    if "solver" in given and given.keys() & {"family", "matrix"}:
        given["solver"] = _chain_solvers.as_chain_solvers(given["solver"])
    elif _is_collection(given.get("solver")):
        raise BadInput("several solvers are for generated chains; give check a family, or give one")
    start: tuple[object, ...] = ()
    if not isinstance(given.get("model", ""), (str, bytes, os.PathLike)):
        own = given["model"]
        given["model"], start = _model.as_input(own), (own.start,)

    def as_input(value: Any, convert: Callable[..., _core.Input], rest: str) -> Any:
        if not callable(value):
            return value
        if start:
            given.setdefault("ask", _model.ask_for(value, rest, own.rates))
        return convert(value, start)

    def as_simulator(value: Any) -> Any:
        return as_input(value, _functions.as_simulator, " {walks} {seed}")

    if "solver" in given:
        given["solver"] = as_input(given["solver"], _functions.as_solver, "")
    simulators = given.get("simulator", "")
    if _is_collection(simulators) and not callable(simulators):
        given["simulator"] = [_core.keyed(name, plain(as_simulator(each)))
                              for name, each in _functions.named(simulators)]
    elif "simulator" in given:
        given["simulator"] = as_simulator(simulators)


def options_for(command: str, keywords: Mapping[str, Any]) -> list[tuple[str, object]]:
    known = keywords_of(command)
    for keyword in keywords.keys() - known.keys():
        near = difflib.get_close_matches(keyword, known, n=1)
        raise TypeError(f"{command}() has no keyword {keyword!r}; "
                        + (f"did you mean {near[0]!r}?" if near else f"see help({command})"))
    given = {name: list(value) if hasattr(value, "__next__") else value
             for name, value in keywords.items() if value is not None and value is not False}
    mixtures = _take_mixtures(given)
    _take_reward(given)
    (_take_chain if "chain" in given else _take_lattice)(given)
    _take_functions(given)
    for keyword, value in given.items():
        *_, is_switch = known[keyword]
        if is_switch:
            given[keyword] = bool(value)
        elif keyword in _SHAPES:
            given[keyword] = _SHAPES[keyword](value)
    options = [*given.items(), *(("start", mixture) for mixture in mixtures)]
    return [(keyword, plain(value)) for keyword, value in options]
