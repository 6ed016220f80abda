"""Puts into words what a check has found."""

import re
from typing import NamedTuple

from neuralobj.checker.matching import Seen
from neuralobj.checker.mistakes import MISTAKES, Mistakes
from neuralobj.checker.precision import SLACK, has_exponent, most_decimals
from neuralobj.checker.reference import ERROR, Block, Reference
from neuralobj.checker.scanner import Found, Scan
from neuralobj.checker.search import Diagnoser
from neuralobj.net import Settings


class Cause(NamedTuple):
    ids: list[str]
    explanation: str


def listed(items: list[str]) -> str:
    return f"{', '.join(items[:-1])} and {items[-1]}" if len(items) > 1 else items[0]


def _short_session(settings: Settings) -> str:
    return "short-two-layer" if "n_hidden" in settings else "short-single-layer"


def cause(port: Mistakes, settings: Settings) -> Cause:
    ids = [name for name in MISTAKES if name in port]
    start = "the weights from the seed" if "n_hidden" in settings else "every weight at 1"
    deeds, fixes = [], []
    for name in ids:
        _, forms, fix = MISTAKES[name]
        deeds.append(
            forms[None].format(f"{port[name]:.12g}") if None in forms else forms[port[name]]
        )
        fixes.append(fix.format(**settings, starting_weights=start))
    return Cause(
        ids, f"Consistent with a port that {', and '.join(deeds)}. Fix: {'; '.join(fixes)}."
    )


def what_is_known(diagnoser: Diagnoser, wrong: list[Block]) -> str:
    """For an output that no mistake fits. `wrong` has the block of each number that differs."""
    said = "No known mistake, alone or in a pair, reproduces them."
    if not diagnoser.is_thorough:
        said = (
            "None of the mistakes that were tried reproduces them, but this session is too long"
            f" to try all: check the port on {_short_session(diagnoser.settings)}."
        )
    first_learning = diagnoser.rate_step
    others = [block for block in wrong if block.kind != ERROR]
    if not others:
        return f"{said} The outputs are right, so look at how the error is computed."
    if first_learning is None or others[0].step < first_learning:
        return f"{said} It is wrong before training: look at the forward pass and first weights."
    if first_learning > diagnoser.first_step:
        return f"{said} The forward pass is right and training is not; a 'trace will show where."
    return f"{said} A 'test before training would tell the forward pass from the training."


def blind_spots(diagnoser: Diagnoser, seen: Seen) -> list[str]:
    """For an output that passes."""
    remedy = f"The session {_short_session(diagnoser.settings)} can."
    if not diagnoser.is_possible:
        return [f"A session this long may not reveal every mistake. {remedy}"]
    hidden = diagnoser.hidden(seen)
    return (
        [f"This session cannot reveal every form of {listed(hidden)}. {remedy}"] if hidden else []
    )


def ways_of_differing(
    reference: Reference, text: str, scanned: Scan, numbers: list[Found], seen: Seen, single: bool
) -> list[str]:
    """How an output with the right numbers differs from the reference's text."""
    texts = [text for block in reference.blocks for text in block.texts]
    values = [value for block in reference.blocks for value in block.values]
    changed = [(n, text) for n, text in zip(numbers, texts) if n.text != text]
    gaps = [abs(a - b) for a, b in zip(seen.values, values) if a != b]
    gap = max(gaps, default=0)
    rounded = [n for n, value in zip(numbers, values) if abs(n.value - value) > SLACK]
    fewest, most = min((n.decimals or 0 for n in rounded), default=0), most_decimals(rounded)
    decimals = f"{fewest} to {most}" if fewest < most else most
    ways = {
        "decimals for fractions": any("/" in text and "/" not in n.text for n, text in changed),
        "no zero before the point": any(n.text.lstrip("+-")[0] == "." for n, _ in changed),
        "decimal commas": "." not in re.sub(r"(?<!\d)\.|\.(?!\d)", "", text)
        and most_decimals(numbers) > 0,
        "another exponent notation": any(has_exponent(n) for n, _ in changed),
        "single precision": single,
        f"rounding to {decimals} decimals": gap > SLACK and not single,
        "other last digits, as from another order of multiplication or another exp": 0
        < gap
        <= SLACK,
        "other brackets or separators": text.count("#(") != reference.text.count("#("),
        "other wording": _words(text) != _words(reference.text) and not scanned.has_prompts,
        "REPL prompts": scanned.has_prompts,
        "labels or echoed numbers": len(scanned.numbers) > len(numbers),
    }
    return [way for way, applies in ways.items() if applies] or ["another way of printing them"]


def _words(text: str) -> list[str]:
    return re.findall(r"[^\W\d]{2,}", text)
