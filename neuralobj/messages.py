"""The closure that both factories return, and the messages that it answers.

What only one message needs is imported there, which keeps start-up short.
"""

import sys
from collections.abc import Callable
from functools import partial
from typing import Any, TextIO

from neuralobj.data.examples import one_or_many, parsed, read_vectors
from neuralobj.engine.exact import as_floats, average_error
from neuralobj.progress import progress
from neuralobj.scheme.printer import format_number, format_vector
from neuralobj.state import Model, Net, State, Training

MESSAGES = {
    "train": ("examples", "Trains on from the current weights."),
    "test": ("examples", "Prints the outputs and the average sum squared error."),
    "predict": ("inputs", "Returns the outputs for one input vector, or for a list of them."),
    "error": ("examples", "Returns the average sum squared error."),
    "weights": ("", "Returns a copy of W, or of [V, W], with one row a unit."),
    "set-weights": ("weights", "Replaces the weights, and nothing else."),
    "trace": ("examples", "Prints every number of the next epoch, and changes nothing."),
    "save": ("path", "Writes JSON that load_net(path) reads back."),
    "plot": ("examples", "Returns a matplotlib figure of what the net has learned."),
    "help": ("", "Prints this."),
}


def create_object(model: Model, state: State, out: TextIO | None = None) -> Net:
    """The net: a function of a message and its data, with `state` in a closure cell.

    It prints to `out`, or else to whatever standard output is at the time.
    """
    say = partial(print, file=out)
    epochs: int = model.settings["epochs"]
    latest: Training | None = None

    def train(data: Any) -> None:
        nonlocal state, latest
        start = model.training_job(state, model.read(data))
        earlier = (
            latest if latest and latest.start.examples == start.examples else Training(start, 0)
        )
        done = 0
        try:
            with progress("Training", epochs) as advance:
                for count, job in model.train(start, epochs):
                    after = State(job.layers, job.random, trained=True)
                    so_far = Training(earlier.start, earlier.epochs + done + count)
                    state, latest, done = after, so_far, done + count  # Ctrl-C cannot part these
                    advance(count)
        except KeyboardInterrupt:
            note = f"Stopped after {done} of {epochs} epochs; 'train' goes on from there."
            print(note, file=sys.stderr)
            raise
        state = state._replace(trained=True)
        say(f"Trained network for {epochs} epochs.")

    def test(data: Any) -> None:
        inputs, targets = model.read(data)
        outputs = model.outputs(state.layers, inputs)
        stage = "after" if state.trained else "before"
        average = format_number(average_error(outputs, targets))
        say(f"Network outputs {stage} training:")
        say("\n".join(map(format_vector, outputs)))
        say(f"Average sum squared error {stage} training: {average}")

    def predict(data: Any) -> list[float] | list[list[float]]:
        rows, single = one_or_many(data)
        inputs = read_vectors(rows, model.settings["n_in"], "vector", "input", model.bias)
        outputs = as_floats(model.outputs(state.layers, inputs))
        return outputs[0] if single else outputs

    def error(data: Any) -> float:
        inputs, targets = model.read(data)
        return float(average_error(model.outputs(state.layers, inputs), targets))

    def weights(_: Any) -> Any:
        copies = [[list(row) for row in w] for w in state.layers]
        return copies[0] if len(copies) == 1 else copies

    def set_weights(data: Any) -> None:
        nonlocal state, latest
        state, latest = state._replace(layers=model.read_weights(parsed(data))), None

    def trace(data: Any) -> None:
        from neuralobj import tracing

        for line in tracing.lines(model.training_job(state, model.read(data))):
            say(line)

    def save(path: Any) -> None:
        from neuralobj import saving

        saving.save(path, model, state)

    def plot(data: Any) -> Any:
        from neuralobj.plotting import plot_net

        return plot_net(model, state, latest, model.read(data))

    def show_help(_: Any) -> None:
        say(net.__doc__)

    methods: dict[str, Callable[[Any], Any]] = {
        "train": train,
        "test": test,
        "predict": predict,
        "error": error,
        "weights": weights,
        "set-weights": set_weights,
        "trace": trace,
        "save": save,
        "plot": plot,
        "help": show_help,
    }

    def net(message: str, data: Any = None) -> Any:
        if isinstance(message, str) and message in methods:
            return methods[message](data)
        say(f"\nERROR: Bad operation on object: {message}")
        if out is None:
            print(_suggestion(message), file=sys.stderr)

    # repr() and help() show these.
    arguments = (
        f"{value}" if name.startswith("n_") else f"{name}={value}"
        for name, value in model.settings.items()
    )
    net.__qualname__ = f"{model.factory}({', '.join(arguments)})"
    table = (f"  {name!r:15}{data:10}{effect}" for name, (data, effect) in MESSAGES.items())
    net.__doc__ = "\n".join([net.__qualname__, "", "Call it as N(message, data):", *table])
    return net


def _suggestion(message: object) -> str:
    from difflib import get_close_matches

    nearest = get_close_matches(str(message).lower()[:50], MESSAGES, n=1)
    return f"Did you mean '{nearest[0]}'?" if nearest else "'help' lists the messages."
