"""Sessions: definitions of data and nets, and the messages sent to those nets, in Scheme."""

from collections.abc import Callable, Iterator
from typing import Any, NamedTuple, TextIO

from neuralobj import single_layer, two_layer
from neuralobj.engine.job import count_weights
from neuralobj.errors import InputError, at, shorten
from neuralobj.files import FilePath, read_text, shipped
from neuralobj.messages import create_object
from neuralobj.scheme.printer import format_form
from neuralobj.scheme.reader import Symbol, head, is_quoted, read
from neuralobj.settings import check_size
from neuralobj.state import Model, State

BUILT_IN = ("example-1", "example-2", "short-single-layer", "short-two-layer")

# Each factory, for the defaults of its options; what it builds on; and the sizes that it takes.
FACTORIES: dict[str, tuple[Any, Callable[..., tuple[Model, State]], str]] = {
    "create-neural-net": (
        single_layer.create_neural_net,
        single_layer.model_and_state,
        "inputs outputs",
    ),
    "create-two-layer-net": (
        two_layer.create_two_layer_net,
        two_layer.model_and_state,
        "inputs hidden outputs",
    ),
}


class NewNet(NamedTuple):
    line: int
    model: Model
    state: State
    seeded: bool


class Step(NamedTuple):
    line: int
    net: int  # its place in Session.nets
    message: str
    data: Any


class Session(NamedTuple):
    name: str
    nets: list[NewNet]
    steps: list[Step]


def read_session(path: FilePath) -> Session:
    """A session file, or a built-in session by name."""
    with at(path):
        return parse_session(read_text(shipped(f"{path}.scm") if path in BUILT_IN else path), path)


def parse_session(text: str, name: object = "session") -> Session:
    session = Session(str(name), [], [])
    data: dict[str, Any] = {}
    nets: dict[str, int] = {}
    weights = 0
    for line, form in read(text):
        with at(f"line {line}"):
            if head(form) != "define":
                session.steps.append(_step(line, form, nets, data))
                continue
            if len(form) != 3 or not isinstance(form[1], Symbol):
                raise _refusal(form)
            _, variable, value = form
            if head(value) in FACTORIES:
                session.nets.append(_new_net(line, value, data))
                weights += count_weights(session.nets[-1].state.layers)
                check_size((1, weights))
                nets[variable] = len(session.nets) - 1
                data.pop(variable, None)
            else:
                data[variable] = _value(value, data)
                nets.pop(variable, None)
    if not session.steps:
        raise InputError("the session sends no message to a net" if text.strip() else "it is empty")
    return session


def _refusal(form: Any) -> InputError:
    advice = "a session only defines quoted data and nets, and sends messages to nets"
    if isinstance(form, Symbol):
        advice = "if this line is a title or a remark, start it with ;"
    return InputError(f"cannot play {shorten(format_form(form))}: {advice}")


def _value(form: Any, data: dict[str, Any]) -> Any:
    if is_quoted(form):
        return form[1]
    if isinstance(form, Symbol):
        if form not in data:
            raise InputError(f"{shorten(form)} is not defined as data")
        return data[form]
    if isinstance(form, list):
        raise _refusal(form)
    return form


def _new_net(line: int, form: list[Any], data: dict[str, Any]) -> NewNet:
    factory, design, expected = FACTORIES[head(form)]
    options, sizes, arguments = dict(factory.__kwdefaults__), [], iter(form[1:])
    for argument in arguments:
        if not (isinstance(argument, Symbol) and argument.startswith("#:")):
            sizes.append(_value(argument, data))
            continue
        option, value = argument[2:].lower().replace("-", "_"), next(arguments, None)
        if option not in options:
            known = " ".join("#:" + name.replace("_", "-") for name in options)
            raise InputError(f"{head(form)} has no option {shorten(argument)}; it has {known}")
        if value is None:
            raise InputError(f"{argument} needs a value")
        options[option] = _value(value, data)
    if len(sizes) != len(expected.split()):
        raise InputError(f"expected ({head(form)} {expected}), not {shorten(format_form(form))}")
    return NewNet(line, *design(*sizes, **options), seeded=options.get("seed") is not None)


def _step(line: int, form: Any, nets: dict[str, int], data: dict[str, Any]) -> Step:
    if not (head(form) and len(form) in (2, 3)):
        raise _refusal(form)
    is_message = is_quoted(form[1]) and isinstance(form[1][1], Symbol)
    if form[0] not in nets:
        if is_message and head(form) != "display":
            raise InputError(f"{shorten(form[0])} is not defined as a net")
        raise _refusal(form)
    if not is_message:
        raise InputError(f"a message is a quoted name, as in ({shorten(form[0])} 'test data)")
    argument = _value(form[2], data) if len(form) == 3 else None
    return Step(line, nets[form[0]], str(form[1][1]), argument)


def play(session: Session, out: TextIO | None = None) -> Iterator[Step]:
    """Send each message to a new copy of its net, and yield the step once it has printed."""
    nets = [create_object(net.model, net.state, out) for net in session.nets]
    for step in session.steps:
        with at(f"{session.name}: line {step.line}"):
            nets[step.net](step.message, step.data)
        yield step
