"""The two-layer net's options, which are no part of the assignment. A porter can skip this file.

`bias` is the bias input. `output_bias` puts it before h too, so that W gains a first column. With
`momentum` or `weight_decay`, each weight remembers its last change:

    change = rate * (delta * x - weight_decay * w) + momentum * change
    w      = w + change

An engine gives a rule nothing but layers, so all that these rules need is kept in further ones,
which follow V and W. They are the net's `memory`:

    2  one row: the bias, the momentum and the weight decay
    3  a unit for each column of W, whose vectors hold the bias and h, and their deltas
    4  V's last changes
    5  W's last changes
"""

from collections.abc import Sequence
from itertools import chain

from neuralobj import kernel
from neuralobj.generator import random_matrix
from neuralobj.kernel import Layer, Matrix, Vector, activate, adjust, hidden_deltas, output_deltas
from neuralobj.net import Net, Settings

DEFAULTS: Settings = {"bias": 0.5, "output_bias": False, "momentum": 0.0, "weight_decay": 0.0}
CHANGES = 2  # where they start in the memory


def not_at_default(settings: Settings) -> Settings:
    """The options that are not at their defaults."""
    return {name: settings[name] for name, x in DEFAULTS.items() if settings.get(name, x) != x}


def with_options(net: Net) -> Net:
    """A new two-layer net, made to follow the options in its settings."""
    options = not_at_default(net.settings)
    settings = {name: x for name, x in net.settings.items() if name not in DEFAULTS} | options
    bias, output_bias, momentum, decay = (DEFAULTS | options).values()
    remembers = bool(momentum or decay)
    net = net._replace(settings=settings, bias=(bias,))
    if not (output_bias or remembers):
        return net
    if output_bias:
        net = _with_wider_w(net)
    memory = [[[bias, momentum, decay]], [[0.0] for _ in net.weights[1][0]]]
    if remembers:
        memory += [[[0.0] * columns for _ in range(rows)] for rows, columns in net.shapes]
    return net._replace(rule=RULES[output_bias, remembers], memory=tuple(memory))


def _with_wider_w(net: Net) -> Net:
    """The net as if W had been drawn with one more column."""
    (v, w), generator = net.weights, [net.random]
    drawn = list(chain(*w, *random_matrix(len(w), 1, net.settings["initial_bounds"], generator)))
    width = 1 + len(w[0])
    w = [drawn[start : start + width] for start in range(0, len(drawn), width)]
    return net._replace(weights=[v, w], random=generator[0])


def inner_bias(net: Net) -> tuple[float, ...]:
    """What is put before h."""
    return net.bias if net.settings.get("output_bias") else ()


def forward(weights: Sequence[Matrix], x: Vector, inner_bias: Sequence[float]) -> Vector:
    if not inner_bias:
        return kernel.forward(weights, x)
    return kernel.forward(weights[1:], [*inner_bias, *kernel.forward(weights[:1], x)])


def learn_with_output_bias(layers: Sequence[Layer], i: Vector, c: Vector, rate: float) -> None:
    x = find_deltas_with_bias(layers, i, c)
    adjust(layers[1][0], x, layers[1][3], rate)
    adjust(layers[0][0], i, layers[0][3], rate)


def learn_with_memory(layers: Sequence[Layer], i: Vector, c: Vector, rate: float) -> None:
    v, hsum, h, hdelta = layers[0]
    w, osum, o, odelta = layers[1]
    activate(v, i, hsum, h)
    activate(w, h, osum, o)
    output_deltas(c, o, odelta)
    hidden_deltas(w, h, odelta, hdelta)
    adjust_both(layers, i, h, rate)


def learn_with_both(layers: Sequence[Layer], i: Vector, c: Vector, rate: float) -> None:
    adjust_both(layers, i, find_deltas_with_bias(layers, i, c), rate)


RULES = {
    (True, False): learn_with_output_bias,
    (False, True): learn_with_memory,
    (True, True): learn_with_both,
}


def find_deltas_with_bias(layers: Sequence[Layer], i: Vector, c: Vector) -> Vector:
    """Returns what the output layer takes in: the bias, and then h."""
    v, hsum, h, hdelta = layers[0]
    w, osum, o, odelta = layers[1]
    _, _, x, xdelta = layers[3]
    activate(v, i, hsum, h)
    constants = layers[2][0][0]
    x[0] = constants[0]  # the bias
    for k in range(len(h)):
        x[k + 1] = h[k]
    activate(w, x, osum, o)
    output_deltas(c, o, odelta)
    hidden_deltas(w, x, odelta, xdelta)
    for k in range(len(h)):
        hdelta[k] = xdelta[k + 1]
    return x


def adjust_both(layers: Sequence[Layer], i: Vector, x: Vector, rate: float) -> None:
    constants = layers[2][0][0]
    momentum, decay = constants[1], constants[2]
    adjust_with_memory(layers[1][0], x, layers[1][3], layers[5][0], rate, momentum, decay)
    adjust_with_memory(layers[0][0], i, layers[0][3], layers[4][0], rate, momentum, decay)


def adjust_with_memory(
    w: Matrix, x: Vector, delta: Vector, changes: Matrix, rate: float, momentum: float, decay: float
) -> None:
    inputs = range(len(x))
    for j in range(len(delta)):
        row, last, d = w[j], changes[j], delta[j]
        for k in inputs:
            change = rate * (d * x[k] - decay * row[k]) + momentum * last[k]
            last[k] = change
            row[k] = row[k] + change
