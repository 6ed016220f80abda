"""Plays a session as a port with given mistakes would, in floats, remembering what it has done."""

from collections.abc import Callable, Hashable, Iterator
from itertools import chain
from typing import NamedTuple

from neuralobj import generator, kernel
from neuralobj.checker import mistakes
from neuralobj.checker.mistakes import Mistakes
from neuralobj.checker.reference import Reference
from neuralobj.data.for_net import examples_for, weights_for
from neuralobj.display.trace import quantities
from neuralobj.engine import checkpoints, seconds_an_update
from neuralobj.kernel import Layer, Matrix, Vector, forward
from neuralobj.net import Settings

PROBE_ROWS = 4
CLOSENESS = 8  # a training is remembered at counts of epochs, each an eighth further on


class Point(NamedTuple):
    """A point in a port's training."""

    layers: list[Matrix]
    random: int


class Lesson(NamedTuple):
    """A step that has examples."""

    settings: Settings
    inputs: Matrix
    targets: Matrix


def key(port: Mistakes, *without: str) -> Hashable:
    return frozenset(item for item in port.items() if item[0] not in without)


class Replayer:
    def __init__(self, reference: Reference) -> None:
        self.session = session = reference.session
        self.lessons: dict[int, Lesson] = {}
        self.weights: dict[int, list[Matrix]] = {}
        self.seconds_an_epoch = self.seconds = 0.0  # roughly, for the whole session
        for n, step in enumerate(session.steps):
            net = session.nets[step.net].net
            if step.message == "set-weights":
                self.weights[n] = weights_for(net, step.data)
            elif step.message in ("train", "test", "trace"):
                inputs, targets, _ = examples_for(net, step.data)
                self.lessons[n] = Lesson(net.settings, inputs.floats, targets.floats)
                seconds = len(inputs) * seconds_an_update(net.shapes)
                self.seconds_an_epoch += seconds
                self.seconds += seconds * (net.settings["epochs"] if step.message == "train" else 1)
        self._trained: dict[Hashable, dict[int, Point]] = {}

    def _states(self, port: Mistakes) -> Iterator[tuple[int, Point]]:
        """Each step that prints numbers, with its net's state then."""
        states: dict[int, Point] = {}
        has_trained = set()
        for n, step in enumerate(self.session.steps):
            if step.net not in states:
                net = self.session.nets[step.net].net
                states[step.net] = Point(mistakes.weights_of(port, net.weights, True), net.random)
            state = states[step.net]
            if step.message == "set-weights":
                layers = mistakes.weights_of(port, self.weights[n], False)
                states[step.net] = Point(layers, state.random)
            elif step.message == "train":
                # A first training for more epochs goes on from one for fewer.
                run = n, key(port) if step.net in has_trained else key(port, "epochs")
                states[step.net] = self._train(port, n, self._trained.setdefault(run, {0: state}))
                has_trained.add(step.net)
            elif n in self.lessons:
                yield n, state

    def _train(self, port: Mistakes, n: int, after: dict[int, Point]) -> Point:
        epochs = port.get("epochs", self.lessons[n].settings["epochs"])
        if epochs in after:
            return after[epochs]
        done = epochs - 1 if epochs - 1 in after else max(e for e in after if e < epochs)
        for mark in (
            [epochs]
            if done == epochs - 1
            else [e for e in checkpoints(epochs, CLOSENESS) if e > done]
        ):
            state = after[done]
            layers, random = [kernel.new_layer(w) for w in state.layers], [state.random]
            _learn(port, self.lessons[n], layers, random, mark - done)
            done, after[mark] = mark, Point([layer[0] for layer in layers], random[0])
        return after[epochs]

    def _printed(self, port: Mistakes, n: int, state: Point, rows: int | None = None) -> Vector:
        """A step's numbers; or with `rows`, those for its first few examples and no error."""
        lesson = self.lessons[n]
        if self.session.steps[n].message == "trace":
            layers = [kernel.new_layer(w) for w in state.layers]
            updates: Matrix = []

            def note() -> None:
                updates.append(list(chain(*chain(*quantities(layers).values()))))

            _learn(port, lesson, layers, [state.random], 1, note)
            return list(chain(*updates[:rows]))
        inputs = mistakes.inputs_of(port, len(state.layers), lesson.inputs[:rows])
        outputs = [forward(state.layers, i) for i in inputs]
        if rows:
            return list(chain(*outputs))
        return [*chain(*outputs), kernel.average_error(lesson.targets, outputs)]

    def numbers(self, port: Mistakes) -> Iterator[tuple[int, Vector]]:
        """Each step that prints numbers, and those numbers, with the error as it should be."""
        return ((n, self._printed(port, n, state)) for n, state in self._states(port))

    def probe(self, port: Mistakes, step: int) -> Vector:
        """The first few numbers that one step prints."""
        state = next(state for n, state in self._states(port) if n == step)
        return self._printed(port, step, state, PROBE_ROWS)


def _learn(
    port: Mistakes,
    lesson: Lesson,
    layers: list[Layer],
    random: generator.Generator,
    epochs: int,
    after_each: Callable[[], None] | None = None,
) -> None:
    """Train the layers as the port does."""
    settings, targets = lesson.settings, lesson.targets
    inputs, weights = mistakes.inputs_of(port, len(layers), lesson.inputs), [x[0] for x in layers]
    batch = {"sum": 1, "mean": len(inputs)}.get(port.get("batch", ""))
    changed = [[[0.0] * len(row) for row in w] for w in weights] if batch else weights
    rate = port.get("learning-rate", settings["learning_rate"])
    learn, order = mistakes.learner(port, layers, changed, rate), list(range(len(inputs)))
    rows = list(zip(chain(*weights), chain(*changed))) if batch else []
    waiting: list[tuple[Vector, Vector]] = []

    def rule(_: object, i: Vector, c: Vector, __: float) -> None:
        """Learns once it has an epoch's examples, since some ports treat them as a whole."""
        waiting.append((i, c))
        if len(waiting) < len(inputs):
            return
        for example in reversed(waiting) if "reversed-order" in port else waiting:
            learn(layers, *example, rate)
            if after_each:
                after_each()
        waiting.clear()
        for row, changes in rows:
            for k, change in enumerate(changes):
                row[k], changes[k] = row[k] + change / (batch or 1), 0.0

    shuffled = bool(settings.get("shuffle"))
    kernel.train(rule, layers, inputs, targets, order, rate, epochs, shuffled, random)
