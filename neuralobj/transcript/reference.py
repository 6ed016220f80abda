"""What a session should print: the text, and each number in it with what it stands for."""

import io
import re
from decimal import Decimal
from fractions import Fraction
from typing import NamedTuple

from neuralobj.engine.job import Examples
from neuralobj.errors import InputError
from neuralobj.scheme.numbers import inexact
from neuralobj.transcript.session import Session, Step, play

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
    printed, blocks, start = io.StringIO(), [], 0
    for n, step in enumerate(play(session, printed)):
        printed.seek(start)
        lines, start = printed.read().splitlines(), printed.tell()
        blocks += _blocks(session, n, step, lines)
    if not blocks:
        raise InputError(f"{session.name}: it has no 'test or 'trace, so no numbers to compare")
    return Reference(session, printed.getvalue(), blocks)


def _require_repeatable(session: Session) -> None:
    known = set()  # nets whose weights have been set
    for step in session.steps:
        net = session.nets[step.net]
        shuffles = net.model.settings.get("shuffle")
        if shuffles is None or net.seeded:
            continue
        if step.message == "set-weights":
            known.add(step.net)
        elif step.message in ("train", "test", "trace") and (shuffles or step.net not in known):
            raise InputError(
                f"{session.name}: line {net.line}: this net has no repeatable answer; give it a"
                " #:seed, or give it #:shuffle #f and send it set-weights first"
            )


def _blocks(session: Session, n: int, step: Step, lines: list[str]) -> list[Block]:
    def block(kind: str, title: str, text: str, examples: Examples | None = None) -> Block:
        rows = [row.split() for row in re.findall(r"#\((.*?)\)", text) or [text]]
        texts = [number for row in rows for number in row]
        return Block(kind, n, title, texts, list(map(_value, texts)), len(rows[0]), examples)

    message = f"'{step.message} on line {step.line} of the session"
    if step.message == "test":
        title = f"{message} ({lines[0].split()[2]} training)"
        examples = session.nets[step.net].model.read(step.data)
        return [
            block(OUTPUT, title, "".join(lines[1:-1]), examples),
            block(ERROR, f"{title}, the error", lines[-1].split()[-1]),
        ]
    blocks, update = [], ""
    for line in lines[1:] if step.message == "trace" else []:
        name, _, numbers = line.strip().partition(":")
        if numbers:
            blocks.append(block(TRACE, f"{message}, {update}, {name}", numbers))
        else:
            update = name.lower()
    return blocks


def _value(text: str) -> float:
    above, _, below = text.partition("/")
    if below:  # through Decimal, because int() refuses very long integers
        return inexact(Fraction(Decimal(above)) / Fraction(Decimal(below)))
    return float(text.replace("inf.0", "inf").replace("nan.0", "nan"))
