"""The random generator: SplitMix64, by Steele, Lea and Flood (2014).

For a seed, `uniform` gives the same numbers as Java's `new SplittableRandom(seed).nextDouble()`.
"""

from collections.abc import Iterable
from math import floor
from typing import TypeVar

Item = TypeVar("Item")
Generator = list[int]  # its state: one 64-bit word, at first the seed, in a list so it can change

MASK = 0xFFFFFFFFFFFFFFFF


def next_word(random: Generator) -> int:
    """The next 64 random bits."""
    random[0] = (random[0] + 0x9E3779B97F4A7C15) & MASK
    z = random[0]
    z = ((z ^ (z >> 30)) * 0xBF58476D1CE4E5B9) & MASK
    z = ((z ^ (z >> 27)) * 0x94D049BB133111EB) & MASK
    return z ^ (z >> 31)


def uniform(random: Generator) -> float:
    """A number from 0 up to, but not including, 1."""
    return (next_word(random) >> 11) * 2.0**-53


def below(count: int, random: Generator) -> int:
    """A whole number from 0 up to, but not including, `count`."""
    return floor(uniform(random) * count)


def shuffled(items: Iterable[Item], random: Generator) -> list[Item]:
    """The items in a random order (Fisher and Yates, from the last place down)."""
    order = list(items)
    for k in range(len(order) - 1, 0, -1):
        j = below(k + 1, random)
        order[k], order[j] = order[j], order[k]
    return order


def random_matrix(rows: int, columns: int, bound: float, random: Generator) -> list[list[float]]:
    """Numbers between -bound and bound, drawn row by row."""
    return [[uniform(random) * (2 * bound) - bound for _ in range(columns)] for _ in range(rows)]


def seeds(seed: int, count: int) -> list[int]:
    """A seed for each of several nets: the seed itself, then the words that it generates."""
    random = [seed]
    return [seed] + [next_word(random) for _ in range(count - 1)]
