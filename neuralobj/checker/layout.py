"""Decides which of an output's numbers are its results, in one pass, from the layout alone.

Each slot takes the next numbers that could be its own. Whatever is passed over must be harmless,
or else it is a stray, and then the output cannot pass. Nothing here may look at the right results:
a wrong port can print them beside its own.
"""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import chain, groupby
from typing import NamedTuple

from neuralobj.checker.columns import ERRORS, Column, is_count, is_named_a_result, output_columns
from neuralobj.checker.labels import Cell, Role
from neuralobj.checker.precision import most_decimals, shows
from neuralobj.checker.reference import ERROR, OUTPUT, TRACE, Reference, Slot
from neuralobj.checker.scanner import Number

SHORT = 2  # decimals, as in a setting or a version
MOST_OTHER_NUMBERS = 5000  # besides logs and the like; and, for each one expected:
MOST_FOR_EACH = 10
COLUMNS_AN_OUTPUT = 5  # itself, its target, its expected value and its errors
OTHER_COLUMNS = 4

Table = tuple[list[Cell], list[Column]]  # all its cells, and its columns of outputs


class Reading(NamedTuple):
    taken: dict[int, list[Number]]  # by slot; those that a trace leaves out are missing
    strays: Sequence[Number] = ()  # numbers that could be results, and have no place
    is_own: bool = True  # whether no number taken is labelled as expected


class TooFew(Exception):
    pass


def read_layout(reference: Reference, cells: list[Cell]) -> Reading | None:
    """None if the numbers do not fill the slots, even with those that seemed to be asides."""
    unlabelled = [c._replace(role=Role.UNKNOWN) if c.role is Role.ASIDE else c for c in cells]
    for its_cells in (cells, unlabelled) if reference.slots else ():
        try:
            return Reader(reference, its_cells).read()
        except TooFew:
            continue
    return None


def results_in(reference: Reference, cells: list[Cell]) -> list[Number]:
    """The numbers that look like results, for an output that has no reading."""
    reader = Reader(reference, cells)
    return [cell.number for cell in reader.plain if not reader.is_minor(cell)]


class Reader:
    """It passes over a number only if enough are left for the slots to come."""

    def __init__(self, reference: Reference, cells: list[Cell]) -> None:
        self.slots, self.stated, self.cells = reference.slots, reference.stated, cells
        self.plain = [cell for cell in cells if cell.role is not Role.ASIDE]
        self.at = 0  # the place of the next cell
        self.taken: dict[int, list[Cell]] = {}
        self.known: set[int] = set()  # the places of a table's other columns
        self.to_come = sum(slot.size for slot in self.slots)
        self.to_come_in_tests = sum(slot.size for slot in self.slots if slot.examples)

    def read(self) -> Reading | None:
        widest = max(slot.examples.inputs.width if slot.examples else 0 for slot in self.slots)
        if len(self.plain) > MOST_OTHER_NUMBERS + self.to_come * (MOST_FOR_EACH + widest):
            return None
        first = next((cell for cell in self.plain if not self._is_data(cell)), None)
        starts_with_error = first and first.role is Role.ERROR and first.starts_line
        has_errors_first = starts_with_error and self.slots[0].kind == OUTPUT
        for _, same_step in groupby(range(len(self.slots)), lambda n: self.slots[n].step):
            slots = list(same_step)
            kind = self.slots[slots[0]].kind
            if kind == TRACE and self._take_by_labels(slots):
                continue
            for n in reversed(slots) if kind == OUTPUT and has_errors_first else slots:
                take = {OUTPUT: self._outputs, ERROR: self._error}.get(self.slots[n].kind)
                self.taken[n] = (take or self._listing)(self.slots[n])
                self.to_come -= self.slots[n].size
                self.to_come_in_tests -= self.slots[n].size if take else 0
        taken = {n: [cell.number for cell in self.taken[n]] for n in sorted(self.taken)}
        in_tests = (self.taken[n] for n in taken if self.slots[n].examples)
        is_own = not any(map(_is_called_expected, chain(*in_tests)))
        return Reading(taken, list(self._strays()), is_own)

    def _next_plain(self) -> int:
        return bisect_left(self.plain, self.at, key=lambda cell: cell.place)

    def _is_given(self, cell: Cell) -> bool:
        return cell.number.is_whole or abs(cell.number.value) in self.stated

    def is_minor(self, cell: Cell) -> bool:
        """A count, the session's own data or a short remark, which no label calls a result."""
        is_remark = cell.number.words and _is_short(cell)
        return not is_named_a_result(cell) and bool(self._is_given(cell) or is_remark)

    def _outputs(self, slot: Slot) -> list[Cell]:
        """The first table that is neither a heading nor a list of the data; or else the first."""
        start, tables = self._next_plain(), list[Table]()
        while start < len(self.plain):
            cell, skip = self.plain[start], 1
            if (cell.starts_line or not tables) and (table := self._table(slot, start)):
                cells, outputs = table
                tables.append(table)
                second_row = cells[len(cells) // slot.rows % len(cells)]
                is_even = cell.line_words == second_row.line_words
                if all(self._is_data(cell) or _is_called_expected(cell) for cell in outputs[0]):
                    is_list = is_even and slot.rows > 1 and all(map(self._can_pass, cells))
                    skip = len(cells) if is_list else 1
                elif is_even or not self.is_minor(cell):
                    tables = [table]
                    break
            if not self._can_pass(cell):
                break
            start += skip
        if not tables:
            raise TooFew
        cells, columns = tables[0]
        self.at = cells[-1].place + 1
        self.known |= {cell.place for cell in cells} - {cell.place for cell in chain(*columns)}
        return list(chain(*zip(*columns[: slot.width])))

    def _is_data(self, cell: Cell) -> bool:
        """Minor, and not as an output would look; many nets give 0.5."""
        return self.is_minor(cell) and _is_short(cell) and cell.number.value != 0.5

    def _can_pass(self, cell: Cell) -> bool:
        return self.is_minor(cell) or cell.role in (Role.EXPECTED, *ERRORS)

    def _table(self, slot: Slot, start: int) -> Table | None:
        """The widest that starts here."""
        assert slot.examples
        room = len(self.plain) - start - (self.to_come_in_tests - slot.size)
        widest = slot.examples.inputs.width + COLUMNS_AN_OUTPUT * slot.width + OTHER_COLUMNS
        if all(map(is_count, self.plain[start : start + widest])):  # such as a count of epochs
            return None
        for width in range(min(widest, room // slot.rows), slot.width - 1, -1):
            end = start + width * slot.rows
            pairs = ((self.plain[k], self.plain[k + width]) for k in range(start + 1, end - width))
            if width == slot.width or all(a.starts_line == b.starts_line for a, b in pairs):
                table = [self.plain[first:end:width] for first in range(start, start + width)]
                if outputs := output_columns(table, slot.examples):
                    return self.plain[start:end], outputs
        return None

    def _error(self, slot: Slot) -> list[Cell]:
        """The next number that is no remark, or the average that follows it if it is a total."""
        k, last = self._next_plain(), len(self.plain) - self.to_come_in_tests
        if k > last:
            raise TooFew
        while k < last and self.plain[k].line_words and self._is_beside_error(self.plain[k]):
            k += 1
        cell, after = self.plain[k], self.plain[min(k + 1, last)]
        is_total = slot.rows > 1 and shows(after.number, cell.number.value / slot.rows)
        if after.role is Role.ERROR and (is_total or cell.role is Role.OTHER_ERROR):
            self.known.add(cell.place)
            cell = after
        self.at = cell.place + 1
        is_as_long = after.number.digits >= cell.number.digits > SHORT
        if is_as_long and not after.line_words and shows(cell.number, after.number.value):
            self.at = after.place + 1  # a REPL shows it once more, as the value returned
        return [cell]

    def _is_beside_error(self, cell: Cell) -> bool:
        return cell.role is Role.EXPECTED or (self.is_minor(cell) and cell.role not in ERRORS)

    def _listing(self, slot: Slot) -> list[Cell]:
        """The next numbers, for a line of a trace or a displayed value."""
        last = len(self.cells) - self.to_come
        while self.at < last and self._is_beside_listing(self.cells[self.at]):
            self.at += 1
        self.at += slot.size
        if self.at > len(self.cells):
            raise TooFew
        return self.cells[self.at - slot.size : self.at]

    def _is_beside_listing(self, cell: Cell) -> bool:
        is_other = cell.role is Role.ASIDE or self._can_pass(cell)
        return is_other and bool(cell.line_words) and not cell.quantity

    def _take_by_labels(self, slots: list[int]) -> bool:
        """Take a trace, if each of its updates names the same quantities."""
        waiting: dict[str | None, list[int]] = {}  # each quantity's slots, the next one last
        for n in reversed(slots):
            waiting.setdefault(self.slots[n].quantity, []).append(n)
        taken, named, at, update = {}, set(), self.at, 0
        while at < len(self.cells):
            cell = self.cells[at]
            if (its := waiting.get(cell.quantity)) and self.slots[its[-1]].update >= update:
                slot = self.slots[n := its.pop()]
                taken[n], at, update = self.cells[at : at + slot.size], at + slot.size, slot.update
                named.add(cell.quantity)
                if [other.quantity for other in taken[n]] != [cell.quantity] * slot.size:
                    return False
            elif named and not any(map(waiting.get, named)):
                break
            elif cell.role is Role.ASIDE or self._can_pass(cell):
                at += 1
            else:
                return False
        if not named or any(map(waiting.get, named)):
            return False
        self.taken |= taken
        self.at, self.to_come = at, self.to_come - sum(self.slots[n].size for n in slots)
        return True

    def _strays(self) -> Iterator[Number]:
        """Harmless are minor numbers, and those that repeat an error, or the results in order."""
        taken = sorted(chain(*self.taken.values()), key=lambda cell: cell.place)
        errors = [cells[0] for n, cells in self.taken.items() if self.slots[n].kind == ERROR]
        has_labelled_errors = all(cell.role is Role.ERROR for cell in errors)
        error_decimals = most_decimals(cell.number for cell in errors)
        errors_to = cache(lambda decimals: {round(e.number.value, decimals) for e in errors})
        used = self.known | {cell.place for cell in taken}
        remarks, later = [], (cell.number for cell in taken)
        for cell in (cell for cell in self.plain if cell.place not in used):
            number, decimals = cell.number, min(cell.number.decimals or 99, error_decimals)
            if self.is_minor(cell):
                remarks += [] if self._is_given(cell) else [number]
            elif not (
                (cell.role is Role.OTHER_ERROR and has_labelled_errors)
                or round(number.value, max(SHORT, decimals)) in errors_to(max(SHORT, decimals))
                or any(shows(number, x.value) or shows(x, number.value) for x in later)
            ):
                yield number
        if len(remarks) > max(SHORT, len(taken) / 2):  # as many as results would be
            yield from remarks


def _is_short(cell: Cell) -> bool:
    return cell.number.decimals is not None and cell.number.decimals <= SHORT


def _is_called_expected(cell: Cell) -> bool:
    """By words of its own, since outputs may follow "target 0.9" with none."""
    return cell.role is Role.EXPECTED and bool(cell.number.words)
