"""What a session should print: the text, and each number in it with what it stands for."""

import io
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain
from typing import NamedTuple

from neuralobj import engine
from neuralobj.checker.scanner import scan
from neuralobj.data import Examples
from neuralobj.data.examples import examples_for
from neuralobj.errors import InputError, errors_at
from neuralobj.extras.state import reset
from neuralobj.extras.trace import unsigned_zeros, updates
from neuralobj.kernel import Matrix, Vector
from neuralobj.net import Net
from neuralobj.scheme.numbers import inexact
from neuralobj.scheme.printer import format_number
from neuralobj.session import Definition, Session, Step, play

OUTPUT, ERROR, TRACE, VALUE = "output", "error", "trace", "value"
WITH_EXAMPLES = ("train", "test", "trace")


@dataclass(eq=False)
class Slot:
    """A place for some numbers: a test's outputs, its error, a line of a trace, or a value."""

    kind: str
    step: Step
    net: Net
    matrix: Matrix  # as the net gave them, exact or not
    examples: Examples | None = None  # of a test
    quantity: str | None = None  # of a trace
    update: int = 0  # from 1
    example: int = 0  # the number of the one that the update learns from

    def __post_init__(self) -> None:
        self.numbers: Vector = list(map(inexact, chain(*self.matrix)))
        self.texts = list(map(format_number, chain(*self.matrix)))
        self.size, self.width = len(self.numbers), len(self.matrix[0])
        self.rows = len(self.examples.rows) if self.examples else 1
        is_learned = self.update > 1 or self.quantity in ("new W", "new V")
        self.is_untrained = not (self.net.trained or is_learned)


class Reference(NamedTuple):
    session: Session  # simplified
    text: str
    played: list[tuple[Step, Net, Examples | None]]  # each net as its step leaves it
    slots: list[Slot]
    stated: set[float]  # the sizes of the numbers that the session itself holds


def make_reference(session: Session) -> Reference:
    session, out, start = _simplified(session), io.StringIO(), 0
    _require_repeatable(session)
    played, slots, stated = [], list[Slot](), list[Vector]()
    for step, net in play(session, out):
        out.seek(start)
        printed, start = out.read().removeprefix(step.text_before), out.tell()
        examples = examples_for(net, step.data) if step.message in WITH_EXAMPLES else None
        played.append((step, net.with_settings(**step.options), examples))
        slots += _slots(step, net, examples, printed)
        stated += examples.inputs.floats + examples.targets.floats if examples else []
        stated += chain(*net.weights) if step.message == "set-weights" else []
    stated += map(_numbers_in, {session.last_text, *(step.text_before for step in session.steps)})
    sizes = {abs(inexact(x)) for x in chain(*stated)}
    return Reference(session, out.getvalue(), played, slots, sizes)


def _slots(step: Step, net: Net, examples: Examples | None, printed: str) -> Iterator[Slot]:
    if examples and step.message == "test":
        outputs = engine.outputs(net, examples.inputs)
        yield Slot(OUTPUT, step, net, outputs, examples)
        yield Slot(ERROR, step, net, [[engine.average_error(examples.targets, outputs)]], examples)
    elif examples and step.message == "trace" and not step.options.get("working"):
        for update, (example, _, quantities) in enumerate(updates(net, examples), 1):
            for name, rows in quantities.items():
                matrix = list(map(unsigned_zeros, rows))
                yield Slot(TRACE, step, net, matrix, None, name, update, example)
    elif (step.is_displayed or step.message == "trace") and (numbers := _numbers_in(printed)):
        yield Slot(VALUE, step, net, [numbers])


def _numbers_in(text: str) -> Vector:
    return [number.value for line in scan(text, True) for number in line.numbers]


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
