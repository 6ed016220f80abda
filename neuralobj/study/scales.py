"""How columns are brought into a net's range, as fitted on the training rows alone."""

import math
from collections.abc import Sequence
from typing import NamedTuple

from neuralobj.data.scaling import HIGH, LOW, rescale
from neuralobj.kernel import Vector

NARROWEST = 1e-150  # a column whose values span less is constant
ROUNDING = 1e-13  # and so is one that spans less than this share of its size
BEYOND_CHANCE = 2  # standard errors, from which a target differs where a value is missing

Values = Sequence[float | None]


class Scale(NamedTuple):
    """Makes one input of a net from one place in the encoded rows."""

    place: int
    is_gap: bool  # whether it takes 1 for a missing value and 0 for any other, not the value
    mean: float  # which fills a gap
    least: float
    most: float
    deviation: float | None  # to a mean of 0 and a deviation of 1; if None, to 0.1 up to 0.9

    def apply(self, columns: Sequence[Values]) -> Vector:
        place, is_gap, mean, least, most, deviation = self
        filled = _gaps(columns[place]) if is_gap else columns[place]
        numbers = [mean if x is None else x for x in filled]
        if deviation is None:
            return [rescale(x, least, most) for x in numbers]
        return [(x - mean) / deviation if deviation else 0.0 for x in numbers]


class TargetScale(NamedTuple):
    """The least and most of a target, and the outputs that stand for them."""

    least: float
    most: float
    low: float = LOW
    high: float = HIGH

    def apply(self, column: Sequence[float]) -> Vector:
        least, most, low, high = self
        if least == most:
            return [(low + high) / 2] * len(column)
        return [low + (high - low) * ((x - least) / (most - least)) for x in column]

    def undo(self, y: float) -> float:
        return self.least + (y - self.low) / (self.high - self.low) * (self.most - self.least)


def is_constant(least: float, most: float) -> bool:
    return most - least < max(NARROWEST, ROUNDING * abs(most))


def input_scales(
    columns: Sequence[Values], targets: Sequence[Sequence[float]], standard: bool
) -> list[Scale]:
    """One for each column, and then one for each whose gaps tell something."""
    scales = [_fit(place, False, column, standard) for place, column in enumerate(columns)]
    for place, column in enumerate(columns):
        if 0 < column.count(None) < len(column):
            gaps, is_all_it_says = _gaps(column), scales[place].least == scales[place].most
            if is_all_it_says or any(_are_related(gaps, target) for target in targets):
                scales.append(_fit(place, True, gaps, standard))
    return scales


def _gaps(column: Values) -> Vector:
    return [float(x is None) for x in column]


def _fit(place: int, is_gap: bool, column: Values, standard: bool) -> Scale:
    known = [x for x in column if x is not None] or [0.0]
    (mean, deviation), least, most = _moments(known), min(known), max(known)
    if is_constant(least, most):
        least, most, deviation = mean, mean, 0.0
    return Scale(place, is_gap, mean, least, most, deviation if standard else None)


def _moments(numbers: Sequence[float]) -> tuple[float, float]:
    """The mean and the standard deviation."""
    mean = math.fsum(numbers) / len(numbers)
    return mean, math.sqrt(math.fsum([(x - mean) * (x - mean) for x in numbers]) / len(numbers))


def _are_related(gaps: Vector, target: Sequence[float]) -> bool:
    """Whether the target's mean in the rows with a gap is further off than chance would put it."""
    mean, deviation = _moments(target)
    in_gaps = [y for y, gap in zip(target, gaps) if gap]
    error = deviation * math.sqrt(1 / len(in_gaps) - 1 / len(target))
    return len(in_gaps) > 1 and abs(_moments(in_gaps)[0] - mean) > BEYOND_CHANCE * error
