"""The messages that return what a net makes of some inputs."""

from neuralobj import engine
from neuralobj.data import Examples
from neuralobj.data.examples import examples_for
from neuralobj.data.for_net import inputs_for
from neuralobj.errors import InputError
from neuralobj.kernel import Matrix, Vector, forward
from neuralobj.net import Net


def predict(net: Net, data: object) -> Vector | Matrix:
    inputs, is_one_vector = inputs_for(net, data)
    outputs = engine.outputs(net, inputs)
    floats = engine.as_floats(outputs) if net.exact else outputs
    return floats[0] if is_one_vector else floats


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
