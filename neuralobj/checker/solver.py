"""Finds a value, such as a learning rate, at which a replay prints the numbers that were seen."""

from collections.abc import Callable, Iterator, Sequence
from functools import cache
from itertools import pairwise

from neuralobj.checker.precision import gap
from neuralobj.kernel import Vector

Replay = Callable[[float], Vector]

MOST_HALVINGS = 60
FEW_HALVINGS = 12  # for a lone number, which some long value always fits
BEND = 0.5  # how far from straight the numbers may go between two values


def solve(
    replay: Replay, grid: Sequence[float], seen: Vector, tolerance: Vector
) -> Iterator[float]:
    """Values with few digits first, since people choose those."""
    numbers_at = cache(replay)

    def fits(x: float) -> bool:
        return passes_near(numbers_at(x), numbers_at(x), seen, tolerance, bend=0)

    def bisect(low: float, high: float) -> float | None:
        """Follows the number that moves most, and gives up once the others are far off."""
        for _ in range(MOST_HALVINGS if len(set(seen)) > 1 else FEW_HALVINGS):
            at_low, at_high = numbers_at(low), numbers_at(high)
            crossed = [k for k, y in enumerate(seen) if (at_low[k] < y) != (at_high[k] < y)]
            if not (crossed and passes_near(at_low, at_high, seen, tolerance, BEND)):
                return None
            _, k = max((gap(at_low[k], at_high[k]), k) for k in crossed)
            x = _round_middle(low, high)
            if fits(x):
                return next(y for y in _roundings(x) if fits(y))
            if (numbers_at(x)[k] < seen[k]) == (at_low[k] < seen[k]):
                low = x
            else:
                high = x
        return None

    on_grid = list(filter(fits, grid))
    yield from on_grid
    for low, high in [] if on_grid else pairwise(grid):
        if (x := bisect(low, high)) is not None:
            yield x


def passes_near(a: Vector, b: Vector, seen: Vector, tolerance: Vector, bend: float) -> bool:
    """Whether the seen numbers could lie on a line from a to b, bent by a share of its length."""
    slack = bend * max(map(gap, a, b))
    return all(
        min(p, q) - slack - most <= x <= max(p, q) + slack + most
        for p, q, x, most in zip(a, b, seen, tolerance)
    )


def _roundings(x: float) -> Iterator[float]:
    return (float(f"{x:.{digits}g}") for digits in range(1, 18))


def _round_middle(low: float, high: float) -> float:
    """The value with the fewest digits in the middle half."""
    middle = (low + high) / 2
    return next(x for x in _roundings(middle) if abs(x - middle) <= (high - low) / 4)
