"""The Lisp assignment's column vectors, and the "converted" examples that are made of them."""

from typing import Any

from neuralobj.data.examples import as_list, check_reachable, is_number, read_examples, read_pairs
from neuralobj.data.vectors import Examples
from neuralobj.errors import InputError, errors_at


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
