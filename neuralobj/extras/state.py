"""The messages that show, replace or copy a net's data members."""

from collections.abc import Callable, Iterator
from typing import Any

from neuralobj.data.examples import as_list, check_number, is_number, parse_if_text, read_matrix
from neuralobj.errors import InputError, counted
from neuralobj.extras import NetObject, help_text
from neuralobj.kernel import Matrix, Weights
from neuralobj.messages import create_object, data_members
from neuralobj.net import Net
from neuralobj.single_layer import create_neural_net
from neuralobj.two_layer import create_two_layer_net

FACTORIES: dict[str, Callable[..., NetObject]] = {
    "create_neural_net": create_neural_net,
    "create_two_layer_net": create_two_layer_net,
}


def weights(net: Net, _: object) -> Matrix | Weights:
    copies = [[list(row) for row in w] for w in net.weights]
    return copies[0] if len(copies) == 1 else copies


def set_weights(net: Net, data: object) -> Net:
    """From W alone, or from [V, W]."""
    data = parse_if_text(data)
    if net.exact:
        rows = read_matrix(data, "W", *net.shapes[0]).given
        new: list[Any] = [[list(map(check_number, row)) for row in rows]]
    else:
        parts = as_list(data, "the weights as [V, W]")
        if len(parts) != 2:
            raise InputError(f"the weights have {counted(len(parts), 'part')}; expected [V, W]")
        new = [read_matrix(w, name, *size).floats for w, name, size in zip(parts, "VW", net.shapes)]
    return net._replace(weights=new, history=None)


def reset(net: Net, data: object, seed: object = None) -> Net:
    """The net as its factory made it, or would have with this seed."""
    if seed is not None and "seed" not in net.settings:
        raise InputError("a single-layer net has no seed, as its weights start at 1: N('reset')")
    if is_number(data):
        raise InputError(f"a seed goes by its name: N('reset', seed={data})")
    settings = net.settings if seed is None else net.settings | {"seed": seed}
    return data_members(FACTORIES[net.factory](**settings))


def copy(net: Net, _: object) -> NetObject:
    return create_object(net)


def help_lines(net: Net, _: object) -> Iterator[str]:
    yield help_text(net)
