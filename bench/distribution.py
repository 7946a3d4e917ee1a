#!/usr/bin/env python3
"""Times `exact --distribution` against SciPy's sparse product, in CPU time on one thread.

Usage: bench/distribution.py build-dev. It needs scipy and the target knightwalk_solve_time, and
takes about a minute. SciPy's time is that of its products alone.
"""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import Any

import numpy as np
import scipy.sparse

SIDE = 500
STEPS = 2000
PIECES = {
    "wazir": [(0, 1), (0, -1), (1, 0), (-1, 0)],
    "knight": [(1, 2), (2, 1), (-1, 2), (-2, 1), (1, -2), (2, -1), (-1, -2), (-2, -1)],
}


def by_scipy(hazards: Any, piece: str, start: str) -> tuple[float, Any]:
    eye = scipy.sparse.eye
    moves = sum(scipy.sparse.kron(eye(SIDE, k=-rows), eye(SIDE, k=-cols), format="csr")
                for rows, cols in PIECES[piece])
    matrix = (scipy.sparse.diags((1 - hazards.ravel()) / len(PIECES[piece])) @ moves).tocsr()
    first = np.full((SIDE, SIDE), 1 / SIDE**2 if start == "uniform" else 0.0)
    if start != "uniform":
        first[tuple(map(int, start.split(",")))] = 1
    times = []
    for _ in range(2):
        before, chances = time.process_time(), first.ravel()
        for _ in range(STEPS):
            chances = matrix @ chances
        times.append(time.process_time() - before)
    return min(times), chances


def command_seconds(command: list[Any]) -> float:
    before = os.times()
    subprocess.run(command, stdout=subprocess.DEVNULL, check=True)
    after = os.times()
    return (after.children_user - before.children_user
            + after.children_system - before.children_system)


def compare(build: Path, path: Path, piece: str, start: str) -> None:
    theirs, expected = by_scipy(np.load(path), piece, start)
    ours, *chances = map(float, subprocess.check_output(
        [build / "bench/knightwalk_solve_time", "distribution", path, str(STEPS), piece,
         start]).split())
    np.testing.assert_allclose(chances, expected, rtol=1e-11)
    whole = min(command_seconds(
        [build / "knightwalk", "exact", "--distribution", "--hazard", path, "--moves", piece,
         "--start", start, "--steps", str(STEPS), "--threads", "1", "--format", "csv"])
        for _ in range(3))
    print(f"{piece} from {start}: {ours:.3g} s against {theirs:.3g} s, {theirs / ours:.3g} times "
          f"as fast; the whole command with its CSV, {theirs / whole:.3g} times", flush=True)


def main(build: Path) -> None:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "hazards.npy")
        np.save(path, np.random.default_rng(1).uniform(0, 2e-4, (SIDE, SIDE)))
        for piece in PIECES:
            for start in (f"{SIDE // 2},{SIDE // 2}", "uniform"):
                compare(build, path, piece, start)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
