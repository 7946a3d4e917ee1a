#!/usr/bin/env python3
"""Times the table and the reader of chains against SciPy and Storm, on one thread: chains.py FILE.

FILE is a PRISM .tra whose last state loses the walk. It needs knightwalk, scipy and stormpy.
"""

import pathlib
import sys
import tempfile
import timeit
from collections.abc import Callable

import numpy as np
import scipy.sparse
import stormpy

import knightwalk as kw

STEPS = 400


def seconds(call: Callable[[], object]) -> float:
    return min(timeit.repeat(call, number=1, repeat=3))


def main(path: pathlib.Path) -> None:
    lines = np.loadtxt(path, skiprows=1)
    matrix = scipy.sparse.csr_matrix((lines[:, 2], (lines[:, 0].astype(int),
                                                    lines[:, 1].astype(int))))
    last = matrix.shape[0] - 1

    def ours(steps: int) -> float:
        result = kw.exact(chain=path, target=last, start=1, steps=steps, threads=1)
        return float(result["probability"][0])

    def by_scipy() -> float:
        values = np.zeros(last + 1)
        values[last] = 1
        for _ in range(STEPS):
            values = matrix @ values
            values[last] = 1
        return float(values[1])

    with tempfile.TemporaryDirectory() as folder:
        files = [pathlib.Path(folder, name) for name in ("chain.tra", "chain.lab")]
        files[0].write_text("dtmc\n" + path.read_text().split("\n", 1)[1])
        files[1].write_text(f"#DECLARATION\ninit lost\n#END\n1 init\n{last} lost\n")
        storm_reading = seconds(lambda: stormpy.build_model_from_explicit(*map(str, files)))
        model = stormpy.build_model_from_explicit(*map(str, files))
    formula = stormpy.parse_properties(f'P=? [F<={STEPS} "lost"]')[0]

    def by_storm() -> float:
        return float(stormpy.model_checking(model, formula)[1])

    reading = seconds(lambda: ours(0))
    table = seconds(lambda: ours(STEPS)) - reading
    print(f"knightwalk: {ours(STEPS)!r}, in {table:.3g} s after {reading:.3g} s of reading")
    print(f"SciPy: {by_scipy()!r}; the table is {seconds(by_scipy) / table:.3g} times as fast")
    print(f"Storm: {by_storm()!r}; the table is {seconds(by_storm) / table:.3g} times as fast, "
          f"and reading {storm_reading / reading:.3g} times")


if __name__ == "__main__":
    main(pathlib.Path(sys.argv[1]))
