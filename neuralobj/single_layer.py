"""The Scheme assignment's net: one layer of sigmoid units, trained by the delta rule.

For each example in turn, each epoch (kernel.delta_rule):

    o      = sigmoid[w . i]
    odelta = (c - o) o (1 - o)
    w      = w + rate (odelta . tr[i])

Numbers follow Scheme's rules, so an exact sum of 0 gives an output of exactly 1/2.

'train' runs kernel.train_one_layer, and 'test' runs kernel.activate and kernel.average_error. The
files in between only make that faster, and change no digit.
"""

import warnings
from typing import Any

from neuralobj.data.examples import read_examples, read_matrix, real_number, unreachable_target
from neuralobj.engine import exact
from neuralobj.engine.job import Examples, Job, Vectors
from neuralobj.engine.kernel import Matrix
from neuralobj.messages import create_object
from neuralobj.settings import amount, check_size, whole
from neuralobj.state import Model, Net, State


def create_neural_net(
    n_in: int, n_out: int, *, learning_rate: float = 0.5, epochs: int = 1000
) -> Net:
    """A single-layer net, as a closure N(message, data). N('help') lists the messages."""
    return create_object(*model_and_state(n_in, n_out, learning_rate, epochs))


def model_and_state(
    n_in: int, n_out: int, learning_rate: float, epochs: int
) -> tuple[Model, State]:
    """How the net behaves, and the state it starts in."""
    n_in, n_out, epochs = whole("n_in", n_in), whole("n_out", n_out), whole("epochs", epochs, 0)
    rate = amount("learning_rate", learning_rate)
    check_size((n_out, n_in))
    settings = {"n_in": n_in, "n_out": n_out, "learning_rate": rate, "epochs": epochs}

    w: Matrix = [[1] * n_in for _ in range(n_out)]  # every weight starts at exact 1; no bias

    def read(data: Any) -> Examples:
        return read_examples(data, n_in, n_out)

    def read_weights(data: Any) -> list[Matrix]:
        rows = read_matrix(data, "W", n_out, n_in).given
        w: list[Any] = [list(map(real_number, row)) for row in rows]  # exact numbers stay exact
        return [w]

    def outputs(layers: list[Matrix], inputs: Vectors) -> Matrix:
        return exact.outputs(layers[0], inputs)

    def training_job(state: State, examples: Examples) -> Job:
        if complaint := unreachable_target(examples):
            warnings.warn(complaint, stacklevel=4)  # Scheme trains on it all the same
        in_order = range(len(examples.inputs))
        return Job(state.layers, examples, in_order, rate)

    model = Model(
        factory="create_neural_net",
        settings=settings,
        bias=[],
        read=read,
        read_weights=read_weights,
        outputs=outputs,
        training_job=training_job,
        train=exact.train,
    )
    return model, State([w])
