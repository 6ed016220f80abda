"""Puts into words how an output differs from the reference."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from difflib import unified_diff
from itertools import takewhile

from neuralobj.checker.diagnosis import hidden
from neuralobj.checker.drift import IN_DOUBLES
from neuralobj.checker.findings import Findings
from neuralobj.checker.layout import Reading
from neuralobj.checker.numbers import Number, gap, most_decimals
from neuralobj.checker.reference import ERROR, OUTPUT, TRACE, Reference, Slot
from neuralobj.checker.result import Cause, Difference, Result
from neuralobj.checker.scanner import has_prompts
from neuralobj.checker.search import Search
from neuralobj.errors import counted, listed, one_line, shorten
from neuralobj.programs.protocol import value_of

MOST_SHOWN = 40  # numbers in one message, or lines of a diff
LONGEST_LINE = 1000  # of a diff
SAME_TO = 4  # decimals, for telling that an output has the right numbers somewhere

WORD = re.compile(r"[^\W\d]{2,}")


def shown(numbers: Sequence[Number]) -> str:
    """Numbers as they were printed, with their lines."""
    first, last = numbers[0].line, numbers[-1].line
    lines = f"line {first}" if first == last else f"lines {first} to {last}"
    texts = [shorten(number.text, 24) for number in numbers[:MOST_SHOWN]]
    return f"{' '.join(texts)}{' ...' if numbers[MOST_SHOWN:] else ''} ({lines})"


def _title(slot: Slot) -> str:
    if slot.kind == TRACE:
        return f"update {slot.update}, example {slot.example}, {slot.quantity}"
    return f"{'after' if slot.net.trained else 'before'} training" if slot.examples else "the value"


def doubles(blocks: dict[Slot, Iterable[float]]) -> str:
    """A line for each slot, which tells any two doubles apart, but not the two zeros."""
    return "\n".join(
        f"line {slot.step.line}, {_title(slot) if slot.quantity else slot.kind}: "
        + " ".join(repr(x + 0.0) for x in block)
        for slot, block in blocks.items()
    )


def diff(expected: str, found: str) -> list[str]:
    """The start of a unified diff, with no regard to spaces."""
    a, b = ([" ".join(line.split()) for line in text.splitlines()] for text in (expected, found))
    alike = sum(1 for _ in takewhile(lambda pair: pair[0] == pair[1], zip(a, b)))
    end = alike + 10 * MOST_SHOWN  # difflib's time can grow as the cube of what differs
    lines = list(unified_diff(a[:end], b[:end], "expected", "found", n=1, lineterm=""))
    safe = [line[0] + one_line(line[1:], LONGEST_LINE) for line in lines[:MOST_SHOWN]]
    return safe + (["..."] if lines[MOST_SHOWN:] else [])


def blind_spots(found: Findings, search: Search) -> list[str]:
    """For an output that passes: the mistakes that would have passed too."""
    remedy = f"The session {search.short_session} can."
    if (ids := hidden(search, found, found.allowances)) is None:
        return [f"A session this long may not reveal every mistake. {remedy}"]
    return [f"This session cannot reveal every form of {listed(ids)}. {remedy}"] if ids else []


def different(found: Findings, hint: str = "", causes: Iterable[Cause] = ()) -> Result:
    misses = found.misses or found.beyond(found.drift.in_doubles)
    slot, n, number = misses[0][:3]
    row, column = divmod(n, slot.width)
    place = f"{f'row {row + 1}, ' if slot.size > slot.width else ''}number {column + 1}"
    if slot.examples:
        place = "the error" if slot.kind == ERROR else f"example {row + 1}, output {column + 1}"
    stage = f" ({_title(slot)})" if slot.examples else f", {_title(slot)}"
    what = f"'{slot.step.message} on line {slot.step.line} of the session{stage}, {place}"
    first = Difference(what, slot.texts[n], number.text, number.line)
    verb = "differs" if len(misses) == 1 else "differ"
    reason = f"{len(misses)} of the {counted(len(found.all), 'number')} {verb}. {hint}"
    return Result("different", reason.rstrip(), first, list(causes), f"{_title(slot)}, {place}")


def misnumbered(reading: Reading) -> Difference | None:
    """For a trace that says which example each update learns from."""
    slots = [slot for slot in reading.reference.slots if slot.quantity == "outputs"]
    for slot, number in zip(slots, reading.examples) if len(slots) == len(reading.examples) else []:
        if number.value != slot.example:
            what = f"'trace on line {slot.step.line} of the session, update {slot.update}"
            return Difference(what, str(slot.example), number.text, number.line)
    return None


def wrong_count(reading: Reading) -> Result:
    """For an output whose numbers do not fill the session's slots."""
    right = [x for slot in reading.reference.slots for x in slot.numbers]
    results, expected = reading.strays, counted(len(right), "number")
    if not right:
        said = "It differs from the golden, which does not fit this session's messages."
        return Result("different", said, diff=diff(reading.reference.text, reading.text))
    if not reading.text.strip():
        said = "The output is empty."
    elif not results:
        said = "It looks unrelated: it has no numbers that could be results."
    elif (out_of_place := _out_of_place(reading.reference, results)) is not None:
        return out_of_place
    elif len(results) >= len(right):
        said = f"Its numbers do not fall into the session's tests of {expected} in all."
    elif all(map(Number.shows, results[:-1], right)):
        said = f"It is cut off after {len(results)} of the {expected}."
    else:
        said = f"It has only {len(results)} of the {expected}: it is cut off, or leaves some out."
    return Result("different", said + (f" Taken as results: {shown(results)}." if results else ""))


def _out_of_place(reference: Reference, results: Sequence[Number]) -> Result | None:
    """If every right number is somewhere. With some to spare, another reading may be meant."""
    right = [x for slot in reference.slots for x in slot.numbers]
    wanted = Counter(round(x, SAME_TO) for x in right if abs(x) not in reference.stated)
    if not (wanted and wanted <= Counter(round(number.value, SAME_TO) for number in results)):
        return None
    return Result(
        "inconclusive" if len(results) > len(right) else "different",
        "It has all the right numbers, but not in their places. For each test, print the outputs"
        " example by example and then the error, with no other results between them. Taken as"
        f" results: {shown(sorted(results, key=lambda number: number.line))}.",
    )


def unexplained(found: Findings, search: Search, advises: bool) -> Result:
    """For an output that no mistake fits: what is known all the same."""
    reference, strays, first = found.reading.reference, found.reading.strays, found.misses[0]
    is_far = max(each.miss for each in found.misses) > 0.1**SAME_TO
    if is_far and found.reading.text and first.slot.kind != TRACE:  # it chose its own layout
        misplaced = _out_of_place(reference, [*found.numbers, *strays])
        if misplaced is not None:
            return misplaced
    if first is found.all[-1] and first.slot.texts[first.place].startswith(first.number.text):
        return different(found, "The last is too short, as if the output were cut off.")
    said = "The search of known mistakes found no cause."
    if not search.applies:
        said = "No cause is sought for a session with options or displayed values."
    elif search.was_cut_short:
        wider = f"; the session {search.short_session} gets a wider search" if advises else ""
        said = f"No cause was found{wider}."
    taken = f" Taken as results: {shown(found.numbers)}." if strays else ""
    return different(found, f"{said} {_where_to_look(found, advises)}{taken}")


def _where_to_look(found: Findings, advises: bool) -> str:
    slot = next((each.slot for each in found.misses if each.slot.kind != ERROR), None)
    if slot is None:
        return "The outputs are right, so look at how the error is computed."
    earlier = list(takewhile(lambda other: other is not slot, found.reading.taken))
    shuffle = " If unshuffled sessions pass, look at the generator." if slot.net.shuffled else ""
    if slot.kind == TRACE:
        return f"Look at how that quantity is computed.{shuffle}"
    if not slot.net.trained:
        return "It is wrong before training: look at the forward pass and the first weights."
    if not any(other.kind == OUTPUT and other.step.net == slot.step.net for other in earlier):
        return f"Look at how the net is made and trained.{shuffle}"
    trace = "trace-single-layer" if slot.net.exact else "trace-two-outputs"
    advice = f"; the session {trace} shows where" if advises else ""
    return f"The forward pass is right and training is not{advice}.{shuffle}"


def equivalent(found: Findings) -> str:
    """How an output with the right numbers differs from the reference."""
    reference, text, tolerance = found.reading.reference, found.reading.text, found.drift.tolerance
    whole = (each for each in found.all if each.slot not in found.halved)
    pairs = ((each.number, each.slot.texts[each.place]) for each in whole)
    changed = [(x, old) for x, old in pairs if x.text != old]
    gaps = {x: gap(x.value, value_of(old)) for x, old in changed}
    rounded = [x for x, size in gaps.items() if size > IN_DOUBLES]
    fewest, most = min((x.decimals for x in rounded), default=0), most_decimals(rounded)
    decimals = f"{fewest} to {most}" if fewest < most else most
    has_other_digits = found.has_drifted or (any(gaps.values()) and not rounded)
    last_digits = "other last digits, as from another order of multiplication or another exp"
    ways = {
        "the Lisp assignment's halved error": found.halved,
        "single precision": found.needs_singles,
        f"rounding to {decimals} decimals": rounded and not found.has_drifted,
        last_digits: has_other_digits and not found.needs_singles,
        f"a tolerance of {tolerance or 0:g}": tolerance is not None,
    }
    of_a_transcript = {  # and not of the protocol's answers
        "decimals for fractions": any("/" in old and "/" not in x.text for x, old in changed),
        "no zero before the point": any(x.text.lstrip("+-")[0] == "." for x, _ in changed),
        "another exponent notation": any(_ending(x.text) != _ending(old) for x, old in changed),
        "decimal commas": most_decimals(found.numbers) and not re.search(r"\.\d", text),
        "other brackets or separators": text.count("#(") != reference.text.count("#("),
        "other wording": WORD.findall(text) != WORD.findall(reference.text),
        "REPL prompts": has_prompts(text),
    }
    ways |= of_a_transcript if text else {}
    named = [way for way, applies in ways.items() if applies] or ["another way of printing them"]
    absent = {str(slot.quantity): 1 for slot in reference.slots if slot not in found.reading.taken}
    left_out = f" The trace leaves out {listed(list(absent))}." if absent else ""
    return f"The numbers agree, allowing for {listed(named)}.{left_out}"


def _ending(number: str) -> str:
    return number.lstrip("+-0123456789.,/")
