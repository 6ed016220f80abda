"""Puts into words what a check has found."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from difflib import unified_diff
from itertools import chain, takewhile
from typing import Any

from neuralobj.checker.diagnosis import Diagnoser
from neuralobj.checker.findings import Findings, Miss
from neuralobj.checker.precision import gap, most_decimals, shows
from neuralobj.checker.quotes import printable
from neuralobj.checker.reference import TRACE, Reference, Slot
from neuralobj.checker.result import Difference, Result
from neuralobj.checker.scanner import Number
from neuralobj.errors import counted, listed, shorten
from neuralobj.kernel import Vector
from neuralobj.programs.protocol import value_of

MOST_SHOWN = 40  # numbers in one message, or lines of a diff
LONGEST_LINE = 1000  # of a diff
SAME_TO = 4  # decimals, for telling that an output has the right numbers somewhere

SAME_TOKENS = "It has the same tokens as the reference."
NO_RESULTS = "It differs from the golden, whose numbers are not this session's results."
MISNUMBERED = "A trace numbers each example by its place in the data as given, from 1."
TOO_LONG = (
    "The numbers differ after training, but this session is too long to measure whether single"
    " floats would do that."
)


def shown(numbers: Sequence[Number]) -> str:
    """Numbers as they were printed, with their lines."""
    first, last = numbers[0].line, numbers[-1].line
    lines = f"line {first}" if first == last else f"lines {first} to {last}"
    texts = [shorten(number.text, 24) for number in numbers[:MOST_SHOWN]]
    return f"{' '.join(texts)}{' ...' if numbers[MOST_SHOWN:] else ''} ({lines})"


def message_of(reference: Reference, slot: Slot) -> str:
    step = reference.session.steps[slot.step]
    stage = f" ({slot.title})" if slot.examples else ""
    return f"'{step.message} on line {step.line} of the session{stage}"


def doubles(reference: Reference, blocks: Iterable[Iterable[float]]) -> str:
    """A line for each slot, which tells any two doubles apart, but not the two zeros."""
    steps, lines = reference.session.steps, []
    for slot, block in zip(reference.slots, blocks):
        title = f"line {steps[slot.step].line}, {slot.title if slot.quantity else slot.kind}"
        lines.append(f"{title}: {' '.join(repr(x + 0.0) for x in block)}")
    return "\n".join(lines)


def diff(expected: str, found: str) -> list[str]:
    """The start of a unified diff, with no regard to spaces."""
    a, b = ([" ".join(line.split()) for line in text.splitlines()] for text in (expected, found))
    alike = sum(1 for _ in takewhile(lambda pair: pair[0] == pair[1], zip(a, b)))
    end = alike + 10 * MOST_SHOWN  # difflib's time can grow as the cube of what differs
    lines = list(unified_diff(a[:end], b[:end], "expected", "found", n=1, lineterm=""))
    safe = [line[0] + printable(shorten(line[1:], LONGEST_LINE)) for line in lines[:MOST_SHOWN]]
    return safe + (["..."] if lines[MOST_SHOWN:] else [])


def short_session(diagnoser: Diagnoser) -> str:
    return "short-single-layer" if diagnoser.search.net.exact else "short-two-layer"


def blind_spots(diagnoser: Diagnoser, found: Findings, allowances: Vector) -> list[str]:
    """For an output that passes: the mistakes that would have passed too."""
    remedy = f"The session {short_session(diagnoser)} can."
    ids = diagnoser.hidden(found, allowances)
    if ids is None:
        return [f"A session this long may not reveal every mistake. {remedy}"]
    return [f"This session cannot reveal every form of {listed(ids)}. {remedy}"] if ids else []


def crashed(line: int, quote: str) -> str:
    return f"The program seems to have stopped with an error. Line {line} says: {quote}"


def unplaced(found: Findings) -> str:
    taken = f"The numbers {shown(found.numbers)} agree"
    if not found.strays:
        return f"{taken}, but some are labelled as expected. Print the port's own results alone."
    return (
        f"{taken}, but it has more than the session's {counted(len(found.numbers), 'number')}:"
        f" {shown(found.strays)} could be results too. Label them, or leave them out."
    )


def few_decimals(decimals: int, fewest: int) -> str:
    return (
        f"The numbers agree, but {counted(decimals, 'decimal')} would hide most mistakes."
        f" Print at least {fewest}, and better all the digits."
    )


def large_drift(misses: list[Miss], needs_singles: bool) -> str:
    distance = max(miss.size for miss in misses)
    cause = "single floats move" if needs_singles else "a last bit of exp moves"
    return (
        f"The numbers are off by up to {distance:.1g}, but {cause} this session's results as far,"
        " which would hide mistakes."
    )


def singles_or_mistake(ids: list[str]) -> str:
    return (
        "The numbers are slightly off, as single floats would leave them, but also as with"
        f" {listed(ids)}. Use doubles, and print all their digits."
    )


def different(found: Findings, misses: list[Miss], hint: str = "", **more: Any) -> Result:
    (n, place, _), reference = misses[0], found.reference
    slot, number = reference.slots[n], found.taken[n][place]
    what = f"{message_of(reference, slot)}, {slot.meaning(place)}"
    first = Difference(what, reference.texts[n][place], number.text, number.line)
    verb = "differs" if len(misses) == 1 else "differ"
    reason = f"{len(misses)} of the {counted(len(found.numbers), 'number')} {verb}. {hint}"
    where = f"{slot.title}, {slot.meaning(place)}" if slot.examples else slot.meaning(place)
    return Result("different", reason.rstrip(), first, place=where, **more)


def wrong_count(reference: Reference, text: str, results: list[Number]) -> Result:
    """For an output whose numbers do not fill the session's slots."""
    right = list(chain(*reference.blocks))
    expected = counted(len(right), "number")
    if not results:
        unrelated = "It looks unrelated: it has no numbers that could be results."
        return Result("different", unrelated if text.strip() else "The output is empty.")
    if _has_all(reference, results):
        return _out_of_place(reference, results)
    if len(results) >= len(right):
        said = f"Its numbers do not fall into the session's tests of {expected} in all."
    elif all(map(shows, results[:-1], right)):
        said = f"It is cut off after {len(results)} of the {expected}."
    else:
        said = f"It has only {len(results)} of the {expected}: it is cut off, or leaves some out."
    return Result("different", f"{said} Taken as results: {shown(results)}.")


def _has_all(reference: Reference, results: list[Number]) -> bool:
    """Whether every right number is somewhere. It may reword a failure, but passes none."""
    right = (x for x in chain(*reference.blocks) if abs(x) not in reference.stated)
    wanted = Counter(round(x, SAME_TO) for x in right)
    return bool(wanted) and wanted <= Counter(round(number.value, SAME_TO) for number in results)


def _out_of_place(reference: Reference, results: list[Number]) -> Result:
    """With numbers to spare, another reading may be the one that was meant."""
    has_spare = len(results) > sum(slot.size for slot in reference.slots)
    return Result(
        "inconclusive" if has_spare else "different",
        "It has all the right numbers, but not in their places. For each test, print the outputs"
        " example by example and then the error, with no other results between them. Taken as"
        f" results: {shown(sorted(results, key=lambda number: (number.line, number.span)))}.",
    )


def unexplained(diagnoser: Diagnoser, found: Findings, misses: list[Miss], advises: bool) -> Result:
    """For an output that no mistake fits: what is known all the same."""
    reference, results = found.reference, [*found.numbers, *found.strays]
    if max(miss.size for miss in misses) > 0.1**SAME_TO and _has_all(reference, results):
        return _out_of_place(reference, results)
    (slot, place, _), last = misses[0], found.numbers[-1]
    if found.taken[slot][place] is last and reference.texts[slot][place].startswith(last.text):
        return different(found, misses, "The last is too short, as if the output were cut off.")
    said = "The search of known mistakes found no cause."
    if not reference.can_be_diagnosed:
        said = "No cause is sought for a session with options or displayed values."
    elif diagnoser.search.was_cut_short:
        wider = f"; the session {short_session(diagnoser)} gets a wider search" if advises else ""
        said = f"No cause was found{wider}."
    taken = f" Taken as results: {shown(found.numbers)}." if found.strays else ""
    return different(found, misses, f"{said} {_where_to_look(found, misses, advises)}{taken}")


def _where_to_look(found: Findings, misses: list[Miss], advises: bool) -> str:
    first = next((miss.slot for miss in misses if miss.slot not in found.errors), None)
    if first is None:
        return "The outputs are right, so look at how the error is computed."
    slot, steps = found.reference.slots[first], found.reference.session.steps
    net = found.reference.nets[slot.step]
    sent = {step.message for step in steps[: slot.step] if step.net == steps[slot.step].net}
    shuffle = " If unshuffled sessions pass, look at the generator." if net.shuffled else ""
    if slot.kind == TRACE:
        return f"Look at how that quantity is computed.{shuffle}"
    if not net.trained:
        start = "first weights" if net.exact or "set-weights" in sent else "the draws"
        return f"It is wrong before training: look at the forward pass and {start}."
    if "test" not in sent:
        return f"Look at how the net is made and trained.{shuffle}"
    trace = "trace-single-layer" if net.exact else "trace-two-outputs"
    advice = f"; the session {trace} shows where" if advises else ""
    return f"The forward pass is right and training is not{advice}.{shuffle}"


def equivalent(diagnoser: Diagnoser, found: Findings, in_text: list[str]) -> str:
    """How an output with the right numbers differs from the reference."""
    reference, drift = found.reference, diagnoser.drift
    slots = [n for n in found.taken if n not in found.halved]
    pairs = (pair for n in slots for pair in zip(found.taken[n], reference.texts[n]))
    changed = [(number, text) for number, text in pairs if number.text != text]
    gaps = [
        (number, size) for number, text in changed if (size := gap(number.value, value_of(text)))
    ]
    rounded = [number for number, size in gaps if size > drift.strictest[0]]
    fewest, most = min((n.decimals or 0 for n in rounded), default=0), most_decimals(rounded)
    decimals = f"{fewest} to {most}" if fewest < most else most
    has_drifted, is_single = bool(found.misses(drift.strictest)), diagnoser.needs_singles(found)
    last_digits = "other last digits, as from another order of multiplication or another exp"
    ways = {
        "the Lisp assignment's halved error": found.halved,
        "decimals for fractions": any("/" in old and "/" not in n.text for n, old in changed),
        "no zero before the point": any(n.text.lstrip("+-")[0] == "." for n, _ in changed),
        "another exponent notation": any(_ending(n.text) != _ending(old) for n, old in changed),
        "single precision": is_single,
        f"rounding to {decimals} decimals": rounded and not has_drifted,
        last_digits: (gaps and not rounded) or (has_drifted and not is_single),
        **dict.fromkeys(in_text, True),
        f"a tolerance of {drift.tolerance or 0:g}": drift.tolerance is not None,
    }
    named = [way for way, applies in ways.items() if applies] or ["another way of printing them"]
    absent = {str(s.quantity): 1 for n, s in enumerate(reference.slots) if n not in found.taken}
    left_out = f" The trace leaves out {listed(list(absent))}." if absent else ""
    return f"The numbers agree, allowing for {listed(named)}.{left_out}"


def _ending(number: str) -> str:
    return number.lstrip("+-0123456789.,/")


def ways_in_text(found: Findings, text: str, has_prompts: bool, all_numbers: int) -> list[str]:
    ours, theirs = (re.findall(r"[^\W\d]{2,}", its) for its in (found.reference.text, text))
    ways = {
        "decimal commas": most_decimals(found.numbers) and not re.search(r"\.\d", text),
        "other brackets or separators": text.count("#(") != found.reference.text.count("#("),
        "other wording": ours != theirs and not has_prompts,
        "REPL prompts": has_prompts,
        "labels or echoed numbers": all_numbers > len(found.numbers),
    }
    return [way for way, applies in ways.items() if applies]
