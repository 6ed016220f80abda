"""Decides which of an output's numbers are its results, in one pass, from the layout alone.

Each slot takes the next numbers that could be its own. Whatever is passed over must be harmless,
or else it is a stray, and then the output cannot pass. Nothing here may look at the right results:
a wrong port can print them beside its own.
"""

import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cache
from itertools import chain, groupby
from typing import NamedTuple

from neuralobj.checker.columns import Column, output_columns
from neuralobj.checker.labels import label, stated_epochs
from neuralobj.checker.numbers import ERRORS, SHORT, Number, most_decimals
from neuralobj.checker.reference import ERROR, OUTPUT, TRACE, VALUE, Reference, Slot
from neuralobj.checker.scanner import scan

MOST_OTHER_NUMBERS = 5000  # besides logs and the like; and, for each one expected:
MOST_FOR_EACH = 10
COLUMNS_AN_OUTPUT = 5  # itself, its target, its expected value and its errors
OTHER_COLUMNS = 4

Table = tuple[list[Number], list[Column]]  # all its numbers, and its columns of outputs

_UPDATE_TITLE = re.compile(r"\W*update\W+\d+\W+example\W+(\d{1,9})\b", re.IGNORECASE)


class Reading(NamedTuple):
    reference: Reference
    taken: dict[Slot, list[Number]]  # not what a trace leaves out; nothing, if there are too few
    examples: Sequence[Number] = ()  # that a trace says its updates learn from
    strays: Sequence[Number] = ()  # numbers that could be results, and have no place
    stated_epochs: Sequence[int] = ()
    text: str = ""


def read_layout(reference: Reference, text: str) -> Reading:
    """If the numbers do not fill the slots, those that seemed to be asides are tried too."""
    lines = scan(text, any(slot.kind in (TRACE, VALUE) for slot in reference.slots))
    titles = enumerate((_UPDATE_TITLE.match(line.text) for line in lines), 1)
    examples = [Number(title[1], n) for n, title in titles if title]
    numbers = label(lines)
    plain = [number for number in numbers if number.role != "aside"]
    for candidates in (plain, numbers) if reference.slots else ():
        with suppress(Unreadable):
            taken, strays = Reader(reference, numbers, candidates).read()
            return Reading(reference, taken, examples, strays, stated_epochs(lines), text)
    likely = [number for number in plain if not _is_minor(number, reference.stated)]
    return Reading(reference, {}, strays=likely, text=text)


def _is_minor(number: Number, stated: set[float]) -> bool:
    """A count, the session's own data or a short remark, which no label calls a result."""
    is_remark = bool(number.words) and number.is_short
    is_given = number.is_whole or abs(number.value) in stated
    return (is_given or is_remark) and not number.is_called("output", *ERRORS)


class Unreadable(Exception):
    pass


class Reader:
    """It passes over a number only if enough are left for the slots to come."""

    def __init__(self, reference: Reference, numbers: list[Number], plain: list[Number]) -> None:
        self.slots, self.stated = reference.slots, reference.stated
        self.numbers, self.plain = numbers, plain  # a test takes only the plain ones
        self.places = {number: n for n, number in enumerate(numbers)}
        self.at = 0  # the place of the next number
        self.known: set[Number] = set()  # such as a table's other columns
        self.to_come = sum(slot.size for slot in self.slots)
        self.to_come_in_tests = sum(slot.size for slot in self.slots if slot.examples)

    def read(self) -> tuple[dict[Slot, list[Number]], list[Number]]:
        """What each slot takes, and the strays."""
        widest = max(slot.net.settings["n_in"] for slot in self.slots)
        if len(self.plain) > MOST_OTHER_NUMBERS + self.to_come * (MOST_FOR_EACH + widest):
            raise Unreadable
        first = next((number for number in self.plain if not self._is_data(number)), None)
        starts_with_error = first and first.role == "error" and first.starts_line
        has_errors_first = starts_with_error and self.slots[0].kind == OUTPUT
        taken: dict[Slot, list[Number]] = {}
        for _, same_step in groupby(self.slots, lambda slot: id(slot.step)):
            slots = list(same_step)
            labelled = self._labelled_trace(slots) if slots[0].kind == TRACE else {}
            for slot in reversed(slots) if slots[0].kind == OUTPUT and has_errors_first else slots:
                take = {OUTPUT: self._outputs, ERROR: self._error}.get(slot.kind, self._listing)
                taken[slot] = labelled.get(slot, []) if labelled else take(slot)
                self.to_come -= slot.size
                self.to_come_in_tests -= slot.size if slot.examples else 0
        return {slot: taken[slot] for slot in self.slots if taken[slot]}, list(self._strays(taken))

    def _next_plain(self) -> int:
        return bisect_left(self.plain, self.at, key=self.places.__getitem__)

    def _is_data(self, number: Number) -> bool:
        """Minor, and not as an output would look; many nets give 0.5."""
        return _is_minor(number, self.stated) and number.is_short and number.value != 0.5

    def _can_pass(self, number: Number) -> bool:
        return _is_minor(number, self.stated) or number.role in ("aside", "expected", *ERRORS)

    def _outputs(self, slot: Slot) -> list[Number]:
        """The first table that is neither a heading nor a list of the data; or else the first."""
        start, chosen = self._next_plain(), None
        while start < len(self.plain):
            number, skip = self.plain[start], 1
            if (number.starts_line or not chosen) and (table := self._table(slot, start)):
                (cells, outputs), chosen = table, chosen or table
                second_row = cells[len(cells) // slot.rows % len(cells)]
                is_even = number.line_words == second_row.line_words  # as a heading is not
                if all(self._is_data(x) or x.is_called("expected") for x in outputs[0]):
                    is_list = is_even and slot.rows > 1 and all(map(self._can_pass, cells))
                    skip = len(cells) if is_list else 1
                elif is_even or not _is_minor(number, self.stated):
                    chosen = table
                    break
            if not self._can_pass(number):
                break
            start += skip
        if not chosen:
            raise Unreadable
        cells, outputs = chosen
        self.at = self.places[cells[-1]] + 1
        self.known |= set(cells).difference(*outputs)
        return list(chain(*zip(*outputs[: slot.width])))

    def _table(self, slot: Slot, start: int) -> Table | None:
        """The widest that starts here."""
        assert slot.examples
        room = len(self.plain) - start - (self.to_come_in_tests - slot.size)
        widest = slot.examples.inputs.width + COLUMNS_AN_OUTPUT * slot.width + OTHER_COLUMNS
        if all(x.is_count for x in self.plain[start : start + widest]):  # such as a count of epochs
            return None
        for width in range(min(widest, room // slot.rows), slot.width - 1, -1):
            end = start + width * slot.rows
            pairs = ((self.plain[k], self.plain[k + width]) for k in range(start + 1, end - width))
            if width == slot.width or all(a.starts_line == b.starts_line for a, b in pairs):
                table = [self.plain[first:end:width] for first in range(start, start + width)]
                if outputs := output_columns(table, slot.examples):
                    return self.plain[start:end], outputs
        return None

    def _error(self, slot: Slot) -> list[Number]:
        """The next number that is no remark, or the average that follows it if it is a total."""
        k, last = self._next_plain(), len(self.plain) - self.to_come_in_tests
        if k > last:
            raise Unreadable
        while k < last and self._is_remark(self.plain[k]) and self.plain[k].role not in ERRORS:
            k += 1
        error, after = self.plain[k], self.plain[min(k + 1, last)]
        is_total = slot.rows > 1 and after.shows(error.value / slot.rows)
        if after.role == "error" and (is_total or error.role == "another error"):
            self.known.add(error)
            error = after
        # A REPL shows it once more, as the value returned.
        is_as_long = after.digits >= error.digits > SHORT
        is_repeated = is_as_long and not after.line_words and error.shows(after.value)
        self.at = self.places[after if is_repeated else error] + 1
        return [error]

    def _is_remark(self, number: Number) -> bool:
        return bool(number.line_words) and self._can_pass(number)

    def _listing(self, slot: Slot) -> list[Number]:
        """The next numbers, for a line of a trace or a displayed value."""
        numbers, start, last = self.numbers, self.at, len(self.numbers) - self.to_come
        while start < last and self._is_remark(numbers[start]) and not numbers[start].quantity:
            start += 1
        self.at = start + slot.size
        if self.at > len(numbers):
            raise Unreadable
        return numbers[start : self.at]

    def _labelled_trace(self, slots: list[Slot]) -> dict[Slot, list[Number]]:
        """Nothing, unless each of its updates names the same quantities."""
        waiting: dict[str | None, list[Slot]] = {}  # each quantity's slots, the next one last
        for slot in reversed(slots):
            waiting.setdefault(slot.quantity, []).append(slot)
        taken, named, at, update = {}, set(), self.at, 0
        while at < len(self.numbers):
            number = self.numbers[at]
            if (its := waiting.get(number.quantity)) and its[-1].update >= update:
                slot = its.pop()
                taken[slot], update = self.numbers[at : at + slot.size], slot.update
                if [other.quantity for other in taken[slot]] != [slot.quantity] * slot.size:
                    return {}
                named.add(slot.quantity)
                at += slot.size
            elif self._can_pass(number) and (not named or any(map(waiting.get, named))):
                at += 1
            else:
                break
        if not named or any(map(waiting.get, named)):
            return {}
        self.at = at
        return taken

    def _strays(self, taken: dict[Slot, list[Number]]) -> Iterator[Number]:
        """Harmless are minor numbers, and those that repeat an error, or the results in order."""
        results = sorted(chain(*taken.values()), key=self.places.__getitem__)
        errors = [its[0] for slot, its in taken.items() if slot.kind == ERROR]
        has_labelled_errors = all(error.role == "error" for error in errors)
        errors_to = cache(lambda decimals: {round(error.value, decimals) for error in errors})
        used, most = {*self.known, *results}, most_decimals(errors)
        later = iter(results)  # each of which may be repeated once, in its turn
        remarks = []
        for number in (number for number in self.plain if number not in used):
            decimals = max(SHORT, min(number.decimals or most, most))
            if _is_minor(number, self.stated):
                remarks += [] if number.is_whole or abs(number.value) in self.stated else [number]
            elif not (
                (number.role == "another error" and has_labelled_errors)
                or round(number.value, decimals) in errors_to(decimals)
                or any(number.shows(x.value) or x.shows(number.value) for x in later)
            ):
                yield number
        if len(remarks) > max(SHORT, len(results) / 2):  # as many as results would be
            yield from remarks
