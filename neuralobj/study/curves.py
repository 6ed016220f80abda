"""Follows nets through their training, for learning curves and for when they converge."""

from collections.abc import Sequence
from statistics import fmean
from typing import NamedTuple

from neuralobj import engine
from neuralobj.backprop import A_GOOD_MINIMUM_ERROR
from neuralobj.data import Examples
from neuralobj.engine import Advance
from neuralobj.kernel import Vector
from neuralobj.net import Net

CLOSENESS = 16  # each look is a sixteenth further on than the last


class Course(NamedTuple):
    """How one net's training went. An error is the mean of the assignment's net_error."""

    training: Vector  # at each of `stops`
    held_out: Vector
    converged_at: int | None  # the first stop at which the worst error was good enough
    is_solved: bool  # whether every output ended nearer its target than 0.5


def stops(epochs: int) -> list[int]:
    return [0, *engine.checkpoints(epochs, CLOSENESS)]


def follow(
    nets: list[Net],
    learned: Sequence[Examples],
    held_out: Sequence[Examples] = (),
    advance: Advance = lambda _: None,
) -> list[Course]:
    """Train nets of one shape and number of epochs. `advance` is told of one for each net.

    Without held-out rows, a net stops once it has converged, as in the assignment.
    """
    epochs = nets[0].settings["epochs"]
    training: list[Vector] = [[] for _ in nets]
    testing: list[Vector] = [[] for _ in nets]
    converged_at: list[int | None] = [None] * len(nets)
    last, done = list(nets), 0
    for stop, trained in engine.train_together(nets, learned, epochs, stops(epochs)):
        for n, net in enumerate(trained):
            if converged_at[n] is None:
                errors, last[n] = _errors(net, learned[n]), net
                training[n].append(fmean(errors))
                if held_out:
                    testing[n].append(fmean(_errors(net, held_out[n])))
                elif all(error < A_GOOD_MINIMUM_ERROR for error in errors):
                    converged_at[n] = stop
        advance(len(nets) * (stop - done) / (epochs or 1))
        done = stop
        if None not in converged_at:
            break
    advance(len(nets) * (1 - done / (epochs or 1)))
    length = len(stops(epochs))
    return [
        Course(curve + curve[-1:] * (length - len(curve)), tested, stop, _is_solved(net, examples))
        for curve, tested, stop, net, examples in zip(
            training, testing, converged_at, last, learned
        )
    ]


def _errors(net: Net, examples: Examples) -> Vector:
    return [error / 2 for error in engine.squared_errors(net, examples)]


def _is_solved(net: Net, examples: Examples) -> bool:
    pairs = zip(engine.outputs(net, examples.inputs), examples.targets.floats)
    return all(c == 0.5 or abs(o - c) < abs(o - 0.5) for pair in pairs for o, c in zip(*pair))
