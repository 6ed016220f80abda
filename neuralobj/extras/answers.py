"""The messages that return what a net makes of some inputs."""

from collections.abc import Iterable

from neuralobj import engine
from neuralobj.data import Examples
from neuralobj.data.examples import (
    as_list,
    examples_for,
    is_number,
    parse_if_text,
    read_vectors,
    to_python,
)
from neuralobj.errors import InputError
from neuralobj.kernel import Matrix, Vector, forward
from neuralobj.net import Net


def predict(net: Net, data: object) -> Vector | Matrix:
    """The outputs for a list of input vectors, or for one. A flat list is one."""
    data = to_python(parse_if_text(data))
    items = [data] if is_number(data) else as_list(data, "an input vector, or a list of them")
    first = items[0] if items else None
    is_one = isinstance(first, (float, int, str)) or not isinstance(first, Iterable)
    rows = [items] if is_one else items
    match rows[0]:
        case [list() | tuple(), _]:
            raise InputError("expected inputs alone, as in [inputs for inputs, targets in data]")
    inputs = read_vectors(rows, net.settings["n_in"], "vector", "input", net.bias)
    outputs = engine.outputs(net, inputs)
    floats = engine.as_floats(outputs) if net.exact else outputs
    return floats[0] if is_one else floats


def hidden(net: Net, data: object) -> Vector | Matrix:
    if len(net.weights) == 1:
        raise InputError(
            "a single-layer net has no hidden units; N('predict', inputs) gives its outputs, and"
            " create_two_layer_net(n_in, n_hidden, n_out) makes a net that has some"
        )
    return predict(first_layer(net), data)


def first_layer(net: Net) -> Net:
    """A net whose outputs are this one's hidden outputs."""
    return net._replace(weights=net.weights[:1], forward=forward)


def error(net: Net, data: object) -> float:
    return error_on(net, examples_for(net, data))


def error_on(net: Net, examples: Examples) -> float:
    return float(engine.average_error(examples.targets, engine.outputs(net, examples.inputs)))
