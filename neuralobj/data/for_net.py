"""Input vectors and weights that come with a message, checked against the net that gets it."""

from collections.abc import Iterable
from typing import Any

from neuralobj.data import Vectors
from neuralobj.data.examples import (
    as_list,
    check_number,
    is_finite_vector,
    is_number,
    parse_if_text,
    read_matrix,
    read_vectors,
    to_python,
)
from neuralobj.errors import InputError, counted
from neuralobj.kernel import Matrix
from neuralobj.net import Net


def inputs_for(net: Net, data: object) -> tuple[Vectors, bool]:
    """Input vectors, and whether they came as one vector alone. A flat list is one."""
    n_in = net.settings["n_in"]
    if isinstance(data, list | tuple) and is_finite_vector(data, n_in):
        return Vectors([data], n_in, net.bias), True
    data = to_python(parse_if_text(data))
    items = [data] if is_number(data) else as_list(data, "an input vector, or a list of them")
    is_one = not items or isinstance(items[0], str) or not isinstance(items[0], Iterable)
    rows = [items] if is_one else items
    if _is_example(rows[0]):
        raise InputError("expected inputs alone, as in [inputs for inputs, targets in data]")
    return read_vectors(rows, n_in, "vector", "input", net.bias), is_one


def _is_example(row: object) -> bool:
    return isinstance(row, list | tuple) and len(row) == 2 and isinstance(row[0], list | tuple)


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
