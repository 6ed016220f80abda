"""Runs the kernel on floats in short stretches, for the sake of progress, Ctrl-C and threads."""

import time
from collections.abc import Iterator, Sequence
from functools import partial

from neuralobj import kernel
from neuralobj.data import Examples, Vectors
from neuralobj.engine import python, threads
from neuralobj.engine.choice import Engine, choose, seconds_an_update
from neuralobj.engine.work import Work
from neuralobj.kernel import Matrix
from neuralobj.net import Net
from neuralobj.options import inner_bias

STRETCH = 0.25  # seconds
OVERLONG = 1.5  # times that, from which a compiled stretch gets a thread, as it is deaf to Ctrl-C
FASTEST_GROWTH = 4  # from one stretch's epochs to the next's
FEWEST_ROWS = 16  # in a stretch of outputs


def checkpoints(epochs: int, closeness: int) -> list[int]:
    """Counts of epochs up to `epochs`, each about 1/closeness further on than the last."""
    counts, done = [], 0
    while done < epochs:
        done = min(epochs, done + 1 + done // closeness)
        counts.append(done)
    return counts


def seconds_an_epoch(net: Net, examples: Sequence[Examples]) -> float:
    """Roughly, in plain Python, for a net like this one on each set of examples."""
    return seconds_an_update(net.shapes) * sum(len(each.rows) for each in examples)


def stretches(
    nets: list[Net], examples: Sequence[Examples], epochs: int, engine: Engine
) -> Iterator[tuple[int, list[Net]]]:
    """Train the nets together. After each stretch, yield its epochs and the nets so far."""
    seconds = seconds_an_epoch(nets[0], examples) / engine.SPEED  # a guess, until it is measured
    count = max(1, int(STRETCH / seconds))
    while epochs:
        threads.stop_if_asked()
        count, begun = min(epochs, count), time.perf_counter()
        stretch = partial(engine.train, nets, examples, count)
        needs_thread = engine.COMPILED and seconds > OVERLONG * STRETCH
        nets = threads.in_thread(stretch) if needs_thread else stretch()
        nets = [net._replace(trained=True, epochs_done=net.epochs_done + count) for net in nets]
        epochs, seconds = epochs - count, time.perf_counter() - begun
        yield count, nets
        # It never shrinks, since on a large net much of the time goes on packing the weights.
        count = max(count, int(count * STRETCH / max(seconds, STRETCH / FASTEST_GROWTH)))


def train(net: Net, examples: Examples, epochs: int) -> Iterator[Net]:
    engine = choose(Work(net.rule, len(net.weights)), seconds_an_epoch(net, [examples]) * epochs)
    for _, (so_far,) in stretches([net], [examples], epochs, engine):
        yield so_far


def outputs(
    weights: list[Matrix],
    inputs: Vectors,
    rows: Sequence[int] | None = None,
    bias: Sequence[float] = (),
) -> Matrix:
    """The last layer's outputs for each of these rows, or for all. `bias` goes before h."""
    rows = range(len(inputs)) if rows is None else rows
    if len(rows) == 1:  # which is over before an engine could be chosen
        return python.outputs(weights, inputs, rows, bias)
    seconds = seconds_an_update((len(w), len(w[0])) for w in weights) / 2
    # Packing the weights costs about as much as one row in plain Python.
    engine = choose(Work(), seconds * (len(rows) - 1))
    length = max(FEWEST_ROWS, int(STRETCH * engine.SPEED / seconds))
    result: Matrix = []
    for start in range(0, len(rows), length):
        result += engine.outputs(weights, inputs, rows[start : start + length], bias)
    return result


def squared_errors(net: Net, examples: Examples) -> list[float]:
    """kernel.squared_error for each of the examples' rows."""
    targets = examples.targets.floats
    found = outputs(net.weights, examples.inputs, examples.rows, inner_bias(net))
    return [kernel.squared_error(targets[n], o) for n, o in zip(examples.rows, found)]
