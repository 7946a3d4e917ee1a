#!/usr/bin/env python3
"""Times `exact --steps inf` on large lattices against SciPy and pyamg: equations.py PROGRAM.

A wazir walks among hazards of up to 2e-4, and a move off the board is drawn again. All run on one
thread. Our time is that of the whole command, with 12 proved digits. The others are handed their
matrix, and prove nothing. It needs numpy, scipy and pyamg.
"""

import os
import pathlib
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from typing import Any

os.environ.update(OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1")

import numpy as np  # noqa: E402
import pyamg  # noqa: E402
import scipy.sparse  # noqa: E402
import scipy.sparse.linalg  # noqa: E402

RUNS = 2


def equations(hazards: Any, has_target: bool) -> tuple[Any, Any]:
    """The symmetric form of (I - Q) x = b, for x times the chance to pass a cell's hazard."""
    links = scipy.sparse.csr_matrix((1, 1))
    for side in hazards.shape:
        links = scipy.sparse.kronsum(scipy.sparse.eye(side, k=1) + scipy.sparse.eye(side, k=-1),
                                     links, format="csr")
    degrees = np.asarray(links.sum(axis=1)).ravel()
    matrix = (scipy.sparse.diags(degrees / (1 - hazards.ravel())) - links).tocsr()
    return (matrix[1:, 1:], links[1:, 0].toarray().ravel()) if has_target else (matrix, degrees)


def by_spsolve(matrix: Any, b: Any) -> Any:
    return scipy.sparse.linalg.spsolve(matrix.tocsc(), b)


def by_pyamg(matrix: Any, b: Any) -> Any:
    return pyamg.ruge_stuben_solver(matrix).solve(b, tol=1e-12, accel="cg")


def theirs(solver: Callable[[Any, Any], Any], hazards: Any,
           has_target: bool) -> tuple[float, float]:
    """The least seconds, and the value at the centre."""
    matrix, b = equations(hazards, has_target)
    centre = np.ravel_multi_index([side // 2 for side in hazards.shape], hazards.shape)
    times = []
    for _ in range(RUNS):
        before = time.process_time()
        values = solver(matrix, b)
        times.append(time.process_time() - before)
    return min(times), values[centre - has_target] / (1 - hazards.flat[centre])


def ours(command: list[str]) -> tuple[float, float, float]:
    """The least seconds, the value, and the peak of memory in bytes."""
    runs = []
    for _ in range(RUNS):
        # A child of this process would count its memory too.
        ran = subprocess.run(["time", "--format=%U %S %M", *command], capture_output=True,
                             text=True, check=True)
        user, system, kilobytes = map(float, ran.stderr.split()[-3:])
        runs.append((user + system, float(ran.stdout), 1024 * kilobytes))
    return min(runs)


def main(program: str, path: pathlib.Path) -> None:
    shapes: dict[tuple[int, ...], list[Callable[[Any, Any], Any]]] = {
        (316, 316): [], (1000, 1000): [by_spsolve, by_pyamg],
        (46, 46, 46): [], (100, 100, 100): [by_pyamg]}
    for shape, peers in shapes.items():
        hazards = np.random.default_rng(1).uniform(0, 2e-4, shape)
        np.save(path, hazards)
        for question in ["--reward=time", "--target=" + ",".join("0" * len(shape))]:
            seconds, value, memory = ours(
                [program, "exact", f"--hazard={path}", "--moves=wazir", "--edges=redraw", question,
                 "--start=center", "--steps=inf", "--digits=12", "--threads=1"])
            print(f"{shape} {question}: {value} in {seconds:.2f} s, "
                  f"with {memory / hazards.size:.0f} bytes a cell", flush=True)
            for peer in peers:
                time_taken, found = theirs(peer, hazards, "target" in question)
                print(f"  {time_taken / seconds:.2f} times as fast as {peer.__name__[3:]}, "
                      f"which is off by {abs(found / value - 1):.0e}", flush=True)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        main(sys.argv[1], pathlib.Path(folder, "hazards.npy"))
