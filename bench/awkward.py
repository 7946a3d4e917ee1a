#!/usr/bin/env python3
"""Times the promises of simulate on random awkward problems: awkward.py KNIGHTWALK [COUNT [SEED]].

The boards are shaped or riddled with holes, and the pieces lazy, drifting or given to rare jumps.
It exits 1 if a run breaks a promise of time.
"""
import json
import random
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

SECONDS = 0.25
PIECES = ["knight", "king", "wazir", "0:0*1000000 0:1", "0:0*1000 1:0 -1:0 0:1 0:-1",
          "0:1*1000 0:-1*1000 1:0*1000 -1:0*1000 900:0", "0:0*100000 500:0 0:-300",
          "0:1*51 0:-1*50 1:0*50 -1:0*50", "1:1*999983 -1:-1*999979 1:-1*999961 -1:1*999959"]


def drawing(draw: random.Random) -> str:
    side = draw.choice([9, 41, 151, 301, 601])
    middle = side // 2
    density = draw.choice([1e-4, 1e-2, 0.1])
    shapes: list[Callable[[int, int], bool]] = [
        lambda row, col: (row - middle) ** 2 + (col - middle) ** 2 <= middle ** 2,
        lambda row, col: abs(row - middle) + abs(col - middle) <= middle // 2,
        lambda row, col: abs(row - middle) < 3 or col > middle + 3,  # A corridor into a room.
        lambda row, col: row >= middle - 1,
        lambda row, col: draw.random() > density,
        lambda row, col: (row, col) != (0, 0),
        lambda row, col: True,
    ]
    is_open = draw.choice(shapes)
    return "".join("".join("." if is_open(row, col) or row == col == middle else "#"
                           for col in range(side)) + "\n" for row in range(side))


def timed(command: list[str], limit: float) -> tuple[float, str]:
    """The seconds, and the method that was used, or "refused" or "stopped"."""
    began = time.monotonic()
    try:
        ran = subprocess.run(command, capture_output=True, text=True, timeout=limit)
    except subprocess.TimeoutExpired:
        return limit, "stopped"
    outcome = "refused" if ran.returncode == 2 else json.loads(ran.stdout)["cases"][0]["method"]
    return time.monotonic() - began, outcome


def main(program: str, count: str = "300", seed: str = "1") -> int:
    draw = random.Random(int(seed))
    limits = {"time": 2 * SECONDS + 1, "auto": 20.0, "years": 2.0}
    results: dict[str, list[tuple[float, str]]] = {kind: [] for kind in limits}
    with tempfile.TemporaryDirectory() as folder:
        board = Path(folder, "board.txt")
        for number in range(int(count)):
            board.write_text(drawing(draw))
            problem = [f"--moves={draw.choice(PIECES)}", "--start",
                       draw.choice(["center", "center", "uniform"]), "--steps",
                       draw.choice(["100", "1e3", "1e4", "1e5", "1e6"])]
            method = draw.choice("auto auto reference walkers population splitting".split())
            runs = {"time": ["--method", method, "--time", str(SECONDS)],
                    "years": ["--method", "walkers", "--walks", "1e18"]}
            command = [program, "simulate", f"--board-file={board}", "--format=json", *problem]
            # Where survivors are too rare to count, auto takes splitting whatever that costs.
            probe = subprocess.run([*command, "--method", "walkers", "--walks", "500"],
                                   capture_output=True, text=True)
            if number % 2 == 0 and int(json.loads(probe.stdout)["cases"][0]["survivors"]) > 5:
                runs["auto"] = []
            for kind, options in runs.items():
                results[kind].append(timed(command + options, limits[kind]))
                if results[kind][-1][1] == "stopped":
                    print(f"problem {number} passed {limits[kind]} s:", *problem, *options)
    for kind, found in results.items():
        refused = sum(outcome == "refused" for _, outcome in found)
        print(f"{kind}: {len(found)} runs, {refused} refused, the longest {max(found)[0]:.2f} s")
    return int(any(outcome == "stopped" for found in results.values() for _, outcome in found))


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
