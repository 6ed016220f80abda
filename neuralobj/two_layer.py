"""The Lisp assignment's net: two layers of sigmoid units, trained by backpropagation.

For each example, in a new random order each epoch (kernel.back_propagate):

    h      = sigmoid[v . i]             i is the bias, 0.5, and then the inputs
    o      = sigmoid[w . h]             h has no bias
    odelta = (c - o) o (1 - o)
    hdelta = h (1 - h) (tr[w] . odelta)
    w      = w + rate (odelta . tr[h])
    v      = v + rate (hdelta . tr[i])

Every number is a float.
"""

from typing import Any

from neuralobj.data.examples import BIAS, as_list, reachable, read_examples, read_matrix
from neuralobj.engine import running
from neuralobj.engine.generator import random_matrix
from neuralobj.engine.job import Examples, Job
from neuralobj.engine.kernel import Matrix
from neuralobj.errors import InputError, counted
from neuralobj.messages import create_object
from neuralobj.settings import amount, check_size, chosen_seed, switch, whole
from neuralobj.state import Model, Net, State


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
) -> Net:
    """A two-layer net, as a closure M(message, data). M('help') lists the messages."""
    arguments = n_in, n_hidden, n_out, learning_rate, initial_bounds, epochs, shuffle, seed
    return create_object(*design(*arguments))


def random_start(inputs: int, hidden: int, outputs: int, bounds: float, seed: int) -> State:
    """V and then W, between -bounds and bounds. `inputs` counts the bias."""
    check_size((hidden, inputs), (outputs, hidden))
    random = [seed]
    v = random_matrix(hidden, inputs, bounds, random)
    w = random_matrix(outputs, hidden, bounds, random)
    return State([v, w], random[0])  # the shuffles go on from here


def design(
    n_in: int,
    n_hidden: int,
    n_out: int,
    learning_rate: float,
    initial_bounds: float,
    epochs: int,
    shuffle: bool,
    seed: int | None,
) -> tuple[Model, State]:
    """How the net behaves, and the state it starts in."""
    settings = {
        "n_in": (n_in := whole("n_in", n_in)),
        "n_hidden": (n_hidden := whole("n_hidden", n_hidden)),
        "n_out": (n_out := whole("n_out", n_out)),
        "learning_rate": (rate := amount("learning_rate", learning_rate)),
        "initial_bounds": (bounds := amount("initial_bounds", initial_bounds)),
        "epochs": whole("epochs", epochs, 0),
        "shuffle": (shuffle := switch("shuffle", shuffle)),
        "seed": (seed := chosen_seed(seed)),
    }

    def read(data: Any) -> Examples:
        return reachable(read_examples(data, n_in, n_out, [BIAS]))

    def read_weights(data: Any) -> list[Matrix]:
        parts = as_list(data, "the weights as [V, W]")
        if len(parts) != 2:
            raise InputError(f"the weights have {counted(len(parts), 'part')}; expected [V, W]")
        v = read_matrix(parts[0], "V", n_hidden, 1 + n_in)
        w = read_matrix(parts[1], "W", n_out, n_hidden)
        return [v.floats, w.floats]

    def lesson(state: State, examples: Examples) -> Job:
        rows = range(len(examples.inputs))
        return Job(state.layers, examples, rows, rate, shuffle, state.random)

    model = Model(
        "create_two_layer_net", settings, [BIAS],
        read, read_weights, running.outputs, lesson, running.train,
    )  # fmt: skip
    return model, random_start(1 + n_in, n_hidden, n_out, bounds, seed)
