"""A simulator of the pumps in pumps.csv, as `knightwalk audit --solution` takes it."""
import random

FAILURE = 0.001
REPAIR = 0.25


def simulate(hours: float, runs: int, seed: int) -> int:
    """Returns the number of runs in which the station stopped."""
    dice = random.Random(seed)
    stopped = 0
    for _ in range(runs):
        pumps, clock = 3, 0.0
        while pumps > 1:
            failing, repairing = pumps * FAILURE, REPAIR if pumps < 3 else 0
            clock += dice.expovariate(failing + repairing)
            if clock > hours:
                break
            pumps += -1 if dice.random() * (failing + repairing) < failing else 1
        stopped += pumps == 1
    return stopped
