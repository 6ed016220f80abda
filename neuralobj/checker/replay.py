"""Plays a session as a port with given mistakes would, in floats, within a budget."""

from collections.abc import Iterator
from functools import lru_cache
from itertools import chain

from neuralobj import engine, kernel
from neuralobj.checker.port import OUTPUT, Mistakes, Port
from neuralobj.checker.reference import Reference
from neuralobj.data import Examples, Vectors
from neuralobj.kernel import Vector, Weights
from neuralobj.net import Net
from neuralobj.programs.protocol import flat

REMEMBERED = 5000  # trainings, and ports
SETTING_UP = 0.0015  # seconds for one training, besides its updates
OUTSIDE_THE_RULE = {"start", "shape", "i", "order", "epochs", "given_rate", "error", "traced"}

_port = lru_cache(REMEMBERED)(Port)


class OverBudget(Exception):
    pass


class Replayer:
    """Serves all the outputs of one session, which share its replays.

    Time goes by estimates, and a remembered training costs the same, so that every run agrees.
    """

    def __init__(self, reference: Reference) -> None:
        self.definitions, self.played = reference.session.nets, reference.played
        trainings = [(net, data) for step, net, data in self.played if step.message == "train"]
        self.seconds = sum(_seconds(_port((), 1), net, data) for net, data in trainings if data)
        self.seconds_left = 0.0
        self._trained: dict[tuple[Mistakes, int], Net] = {}

    def blocks(self, mistakes: Mistakes) -> Iterator[Vector]:
        """The numbers for each slot. Nothing is trained until it is needed."""
        nets: dict[int, Net] = {}
        for n, (step, right, examples) in enumerate(self.played):
            port = _port(mistakes, len(right.weights))
            if step.net not in nets:
                new = self.definitions[step.net].net
                nets[step.net] = _with_weights(port, new, port.edit("start", new.weights))
            net = nets[step.net]
            if step.message == "set-weights":
                nets[step.net] = _with_weights(port, net, right.weights)
            elif step.message == "train" and examples:
                self._spend(_seconds(port, right, examples))
                key = tuple(mistake for mistake in port.mistakes if mistake.part != "error"), n
                if len(self._trained) > REMEMBERED:
                    self._trained.clear()
                nets[step.net] = self._trained.get(key) or _trained(port, net, examples, right)
                self._trained[key] = nets[step.net]
            elif step.message == "test" and examples:
                yield from _tested(port, net, examples)
            elif examples:
                blocks, learned = _traced(port, net, examples)
                nets[step.net] = port.edit("traced", net, learned)
                yield from blocks
            elif step.message == "weights" and step.is_displayed:
                yield flat(net.weights)

    def _spend(self, seconds: float) -> None:
        if seconds > self.seconds_left:
            raise OverBudget
        self.seconds_left -= seconds


def _seconds(port: Port, right: Net, examples: Examples) -> float:
    updates: int = port.edit("epochs", right.settings["epochs"]) * len(examples.rows)
    seconds = SETTING_UP + updates * engine.seconds_an_update(right.shapes)
    return seconds * len(port.turns(right.weights, OUTPUT))


def _with_weights(port: Port, net: Net, weights: Weights) -> Net:
    weights = port.edit("shape", list(map(engine.as_floats, weights)))
    has_memory = any(name == "change" for name, _ in port.edits)
    memory = [[[0.0] * len(row) for row in w] for w in weights] if has_memory else []
    return net._replace(weights=weights, changes=tuple(memory))


def _lesson(port: Port, net: Net, examples: Examples, epochs: int, random: list[int]) -> Examples:
    """The examples in the port's order, for this many epochs.

    Each is there twice, since its targets go on to say whether it ends an epoch.
    """
    inputs, count = [port.edit("i", i) for i in examples.inputs.floats], len(examples.rows)
    targets = [[*c, ends_epoch, count] for ends_epoch in (0, 1) for c in examples.targets.floats]
    rows: list[int] = []
    for _ in range(epochs):
        order = list(kernel.turns(range(count), 1, random if net.shuffled else None))
        order = port.edit("order", order, net.settings["n_in"])
        rows += [*order[:-1], *(last + count for last in order[-1:])]
    return Examples(Vectors(inputs * 2, len(inputs[0])), Vectors(targets, len(targets[0])), rows)


def _trained(port: Port, net: Net, examples: Examples, right: Net) -> Net:
    """`right` has the settings that hold for this training."""
    epochs, random = port.edit("epochs", right.settings["epochs"]), [net.random]
    orders, repeats = (epochs, 1) if net.shuffled else (1, epochs)
    lesson = _lesson(port, net, examples, orders, random)
    # Ports that differ only outside the rule share it, so that it is unrolled once.
    inside = tuple(m for m in port.mistakes if not OUTSIDE_THE_RULE.issuperset(dict(m.edits)))
    ready = net.with_settings(learning_rate=port.edit("given_rate", right.rate), shuffle=False)
    ready = ready._replace(rule=_port(inside, port.depth).rule)
    trained = engine.train_in_python(ready, lesson, repeats) if lesson.rows else net
    return trained._replace(settings=net.settings, random=random[0])


def _tested(port: Port, net: Net, examples: Examples) -> list[Vector]:
    signals = (port.signals(net.weights, port.edit("i", i), c)[1] for i, c in examples.pairs())
    rows = [found["outputs"] for found in signals]
    error = kernel.average_error(examples.targets.floats, rows)
    return [list(chain(*rows)), [port.edit("error", error, len(rows), len(rows[0]))]]


def _traced(port: Port, net: Net, examples: Examples) -> tuple[list[Vector], Net]:
    """The lines of a trace, and the copy of the net as the trace leaves it."""
    matrices, random, blocks = net.matrices, [net.random], []
    lesson = _lesson(port, net, examples, 1, random)
    for i, c in lesson.pairs():
        matrices, found = port.update(matrices, i, c, port.edit("given_rate", net.rate))
        blocks += [*found.values(), *(flat([w]) for w in reversed(matrices[: port.depth]))]
    blocks += [[]] * 4 * port.depth * (len(examples.rows) - len(lesson.rows))  # those it skips
    return blocks, net.after(1, matrices, random[0])
