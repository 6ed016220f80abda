"""Plays a session as a port with given mistakes would, in floats, within a budget."""

from collections.abc import Iterator
from functools import lru_cache
from itertools import chain

from neuralobj import engine, kernel
from neuralobj.checker.port import OUTPUT, Mistake, Port
from neuralobj.checker.reference import WITH_EXAMPLES, Reference
from neuralobj.data import Examples, Vectors
from neuralobj.data.examples import examples_for
from neuralobj.generator import permutation
from neuralobj.kernel import Rule, Vector, Weights
from neuralobj.net import Net, Settings
from neuralobj.programs.protocol import flat

Mistakes = tuple[Mistake, ...]

REMEMBERED = 5000  # trainings, and rules
SETTING_UP = 0.0015  # seconds for one training, besides its updates
OUTSIDE_THE_RULE = {"start", "shape", "i", "order", "epochs", "given_rate", "error"}


class OverBudget(Exception):
    pass


class Replayer:
    """Serves all the outputs of one session, which share its replays.

    Time goes by estimates, and a remembered training costs the same, so that every run agrees.
    """

    def __init__(self, reference: Reference) -> None:
        self.reference, self.steps = reference, reference.session.steps
        self.data = {
            n: examples_for(net, step.data)
            for n, (step, net) in enumerate(zip(self.steps, reference.nets))
            if step.message in WITH_EXAMPLES
        }
        trainings = [n for n in self.data if self.steps[n].message == "train"]
        self.seconds = sum(self._seconds(n, self.settings(n)["epochs"]) for n in trainings)
        self.seconds_left = 0.0
        self._trained: dict[tuple[Mistakes, int], Net] = {}

    def settings(self, n: int) -> Settings:
        """Those that hold for step n."""
        return self.reference.nets[n].settings | dict(self.steps[n].options)

    def blocks(self, mistakes: Mistakes) -> Iterator[Vector]:
        """The numbers for each slot. Nothing is trained until it is needed."""
        nets: dict[int, Net] = {}
        for n, (step, played) in enumerate(zip(self.steps, self.reference.nets)):
            its = tuple(mistake for mistake in mistakes if len(played.weights) in mistake.depths)
            port = _port(its)
            if step.net not in nets:
                new = self.reference.session.nets[step.net].net
                nets[step.net] = _with_weights(port, new, port.edit("start", _floats(new.weights)))
            net = nets[step.net]
            if step.message == "set-weights":
                nets[step.net] = _with_weights(port, net, _floats(played.weights))
            elif step.message == "train":
                nets[step.net] = self._after_training(its, net, n)
            elif step.message == "trace":
                yield from _traced(port, net, self.data[n])
            elif step.message == "test":
                inputs, targets = self.data[n].inputs.floats, self.data[n].targets.floats
                rows = [port.forward(net.weights, port.edit("i", i))[1]["outputs"] for i in inputs]
                error = kernel.average_error(targets, rows)
                yield list(chain(*rows))
                yield [port.edit("error", error, len(rows), len(rows[0]))]
            elif step.message == "weights" and step.is_displayed:
                yield flat(net.weights)

    def _seconds(self, n: int, epochs: int) -> float:
        update = engine.seconds_an_update(self.reference.nets[n].shapes)
        return SETTING_UP + epochs * len(self.data[n].rows) * update

    def _after_training(self, mistakes: Mistakes, net: Net, n: int) -> Net:
        port, settings = _port(mistakes), self.settings(n)
        epochs = port.edit("epochs", settings["epochs"])
        seconds = self._seconds(n, epochs) * len(port.turns(net.weights, OUTPUT))
        if seconds > self.seconds_left:
            raise OverBudget
        self.seconds_left -= seconds
        key = tuple(mistake for mistake in mistakes if mistake.part != "error"), n
        if key not in self._trained:
            if len(self._trained) > REMEMBERED:
                self._trained.clear()
            # Ports that differ only outside the rule share it, so that it is unrolled once.
            inside = tuple(m for m in mistakes if not OUTSIDE_THE_RULE.issuperset(dict(m.edits)))
            random = [net.random]
            lesson, repeats = _lesson(port, net, self.data[n], epochs, random)
            rate = port.edit("given_rate", float(settings["learning_rate"]))
            ready = net.with_settings(learning_rate=rate, shuffle=False)
            if lesson.rows:
                ready = ready._replace(rule=_rule(inside, len(net.weights)))
                ready = engine.train_in_python(ready, lesson, repeats)
            self._trained[key] = ready._replace(settings=net.settings, random=random[0])
        return self._trained[key]


_port = lru_cache(REMEMBERED)(Port)


@lru_cache(REMEMBERED)
def _rule(mistakes: Mistakes, depth: int) -> Rule:
    update = Port(mistakes).update
    return lambda matrices, i, c, rate: update(depth, matrices, i, c, rate)[0]


def _floats(weights: Weights) -> Weights:
    return list(map(engine.as_floats, weights))


def _with_weights(port: Port, net: Net, weights: Weights) -> Net:
    weights = port.edit("shape", weights)
    memory = [[[0.0] * len(row) for row in w] for w in weights] if port.has_memory else []
    return net._replace(weights=weights, changes=tuple(memory))


def _lesson(
    port: Port, net: Net, examples: Examples, epochs: int, random: list[int]
) -> tuple[Examples, int]:
    """The examples in the port's order, and how often to repeat that.

    Each is there twice, since its targets go on to say whether it ends an epoch.
    """
    inputs, count = [port.edit("i", i) for i in examples.inputs.floats], len(examples.rows)
    targets = [[*c, ends_epoch, count] for ends_epoch in (0, 1) for c in examples.targets.floats]
    rows: list[int] = []
    for _ in range(epochs if net.shuffled else 1):
        order = permutation(count, random) if net.shuffled else list(range(count))
        order = port.edit("order", order, net.settings["n_in"])
        rows += [*order[:-1], *(last + count for last in order[-1:])]
    lesson = Examples(Vectors(inputs * 2, len(inputs[0])), Vectors(targets, len(targets[0])), rows)
    return lesson, 1 if net.shuffled else epochs


def _traced(port: Port, net: Net, examples: Examples) -> Iterator[Vector]:
    (inputs, targets, rows), _ = _lesson(port, net, examples, 1, [net.random])
    matrices, depth, rate = net.matrices, len(net.weights), port.edit("given_rate", net.rate)
    for n in rows:
        matrices, found = port.update(depth, matrices, inputs.floats[n], targets.floats[n], rate)
        yield from [*found.values(), *(flat([w]) for w in reversed(matrices[:depth]))]
    yield from [[]] * 4 * depth * (len(examples.rows) - len(rows))  # for those that it skips
