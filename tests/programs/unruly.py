"""A solver with bad manners: unruly.py MANNER [WORD]. Most show at 4x4, 2 steps, from 1,3."""

import os
import signal
import sys
import time
from pathlib import Path

sys.dont_write_bytecode = True
sys.path.append(str(Path(__file__).parents[2] / "examples"))
from solver import survival  # noqa: E402

MANNER = sys.argv[1]
lines = sys.stdin.readlines() if MANNER == "read-all" else sys.stdin
for count, line in enumerate(lines):
    case = tuple(map(int, line.split()))
    answer = survival(*case)
    if MANNER == "slow":
        time.sleep(0.05)
    if MANNER == "chatty":
        print("thinking " * 100, file=sys.stderr)
    if MANNER == "tires" and count == 50:
        sys.exit(3)
    if case == (4, 1, 0, 0) and sys.argv[2:] == ["wrong"]:
        answer *= 2
    if case == (4, 2, 1, 3):
        if MANNER == "crash":
            print("index out of range", file=sys.stderr, flush=True)
            os.kill(os.getpid(), signal.SIGSEGV)
        if MANNER == "hang":
            time.sleep(600)
        if MANNER == "leave":
            sys.exit(0)
        if MANNER == "say":
            answer = sys.argv[2]
    print(answer, flush=MANNER == "flush")
