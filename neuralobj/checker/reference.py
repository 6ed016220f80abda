"""What a session should print: the text, and each number in it with what it stands for."""

import io
from collections.abc import Collection, Iterator
from itertools import chain
from typing import Any, NamedTuple

from neuralobj import engine
from neuralobj.checker.scanner import scan
from neuralobj.data import Examples
from neuralobj.data.examples import examples_for
from neuralobj.errors import InputError, errors_at
from neuralobj.extras.state import reset
from neuralobj.extras.trace import unsigned_zeros, updates
from neuralobj.kernel import Matrix, Vector
from neuralobj.net import Net
from neuralobj.options import not_at_default
from neuralobj.scheme.numbers import inexact
from neuralobj.scheme.printer import format_number
from neuralobj.session import Definition, Session, Step, play

OUTPUT, ERROR, TRACE, VALUE = "output", "error", "trace", "value"
NEEDS = ("two", "seed", "trace", "exact")  # what a session may need of a port
WITH_EXAMPLES = ("train", "test", "trace")


class Slot(NamedTuple):
    """A place for some numbers: a test's outputs, its error, a line of a trace, or a value."""

    kind: str
    step: int  # its place in Session.steps
    title: str  # within its message
    size: int
    width: int  # numbers in a row
    rows: int = 1  # of a test, its examples
    examples: Examples | None = None
    quantity: str | None = None  # of a trace
    update: int = 0
    example: int = 0  # the number of the one that the update learns from

    def meaning(self, place: int) -> str:
        row, column = divmod(place, self.width)
        if self.kind == OUTPUT:
            return f"example {row + 1}, output {column + 1}"
        if self.kind == ERROR:
            return "the error"
        in_row = f"row {row + 1}, " if self.size > self.width else ""
        return f"{self.title}, {in_row}number {column + 1}".removeprefix(", ")


class Reference(NamedTuple):
    session: Session  # simplified
    text: str
    nets: list[Net]  # each step's, as it leaves it
    slots: list[Slot]
    blocks: list[Vector]  # the right numbers for each slot
    texts: list[list[str]]  # and how they print
    stated: set[float]  # the sizes of the numbers that the session itself holds

    @property
    def can_be_diagnosed(self) -> bool:
        """The known mistakes cover neither options, nor displayed values other than weights."""
        shown = {self.session.steps[s.step].message for s in self.slots if s.kind == VALUE}
        return shown <= {"weights"} and not any(not_at_default(net.settings) for net in self.nets)

    @property
    def may_print_negatives(self) -> bool:
        return any(slot.kind in (TRACE, VALUE) for slot in self.slots)

    def needs(self, among: Collection[str] = NEEDS) -> list[str]:
        needs = {
            "two": any(not net.exact for net in self.nets),
            "seed": any(seeded for _, _, seeded in self.session.nets),
            "trace": any(step.message == "trace" for step in self.session.steps),
            "exact": "exact" in among
            and make_reference(_in_floats(self.session)).text != self.text,
        }
        return [need for need in NEEDS if need in among and needs[need]]


def make_reference(session: Session) -> Reference:
    session = _simplified(session)
    _require_repeatable(session)
    out, start = io.StringIO(), 0
    nets, found, stated = [], list[tuple[Slot, Vector]](), list[Vector]()
    for n, (step, net) in enumerate(play(session, out)):
        out.seek(start)
        printed, start = out.read().removeprefix(step.text_before), out.tell()
        examples = examples_for(net, step.data) if step.message in WITH_EXAMPLES else None
        nets.append(net)
        found += _blocks(n, step, net, examples, printed)
        stated += examples.inputs.floats + examples.targets.floats if examples else []
        stated += chain(*net.weights) if step.message == "set-weights" else []
    stated += map(_numbers_in, {session.last_text, *(step.text_before for step in session.steps)})
    return Reference(
        session,
        out.getvalue(),
        nets,
        [slot for slot, _ in found],
        [list(map(inexact, numbers)) for _, numbers in found],
        [list(map(format_number, numbers)) for _, numbers in found],
        {abs(inexact(x)) for x in chain(*stated)},
    )


def _simplified(session: Session) -> Session:
    """A net that is reset is a new net, and a message with effects elsewhere does nothing."""
    nets, steps, latest = list(session.nets), [], list(range(len(session.nets)))
    for step in session.steps:
        if step.message == "reset":
            old = nets[latest[step.net]]
            with errors_at(session.place(step.line)):
                net = reset(old.net, step.data, **step.options)
            latest[step.net] = len(nets)
            nets.append(Definition(step.line, net, old.seeded or "seed" in step.options))
        if step.message in ("reset", "save", "plot"):
            step = step._replace(message="copy", options={}, is_displayed=False)
        steps.append(step._replace(net=latest[step.net]))
    return session._replace(nets=nets, steps=steps)


def _require_repeatable(session: Session) -> None:
    known = set()  # nets whose weights have been set
    for step in session.steps:
        line, net, seeded = session.nets[step.net]
        is_used = step.message in WITH_EXAMPLES or step.is_displayed
        if step.message == "set-weights":
            known.add(step.net)
        elif is_used and not (net.exact or seeded) and (net.shuffled or step.net not in known):
            raise InputError(
                f"{session.place(line)}: this net has no repeatable answer; give it a"
                " #:seed, or give it #:shuffle #f and send it set-weights first"
            )


def _blocks(
    n: int, step: Step, net: Net, examples: Examples | None, printed: str
) -> Iterator[tuple[Slot, Vector]]:
    """The results that step n prints, for its net as it is after that step."""
    if examples and step.message == "test":
        title, rows = f"{'after' if net.trained else 'before'} training", len(examples.rows)
        outputs: Matrix = engine.outputs(net, examples.inputs)
        numbers, error = list(chain(*outputs)), engine.average_error(examples.targets, outputs)
        yield Slot(OUTPUT, n, title, len(numbers), len(outputs[0]), rows, examples), numbers
        yield Slot(ERROR, n, title, 1, 1, rows, examples), [error]
    elif examples and step.message == "trace" and not step.options.get("working"):
        for update, (example, quantities) in enumerate(updates(net, examples)):
            for name, matrix in quantities.items():
                numbers = unsigned_zeros(list(chain(*matrix)))
                title = f"update {update + 1}, example {example}, {name}"
                slot = Slot(TRACE, n, title, len(numbers), len(matrix[0]), quantity=name)
                yield slot._replace(update=update, example=example), numbers
    elif (step.is_displayed or step.message == "trace") and (numbers := _numbers_in(printed)):
        yield Slot(VALUE, n, "", len(numbers), len(numbers)), numbers


def _numbers_in(text: str) -> Vector:
    return [number.value for line in scan(text, True)[0] for number in line.numbers]


def _in_floats(session: Session) -> Session:
    """As a port with no exact numbers would play it."""

    def floats(data: Any) -> Any:
        if isinstance(data, list | tuple):
            return list(map(floats, data))
        return data if data is None or isinstance(data, str) else inexact(data)

    nets = [d._replace(net=d.net._replace(weights=floats(d.net.weights))) for d in session.nets]
    return session._replace(
        nets=nets, steps=[s._replace(data=floats(s.data)) for s in session.steps]
    )
