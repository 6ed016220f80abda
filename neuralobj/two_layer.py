"""The Lisp assignment's net: two layers of sigmoid units, trained by backpropagation.

For each example, in a new random order each epoch (kernel.back_propagate):

    h      = sigmoid[v . i]             i is the bias, 0.5, and then the inputs
    o      = sigmoid[w . h]             h has no bias
    odelta = (c - o) o (1 - o)
    hdelta = h (1 - h) (tr[w] . odelta)
    w      = w + rate (odelta . tr[h])
    v      = v + rate (hdelta . tr[i])

Every number is a float.

'train' runs kernel.train_two_layers, and 'test' runs kernel.activate on each layer and then
kernel.average_error. The files in between only make that faster, and change no digit.
"""

from collections.abc import Sequence
from typing import Any

from neuralobj.data.examples import BIAS, reachable, read_examples, read_v_and_w
from neuralobj.engine import running
from neuralobj.engine.generator import random_matrix
from neuralobj.engine.job import Examples, Job
from neuralobj.engine.kernel import Matrix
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
    return create_object(*model_and_state(*arguments))


def random_start(inputs: int, hidden: int, outputs: int, bounds: float, seed: int) -> State:
    """V and then W, row by row, each weight uniform * (2 * bounds) - bounds."""
    check_size((hidden, inputs), (outputs, hidden))  # `inputs` counts the bias
    random = [seed]
    v = random_matrix(hidden, inputs, bounds, random)
    w = random_matrix(outputs, hidden, bounds, random)
    return State([v, w], random[0])  # the shuffles go on from here


def new_job(
    examples: Examples, rows: Sequence[int], hidden: int, rate: float, bounds: float, seed: int
) -> Job:
    """A new net that is to learn these rows, for callers that need no closure."""
    start = random_start(examples.inputs.width, hidden, examples.targets.width, bounds, seed)
    return Job(start.layers, examples, rows, rate, shuffled=True, random=start.random)


def model_and_state(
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
    n_in, n_hidden, n_out = whole("n_in", n_in), whole("n_hidden", n_hidden), whole("n_out", n_out)
    rate, bounds = amount("learning_rate", learning_rate), amount("initial_bounds", initial_bounds)
    epochs, seed = whole("epochs", epochs, 0), chosen_seed(seed)
    settings = {
        "n_in": n_in,
        "n_hidden": n_hidden,
        "n_out": n_out,
        "learning_rate": rate,
        "initial_bounds": bounds,
        "epochs": epochs,
        "shuffle": switch("shuffle", shuffle),
        "seed": seed,
    }

    def read(data: Any) -> Examples:
        return reachable(read_examples(data, n_in, n_out, [BIAS]))

    def read_weights(data: Any) -> list[Matrix]:
        return read_v_and_w(data, 1 + n_in, n_hidden, n_out)

    def training_job(state: State, examples: Examples) -> Job:
        rows = range(len(examples.inputs))
        return Job(state.layers, examples, rows, rate, bool(shuffle), state.random)

    model = Model(
        factory="create_two_layer_net",
        settings=settings,
        bias=[BIAS],
        read=read,
        read_weights=read_weights,
        outputs=running.outputs,
        training_job=training_job,
        train=running.train,
    )
    return model, random_start(1 + n_in, n_hidden, n_out, bounds, seed)
