#!/usr/bin/env python3
"""Times a curve of 100 times on 1e5 states against SciPy's expm_multiply, on one thread.

Usage: bench/rates.py build/knightwalk. It needs scipy, and takes about a minute. Our time is that
of the whole command, which reads the chain from a file. SciPy's is that of its one call.
"""

import json
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import Any

import numpy as np
import scipy.io
import scipy.sparse
import scipy.sparse.linalg

SIDE = 316


def tandem_queue() -> Any:
    """Two queues in a row, which overflow in the last state."""
    eye, kron = scipy.sparse.eye, scipy.sparse.kron
    more, fewer, same = eye(SIDE, k=1), eye(SIDE, k=-1), eye(SIDE)
    return 4 * kron(more, same) + 3.8 * kron(fewer, more) + 3.6 * kron(same, fewer)


def random_rates() -> Any:
    random, states = np.random.default_rng(1), SIDE**2
    sources = np.repeat(np.arange(states), 4)
    places = (sources, (sources + random.integers(1, states, sources.size)) % states)
    return scipy.sparse.coo_matrix((random.integers(1, 100, sources.size) / 50, places))


def compare(program: str, name: str, rates: Any, start: int, last: int, folder: str) -> None:
    target = rates.shape[0] - 1 if name == "random" else SIDE * 40 + 40
    rates = rates.tolil()
    rates[target] = 0
    rates = rates.tocsr()
    path = Path(folder, "rates.mtx")
    scipy.io.mmwrite(path, rates, symmetry="general")
    generator = (rates - scipy.sparse.diags(np.ravel(rates.sum(axis=1)))).tocsr()
    theirs = ours = float("inf")
    for _ in range(2):
        before = time.perf_counter()
        expected = scipy.sparse.linalg.expm_multiply(
            generator, np.eye(1, rates.shape[0], target)[0], last / 100, last, 100)[:, start]
        theirs, before = min(theirs, time.perf_counter() - before), time.perf_counter()
        found = json.loads(subprocess.check_output(
            [program, "exact", "--chain", path, "--entries", "rates", "--start", str(start),
             "--target", str(target), "--until", f"{last / 100}..{last}:{last / 100}",
             "--threads", "1", "--format", "json"]))
        ours = min(ours, time.perf_counter() - before)
    values = np.array([float(case["probability"]) for case in found["cases"]])
    np.testing.assert_allclose(values, expected, rtol=1e-9, atol=1e-14)
    print(f"{name}, until {last}: {ours:.3g} s against {theirs:.3g} s, {theirs / ours:.3g} times "
          f"as fast. The least value is {values[0]:.6g}, for which SciPy gives {expected[0]:.6g}.",
          flush=True)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        for until in (100, 1000):
            compare(sys.argv[1], "tandem", tandem_queue(), 0, until, scratch)
        compare(sys.argv[1], "random", random_rates(), 0, 100, scratch)
