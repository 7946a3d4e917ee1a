#!/usr/bin/env python3
"""The chance ever to reach a target from each state of a chain, by elimination without subtraction.

Try it with:
knightwalk check --family all --count 5 --solver 'python3 examples/chain_solver.py {chain} {target}'
"""

import sys
from collections.abc import Sequence


def hitting(matrix: Sequence[Sequence[float]], targets: Sequence[int]) -> list[float]:
    rows = [list(row) for row in matrix]
    others = [state for state in range(len(rows)) if state not in targets]
    for done, state in enumerate(others, 1):
        row = rows[state]
        row[state] = 0
        # This is 1 - P[state][state], without cancellation. It is 0 where a closed class ends.
        leaving = sum(row)
        if leaving > 0:
            rows[state] = row = [chance / leaving for chance in row]
            for later in others[done:]:
                entering, rows[later][state] = rows[later][state], 0
                rows[later] = [own + entering * via for own, via in zip(rows[later], row)]
    values = [float(state in targets) for state in range(len(rows))]
    for state in reversed(others):
        values[state] = sum(chance * value for chance, value in zip(rows[state], values))
    return values


def read_matrix_market(path: str) -> list[list[float]]:
    with open(path) as file:
        size, *entries = [line.split() for line in file if not line.startswith("%")]
    matrix = [[0.0] * int(size[1]) for _ in range(int(size[0]))]
    for row, col, chance in entries:
        matrix[int(row) - 1][int(col) - 1] = float(chance)
    return matrix


if __name__ == "__main__":
    goals = [int(word) for word in sys.argv[2].split(",")]
    print(*hitting(read_matrix_market(sys.argv[1]), goals), sep="\n")
