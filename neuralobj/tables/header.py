"""Finds a table's header among its first rows, by how they differ from the columns below."""

import re
from collections import Counter
from collections.abc import Container
from itertools import pairwise, takewhile

from neuralobj.errors import InputError
from neuralobj.tables.cells import MISSING, fold, is_gap, read_number
from neuralobj.tables.rows import Row

MOST_TITLES = 3  # that fill two cells, as "Exported,2024" does
FAR = 3  # times the span of a column, from which a number above it is no part of it

_SLIP = re.compile(r"[<>~]|\d+(?![\d/^ ])")  # 4O or <5, but not 1/s or 1000 kg
_YEAR = re.compile(r"(?:19|20)\d\d")


def doubt(line: int, what: str) -> InputError:
    return InputError(f"line {line} {what}; give --skip {line}, or --keep {line} if it is data")


def _header_or_data(line: int) -> InputError:
    return InputError(f"line {line} could be a header or data; give --header {line} or --header 0")


class Top:
    """A table's first rows, and what they show of its columns. `name`, if any, is a column's."""

    def __init__(self, rows: list[Row], width: int, name: str) -> None:
        self.width, self.name = width, fold(name)
        self.rows = [(line, cells) for line, cells in rows if len(cells) == width]
        self.columns = list(zip(*(map(fold, cells) for _, cells in self.rows)))
        counts = self.counts = list(map(Counter, self.columns))
        # The later cells decide, since titles and headers come first.
        later = ([x for x in its[len(its) // 3 :] if not is_gap(x)] for its in self.columns)
        shares = [sum(map(bool, map(read_number, its))) / max(1, len(its)) for its in later]
        self.numeric = {k for k, share in enumerate(shares) if share > 0.5}
        self.wordy = set(range(len(shares))) - self.numeric
        self.repeating = [k for k in self.wordy if 2 * len(counts[k]) <= len(self.rows) + 1]

    def header(self, keep: Container[int], asks: bool) -> list[Row]:
        """The rows of names, group names and units.

        If it `asks`, a later row that may be one stops the reading. Otherwise such a row is data.
        """
        rows = takewhile(lambda row: row[0] not in keep, self.rows)
        # The first cell alone is a title, unless it is the name. Two cells may be one too.
        full = ((n, x) for n, x in rows if any(x[1:]) or self.width == 1 or self._has_name(x))
        for titles, (line, cells) in enumerate(full):
            if self._is_first(line, cells):
                break
            if sum(map(bool, cells)) > 2 or read_number(cells[0]) or titles == MOST_TITLES:
                return []
        else:
            return []
        if titles and self.width == 2 and not self._has_name(cells):
            raise _header_or_data(line)  # since the titles may be data
        return [(line, cells), *takewhile(lambda row: self._is_more(*row, cells, asks), rows)]

    def _survey(self, cells: list[str]) -> tuple[list[str], dict[int, float], list[bool]]:
        """A row's words and numbers above numbers, and whether each of its categories is new."""
        copies = sum(cells == other for _, other in self.rows)
        own = copies if copies <= len(self.rows) / 5 else 1  # a header may come again
        cells = list(map(fold, cells))
        numbers = {k: x for k in sorted(self.numeric) for x in _values(cells[k])}
        words = [cells[k] for k in self.numeric if k not in numbers and not is_gap(cells[k])]
        new = [self.counts[k][cells[k]] == own for k in self.repeating if cells[k] not in MISSING]
        return words, numbers, new

    def _has_name(self, cells: list[str]) -> bool:
        places = (k for k, cell in enumerate(cells) if cell and fold(cell) == self.name)
        is_word = any(map(str.isalpha, self.name))  # and not a column's number
        return is_word and any(self.counts[k][self.name] == 1 for k in places)

    def _is_first(self, line: int, cells: list[str]) -> bool:
        words, numbers, new = self._survey(cells)
        is_new = bool(new) and all(new)
        counting = list(map(str, range(self.width)))  # as pandas names columns, after any index
        if self._has_name(cells) or (self.width > 2 and cells in (counting, ["", *counting[:-1]])):
            return True
        if len(words) > len(numbers) or (is_new and (words or not self.numeric)):
            return True
        # Numbers may be names too, as years and wavelengths are.
        steps = {b - a for a, b in pairwise(numbers.values())}
        last = [column[-1] for column in self.columns]
        years = (_YEAR.fullmatch(cells[k]) and not _YEAR.fullmatch(last[k]) for k in numbers)
        if all(years) and steps in ({1}, {-1}, {5}, {10}):
            return True
        even = len(numbers) > 2 and len(steps) == 1 and steps != {0}
        far = len(numbers) > 1 and all(_is_far(x, self.columns[k]) for k, x in numbers.items())
        signs = even + far + (is_new or bool(words))
        if signs == 2:
            raise _header_or_data(line)
        return signs == 3

    def _is_more(self, line: int, cells: list[str], first: list[str], asks: bool) -> bool:
        """Whether a row below the first has names or units too."""
        words, numbers, new = self._survey(cells)
        if self._has_name(cells):
            return True
        if not all(new) or any(map(_SLIP.match, words)):
            return False
        fills_gaps = any(cell and not above for cell, above in zip(cells[1:], first[1:]))
        is_units = all(is_gap(cells[k]) for k in self.wordy)
        if len(words) > len(numbers) and (fills_gaps or is_units or (asks and len(set(words)) > 1)):
            return True
        if asks and not numbers and (words or len(new) > 1):
            raise doubt(line, "is unlike the rows below, and may be a second header")
        return False

    def names(self, found: list[Row]) -> Row:
        """Of names, group names and units: the row with the known name, or else the fullest."""
        line, best = max(found, key=lambda row: (self._has_name(row[1]), len({"", *row[1]})))
        if not any(cells[k] and not best[k] for _, cells in found for k in range(1, self.width)):
            return line, best
        names, group = [], ""
        for upper, lower in zip(found[0][1], found[1][1]):
            group = upper or group  # a merged cell is saved in its first column alone
            known = [cell for cell in (upper, lower) if cell and fold(cell) == self.name]
            names.append(known[0] if known else f"{group} {lower}".strip() if lower else upper)
        return line, names


def _values(cell: str) -> list[float]:
    """The number that it holds, if any."""
    return [min(reading.values.values())] if (reading := read_number(cell)) else []


def _is_far(number: float, column: tuple[str, ...]) -> bool:
    others = sorted(x for cell in column[1:] for x in _values(cell))
    reach = FAR * (others[-1] - others[0]) if len(others) > FAR else None
    return reach is not None and not others[0] - reach <= number <= others[-1] + reach
