"""Finds a value, such as a learning rate, at which a replay prints the numbers that were seen."""

import math
from collections.abc import Callable, Iterator, Sequence
from functools import cache
from itertools import pairwise

from neuralobj.kernel import Vector

Replay = Callable[[float], Vector]

MOST_STEPS = 16


def solve(
    replay: Replay, grid: Sequence[float], seen: Vector, tolerance: Vector
) -> Iterator[float]:
    """Values with few digits first, since people choose those."""

    @cache
    def misses(x: float) -> Vector:
        return [a - b for a, b in zip(replay(x), seen)]

    def fits(x: float) -> bool:
        return all(abs(miss) <= most for miss, most in zip(misses(x), tolerance))

    on_grid = list(filter(fits, grid))
    yield from on_grid
    for low, high in [] if on_grid else pairwise(grid):
        x = _between(misses, fits, low, high, max(tolerance))
        if x is not None:
            yield next(y for digits in range(1, 18) if fits(y := _rounded(x, digits)))


def _rounded(x: float, digits: int) -> float:
    return float(f"{x:.{digits}g}")


def _between(
    misses: Callable[[float], Vector],
    fits: Callable[[float], bool],
    low: float,
    high: float,
    noise: float,
) -> float | None:
    """The secant method on the number that moves most, given up once the others do not follow."""
    moves = [abs(a - b) for a, b in zip(misses(low), misses(high))]
    if not math.isfinite(sum(moves)):
        return None
    k = moves.index(max(moves))
    if misses(low)[k] * misses(high)[k] >= 0:
        return None
    # Rates act by their ratios, and a constant that may be 0 or less by its differences.
    into, back = (math.log, math.exp) if low > 0 else (float, float)
    a, b, digits = low, high, 2
    for _ in range(MOST_STEPS):
        at_a, at_b = misses(a), misses(b)
        if at_a[k] == at_b[k]:
            return None
        share = at_a[k] / (at_a[k] - at_b[k])
        left_over = max(abs(p + share * (q - p)) for p, q in zip(at_a, at_b))
        allowed = min(abs(at_a[k]), abs(at_b[k])) + 0.05 * abs(at_a[k] - at_b[k]) + 4 * noise
        if not left_over <= allowed:
            return None
        guess = into(a) + share * (into(b) - into(a))
        guess = back(guess if into(low) < guess < into(high) else (into(low) + into(high)) / 2)
        while not low < (x := _rounded(guess, digits)) < high:
            if digits == 17:
                return None
            digits = 3 if digits == 2 else 17
        if fits(x):
            return x
        low, high = (x, high) if misses(x)[k] * misses(low)[k] > 0 else (low, x)
        a, b = min(a, b, key=lambda y: abs(misses(y)[k])), x
    return None
