"""Puts into words what a check has found."""

import re
from collections import Counter
from collections.abc import Sequence
from difflib import unified_diff
from itertools import chain, takewhile

from neuralobj.checker.diagnosis import Diagnoser
from neuralobj.checker.findings import Findings, Miss
from neuralobj.checker.layout import Reading
from neuralobj.checker.precision import has_exponent, most_decimals, shows
from neuralobj.checker.quotes import printable
from neuralobj.checker.reference import TRACE, Reference
from neuralobj.checker.scanner import Number
from neuralobj.errors import counted, listed, shorten

MOST_SHOWN = 40  # numbers in one message
LONGEST_DIFF = 40  # lines
SAME_TO = 4  # decimals, for telling that an output has the right numbers somewhere
OUT_OF_PLACE = (
    "It has all the right numbers, but not in their places. For each test, print the outputs"
    " example by example and then the error, with no other results between them."
)


def shown(numbers: Sequence[Number]) -> str:
    """Numbers as they were printed, with their lines."""
    first, last = numbers[0].line, numbers[-1].line
    lines = f"line {first}" if first == last else f"lines {first} to {last}"
    texts = [shorten(number.text, 24) for number in numbers[:MOST_SHOWN]]
    return f"{' '.join(texts)}{' ...' if numbers[MOST_SHOWN:] else ''} ({lines})"


def diff(expected: list[str], found: list[str]) -> list[str]:
    """The start of a unified diff, with no regard to spaces."""
    a, b = ([" ".join(line.split()) for line in lines] for lines in (expected, found))
    alike = sum(1 for _ in takewhile(lambda pair: pair[0] == pair[1], zip(a, b)))
    end = alike + 10 * LONGEST_DIFF  # difflib's time can grow as the cube of what differs
    lines = list(unified_diff(a[:end], b[:end], "expected", "found", n=1, lineterm=""))
    shown = [line[0] + printable(shorten(line[1:], 1000)) for line in lines[:LONGEST_DIFF]]
    return lines[:2] + shown[2:] + (["..."] if lines[LONGEST_DIFF:] else [])


def crashed(line: int, quote: str) -> str:
    return f"The program seems to have stopped with an error. Line {line} says: {quote}"


def two_readings(reference: Reference, reading: Reading, slot: int, rival: list[Number]) -> str:
    return (
        f"The layout allows two readings of the {reference.slots[slot].title}:"
        f" {shown(reading.taken[slot])}, or {shown(rival)}. Print the port's own results alone."
    )


def unplaced(found: Findings, strays: list[Number]) -> str:
    taken = f"The numbers {shown(found.numbers)} agree"
    if not strays:
        return f"{taken}, but some are labelled as expected. Print the port's own results alone."
    return (
        f"{taken}, but it has more than the session's {counted(len(found.numbers), 'number')}:"
        f" {shown(strays)} could be results too. Label them, or leave them out."
    )


def few_decimals(decimals: int, fewest: int) -> str:
    return (
        f"The numbers agree, but {counted(decimals, 'decimal')} would hide most mistakes."
        f" Print at least {fewest}, and better all the digits."
    )


def large_drift(diagnoser: Diagnoser, distance: float, is_chaotic: bool) -> str:
    cause = "a last bit of exp moves" if is_chaotic else "single floats move"
    return (
        f"The numbers are off by up to {distance:.1g}, but {cause} this session's results as far,"
        f" which would hide mistakes. The session {diagnoser.short_session} can tell."
    )


def slight_drift(diagnoser: Diagnoser) -> str:
    return (
        "It starts in doubles, and ends as far off as single floats would, which on this session"
        f" could hide a mistake. The session {diagnoser.short_session} can tell."
    )


def singles_or_mistake(diagnoser: Diagnoser, names: list[str]) -> str:
    return (
        f"The numbers are slightly off, as single floats would leave them, but also as with"
        f" {listed(names)}. Print more digits, or use the session {diagnoser.short_session}."
    )


def too_long(diagnoser: Diagnoser) -> str:
    return (
        "The numbers differ after training, but this session is too long to measure whether single"
        f" floats would do that. The session {diagnoser.short_session} can tell."
    )


def wrong_numbers(found: Findings, misses: list[Miss]) -> str:
    verb = "differs" if len(misses) == 1 else "differ"
    return f"{len(misses)} of the {counted(len(found.numbers), 'number')} {verb}."


def wrong_count(reference: Reference, text: str, results: list[Number]) -> str:
    """For an output whose numbers do not fill the session's blocks."""
    right = list(chain(*reference.blocks))
    expected = counted(len(right), "number")
    if not text.strip():
        return "The output is empty."
    if not results:
        return "It looks unrelated: it has no numbers that could be results."
    if _has_all(reference, results):
        return OUT_OF_PLACE
    taken = f"Taken as results: {shown(results)}."
    if len(results) >= len(right):
        return f"Its numbers do not fall into the session's tests of {expected} in all. {taken}"
    if all(map(shows, results[:-1], right)):
        return f"It is cut off after {len(results)} of the {expected}. {taken}"
    return (
        f"It has only {len(results)} of the {expected}: it is cut off, or leaves some out. {taken}"
    )


def unexplained(
    diagnoser: Diagnoser, found: Findings, misses: list[Miss], results: list[Number]
) -> str:
    """For an output that no mistake fits: what is known all the same."""
    reference, count = found.reference, wrong_numbers(found, misses)
    if _has_all(reference, results) and max(miss.size for miss in misses) > 0.1**SAME_TO:
        return OUT_OF_PLACE
    first, last = misses[0], found.numbers[-1]
    is_last = found.taken[first.slot][first.place] is last
    if is_last and reference.texts[first.slot][first.place].startswith(last.text):
        return f"{count} The last is too short, as if the output were cut off."
    said = "The search of known mistakes found no cause."
    if not diagnoser.search.tries_everything:
        said = f"No cause was found; the session {diagnoser.short_session} gets a wider search."
    if not reference.can_be_diagnosed:
        said = "No cause is sought for a session with options or displayed values."
    has_others = not set(results) <= set(found.numbers)
    taken = f" Taken as results: {shown(found.numbers)}." if has_others else ""
    return f"{count} {said} {_where_to_look(diagnoser, found, misses)}{taken}"


def _where_to_look(diagnoser: Diagnoser, found: Findings, misses: list[Miss]) -> str:
    net, reference = diagnoser.search.net, found.reference
    first = next((miss.slot for miss in misses if miss.slot not in found.errors), None)
    if first is None:
        return "The outputs are right, so look at how the error is computed."
    if reference.slots[first].kind == TRACE:
        return "Look at how that quantity is computed."
    is_drawn = not net.exact and all(s.message != "set-weights" for s in reference.session.steps)
    if first in diagnoser.untrained and is_drawn:
        return (
            "It is wrong before training. If the session short-two-layer passes, look at the"
            " generator, and the order in which the weights are drawn."
        )
    if first in diagnoser.untrained:
        return "It is wrong before training: look at the forward pass and first weights."
    if not diagnoser.untrained:
        return "A 'test before training would tell the forward pass from the training."
    trace = "trace-single-layer" if net.exact else "trace-two-outputs"
    advice = f"The forward pass is right and training is not; the session {trace} shows where."
    return f"{advice} If that passes, look at the shuffle." if net.shuffled else advice


def equivalent(found: Findings, ways: list[str]) -> str:
    slots = found.reference.slots
    absent = dict.fromkeys(str(s.quantity) for n, s in enumerate(slots) if n not in found.taken)
    left_out = f" The trace leaves out {listed(list(absent))}." if absent else ""
    return f"The numbers agree, allowing for {listed(ways)}.{left_out}"


def ways_of_differing(
    found: Findings, text: str, has_prompts: bool, all_numbers: int, diagnoser: Diagnoser
) -> list[str]:
    """How an output with the right numbers differs from the reference's text."""
    reference, is_halved = found.reference, found.is_halved()
    slots = [n for n in found.taken if not (is_halved and n in found.halvable)]
    triples = [
        t for n in slots for t in zip(found.taken[n], reference.texts[n], reference.blocks[n])
    ]
    changed = [(number, its_text) for number, its_text, _ in triples if number.text != its_text]
    unequal = [(number, abs(number.value - x)) for number, _, x in triples if number.value != x]
    rounded = [number for number, gap in unequal if gap > diagnoser.drift.strictest[0]]
    fewest, most = min((n.decimals or 0 for n in rounded), default=0), most_decimals(rounded)
    decimals = f"{fewest} to {most}" if fewest < most else most
    has_drifted = bool(found.misses(diagnoser.drift.strictest))
    is_single = has_drifted and bool(found.misses(diagnoser.drift.in_doubles))
    has_points = re.search(r"\d\.\d|\.\d", text)
    last_digits = "other last digits, as from another order of multiplication or another exp"
    ways = {
        "the Lisp assignment's halved error": is_halved,
        "decimals for fractions": any("/" in old and "/" not in n.text for n, old in changed),
        "no zero before the point": any(n.text.lstrip("+-")[0] == "." for n, _ in changed),
        "decimal commas": not has_points and most_decimals(found.numbers) > 0,
        "another exponent notation": any(has_exponent(n) for n, _ in changed),
        "single precision": is_single,
        f"rounding to {decimals} decimals": rounded and not has_drifted,
        last_digits: (unequal and not rounded) or (has_drifted and not is_single),
        "other brackets or separators": text.count("#(") != reference.text.count("#("),
        "other wording": _words(text) != _words(reference.text) and not has_prompts,
        "REPL prompts": has_prompts,
        "labels or echoed numbers": all_numbers > len(found.numbers),
        f"a tolerance of {diagnoser.tolerance or 0:g}": diagnoser.tolerance is not None,
    }
    return [way for way, applies in ways.items() if applies] or ["another way of printing them"]


def _has_all(reference: Reference, results: list[Number]) -> bool:
    """Whether every right number is somewhere. This chooses words only, never a verdict."""
    right = (x for x in chain(*reference.blocks) if abs(x) not in reference.stated)
    wanted = Counter(round(x, SAME_TO) for x in right)
    return bool(wanted) and wanted <= Counter(round(number.value, SAME_TO) for number in results)


def _words(text: str) -> list[str]:
    return re.findall(r"[^\W\d]{2,}", text)
