#!/usr/bin/env python3
"""Prints how `check` scales with the rows of a file, and with the solutions of a folder.

Usage: bench/checking.py build/knightwalk
"""
import csv
import os
import subprocess
import sys
import tempfile
from pathlib import Path

from scaling import measure

SOLVER = Path(__file__).parents[1] / "examples" / "solver.py"


def best_of_three(command: list[str]) -> tuple[float, float, bytes]:
    return min(measure(command) for _ in range(3))


def time_files(program: str, folder: Path) -> None:
    file = folder / "answers.csv"
    for small, large in [("--board 100 --steps 0..99", "--board 250x400 --steps 0..99"),
                         ("--board 1..25 --steps 0..100", "--board 1..25 --steps 0..1009")]:
        seconds = []
        for grid in small, large:
            with file.open("w") as rows:
                subprocess.run([program, "exact", *grid.split(), "--format", "csv"], stdout=rows)
            taken, megabytes, _ = best_of_three([program, "check", "--answers", str(file)])
            seconds.append(taken)
            print(f"{grid:32}{taken:6.2f} s{megabytes:6.0f} MB")
        print(f"ten times the rows over one: {seconds[1] / seconds[0]:.1f}")
    file.unlink()


def time_solutions(program: str, folder: Path) -> None:
    copies = 30
    for number in range(copies):
        (folder / f"{number}.py").write_text(SOLVER.read_text())
    command = [program, "check", "--function", "survival", "--solution"]
    listing = measure([*command, str(SOLVER), "--show", "all", "--format", "csv"])[2].decode()
    cases = folder / ".cases"
    rows = csv.DictReader(listing.splitlines())
    cases.write_text("".join("{rows} {steps} {start}\n".format(**row).replace(",", " ")
                             for row in rows))
    own = best_of_three(["sh", "-c", 'python3 "$0" <"$1"', str(SOLVER), str(cases)])[0]
    cores = len(os.sched_getaffinity(0))
    graded = best_of_three([*command, str(folder)])[0]
    print(f"{copies} solutions of {own:.2f} s each, on {cores} cores: {graded:.1f} s, "
          f"{graded / (copies * own / cores):.2f} times their sum over the cores")


def main(program: str) -> None:
    with tempfile.TemporaryDirectory() as folder:
        time_files(program, Path(folder))
        time_solutions(program, Path(folder))


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    main(sys.argv[1])
