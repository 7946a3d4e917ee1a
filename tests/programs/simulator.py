"""A Monte Carlo knight that replies, or misbehaves, as its argument says."""
import math
import random
import sys
import time

MOVES = [(1, 2), (2, 1), (2, -1), (1, -2), (-1, -2), (-2, -1), (-2, 1), (-1, 2)]


def walk(n, k, row, col, generator, careful):
    weight = 1.0
    for _ in range(k):
        targets = [(row + down, col + right) for down, right in MOVES]
        legal = [(r, c) for r, c in targets if 0 <= r < n and 0 <= c < n]
        if careful:
            weight *= len(legal) / 8
        row, col = generator.choice(legal if careful and legal else targets)
        if (row, col) not in legal:
            return 0
    return weight


def wilson(p, walks):
    z = 1.959964
    reach = z * math.sqrt(p * (1 - p) / walks + z * z / (4 * walks * walks))
    return [(p + z * z / (2 * walks) + sign * reach) / (1 + z * z / walks) for sign in (-1, 1)]


def reply(style, n, k, row, col, walks, seed):
    generator = random.Random(int(time.time() / 1000) if style == "clock" else seed)
    total = sum(walk(n, k, row, col, generator, "weighted" in style) for _ in range(walks))
    p = total / walks
    low, high = wilson(p, walks)
    if k == 3 and style == "crash":
        sys.exit("out of moves")
    if k == 3 and style == "hang":
        time.sleep(100)
    if k == 3 and style in ("above", "nan", "words"):
        return {"above": walks + 1, "nan": "nan", "words": "about half"}[style]
    return {
        "estimate": p,
        "weighted": p,
        "weighted-short": f"{p:.3f}",
        "grouped": f"{int(total):,}",
        "lost": walks - int(total),
        "rounded": f"{p:.2f}",
        "percent": f"{100 * p:.4f}",
        "sign": f"{p:.3%} [{low:.3%}, {high:.3%}]",
        "wilson": f"{p:g} {low:g} {high:g}",
        "commas": f"{total:.0f},{low * walks},{high * walks}",
        "swapped": f"{p} {high} {low}",
    }.get(style, int(total))


if len(sys.argv) > 2:
    print(reply(sys.argv[1], *map(int, sys.argv[2:])))
else:
    for number, line in enumerate(sys.stdin):
        if number == 25 and sys.argv[1] == "stall":
            time.sleep(100)
        print(reply(sys.argv[1], *map(int, line.split())), flush=True)
