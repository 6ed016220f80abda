"""The learning curve, had by playing a net's latest training again."""

from bisect import bisect
from functools import partial

from neuralobj import engine
from neuralobj.data import Examples
from neuralobj.data.examples import examples_for
from neuralobj.extras.answers import error_on
from neuralobj.net import History, Net

POINTS = 200  # at most, after the first; they are closest at the start


def curve(net: Net, data: object) -> list[tuple[int, float]]:
    return learning_curve(net, examples_for(net, data))


def learning_curve(net: Net, examples: Examples) -> list[tuple[int, float]]:
    """The error on these examples after various numbers of epochs, from the start of the run."""
    if net.history is None:
        return [(0, error_on(net, examples))]
    replay, learned = net.history.start, net.history.examples
    first = replay.epochs_done
    rates: dict[int, float] = {}  # by the epoch from which each held
    past: History | None = net.history
    while past:
        rates.setdefault(past.since - first, past.rate)  # the latest, if a call had no epochs
        past = past.earlier
    epochs = net.epochs_done - first
    spread = partial(engine.checkpoints, epochs)
    closeness = bisect(range(1, POINTS + 1), POINTS, key=lambda closeness: len(spread(closeness)))
    points, curve = {0, *spread(closeness)}, []
    for stop in sorted(points | rates.keys()):
        for so_far in engine.train(replay, learned, first + stop - replay.epochs_done):
            replay = so_far
        if stop in rates:
            replay = replay.with_settings(learning_rate=rates[stop])
        if stop in points:
            curve.append((stop, error_on(replay, examples)))
    return curve
