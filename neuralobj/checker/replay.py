"""Plays a session as a port with given mistakes would, in floats, remembering what it has done."""

from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache
from itertools import chain

from neuralobj import engine, kernel
from neuralobj.checker.mistakes import EPOCHS, RATE, START, Mistake
from neuralobj.checker.port import Layer, Port
from neuralobj.checker.reference import Reference
from neuralobj.data import Examples, Vectors
from neuralobj.data.examples import examples_for
from neuralobj.data.for_net import weights_for
from neuralobj.generator import permutation
from neuralobj.kernel import Matrix, Vector
from neuralobj.net import Net

Mistakes = tuple[Mistake, ...]
Train = Callable[[Net, Examples, int], Net]

REMEMBERED = 5000  # trainings


class Replayer:
    """Serves all the outputs of one session, which share its replays."""

    def __init__(self, reference: Reference) -> None:
        self.session = session = reference.session
        self.data: dict[int, Examples] = {}
        self.weights: dict[int, list[Matrix]] = {}
        # The engine's estimates: of one pass over every step's data, and of a replay.
        self.seconds_an_epoch = self.seconds = 0.0
        for n, step in enumerate(session.steps):
            net = session.nets[step.net].net
            if step.message == "set-weights":
                self.weights[n] = list(map(engine.as_floats, weights_for(net, step.data)))
            elif step.message in ("train", "test", "trace"):
                self.data[n] = examples_for(net, step.data)
                seconds = len(self.data[n].rows) * engine.seconds_an_update(net.shapes)
                self.seconds_an_epoch += seconds
                self.seconds += seconds * (net.settings["epochs"] if step.message == "train" else 1)
        self._first_trainings: dict[tuple[Mistakes, int], dict[int, Net]] = {}
        self._rule = lru_cache(REMEMBERED)(lambda mistakes, depth: port_of(mistakes).rule(depth))

    def blocks(self, mistakes: Mistakes) -> Iterator[Vector]:
        """The numbers for each of the reference's slots, with the errors as they should be.

        Each net gets the mistakes that its kind can have. Nothing is trained until it is needed.
        """
        nets = [net for _, net, _ in self.session.nets]
        depths = [len(net.weights) for net in nets]
        by_depth = {d: tuple(m for m in mistakes if d in m.nets) for d in depths}
        ports = {depth: port_of(its_mistakes) for depth, its_mistakes in by_depth.items()}
        for n, (net, depth) in enumerate(zip(nets, depths)):
            start = ports[depth].start(list(map(engine.as_floats, net.weights)))
            nets[n] = self._with_weights(by_depth[depth], ports[depth], net, start)
        for n, step in enumerate(self.session.steps):
            net, depth = nets[step.net], depths[step.net]
            its_mistakes, port = by_depth[depth], ports[depth]
            if n in self.weights:
                nets[step.net] = self._with_weights(its_mistakes, port, net, self.weights[n])
            elif step.message == "train":
                nets[step.net] = self._remembered(its_mistakes, port, net, n)
            elif step.message == "trace":
                yield from _traced(port, net, self.data[n], depth)
            elif step.message == "test":
                inputs, targets = self.data[n].inputs.floats, self.data[n].targets.floats
                outputs = [port.forward(net.weights[:depth], port.inputs(i)) for i in inputs]
                yield list(chain(*outputs))
                yield [kernel.average_error(targets, outputs)]

    def _with_weights(self, mistakes: Mistakes, port: Port, net: Net, weights: list[Matrix]) -> Net:
        # Ports that differ only in a value share a rule, so that it is unrolled once.
        rule = self._rule(_without(mistakes, EPOCHS, RATE, START), len(weights))
        weights = port.shape(weights)
        memory = [[[0.0] * len(row) for row in w] for w in weights] if port.has_memory else []
        settings = {**net.settings, "learning_rate": port.rate(net.rate)}
        return net._replace(rule=rule, weights=weights + memory, settings=settings)

    def _remembered(self, mistakes: Mistakes, port: Port, net: Net, step: int) -> Net:
        """The net after this step. A first training for more epochs goes on from one for fewer."""
        if len(self._first_trainings) > REMEMBERED:
            self._first_trainings.clear()
        key = mistakes if net.trained else _without(mistakes, EPOCHS), step
        after, epochs = self._first_trainings.setdefault(key, {0: net}), _epochs(port, net)
        if epochs not in after:
            done = epochs - 1 if epochs - 1 in after else max(n for n in after if n < epochs)
            rest = epochs - done
            after[epochs] = _train(port, after[done], self.data[step], rest, engine.train_in_python)
        return after[epochs]._replace(trained=True)


def port_of(mistakes: Mistakes) -> Port:
    port = Port()
    for mistake in mistakes:
        port = mistake.apply(port)
    return port


def _without(mistakes: Mistakes, *others: Mistake) -> Mistakes:
    ids = {other.id for other in others}
    return tuple(mistake for mistake in mistakes if mistake.id not in ids)


def _epochs(port: Port, net: Net) -> int:
    return int(net.settings["epochs"] if port.epochs is None else port.epochs)


def _train(port: Port, net: Net, examples: Examples, epochs: int, train: Train) -> Net:
    """Each example is there twice: with one more target of 0, and of 1 for an epoch's last."""
    inputs, count = list(map(port.inputs, examples.inputs.floats)), len(examples.rows)
    targets = [[*c, ends_epoch] for ends_epoch in (0.0, 1.0) for c in examples.targets.floats]
    random = [net.random]

    def one_epoch() -> list[int]:
        rows = permutation(count, random) if net.shuffled else list(range(count))
        rows = port.order(rows, net.settings["n_in"])
        return [*rows[:-1], *(last + count for last in rows[-1:])]

    rows = one_epoch() if not net.shuffled else list(chain(*(one_epoch() for _ in range(epochs))))
    if not rows or not epochs:
        return net
    lesson = Examples(Vectors(inputs * 2, len(inputs[0])), Vectors(targets, len(targets[0])), rows)
    in_order = net._replace(settings={**net.settings, "shuffle": False})
    trained = train(in_order, lesson, 1 if net.shuffled else epochs)
    return net._replace(weights=trained.weights, random=random[0])


def _traced(port: Port, net: Net, examples: Examples, depth: int) -> list[Vector]:
    blocks: list[Vector] = []

    def watch(layers: Sequence[Layer]) -> None:
        (v, *hidden, hdelta), (w, *output) = layers[0], layers[-1]
        found = [*hidden, *output, hdelta] if depth == 2 else output
        blocks.extend([*found, *(list(chain(*m)) for m in [w, v][:depth])])

    _train(port, net._replace(rule=port.rule(depth, watch)), examples, 1, train_as_written)
    updates = len(examples.rows) * 4 * depth
    return blocks + [[]] * (updates - len(blocks))  # a port that skips an example prints less


def train_as_written(net: Net, examples: Examples, epochs: int) -> Net:
    pairs = [(examples.inputs.floats[n], examples.targets.floats[n]) for n in examples.rows]
    random = [net.random]
    shuffler = random if net.shuffled else None
    weights = kernel.train(net.rule, net.matrices, pairs, net.rate, epochs, shuffler)
    return net.after(epochs, weights, random[0])
