"""A simulator of a fair game that ends at 0 or 4, as `knightwalk audit --solution` takes it."""
import random


def simulate(stake: int, games: int, seed: int) -> int:
    """Returns the number of games that were won."""
    coin = random.Random(seed)
    won = 0
    for _ in range(games):
        purse = stake
        while 0 < purse < 4:
            purse += 1 if coin.random() < 0.5 else -1
        won += purse == 4
    return won
