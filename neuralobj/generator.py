"""The random generator: SplitMix64, by Steele, Lea and Flood (2014).

For a seed, `uniform` gives the same numbers as Java's `new SplittableRandom(seed).nextDouble()`.
"""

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


def shuffle(rows: list[int], order: list[int], random: Generator) -> None:
    """Fill `order` with `rows` in a random order (Fisher and Yates, from the last place down)."""
    for k in range(len(rows)):
        order[k] = rows[k]
    for k in range(len(rows) - 1, 0, -1):
        j = int(uniform(random) * (k + 1))
        order[k], order[j] = order[j], order[k]


def permutation(count: int, random: Generator) -> list[int]:
    """The numbers below `count`, in a random order."""
    order = [0] * count
    shuffle(list(range(count)), order, random)
    return order


def random_matrix(rows: int, columns: int, bound: float, random: Generator) -> list[list[float]]:
    """Numbers between -bound and bound, drawn row by row."""
    return [[uniform(random) * (2 * bound) - bound for _ in range(columns)] for _ in range(rows)]


def seeds(seed: int, count: int) -> list[int]:
    """A seed for each of several nets: the seed itself, then the words that it generates."""
    random = [seed]
    return [seed] + [next_word(random) for _ in range(count - 1)]
