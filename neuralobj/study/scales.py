"""How columns are brought into a net's range, as fitted on the training rows alone.

A column has one place if it is numbers or two categories, and otherwise one for each category.
"""

import math
from array import array
from collections.abc import Sequence
from typing import Any, NamedTuple

from neuralobj.data import Examples, Vectors
from neuralobj.data.scaling import rescale
from neuralobj.errors import InputError
from neuralobj.kernel import Vector
from neuralobj.tables.table import Column, Table

LARGEST = 1e150  # so that squares stay finite
NARROWEST = 1e-150  # a column whose values span less is constant
ROUNDING = 1e-13  # and so is one that spans less than this share of its size
BEYOND_CHANCE = 2  # standard errors, from which a target differs where a value is missing

Values = Sequence[Any]  # in one place, a number for each row, or None for a gap


class Scale(NamedTuple):
    """Makes one input of a net from one place in the encoded rows."""

    place: int
    is_gap: bool  # whether it takes 1 for a missing value and 0 for any other, not the value
    mean: float  # which fills a gap
    least: float
    most: float
    deviation: float | None  # to a mean of 0 and a deviation of 1; if None, to 0.1 up to 0.9

    def apply(self, places: list[Values]) -> Vector:
        place, is_gap, mean, least, most, deviation = self
        values = _gaps(places[place]) if is_gap else places[place]
        if deviation is None:
            return [rescale(mean if x is None else x, least, most) for x in values]
        return [0.0 if x is None or not deviation else (x - mean) / deviation for x in values]


class TargetScale(NamedTuple):
    """The least and most of a target, and the outputs that stand for them."""

    least: float
    most: float
    low: float
    high: float

    def apply(self, column: Sequence[float]) -> Vector:
        least, most, low, high = self
        if least == most:
            return [(low + high) / 2] * len(column)
        return [low + (high - low) * ((x - least) / (most - least)) for x in column]

    def undo(self, outputs: Vector) -> Vector:
        least, most, low, high = self
        return [least + (y - low) / (high - low) * (most - least) for y in outputs]


class Scales(NamedTuple):
    inputs: list[Scale]
    targets: list[TargetScale]

    def vectors(self, places: list[Values], bias: tuple[float, ...]) -> Vectors:
        constants = [[x] * len(places[0]) for x in bias]
        return _packed(constants + [scale.apply(places) for scale in self.inputs])

    def examples(self, table: Table, bias: tuple[float, ...]) -> Examples:
        targets = _packed(list(map(TargetScale.apply, self.targets, encode(table.targets))))
        return Examples(self.vectors(encode(table.inputs), bias), targets, range(len(table)))


def _packed(columns: list[Vector]) -> Vectors:
    width = len(columns)
    doubles = array("d", [0.0]) * (width * len(columns[0]))
    for n, column in enumerate(columns):
        doubles[n::width] = array("d", column)
    return Vectors.packed(doubles, width)


def encode(columns: list[Column]) -> list[Values]:
    """The values in each of these columns' places."""
    places: list[Values] = []
    for column in columns:
        places += zip(*map(column.encode, column.values)) if column.labels else [column.values]
    return places


def check_magnitude(name: str, values: Values) -> None:
    if max(map(abs, filter(None, values)), default=0) > LARGEST:
        raise InputError(f"{name} holds a number past the limit of {LARGEST}")


def is_constant(least: float, most: float) -> bool:
    return most - least < max(NARROWEST, ROUNDING * abs(most))


def fit_scales(table: Table, standard: bool, levels: tuple[float, float]) -> Scales:
    """An input for each place, and then one for each whose gaps tell something."""
    columns, targets = encode(table.inputs), encode(table.targets)
    scales = [_fit(place, False, column, standard) for place, column in enumerate(columns)]
    for place, column in enumerate(columns):
        if 0 < column.count(None) < len(column):
            gaps, is_all_it_says = _gaps(column), scales[place].least == scales[place].most
            if is_all_it_says or any(_are_related(gaps, target) for target in targets):
                scales.append(_fit(place, True, gaps, standard))
    return Scales(scales, [TargetScale(float(min(x)), float(max(x)), *levels) for x in targets])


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
