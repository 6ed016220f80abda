"""The Lisp assignment's preprocessing."""

from collections.abc import Iterable
from typing import Any

from neuralobj.data.examples import BIAS, as_list, read_examples, read_vectors
from neuralobj.engine.kernel import Matrix, Vector

LOW, HIGH = 0.1, 0.9  # well inside a sigmoid's reach


def rescale(x: float, least: float, most: float) -> float:
    """Where x falls when least becomes 0.1 and most 0.9, or 0.5 if they are equal."""
    span = most / 2 - least / 2  # halves change no digit, and cannot overflow
    return LOW + 0.8 * ((x / 2 - least / 2) / span) if span else 0.5


def _scaled(column: Iterable[float]) -> Vector:
    numbers = list(column)
    least, most = min(numbers), max(numbers)
    return [rescale(x, least, most) for x in numbers]


def scale_list(numbers: Iterable[float]) -> Vector:
    """The numbers stretched so that the least is 0.1 and the most 0.9; 0.5 if all are equal."""
    items = as_list(numbers, "a list of numbers")
    return _scaled(read_vectors(items, 1, "item", "number").doubles) if items else []


def scale_data(data: Any) -> list[list[Vector]]:
    """Plain examples with scale_list applied to each input and each target."""
    inputs, targets = (zip(*map(_scaled, zip(*part.floats))) for part in read_examples(data))
    return [[list(x), list(c)] for x, c in zip(inputs, targets)]


def convert_data(data: Any) -> list[list[Matrix]]:
    """Plain examples as [input column, target column], with the bias as the first input."""
    inputs, targets = read_examples(data, prefix=[BIAS])
    return [[[[x] for x in part] for part in pair] for pair in zip(inputs.floats, targets.floats)]
