"""Plays a session as a port with given mistakes would, in floats, remembering what it has done."""

from collections.abc import Callable, Hashable, Iterator
from itertools import chain
from typing import NamedTuple

from neuralobj import tracing
from neuralobj.data.examples import parsed
from neuralobj.engine import generator, kernel
from neuralobj.engine.choice import seconds_an_update
from neuralobj.engine.interpreted import forward
from neuralobj.engine.kernel import Layer, Matrix, Vector
from neuralobj.state import Settings, State
from neuralobj.transcript import mistakes
from neuralobj.transcript.mistakes import Port
from neuralobj.transcript.reference import Reference

PROBE_ROWS = 4


class Lesson(NamedTuple):
    """A step that has examples."""

    settings: Settings
    inputs: Matrix
    targets: Matrix


def key(port: Port, *without: str) -> Hashable:
    return frozenset(item for item in port.items() if item[0] not in without)


def marks(epochs: int) -> list[int]:
    """Counts from 0 to `epochs`, ever further apart, at which a training is remembered."""
    counts = [0]
    while counts[-1] < epochs:
        counts.append(min(epochs, counts[-1] + 1 + counts[-1] // 8))
    return counts


class Replayer:
    def __init__(self, reference: Reference) -> None:
        self.session = session = reference.session
        self.lessons: dict[int, Lesson] = {}
        self.weights: dict[int, list[Matrix]] = {}
        self.seconds_an_epoch = self.seconds = 0.0  # roughly, for the whole session
        for n, step in enumerate(session.steps):
            _, model, state, _ = session.nets[step.net]
            if step.message == "set-weights":
                self.weights[n] = model.read_weights(parsed(step.data))
            elif step.message in ("train", "test", "trace"):
                inputs, targets = model.read(step.data)
                self.lessons[n] = Lesson(model.settings, inputs.floats, targets.floats)
                seconds = len(inputs) * seconds_an_update(state.layers)
                self.seconds_an_epoch += seconds
                self.seconds += seconds * (
                    model.settings["epochs"] if step.message == "train" else 1
                )
        self._trained: dict[Hashable, dict[int, State]] = {}

    def _states(self, port: Port) -> Iterator[tuple[int, State]]:
        """Each step that prints numbers, with its net's state then."""
        states: dict[int, State] = {}
        has_trained = set()
        for n, step in enumerate(self.session.steps):
            if step.net not in states:
                state = self.session.nets[step.net].state
                states[step.net] = State(
                    mistakes.weights_of(port, state.layers, True), state.random
                )
            state = states[step.net]
            if step.message == "set-weights":
                layers = mistakes.weights_of(port, self.weights[n], False)
                states[step.net] = State(layers, state.random)
            elif step.message == "train":
                # A first training for more epochs goes on from one for fewer.
                run = n, key(port) if step.net in has_trained else key(port, "epochs")
                states[step.net] = self._train(port, n, self._trained.setdefault(run, {0: state}))
                has_trained.add(step.net)
            elif n in self.lessons:
                yield n, state

    def _train(self, port: Port, n: int, after: dict[int, State]) -> State:
        epochs = port.get("epochs", self.lessons[n].settings["epochs"])
        if epochs in after:
            return after[epochs]
        done = epochs - 1 if epochs - 1 in after else max(e for e in after if e < epochs)
        for mark in [epochs] if done == epochs - 1 else [e for e in marks(epochs) if e > done]:
            state = after[done]
            layers, random = [kernel.new_layer(w) for w in state.layers], [state.random]
            _learn(port, self.lessons[n], layers, random, mark - done)
            done, after[mark] = mark, State([layer[0] for layer in layers], random[0])
        return after[epochs]

    def _printed(self, port: Port, n: int, state: State, rows: int | None = None) -> Vector:
        """A step's numbers; or with `rows`, those for its first few examples and no error."""
        lesson = self.lessons[n]
        if self.session.steps[n].message == "trace":
            layers = [kernel.new_layer(w) for w in state.layers]
            updates: Matrix = []

            def note() -> None:
                updates.append(list(chain(*chain(*tracing.quantities(layers).values()))))

            _learn(port, lesson, layers, [state.random], 1, note)
            return list(chain(*updates[:rows]))
        inputs = mistakes.inputs_of(port, len(state.layers), lesson.inputs[:rows])
        outputs = [forward(state.layers, i) for i in inputs]
        if rows:
            return list(chain(*outputs))
        return [*chain(*outputs), kernel.average_error(lesson.targets, outputs)]

    def numbers(self, port: Port) -> Iterator[tuple[int, Vector]]:
        """Each step that prints numbers, and those numbers, with the error as it should be."""
        return ((n, self._printed(port, n, state)) for n, state in self._states(port))

    def probe(self, port: Port, step: int) -> Vector:
        """The first few numbers that one step prints."""
        state = next(state for n, state in self._states(port) if n == step)
        return self._printed(port, step, state, PROBE_ROWS)


def _learn(
    port: Port,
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
    direction, shuffled = -1 if "reversed-order" in port else 1, settings.get("shuffle")
    rows = list(zip(chain(*weights), chain(*changed))) if batch else []
    for _ in range(epochs):
        if shuffled:
            order = generator.permutation(len(inputs), random)
        for n in order[::direction]:
            learn(inputs[n], targets[n])
            if after_each:
                after_each()
        for row, changes in rows:
            for k, change in enumerate(changes):
                row[k], changes[k] = row[k] + change / (batch or 1), 0.0
