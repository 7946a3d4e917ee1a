#!/usr/bin/env python3
"""Times the Python package against the program, memoised Python and Numba, as the best of several.

It needs knightwalk and numba installed, and the knightwalk command on the path.
"""

import functools
import subprocess
import timeit
from collections.abc import Callable

import numba
import numpy as np

import knightwalk as kw

MOVES = ((1, 2), (2, 1), (-1, 2), (-2, 1), (1, -2), (2, -1), (-1, -2), (-2, -1))


def memoised(n: int, k: int, row: int, col: int) -> float:
    @functools.cache
    def survival(left: int, r: int, c: int) -> float:
        if not (0 <= r < n and 0 <= c < n):
            return 0.0
        return 1.0 if left == 0 else sum(survival(left - 1, r + a, c + b) for a, b in MOVES) / 8

    return survival(k, row, col)


def plain_walks(n: int, k: int, row: int, col: int, walks: int) -> int:
    survivors = 0
    for _ in range(walks):
        r, c = row, col
        for _ in range(k):
            a, b = MOVES[np.random.randint(8)]
            r, c = r + a, c + b
            if not (0 <= r < n and 0 <= c < n):
                break
        else:
            survivors += 1
    return survivors


def seconds(call: Callable[[], object], number: int = 1) -> float:
    return min(timeit.repeat(call, number=number, repeat=7)) / number


def show(what: str, theirs: float, ours: float) -> None:
    print(f"{what}: {theirs:.3g} s against {ours:.3g} s, {theirs / ours:.3g} times as fast")


def main() -> None:
    command = "knightwalk exact --board 1..25 --steps 0..100 --format csv".split()
    show("the classic grid, as CSV and as arrays",
         seconds(lambda: subprocess.run(command, stdout=subprocess.DEVNULL, check=True)),
         seconds(lambda: kw.exact(board=range(1, 26), steps=range(101))))
    show("(8,10,0,0), memoised and by probability()", seconds(lambda: memoised(8, 10, 0, 0), 20),
         seconds(lambda: kw.probability(8, 10, 0, 0), 1000))
    compiled = numba.njit(plain_walks)
    for case in ((8, 10, 0, 0), (25, 100, 12, 12)):
        show(f"1e7 walks of {case}, by Numba and by walkers on one thread",
             10 * seconds(lambda: compiled(*case, 10**6)),
             seconds(lambda: kw.simulate(*case, method="walkers", walks=1e7, threads=1)))


if __name__ == "__main__":
    main()
