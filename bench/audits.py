#!/usr/bin/env python3
"""Prints what `knightwalk audit` sees in each planted fault and each engine, as Markdown tables.

Usage: bench/audits.py PROGRAM
"""
import json
import subprocess
import sys
from collections import Counter

SEEDS = range(1, 11)
# Walks in all, as (walks of a run, runs of each of the eight cases).
BUDGETS = {"8e3": (100, 10), "8e4": (100, 100), "8e5": (1000, 100), "8e6": (10000, 100)}


def names(program: str, option: str) -> list[str]:
    """The refusal of an unknown name lists the known ones."""
    refusal = subprocess.run([program, "audit", option, "?"], capture_output=True, text=True)
    return refusal.stderr.split("choose ")[1].replace(" or ", " ").replace(",", "").split()


def failed_tests(program: str, *options: object) -> list[str]:
    command = [program, "audit", "--format", "json", *map(str, options)]
    result = json.loads(subprocess.run(command, capture_output=True).stdout)
    return [test["name"] for test in result["tests"] if test["verdict"] == "fail"]


def usual(audits: list[list[str]]) -> str:
    """The tests that fail in most of the audits."""
    counts = Counter(name for audit in audits for name in audit)
    return ", ".join(sorted(name for name in counts if 2 * counts[name] > len(audits)))


def main(program: str) -> None:
    print(f"| `--plant` | {' | '.join(BUDGETS)} | usually fails |")
    print("|---" * (len(BUDGETS) + 2) + "|")
    for bug in names(program, "--plant"):
        rows = [[failed_tests(program, "--plant", bug, "--walks", walks, "--replicates", runs,
                              "--seed", seed) for seed in SEEDS]
                for walks, runs in BUDGETS.values()]
        caught = " | ".join(str(sum(map(bool, row))) for row in rows)
        print(f"| `{bug}` | {caught} | {usual(rows[-1])} |", flush=True)

    print("\n| `--engine` | fails by default | fails at 1e8 walks |\n|---|---|---|")
    for engine in names(program, "--engine"):
        default = failed_tests(program, "--engine", engine)
        longer = failed_tests(program, "--engine", engine, "--walks", 125_000, "--replicates", 100)
        print(f"| `{engine}` | {', '.join(default)} | {', '.join(longer)} |", flush=True)


if __name__ == "__main__":
    main(sys.argv[1])
