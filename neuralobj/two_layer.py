"""The Lisp assignment's net: two layers of sigmoid units, trained by backpropagation.

Every number is a float. The inputs i start with a bias, and the hidden outputs h do not.
"""

from neuralobj.data.settings import check_settings, check_size
from neuralobj.extras import NetObject
from neuralobj.generator import random_matrix
from neuralobj.kernel import Vector, Weights, activate, adjusted, hidden_deltas, output_deltas
from neuralobj.messages import create_object
from neuralobj.net import Net, Settings

BIAS = 0.5


def create_two_layer_net(
    n_in: int,
    n_hidden: int,
    n_out: int,
    *,
    learning_rate: float = 1.0,
    initial_bounds: float = 2.0,
    epochs: int = 5000,
    shuffle: bool = True,
    seed: int | None = None,
    bias: float = BIAS,
    output_bias: bool = False,
    momentum: float = 0.0,
    weight_decay: float = 0.0,
) -> NetObject:
    """A two-layer net, as a closure M(message, data). M('help') lists the messages.

    The last four arguments go beyond the assignment, and at their defaults change nothing.
    """
    settings = check_settings(
        n_in=n_in,
        n_hidden=n_hidden,
        n_out=n_out,
        learning_rate=learning_rate,
        initial_bounds=initial_bounds,
        epochs=epochs,
        shuffle=shuffle,
        seed=seed,  # None is replaced by a random seed
    )
    options = check_settings(
        bias=bias, output_bias=output_bias, momentum=momentum, weight_decay=weight_decay
    )
    if (bias, output_bias, momentum, weight_decay) == (BIAS, False, 0, 0):
        return create_object(random_net(settings))
    from neuralobj.options import with_options

    return create_object(with_options(random_net(settings | options)))


def random_net(settings: Settings) -> Net:
    """V is drawn first, and then W. The shuffles go on with the same generator."""
    n_in, n_hidden, n_out = settings["n_in"], settings["n_hidden"], settings["n_out"]
    check_size([(n_hidden, 1 + n_in), (n_out, n_hidden)])
    generator, bounds = [settings["seed"]], settings["initial_bounds"]
    v = random_matrix(n_hidden, 1 + n_in, bounds, generator)  # its first column weighs the bias
    w_columns = n_hidden + 1 if settings.get("output_bias") else n_hidden  # see options.py
    w = random_matrix(n_out, w_columns, bounds, generator)
    return Net(
        "create_two_layer_net", settings, backpropagation, [v, w], bias=(BIAS,), random=generator[0]
    )


# fmt: off
def backpropagation(weights: Weights, i: Vector, c: Vector, rate: float) -> Weights:
    """The weights after learning from one example, with inputs i and correct outputs c."""
    v, w = weights
    h = activate(v, i)                    # sigmoid[v . i]
    o = activate(w, h)                    # sigmoid[w . h]
    odelta = output_deltas(c, o)          # (c - o) o (1 - o)
    hdelta = hidden_deltas(w, h, odelta)  # h (1 - h) (tr[w] . odelta), from the old w
    w = adjusted(w, h, odelta, rate)      # w + rate (odelta . tr[h])
    v = adjusted(v, i, hdelta, rate)      # v + rate (hdelta . tr[i])
    return [v, w]
# fmt: on
