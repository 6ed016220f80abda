"""Sessions: definitions of data and nets, and the messages sent to those nets, in Scheme."""

import os
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from typing import Any, NamedTuple, TextIO

from neuralobj.data.settings import check_size, count_weights
from neuralobj.data.text_files import FilePath, check_path, read_text
from neuralobj.data.transcripts import built_in_sessions
from neuralobj.errors import InputError, errors_at, shorten
from neuralobj.extras import MESSAGES, NetObject
from neuralobj.extras.state import FACTORIES
from neuralobj.messages import create_object, data_members
from neuralobj.net import Net
from neuralobj.scheme import Symbol
from neuralobj.scheme.printer import format_displayed, format_form
from neuralobj.scheme.reader import head, is_quoted, read

Factory = Callable[..., NetObject]


class Definition(NamedTuple):
    line: int
    net: Net
    seeded: bool


class Step(NamedTuple):
    line: int
    net: int  # its place in Session.nets
    message: str
    data: Any
    options: Mapping[str, Any]
    is_displayed: bool = False  # whether what the message returns is printed
    text_before: str = ""  # what the session displays between the step before and this one


class Session(NamedTuple):
    name: object  # which its errors start with, unless it is None
    nets: list[Definition]
    steps: list[Step]
    last_text: str = ""  # what it displays after the last step

    def place(self, line: int) -> str:
        return f"line {line}" if self.name is None else f"{self.name}: line {line}"

    def with_nets(self, change: Callable[[Net], Net]) -> "Session":
        return self._replace(nets=[each._replace(net=change(each.net)) for each in self.nets])

    @property
    def has_bad_operation(self) -> bool:
        return any(step.message not in MESSAGES for step in self.steps)


def read_session(path: FilePath) -> Session:
    """A session file, or a built-in session by name."""
    with errors_at(path):
        file = built_in_sessions().get(check_path(path), path)
        if not os.path.exists(check_path(file)) and not os.path.splitext(file)[1]:
            raise InputError("no such file, nor a session that `neuralobj test --list` shows")
        return parse_session(read_text(file), path)


def parse_session(text: str, name: object = "session") -> Session:
    session = Session(name, [], [])
    data: dict[str, Any] = {}
    nets: dict[str, int] = {}
    displayed: list[str] = []  # since the last step
    weights = 0  # in all the nets so far
    for line, form in read(text):
        with errors_at(f"line {line}"):
            if head(form) != "define":
                step, text_after = _statement(line, form, nets, data)
                if step:
                    session.steps.append(step._replace(text_before="".join(displayed)))
                    displayed = []
                displayed.append(text_after)
                continue
            if len(form) != 3 or not isinstance(form[1], Symbol):
                raise _refusal(form)
            _, variable, value = form
            if factory := FACTORIES.get(head(value).replace("-", "_")):
                session.nets.append(_definition(line, factory, value, data))
                weights += count_weights(session.nets[-1].net.shapes)
                check_size([(1, weights)])
                nets[variable] = len(session.nets) - 1
                data.pop(variable, None)
            else:
                data[variable] = _value(value, data)
                nets.pop(variable, None)
    session = session._replace(last_text="".join(displayed))
    if not (session.steps or session.last_text):
        raise InputError("the session sends no message to a net" if text.strip() else "it is empty")
    return session


def _refusal(form: Any) -> InputError:
    advice = "a session only defines quoted data and nets, sends messages, and displays"
    if isinstance(form, Symbol):
        advice = "if this line is a title or a remark, start it with ;"
    return InputError(f"cannot play {shorten(format_form(form))}: {advice}")


def _value(form: Any, data: dict[str, Any]) -> Any:
    if is_quoted(form):
        return form[1]
    if isinstance(form, Symbol):
        if form not in data:
            hint = f"; a keyword is written #{shorten(form)}" if form.startswith(":") else ""
            raise InputError(f"{shorten(form)} is not defined as data{hint}")
        return data[form]
    if isinstance(form, list):
        raise _refusal(form)
    return form


def _arguments(forms: list[Any], data: dict[str, Any]) -> tuple[list[Any], dict[str, Any]]:
    """The values of a call's plain arguments, and of its #:keywords by their names in Python."""
    values, options, rest = [], {}, iter(forms)
    for form in rest:
        if not _is_keyword(form):
            values.append(_value(form, data))
            continue
        option, value = form[2:].lower().replace("-", "_"), next(rest, None)
        if value is None or _is_keyword(value):
            raise InputError(f"{shorten(form)} needs a value")
        if option in options:
            raise InputError(f"{shorten(form)} is given twice")
        options[option] = _value(value, data)
    return values, options


def _is_keyword(form: Any) -> bool:
    return isinstance(form, Symbol) and form.startswith("#:")


def _require_known(owner: str, options: Iterable[str], known: Collection[str]) -> None:
    def keyword(option: str) -> str:
        return "#:" + option.replace("_", "-")

    for option in options:
        if option not in known:
            others = " ".join(map(keyword, known)) or "none"
            raise InputError(f"{owner} has no option {shorten(keyword(option))}; it has {others}")


def _definition(line: int, factory: Factory, form: list[Any], data: dict[str, Any]) -> Definition:
    expected = "inputs hidden outputs" if "two" in head(form) else "inputs outputs"
    sizes, options = _arguments(form[1:], data)
    _require_known(head(form), options, factory.__kwdefaults__ or {})
    if len(sizes) != len(expected.split()):
        raise InputError(f"expected ({head(form)} {expected}), not {shorten(format_form(form))}")
    net = data_members(factory(*sizes, **options))
    return Definition(line, net, seeded=options.get("seed") is not None)


def _statement(
    line: int, form: Any, nets: dict[str, int], data: dict[str, Any]
) -> tuple[Step | None, str]:
    """The message that a form sends, if any, and the text that it then displays."""
    if head(form) == "newline" and len(form) == 1:
        return None, "\n"
    if head(form) not in ("display", "displayln"):
        return _step(line, form, nets, data), ""
    if len(form) != 2:
        raise InputError(f"{head(form)} takes one value, in {shorten(format_form(form))}")
    end = "\n" if head(form) == "displayln" else ""
    if isinstance(form[1], list) and not is_quoted(form[1]):
        return _step(line, form[1], nets, data)._replace(is_displayed=True), end
    return None, format_displayed(_value(form[1], data)) + end


def _step(line: int, form: Any, nets: dict[str, int], data: dict[str, Any]) -> Step:
    if not (head(form) and len(form) > 1):
        raise _refusal(form)
    is_message = is_quoted(form[1]) and isinstance(form[1][1], Symbol)
    if form[0] not in nets:
        if is_message:
            raise InputError(f"{shorten(form[0])} is not defined as a net")
        raise _refusal(form)
    if not is_message:
        raise InputError(f"a message is a quoted name, as in ({shorten(form[0])} 'test data)")
    message, (values, options) = str(form[1][1]), _arguments(form[2:], data)
    if len(values) > 1:
        raise InputError(f"a message takes one value, in {shorten(format_form(form))}")
    known = MESSAGES[message].option_names if message in MESSAGES else []
    _require_known(f"'{shorten(message)}", options, known)
    return Step(line, nets[form[0]], message, values[0] if values else None, options)


def play(session: Session, out: TextIO | None = None) -> Iterator[tuple[Step, Net]]:
    """Send each message. Once it has printed, yield the step, and its net as it then is."""
    objects = [create_object(definition.net, out) for definition in session.nets]
    for step in session.steps:
        print(step.text_before, end="", file=out)
        with errors_at(session.place(step.line)):
            value = objects[step.net](step.message, step.data, **step.options)
        if step.is_displayed:
            print(format_displayed(_as_scheme(step, value)), end="", file=out)
        yield step, data_members(objects[step.net])
    print(session.last_text, end="", file=out)


def _as_scheme(step: Step, value: Any) -> Any:
    """A message's result, with each row of numbers as a vector, and an explanation as its text."""
    if step.message == "explain":
        return str(value)
    if not isinstance(value, list):
        return value
    is_nested = any(isinstance(item, list | tuple) for item in value)
    return [_as_scheme(step, item) for item in value] if is_nested else tuple(value)
