"""The data that comes with a message, checked against the net that receives it."""

import warnings
from collections.abc import Iterable
from typing import Any

from neuralobj.data import Examples, Vectors
from neuralobj.data.examples import (
    as_list,
    check_number,
    is_finite_vector,
    is_number,
    parse_if_text,
    read_matrix,
    read_vectors,
    to_python,
    unreachable_target,
)
from neuralobj.errors import InputError, counted
from neuralobj.kernel import Matrix, weigh
from neuralobj.net import Net

SATURATED_SUM = 6  # past which a sigmoid has under a hundredth of its steepest slope
SATURATED_SHARE = 0.75  # of the hidden units; a few escape, where weights happen to cancel
LARGEST_SCALED = 10  # an input up to this is not what saturates them
EXAMPLES_TRIED = 100  # spread evenly over the data


def check_learnable(net: Net, examples: Examples) -> Examples:
    """Warn of examples that cannot be learned. The net trains on them all the same."""
    if complaint := unreachable_target(examples) or _saturation(net, examples.inputs):
        warnings.warn(complaint, stacklevel=3)  # past this function and the net, to its caller
    return examples


def _saturation(net: Net, inputs: Vectors) -> str | None:
    """Says so, if large inputs leave the hidden units stuck at 0 or 1 on every example."""
    if len(net.weights) == 1:
        return None
    step = inputs.width * (1 + len(inputs) // EXAMPLES_TRIED)
    starts = range(0, len(inputs.doubles), step)
    tried = [inputs.doubles[start : start + inputs.width].tolist() for start in starts]
    largest = max(max(map(abs, i[len(net.bias) :])) for i in tried)
    if largest <= LARGEST_SCALED:
        return None  # only large weights could do it, and those were learned or set on purpose
    v = net.weights[0]
    for i in tried:
        hsum = [0.0] * len(v)
        weigh(v, i, hsum)
        if sum(abs(u) > SATURATED_SUM for u in hsum) < SATURATED_SHARE * len(v):
            return None
    return (
        f"the hidden units are saturated on every example, so the net can hardly learn: inputs"
        f" as large as {largest:g} need scaling; use scale_data, or train_predictor, which also"
        " scales new rows"
    )


def inputs_for(net: Net, data: object) -> tuple[Vectors, bool]:
    """Input vectors, and whether they came as one vector alone. A flat list is one."""
    n_in = net.settings["n_in"]
    if isinstance(data, list | tuple) and is_finite_vector(data, n_in):
        return Vectors([data], n_in, net.bias), True
    data = to_python(parse_if_text(data))
    items = [data] if is_number(data) else as_list(data, "an input vector, or a list of them")
    is_one = not items or isinstance(items[0], str) or not isinstance(items[0], Iterable)
    rows = [items] if is_one else items
    return read_vectors(rows, n_in, "vector", "input", net.bias), is_one


def weights_for(net: Net, data: object) -> list[Matrix]:
    """Weights of the net's shapes, from W alone or from [V, W]."""
    data = parse_if_text(data)
    if net.exact:
        rows = read_matrix(data, "W", *net.shapes[0]).given
        w: list[Any] = [list(map(check_number, row)) for row in rows]
        return [w]
    parts = as_list(data, "the weights as [V, W]")
    if len(parts) != 2:
        raise InputError(f"the weights have {counted(len(parts), 'part')}; expected [V, W]")
    return [
        read_matrix(part, name, *shape).floats for part, name, shape in zip(parts, "VW", net.shapes)
    ]
