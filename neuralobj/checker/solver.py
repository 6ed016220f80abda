"""Finds a value, such as a learning rate, at which a replay prints the numbers that were seen."""

from collections.abc import Callable, Iterator, Sequence
from functools import cache
from itertools import chain, pairwise, starmap

from neuralobj.checker.findings import Finding, fit
from neuralobj.checker.numbers import gap
from neuralobj.kernel import Vector

MOST_HALVINGS = 60
FEW_HALVINGS = 12  # for a lone number, which some long value always fits
BEND = 0.5  # how far from straight the numbers may go between two values


def solve(
    replay: Callable[[float], Vector], grid: Sequence[float], seen: list[Finding]
) -> Iterator[float]:
    """Values with few digits first, since people choose those."""
    numbers_at, values = cache(replay), [each.value for each in seen]

    def bisect(low: float, high: float) -> Iterator[float]:
        """Follows the number that moves most, and gives up once the others are far off."""
        for _ in range(MOST_HALVINGS if len(set(values)) > 1 else FEW_HALVINGS):
            at_low, at_high = numbers_at(low), numbers_at(high)
            crossed = [k for k, y in enumerate(values) if (at_low[k] < y) != (at_high[k] < y)]
            if not (crossed and _lie_between(seen, at_low, at_high)):
                return
            _, k = max((gap(at_low[k], at_high[k]), k) for k in crossed)
            x = _round_middle(low, high)
            if fit(seen, numbers_at(x)):
                yield next(y for y in _roundings(x) if fit(seen, numbers_at(y)))
                return
            is_low = (numbers_at(x)[k] < values[k]) == (at_low[k] < values[k])
            low, high = (x, high) if is_low else (low, x)

    on_grid = [x for x in grid if fit(seen, numbers_at(x))]
    yield from on_grid or chain.from_iterable(starmap(bisect, pairwise(grid)))


def _lie_between(seen: list[Finding], a: Vector, b: Vector) -> bool:
    """Whether they could be on a line from a to b that bends a little."""
    bend = BEND * max(map(gap, a, b))
    return all(
        min(p, q) - bend - each.slack <= each.value <= max(p, q) + bend + each.slack
        for p, q, each in zip(a, b, seen)
    )


def _roundings(x: float) -> Iterator[float]:
    return (float(f"{x:.{digits}g}") for digits in range(1, 18))


def _round_middle(low: float, high: float) -> float:
    """The value with the fewest digits in the middle half."""
    middle = (low + high) / 2
    return next(x for x in _roundings(middle) if abs(x - middle) <= (high - low) / 4)
