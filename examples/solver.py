#!/usr/bin/env python3
"""Reads "n k row col" on each line, and prints the knight's chance of survival.

Try it with: knightwalk check --solver 'python3 examples/solver.py'
"""

import sys
from functools import lru_cache

MOVES = [(1, 2), (2, 1), (-1, 2), (-2, 1), (1, -2), (2, -1), (-1, -2), (-2, -1)]
Layer = dict[tuple[int, int], float]


@lru_cache(maxsize=1)
def layers_of(side: int) -> list[Layer]:
    """The survival from each cell, by steps. It grows as cases ask for more."""
    return [{(row, col): 1.0 for row in range(side) for col in range(side)}]


def survival(side: int, steps: int, row: int, col: int) -> float:
    layers = layers_of(side)
    while len(layers) <= steps:
        last = layers[-1]
        layers.append(
            {(r, c): sum(last.get((r + dr, c + dc), 0.0) for dr, dc in MOVES) / 8 for r, c in last}
        )
    return layers[steps][row, col]


if __name__ == "__main__":
    for line in sys.stdin:
        print(survival(*map(int, line.split())))
