"""What a session should print: the text, and each number in it with what it stands for."""

import io
from collections.abc import Collection
from itertools import chain
from typing import Any, NamedTuple

from neuralobj import engine
from neuralobj.data import Examples
from neuralobj.data.examples import examples_for
from neuralobj.data.for_net import weights_for
from neuralobj.errors import InputError
from neuralobj.extras.trace import Quantities, unsigned_zeros, updates
from neuralobj.kernel import Matrix, Vector
from neuralobj.messages import create_object
from neuralobj.net import Net
from neuralobj.options import not_at_default
from neuralobj.scheme.numbers import inexact
from neuralobj.scheme.printer import format_number
from neuralobj.session import Session, Step, play

OUTPUT, ERROR, TRACE, VALUE = "output", "error", "trace", "value"
NEEDS = ("two", "seed", "trace", "exact")  # what a session may need of a port


class Slot(NamedTuple):
    """A place for some numbers: a test's outputs, its error, a line of a trace, or a value."""

    kind: str
    step: int  # its place in Session.steps
    title: str
    size: int
    width: int  # numbers in a row
    examples: Examples | None = None  # of a test
    quantity: str | None = None  # of a trace
    update: int = 0
    example: int = 0  # the number of the one that the update learns from

    @property
    def n_in(self) -> int:
        return self.examples.inputs.width if self.examples else 0

    def meaning(self, place: int) -> str:
        row, column = divmod(place, self.width)
        if self.kind == OUTPUT:
            return f"{self.title}, example {row + 1}, output {column + 1}"
        if self.kind == TRACE and self.size > self.width:
            return f"{self.title}, row {row + 1}, number {column + 1}"
        return f"{self.title}, number {column + 1}" if self.kind != ERROR else self.title


class Reference(NamedTuple):
    session: Session  # without the messages that have effects elsewhere
    text: str
    slots: list[Slot]
    blocks: list[Vector]  # the right numbers for each slot
    texts: list[list[str]]  # and how they print
    stated: set[float]  # the sizes of the numbers that the session itself holds

    @property
    def can_be_diagnosed(self) -> bool:
        """The known mistakes cover neither options nor displayed values."""
        has_options = any(not_at_default(net.settings) for _, net, _ in self.session.nets)
        return not has_options and all(slot.kind != VALUE for slot in self.slots)

    @property
    def may_print_negatives(self) -> bool:
        return any(slot.kind in (TRACE, VALUE) for slot in self.slots)

    def needs(self, among: Collection[str] = NEEDS) -> list[str]:
        nets = self.session.nets
        needs = {
            "two": any(not net.exact for _, net, _ in nets),
            "seed": any(seeded for _, _, seeded in nets),
            "trace": any(step.message == "trace" for step in self.session.steps),
            "exact": "exact" in among and self._differs_in_floats(),
        }
        return [need for need in NEEDS if need in among and needs[need]]

    def _differs_in_floats(self) -> bool:
        def floats(data: Any) -> Any:
            is_nested = isinstance(data, list | tuple)
            return list(map(floats, data)) if is_nested else data if data is None else inexact(data)

        nets = [
            d._replace(net=d.net._replace(weights=floats(d.net.weights))) for d in self.session.nets
        ]
        steps = [step._replace(data=floats(step.data)) for step in self.session.steps]
        return make_reference(self.session._replace(nets=nets, steps=steps)).text != self.text

    def net_of(self, slot: Slot) -> Net:
        return self.session.nets[self.session.steps[slot.step].net].net


def make_reference(session: Session) -> Reference:
    harmless: dict[str, Any] = {"message": "copy", "is_displayed": False}
    steps = [s._replace(**harmless) if s.message in ("save", "plot") else s for s in session.steps]
    session = session._replace(steps=steps)
    _require_repeatable(session)
    printed = io.StringIO()
    found = [b for n, played in enumerate(play(session, printed)) for b in blocks_of(n, *played)]
    return Reference(
        session,
        printed.getvalue(),
        [slot for slot, _ in found],
        [list(map(float, numbers)) for _, numbers in found],
        [list(map(format_number, numbers)) for _, numbers in found],
        _stated(session),
    )


def _require_repeatable(session: Session) -> None:
    known = set()  # nets whose weights have been set
    for step in session.steps:
        line, net, seeded = session.nets[step.net]
        if seeded or "seed" not in net.settings:
            continue
        if step.message == "set-weights":
            known.add(step.net)
        elif (step.message in ("train", "test", "trace") or step.is_displayed) and (
            net.shuffled or step.net not in known
        ):
            raise InputError(
                f"{session.place(line)}: this net has no repeatable answer; give it a"
                " #:seed, or give it #:shuffle #f and send it set-weights first"
            )


def blocks_of(n: int, step: Step, net: Net) -> list[tuple[Slot, Vector]]:
    """The numbers that step n prints, for its net as it is after that step."""
    blocks: list[tuple[Slot, Vector]] = []
    message = f"'{step.message} on line {step.line} of the session"

    def add_update(title: str, quantities: Quantities) -> None:
        update, example = len(blocks) // len(quantities), int(title.split()[-1])
        for name, rows in quantities.items():
            numbers = unsigned_zeros(list(chain(*rows)))
            its_title = f"{message}, {title.lower()}, {name}"
            slot = Slot(
                TRACE, n, its_title, len(numbers), len(rows[0]), None, name, update, example
            )
            blocks.append((slot, numbers))

    if step.message == "trace":
        for k, (example, quantities) in enumerate(updates(net, examples_for(net, step.data)), 1):
            add_update(f"Update {k}, example {example}", quantities)
    elif step.message == "test":
        title = f"{message} ({'after' if net.trained else 'before'} training)"
        examples = examples_for(net, step.data)
        outputs = engine.outputs(net, examples.inputs)
        numbers, error = list(chain(*outputs)), engine.average_error(examples.targets, outputs)
        blocks.append((Slot(OUTPUT, n, title, len(numbers), len(outputs[0]), examples), numbers))
        blocks.append((Slot(ERROR, n, f"{title}, the error", 1, 1, examples), [error]))
    elif step.is_displayed and step.message in ("predict", "error", "weights"):
        numbers = _flat(create_object(net)(step.message, step.data))
        blocks.append((Slot(VALUE, n, message, len(numbers), len(numbers)), numbers))
    return blocks


def _flat(value: Any) -> Vector:
    return list(chain(*map(_flat, value))) if isinstance(value, list) else [value]


def _stated(session: Session) -> set[float]:
    rows: Matrix = [[net.rate, *net.bias, 1.0] for _, net, _ in session.nets]
    for step in session.steps:
        net = session.nets[step.net].net
        if step.message == "set-weights":
            rows += chain(*weights_for(net, step.data))
        elif step.message in ("train", "test", "trace"):
            examples = examples_for(net, step.data)
            rows += examples.inputs.floats + examples.targets.floats
    return {abs(float(x)) for x in chain(*rows)}
