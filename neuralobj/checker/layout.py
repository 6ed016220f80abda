"""Decides which of an output's numbers are the answer, from the layout alone.

Each block of the reference (a test's outputs, its error, or a line of a trace) has candidates in
the output, and each candidate a merit. The best way to place the blocks in order is the reading.
Nothing here may look at the right results: a wrong port can print them beside its own.
"""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from neuralobj.checker.columns import output_columns, repeats_data
from neuralobj.checker.labels import Labelled, Role
from neuralobj.checker.precision import shows
from neuralobj.checker.reference import ERROR, OUTPUT, TRACE, Slot
from neuralobj.checker.scanner import Number

# The merit of taking one number, by its role. Candidates of equal merit are rivals.
_AS_OUTPUT = {Role.ERROR: -100, Role.OTHER_ERROR: -100, Role.ASIDE: -100}
_AS_ERROR = {Role.ERROR: 100, Role.EXPECTED: 100, Role.OTHER_ERROR: 75, Role.ASIDE: -100}
USUAL = 100
UNLABELLED_ERROR = 50
LIKELY_ECHO = -25  # for a whole number, or one that the session states
NAMED_IN_A_TRACE = 50
BEFORE_ITS_AVERAGE = -25
UNEVEN = -100  # for a table whose rows are not laid out alike
ACCOUNTED_FOR = 1  # for each other column of a table that is known for what it is
STUCK = (0, 0.5, 1)  # outputs of a broken net, which a session may well state too

MOST_OTHER_NUMBERS = 5000  # besides logs and the like; and, for each one expected:
MOST_FOR_EACH = 10


class Candidate(NamedTuple):
    start: int
    end: int
    merit: int
    cells: Sequence[Labelled]
    is_table: bool = False  # even, and no echo: it would do as a test's outputs

    @property
    def called_expected(self) -> int:
        """How many of its numbers are labelled as expected."""
        return sum(cell.role is Role.EXPECTED for cell in self.cells)


class Reading(NamedTuple):
    taken: dict[int, list[Number]]  # by block; those of a partial trace are missing
    rivals: list[tuple[int, list[Number]]]  # other numbers that a block could be
    other_errors: list[tuple[int, list[Number]]]  # those that an error could be, but less likely
    is_tied: bool  # whether no label favours the numbers taken over their rivals
    strays: list[Number]  # numbers that look like results, and have no place
    is_clear: bool  # whether every block fits well
    is_own: bool  # whether no number taken is labelled as expected


def read_layout(slots: list[Slot], cells: list[Labelled], stated: set[float]) -> Reading | None:
    """The reading, or None if the output has too few numbers or far too many."""
    expected = sum(slot.size for slot in slots)
    most = MOST_OTHER_NUMBERS + expected * (MOST_FOR_EACH + max(slot.n_in for slot in slots))
    if len(cells) > most:
        cells = [cell for cell in cells if cell.role is not Role.ASIDE]
    if len(cells) > most:
        return None
    finder = _Finder(cells, stated)
    plans = [dict.fromkeys(range(len(slots)), False), *_labelled_plans(slots, cells)]
    plans += _errors_first(slots, cells, stated)
    best: tuple[int, dict[int, list[Candidate]]] | None = None
    for plan in plans:
        placed = _place([finder.candidates(slots[n], by_name) for n, by_name in plan.items()])
        if placed and (best is None or placed[0] > best[0]):
            best = placed[0], dict(zip(plan, placed[1]))
    return _reading(best[1], slots, finder) if best else None


def results_in(cells: list[Labelled], stated: set[float]) -> list[Number]:
    """The numbers that look like results, for an output that has no reading."""
    kept = (cell for cell in cells if cell.role is not Role.ASIDE)
    return [c.number for c in kept if c.number.value == 0.5 or not _may_be_echo(c, stated)]


def _may_be_echo(cell: Labelled, stated: set[float]) -> bool:
    """Whether it could be a count or the session's own data, and no label calls it a result."""
    is_result = cell.role in (Role.OUTPUT, Role.ERROR)
    return not is_result and (cell.number.is_whole or abs(cell.number.value) in stated)


class _Finder:
    """Finds the candidates for each block."""

    def __init__(self, cells: list[Labelled], stated: set[float]) -> None:
        self.cells, self.stated = cells, stated
        self.doubts = [LIKELY_ECHO if _may_be_echo(cell, stated) else 0 for cell in cells]
        self._found: dict[object, list[Candidate]] = {}

    def candidates(self, slot: Slot, by_name: bool = False) -> list[Candidate]:
        key = slot.kind, slot.size, slot.quantity, by_name, id(slot.examples)
        if key not in self._found:
            if slot.kind == OUTPUT:
                self._found[key] = list(self._tables(slot))
            elif slot.kind == ERROR:
                self._found[key] = list(self._errors(slot))
            else:
                self._found[key] = list(self._trace_lines(slot, by_name))
        return self._found[key]

    def _errors(self, slot: Slot) -> Iterator[Candidate]:
        rows = len(slot.examples.rows) if slot.examples else 1
        for n, cell in enumerate(self.cells):
            merit = _AS_ERROR.get(cell.role, UNLABELLED_ERROR) + self.doubts[n]
            average = cell.number.value / rows
            others = (other for other in self.cells[n + 1 : n + 3] if other.role is Role.ERROR)
            if rows > 1 and any(shows(other.number, average) for other in others):
                merit += BEFORE_ITS_AVERAGE
            yield Candidate(n, n + 1, merit, [cell])

    def _trace_lines(self, slot: Slot, by_name: bool) -> Iterator[Candidate]:
        for start in range(len(self.cells) - slot.size + 1):
            end = start + slot.size
            cells = self.cells[start:end]
            names = {cell.quantity for cell in cells}
            merit = USUAL * slot.size + sum(self.doubts[start:end])
            if names == {slot.quantity}:
                yield Candidate(start, end, merit + NAMED_IN_A_TRACE * slot.size, cells)
            elif not by_name:
                is_uneven = names != {None} or any(cell.gap.last_word for cell in cells[1:])
                yield Candidate(start, end, merit + (UNEVEN if is_uneven else 0), cells)

    def _tables(self, slot: Slot) -> Iterator[Candidate]:
        """Runs of numbers with a row for each example, and the outputs among its columns."""
        assert slot.examples
        cells, width = self.cells, slot.examples.targets.width
        rows = slot.size // width
        for stride in range(width, min(len(cells) // rows, 2 * slot.n_in + 8 * width + 8) + 1):
            # How many gaps so far differ from the one a row further on.
            uneven = [0]
            for cell, below in zip(cells, cells[stride:]):
                uneven.append(uneven[-1] + (cell.gap != below.gap))
            for start in range(len(cells) - rows * stride + 1):
                end = start + rows * stride
                is_even = rows == 1 or uneven[end - stride] == uneven[start + 1]
                if stride == width or (is_even and self._is_row(start, stride)):
                    yield from self._table(slot, start, end, stride, is_even)

    def _is_row(self, start: int, stride: int) -> bool:
        """Whether a row with more than outputs in it could lie here, going by the line breaks."""
        row, after = self.cells[start : start + stride], self.cells[start + stride :][:1]
        starts_lines = [cell.gap.has_line_break for cell in row[1:]]
        if not any(starts_lines):
            return row[0].gap.has_line_break or not (after and after[0].gap.has_line_break)
        is_plain_list = len({cell.gap for cell in row[1:] + after}) == 1
        return (
            row[0].gap.has_line_break
            and all(cell.gap.has_line_break for cell in after)
            and not is_plain_list
        )

    def _table(
        self, slot: Slot, start: int, end: int, stride: int, is_even: bool
    ) -> Iterator[Candidate]:
        assert slot.examples
        table = [self.cells[start + k : end : stride] for k in range(stride)]
        first = table[0][0]
        if len(table[0]) > 1 and first.role is Role.REMARK:  # a number in a title is no first row
            below = table[0][1].gap
            if below.has_line_break and below.last_word != first.gap.last_word:
                is_even = False
        picks, unknown = output_columns(list(table), slot.examples)
        if not picks:
            return
        choices = [[cell for row in zip(*columns) for cell in row] for columns in picks]
        merit = max(sum(map(self._as_output, cells)) for cells in choices)  # so that all are rivals
        merit += ACCOUNTED_FOR * (stride - slot.width - unknown) + (0 if is_even else UNEVEN)
        for columns, cells in zip(picks, choices):
            has_echo = any(repeats_data(column, slot.examples) for column in columns) or any(
                abs(x := cell.number.value) in self.stated and x not in STUCK for cell in cells
            )
            yield Candidate(start, end, merit, cells, is_even and merit > 0 and not has_echo)

    def _as_output(self, cell: Labelled) -> int:
        doubt = LIKELY_ECHO if _may_be_echo(cell, self.stated) else 0
        return _AS_OUTPUT.get(cell.role, USUAL) + doubt


def _labelled_plans(slots: list[Slot], cells: list[Labelled]) -> Iterator[dict[int, bool]]:
    """For a trace that names its quantities: the blocks that it prints, in its own order.

    A plan says of each block whether it must be taken by name.
    """
    traced = [n for n, slot in enumerate(slots) if slot.kind == TRACE]
    if not traced:
        return
    known = {slots[n].quantity for n in traced}
    updates = len({slots[n].update for n in traced if slots[n].step == slots[traced[0]].step})
    names = [name for name, _ in groupby(cell.quantity for cell in cells if cell.quantity in known)]
    cycles = (
        names[start : start + length]
        for length in range(len(known), 0, -1)
        for start in range(len(names) - length + 1)
        if length == 1 or names[start:][: length * updates] == names[start:][:length] * updates
    )
    cycle = next((cycle for cycle in cycles if len(set(cycle)) == len(cycle)), None)
    if cycle:
        kept = [n for n, slot in enumerate(slots) if slot.kind != TRACE or slot.quantity in cycle]

        def place(n: int) -> tuple[int, int, int]:
            slot = slots[n]
            return slot.step, slot.update, cycle.index(slot.quantity) if slot.kind == TRACE else n

        yield {n: slots[n].kind == TRACE for n in sorted(kept, key=place)}


def _errors_first(
    slots: list[Slot], cells: list[Labelled], stated: set[float]
) -> Iterator[dict[int, bool]]:
    """For an output whose results start with a labelled error: each error before its outputs."""
    results = (c for c in cells if c.role is not Role.ASIDE and not _may_be_echo(c, stated))
    first = next(results, None)
    if first and first.role is Role.ERROR:
        order = sorted(range(len(slots)), key=lambda n: (slots[n].step, slots[n].kind != ERROR))
        yield dict.fromkeys(order, False)


def _place(options: list[list[Candidate]]) -> tuple[int, list[list[Candidate]]] | None:
    """The greatest merit of one candidate for each block in order, and all that can reach it."""
    before = _best_so_far(options)
    backwards = [[c._replace(start=-c.end, end=-c.start) for c in block] for block in options]
    after = _best_so_far(backwards[::-1])[::-1]
    totals = [
        {k: merit + after[n][k] - block[k].merit for k, merit in before[n].items() if k in after[n]}
        for n, block in enumerate(options)
    ]
    if not all(totals):
        return None
    best = max(totals[0].values())
    return best, [
        [block[k] for k, total in its_totals.items() if total == best]
        for block, its_totals in zip(options, totals)
    ]


def _best_so_far(options: list[list[Candidate]]) -> list[dict[int, int]]:
    """For each candidate that can be reached, the greatest merit of the blocks up to it."""
    merits: list[dict[int, int]] = []
    ends, bests = [-float("inf")], [0]  # the greatest merit that ends by each place
    for block in options:
        reached = {}
        for k, candidate in enumerate(block):
            if earlier := bisect_left(ends, candidate.start + 1):
                reached[k] = bests[earlier - 1] + candidate.merit
        merits.append(reached)
        ends, bests = [], []
        for end, merit in sorted((block[k].end, merit) for k, merit in reached.items()):
            if not bests or merit > bests[-1]:
                ends.append(end)
                bests.append(merit)
    return merits


def _reading(best: dict[int, list[Candidate]], slots: list[Slot], finder: _Finder) -> Reading:
    """Of equals, take those that no label calls expected. The others are their rivals."""
    chosen: dict[int, Candidate] = {}
    rivals: dict[int, list[Candidate]] = defaultdict(list)
    is_tied = False
    for n, equals in best.items():
        chosen[n], *rivals[n] = sorted(equals, key=lambda c: (c.called_expected, c.start))
        equally = (c for c in rivals[n] if c.called_expected == chosen[n].called_expected)
        is_tied = is_tied or any(_values(c) != _values(chosen[n]) for c in equally)
    used = {k for equals in best.values() for c in equals for k in range(c.start, c.end)}
    # A whole other table anywhere could be the port's own results, however it is labelled.
    strays = [
        cell.number
        for slot in slots
        if slot.kind == OUTPUT and slot.size > 1
        for table in finder.candidates(slot)
        if table.is_table
        and not table.called_expected
        and used.isdisjoint(range(table.start, table.end))
        for cell in table.cells
        if cell.role in (Role.BARE, Role.OUTPUT) or not cell.number.is_whole
    ]
    shown = {cell.number.text for c in chosen.values() for cell in c.cells}  # a REPL repeats them
    strays += [
        cell.number
        for k, cell in enumerate(finder.cells)
        if k not in used and cell.role in (Role.BARE, Role.OUTPUT) and not finder.doubts[k]
    ]
    return Reading(
        {n: _numbers(c) for n, c in sorted(chosen.items())},
        [(n, _numbers(c)) for n, its_rivals in rivals.items() for c in its_rivals],
        list(_other_errors(chosen, slots, finder)),
        is_tied,
        sorted({n for n in strays if n.text not in shown}, key=lambda n: (n.line, n.span)),
        all(c.merit > 0 for c in chosen.values()),
        not any(_is_called_expected(cell) for c in chosen.values() for cell in c.cells),
    )


def _other_errors(
    chosen: dict[int, Candidate], slots: list[Slot], finder: _Finder
) -> Iterator[tuple[int, list[Number]]]:
    starts = [0, *(candidate.end for candidate in chosen.values())]
    ends = [*(candidate.start for candidate in chosen.values()), len(finder.cells)]
    for n, start, end in zip(chosen, starts, ends[1:]):
        if slots[n].kind == ERROR:
            for other in finder.candidates(slots[n])[start:end]:
                if other.merit > 0 and not other.called_expected and other != chosen[n]:
                    yield n, _numbers(other)


def _is_called_expected(cell: Labelled) -> bool:
    """By words of its own, since outputs may follow "target 0.9" with none."""
    return cell.role is Role.EXPECTED and bool(cell.number.words)


def _numbers(candidate: Candidate) -> list[Number]:
    return [cell.number for cell in candidate.cells]


def _values(candidate: Candidate) -> list[str]:
    return [repr(cell.number.value) for cell in candidate.cells]
