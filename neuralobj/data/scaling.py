"""The Lisp assignment's preprocessing."""

from collections.abc import Iterable

from neuralobj.data.examples import ExampleData, as_list, read_examples, read_vectors
from neuralobj.errors import InputError
from neuralobj.kernel import Vector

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


def scale_data(data: ExampleData) -> list[list[Vector]]:
    """Examples with scale_list applied to each input and each target.

    New rows scaled alone get another scale. train_predictor keeps the one that it learned on.
    """
    examples = read_examples(data)
    if len(examples.rows) == 1:
        raise InputError(
            "one example has no range to be scaled by; scale it together with the training data,"
            " or use train_predictor"
        )
    inputs = zip(*map(_scaled, zip(*examples.inputs.floats)))
    targets = zip(*map(_scaled, zip(*examples.targets.floats)))
    return [[list(x), list(c)] for x, c in zip(inputs, targets)]
