"""What a session should print: the text, and each number in it with what it stands for."""

import io
from itertools import chain
from typing import NamedTuple

from neuralobj import engine
from neuralobj.data.for_net import examples_for
from neuralobj.data.vectors import Examples
from neuralobj.display.trace import Quantities, trace, unsigned_zeros
from neuralobj.errors import InputError
from neuralobj.kernel import Matrix
from neuralobj.net import Net
from neuralobj.scheme.printer import format_number
from neuralobj.session import Session, Step, play

OUTPUT, ERROR, TRACE = "output", "error", "trace"


class Block(NamedTuple):
    """Numbers that a program prints in one go: a test's outputs, its error, or a trace's line."""

    kind: str
    step: int  # its place in Session.steps
    title: str
    texts: list[str]
    values: list[float]
    width: int  # numbers in a row
    examples: Examples | None = None  # one for each row of outputs

    def meaning(self, place: int) -> str:
        row, column = divmod(place, self.width)
        if self.kind == OUTPUT:
            return f"{self.title}, example {row + 1}, output {column + 1}"
        if self.kind == TRACE and len(self.values) > self.width:
            return f"{self.title}, row {row + 1}, number {column + 1}"
        return f"{self.title}, number {column + 1}" if self.kind == TRACE else self.title


class Reference(NamedTuple):
    session: Session  # without the messages that have effects elsewhere
    text: str
    blocks: list[Block]


def make_reference(session: Session) -> Reference:
    session = session._replace(
        steps=[s for s in session.steps if s.message not in ("save", "plot")]
    )
    _require_repeatable(session)
    printed, blocks = io.StringIO(), []
    for n, (step, net) in enumerate(play(session, printed)):
        blocks += _blocks(n, step, net)
    if not blocks:
        raise InputError(f"{session.name}: it has no 'test or 'trace, so no numbers to compare")
    return Reference(session, printed.getvalue(), blocks)


def _require_repeatable(session: Session) -> None:
    known = set()  # nets whose weights have been set
    for step in session.steps:
        net = session.nets[step.net]
        shuffles = net.net.settings.get("shuffle")
        if shuffles is None or net.seeded:
            continue
        if step.message == "set-weights":
            known.add(step.net)
        elif step.message in ("train", "test", "trace") and (shuffles or step.net not in known):
            raise InputError(
                f"{session.name}: line {net.line}: this net has no repeatable answer; give it a"
                " #:seed, or give it #:shuffle #f and send it set-weights first"
            )


def _blocks(n: int, step: Step, net: Net) -> list[Block]:
    blocks = []
    message = f"'{step.message} on line {step.line} of the session"

    def add(kind: str, title: str, rows: Matrix, examples: Examples | None = None) -> None:
        texts, values = list(map(format_number, chain(*rows))), list(map(float, chain(*rows)))
        blocks.append(Block(kind, n, title, texts, values, len(rows[0]), examples))

    def add_update(title: str, quantities: Quantities) -> None:
        for name, rows in quantities.items():
            add(TRACE, f"{message}, {title.lower()}, {name}", list(map(unsigned_zeros, rows)))

    if step.message == "test":
        title = f"{message} ({'after' if net.trained else 'before'} training)"
        examples = examples_for(net, step.data)
        outputs = engine.outputs(net, examples.inputs)
        add(OUTPUT, title, outputs, examples)
        add(ERROR, f"{title}, the error", [[engine.average_error(examples.targets, outputs)]])
    elif step.message == "trace":
        trace(net, examples_for(net, step.data), add_update)
    return blocks
