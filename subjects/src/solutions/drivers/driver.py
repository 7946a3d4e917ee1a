"""Asks the solution each case, with the names that judges supply."""
import __future__
import ast
import os
import sys
import traceback
from typing import Any

# The modules come last, so that copy, bisect and random are modules and not their functions.
PRELUDE = """
from typing import *
from string import *
from re import *
from datetime import *
from collections import *
from heapq import *
from bisect import *
from copy import *
from math import *
from random import *
from statistics import *
from itertools import *
from functools import *
from operator import *
from io import *
from sys import *
from json import *
from builtins import *
import bisect, collections, copy, datetime, fractions, functools, heapq, io, itertools, json
import math, operator, random, re, statistics, string, sys, typing
"""


def load() -> dict[str, Any]:
    """Runs the statements one by one, so that a demonstration that fails hides no later one."""
    names: dict[str, Any] = vars(sys.modules.setdefault("solution", type(sys)("solution")))
    exec(PRELUDE, names)
    with open("solution.py", encoding="utf-8") as source:
        statements = ast.parse(source.read(), "solution.py").body
    flags = __future__.annotations.compiler_flag
    for statement in statements:
        try:
            exec(compile(ast.Module([statement], []), "solution.py", "exec", flags), names)
        except (Exception, SystemExit):
            traceback.print_exc(-1)
    return names


sys.path.append(os.environ["FOLDER"])
sys.setrecursionlimit(100_000)
found = load()
is_method = hasattr(found.get("Solution"), "knightProbability")
if not is_method and "knightProbability" not in found:
    sys.exit("knightProbability is neither a function nor a method of a class Solution")
with open(5) as cases, open(4, "w") as answers:
    for line in cases:
        owner = found["Solution"]() if is_method else sys.modules["solution"]
        answer = owner.knightProbability(*map(ast.literal_eval, line.split()))
        parts = answer if isinstance(answer, (tuple, list)) and len(answer) == 3 else [answer]
        print(*(float(part) if hasattr(part, "__float__") else type(part).__name__
                for part in parts), file=answers, flush=True)
os._exit(0)
