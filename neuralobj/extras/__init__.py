"""The messages beyond the assignment. Each is a plain function of a net and data.

This file is the table of all the messages. A function's module is loaded when its message is sent.
The function returns the net as it then is, or yields lines to print, or else returns the answer.
"""

from __future__ import annotations

from collections.abc import Callable
from functools import cache
from importlib import import_module
from types import GeneratorType
from typing import TYPE_CHECKING, Any, Literal, NamedTuple, Protocol, overload

from neuralobj.errors import InputError, InputTypeError, listed, shorten
from neuralobj.net import Net, Settings

if TYPE_CHECKING:
    from matplotlib.figure import Figure

    from neuralobj.data.examples import ExampleData
    from neuralobj.data.text_files import FilePath

DATA_MEMBERS = "data members"  # a message for the tools, which no session can spell
LONGEST_TYPO = 50  # characters; comparing longer text is slow, and finds nothing


class Message(NamedTuple):
    data: str  # what goes with it
    help: str
    function: str = ""  # as module.name in this folder; 'train' and 'test' are in the closure
    options: tuple[str, ...] = ()  # each as an example

    @property
    def option_names(self) -> list[str]:
        return [example.split("=")[0] for example in self.options]


# fmt: off
MESSAGES = {
    "train": Message("data", "Trains on from the current weights.",
                     options=("epochs=10", "learning_rate=0.1")),
    "test": Message("data", "Prints the outputs and the average sum squared error."),
    "explain": Message("data", "Says why the net is stuck, and gives lines to paste that help.",
                       "explain.explain"),
    "predict": Message("inputs", "Returns the outputs for one input vector, or a list of them.",
                       "answers.predict"),
    "hidden": Message("inputs", "As 'predict', for the hidden units of a two-layer net.",
                      "answers.hidden"),
    "error": Message("data", "Returns the average sum squared error.", "answers.error"),
    "curve": Message("data", "Returns (epoch, error) pairs over the course of training.",
                     "curve.curve"),
    "plot": Message("data", "Returns a matplotlib figure of what the net has learned.",
                    "plots.plot"),
    "trace": Message("data", "Prints every number of the next epoch, and changes nothing.",
                     "trace.lines", ("working=True",)),
    "weights": Message("", "Returns a copy of W, or of [V, W], with one row a unit.",
                       "state.weights"),
    "set-weights": Message("weights", "Replaces the weights, and nothing else.",
                           "state.set_weights"),
    "reset": Message("", "Starts again. A two-layer net may take another seed.",
                     "state.reset", ("seed=7",)),
    "copy": Message("", "Returns a separate net in the same state. Python's deepcopy cannot.",
                    "state.copy"),
    "save": Message("path", "Writes JSON that load_net(path) reads back.", "saving.save"),
    "help": Message("", "Prints this.", "state.help_lines"),
}
# fmt: on


class NetObject(Protocol):
    """A net, as N(message, data). This is the table again, for editors and type checkers."""

    @overload
    def __call__(
        self, message: Literal["train", "test", "trace"], data: ExampleData, **options: float
    ) -> None: ...
    @overload
    def __call__(self, message: Literal["curve"], data: ExampleData) -> list[tuple[int, float]]: ...
    @overload
    def __call__(self, message: Literal["error"], data: ExampleData) -> float: ...
    @overload
    def __call__(self, message: Literal["copy"]) -> NetObject: ...
    @overload
    def __call__(self, message: Literal["save"], data: FilePath) -> None: ...
    @overload
    def __call__(self, message: Literal["plot"], data: ExampleData) -> Figure: ...
    @overload  # what 'predict' and 'weights' return is nested as deeply as the data, or the net
    def __call__(self, message: str, data: object = None, **options: object) -> Any: ...


def send(
    name: str, net: Net, data: object, options: dict[str, Any], say: Callable[[str], None]
) -> tuple[Net, Any]:
    """The net after a message, and the answer to it."""
    result = _function(name)(net, data, **options)
    if isinstance(result, GeneratorType):
        for line in result:
            say(line)
        return net, None
    return (result, None) if isinstance(result, Net) else (net, result)


@cache
def _function(name: str) -> Any:
    module, function = MESSAGES[name].function.split(".")
    return getattr(import_module(f"{__name__}.{module}"), function)


def checked(message: object, more: tuple[object, ...], options: dict[str, object]) -> str:
    """A message's name. A call that is put together wrongly is refused, and shown the right one."""
    if message is None:
        raise InputTypeError("a net needs a message, as in N('train', data); N('help') lists them")
    if callable(message):
        name = getattr(message, "__name__", "")
        call = _call(name if name in MESSAGES else "train")
        raise InputTypeError(f"a message is a name in quotes, not a function: {call}")
    name = str(message)
    if more and name in MESSAGES:
        takes_examples = MESSAGES[name].data == "data" and not isinstance(more[0], int | float)
        pairs = f"; for inputs X and targets y, N({name!r}, list(zip(X, y)))"
        usage = _call(name, *MESSAGES[name].options)
        raise InputTypeError(f"too many arguments: {usage}{pairs if takes_examples else ''}")
    if options and name in MESSAGES:
        known = MESSAGES[name].option_names
        if unknown := [shorten(option) for option in options if option not in known]:
            has = f"it has {listed(known)}" if known else "it has none"
            call = _call(name, *MESSAGES[name].options)
            others = ". Others go to the call that makes the net" * (name == "train")
            raise InputError(f"{name!r} has no option {unknown[0]}; {has}: {call}{others}")
    return name


def _call(name: str, *options: str) -> str:
    return f"N({', '.join(filter(None, [repr(name), MESSAGES[name].data, *options]))})"


def factory_call(factory: str, settings: Settings) -> str:
    arguments = (f"{x}" if name.startswith("n_") else f"{name}={x}" for name, x in settings.items())
    return f"{factory}({', '.join(arguments)})"


def help_text(net: Net) -> str:
    return f"{factory_call(net.factory, net.settings)}\n\n{_table()}"


@cache
def _table() -> str:
    lines = ["Call it as N(message, data), where data is a list of (inputs, targets):"]
    for name, message in MESSAGES.items():
        lines.append(f"  {name!r:15}{message.data:9}{message.help}")
        if message.options:
            lines.append(f"{'':26}Also {_call(name, *message.options)}")
    return "\n".join(lines)


def add_help(dispatch: Callable[..., object], net: Net) -> None:
    """Make repr() show the call that made the net, and help() its messages too."""
    dispatch.__qualname__ = factory_call(net.factory, net.settings)
    dispatch.__doc__ = help_text(net)


def suggestion(name: str) -> str:
    """Advice for someone who has sent an unknown message."""
    from difflib import get_close_matches

    if name.lower() == "load":
        return "load_net(path) gives back a saved net."
    nearest = get_close_matches(name.lower()[:LONGEST_TYPO], MESSAGES, n=1)
    return f"Did you mean '{nearest[0]}'?" if nearest else "'help' lists the messages."
