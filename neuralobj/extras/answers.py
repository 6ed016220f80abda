"""The messages that return what a net makes of some inputs."""

from neuralobj import engine
from neuralobj.data import Examples
from neuralobj.data.examples import examples_for
from neuralobj.data.for_net import inputs_for
from neuralobj.kernel import Matrix, Vector
from neuralobj.net import Net


def predict(net: Net, data: object) -> Vector | Matrix:
    inputs, is_one_vector = inputs_for(net, data)
    outputs = engine.outputs(net, inputs)
    floats = engine.as_floats(outputs) if net.exact else outputs
    return floats[0] if is_one_vector else floats


def error(net: Net, data: object) -> float:
    return error_on(net, examples_for(net, data))


def error_on(net: Net, examples: Examples) -> float:
    return float(engine.average_error(examples.targets, engine.outputs(net, examples.inputs)))
