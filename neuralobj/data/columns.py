"""The Lisp assignment's column vectors, and the "converted" examples that are made of them."""

import math
from collections.abc import Iterable, Sequence
from itertools import chain
from typing import Any, SupportsFloat

from neuralobj.data import Examples
from neuralobj.data.examples import (
    as_list,
    check_reachable,
    is_number,
    read_examples,
    read_matrix,
    read_pairs,
)
from neuralobj.errors import InputError, errors_at
from neuralobj.kernel import Matrix, Vector

MatrixData = Iterable[Iterable[SupportsFloat]]
Datum = Sequence[MatrixData]  # [input column, target column]


def flatten(column: Any) -> list[Any]:
    """[[3], [5], [9]] as [3, 5, 9]."""
    try:
        if not is_number(column):
            return [x for (x,) in as_list(column, "a column vector")]
    except (TypeError, ValueError):
        pass
    raise InputError("expected a column vector such as [[0.5], [0.1]]; convert_data makes them")


def read_converted(data: Any, n_in: int | None = None, n_out: int | None = None) -> Examples:
    """Examples as convert_data gives them, with the bias already in place."""
    pairs = []
    for n, (inputs, targets) in enumerate(zip(*read_pairs(data)), 1):
        with errors_at(f"example {n}"):
            pairs.append((flatten(inputs), flatten(targets)))
    return check_reachable(read_examples(pairs, n_in, n_out))


def read_step(datum: Any, v: Any, w: Any) -> tuple[list[Matrix], Vector, Vector]:
    """[V, W], the inputs and the targets, checked against each other."""
    if _is_ready(datum, v, w):
        return [v, w], [x for (x,) in datum[0]], [c for (c,) in datum[1]]
    hidden = read_matrix(v, "v")
    output = read_matrix(w, "w", width=len(hidden))
    example = read_converted([datum], hidden.width, len(output))
    return [hidden.floats, output.floats], example.inputs.floats[0], example.targets.floats[0]


def _is_ready(datum: Any, v: Any, w: Any) -> bool:
    """Whether all are lists of finite floats that fit, as they are in a training loop."""
    if not (type(datum) is type(v) is type(w) is list and len(datum) == 2):
        return False
    i, c = datum
    if not (type(i) is type(c) is list and i and c and v and len(w) == len(c)):
        return False
    rows = [*i, *c, *v, *w]
    widths = [1] * (len(i) + len(c)) + [len(i)] * len(v) + [len(v)] * len(w)
    if set(map(type, rows)) != {list} or list(map(len, rows)) != widths:
        return False
    numbers = list(chain.from_iterable(rows))
    is_finite = set(map(type, numbers)) == {float} and math.isfinite(sum(numbers))
    return is_finite and min(c)[0] >= 0 and max(c)[0] <= 1
