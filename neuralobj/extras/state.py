"""The messages that show, replace or copy a net's data members."""

from neuralobj.data.for_net import weights_for
from neuralobj.data.signatures import NetObject
from neuralobj.extras import help_text
from neuralobj.kernel import Matrix, Weights
from neuralobj.messages import create_object
from neuralobj.net import Net


def weights(net: Net, _: object) -> Matrix | Weights:
    copies = [[list(row) for row in w] for w in net.weights]
    return copies[0] if len(copies) == 1 else copies


def set_weights(net: Net, data: object) -> Net:
    return net._replace(weights=weights_for(net, data), history=None)


def copy(net: Net, _: object) -> NetObject:
    return create_object(net)


def help_lines(net: Net, _: object) -> list[str]:
    return help_text(net).splitlines()
