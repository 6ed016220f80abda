"""Measures how far a right port's numbers can lie from the reference's, on one session."""

import math
from array import array
from collections.abc import Iterable, Iterator
from functools import cached_property

from neuralobj import engine
from neuralobj.checker.precision import gap
from neuralobj.checker.reference import ERROR, Reference, blocks_of
from neuralobj.checker.replay import Replayer, Train, train_as_written
from neuralobj.data import Examples
from neuralobj.kernel import Matrix, Vector
from neuralobj.net import Net

# What the last bit is worth in a number near 1, with room for a few operations.
IN_DOUBLES, IN_SINGLES = 1e-12, 5e-7
NUDGE_IN_DOUBLES, NUDGE_IN_SINGLES = 2.0**-50, 2.0**-22
SAMPLES = 4
MARGIN = 10  # times the farthest sample
LONGEST = 0.7  # seconds of a replay, past which single floats are not tried
WIDEST_FIT = 1e-4  # an allowance past this would let the wrong mistake fit


class Tolerance:
    """In place of Drift, where the user has said how far every number may be off."""

    knows_singles = True

    def __init__(self, reference: Reference, tolerance: float) -> None:
        self.strictest = self.in_doubles = self.in_singles = [tolerance] * len(reference.slots)

    def for_mistakes(self, in_doubles: bool) -> Vector:
        return self.strictest


class Drift:
    """Each sample nudges the rate by a few last bits, and so makes other roundings all through.

    That is what another exp, or another order of operations, does too.
    """

    def __init__(self, reference: Reference, replayer: Replayer) -> None:
        self.reference, self.replayer = reference, replayer
        self.knows_singles = replayer.seconds <= LONGEST
        self.strictest = self._least(IN_DOUBLES)

    @cached_property
    def in_doubles(self) -> Vector:
        """The allowance for each block."""
        samples = range(1, 1 + (SAMPLES if self.knows_singles else 1))
        replays = (self._replay(1 + n * NUDGE_IN_DOUBLES, _in_doubles) for n in samples)
        return self._allowances(replays, IN_DOUBLES)

    @cached_property
    def in_singles(self) -> Vector:
        samples = range(SAMPLES if self.knows_singles else 0)
        replays = (self._replay(1 + n * NUDGE_IN_SINGLES, _in_singles) for n in samples)
        return list(map(max, self._allowances(replays, IN_SINGLES), self.in_doubles))

    def for_mistakes(self, in_doubles: bool) -> Vector:
        """How near the replay of a mistake must come. Mistakes can make rounding matter more."""
        allowances = [MARGIN * x for x in self.in_doubles] if in_doubles else self.in_singles
        return [min(allowance, WIDEST_FIT) for allowance in allowances]

    def _least(self, last_bit: float) -> Vector:
        """What that much in every output does to each block. A small error moves less."""
        allowances = []
        for slot, block in zip(self.reference.slots, self.reference.blocks):
            size = max(map(_size, block))
            by_outputs = min(1, 4 * math.sqrt(size) + last_bit) if slot.kind == ERROR else 1
            allowances.append(last_bit * max(by_outputs, size))
        return allowances

    def _allowances(self, replays: Iterable[Iterator[Vector]], least: float) -> Vector:
        farthest = [0.0] * len(self.reference.blocks)
        for replay in replays:
            for n, block in enumerate(replay):
                farthest[n] = max(farthest[n], *map(gap, block, self.reference.blocks[n]))
        return [MARGIN * drift + floor for drift, floor in zip(farthest, self._least(least))]

    def _replay(self, factor: float, train: Train) -> Iterator[Vector]:
        """The session's blocks, with the rate times `factor`."""
        session = self.reference.session
        nets = [
            net._replace(settings=net.settings | {"learning_rate": net.rate * factor})
            for _, net, _ in session.nets
        ]
        for n, step in enumerate(session.steps):
            net = nets[step.net]
            if step.message == "set-weights":
                net = net._replace(weights=self.replayer.weights[n])
            elif step.message == "train":
                net = net._replace(weights=list(map(engine.as_floats, net.weights)))
                net = train(net, self.replayer.data[n], net.settings["epochs"])
            nets[step.net] = net
            yield from (list(map(float, numbers)) for _, numbers in blocks_of(n, step, net))


def _in_doubles(net: Net, examples: Examples, epochs: int) -> Net:
    *_, trained = net, *engine.train(net, examples, epochs)
    return trained


def _size(x: float) -> float:
    return abs(x) if math.isfinite(x) else 0.0


def _in_singles(net: Net, examples: Examples, epochs: int) -> Net:
    def rule(weights: list[Matrix], i: Vector, c: Vector, rate: float) -> list[Matrix]:
        return [[array("f", row).tolist() for row in w] for w in net.rule(weights, i, c, rate)]

    return train_as_written(net._replace(rule=rule), examples, epochs)._replace(rule=net.rule)
