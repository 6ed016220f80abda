"""Tells the rows around a table's data from the data: titles, the header, units and notes."""

import re
from collections import Counter
from collections.abc import Callable
from itertools import pairwise

from neuralobj.errors import InputError
from neuralobj.tables.cells import MISSING, MISSING_NUMBER, fold, read_number
from neuralobj.tables.summaries import Row, is_summary_label

SAMPLE = 200  # rows from which a layout is judged
MOST_TITLES = 3
MOST_NOTES = 10
FEWEST_WORDS = 4  # that start a note
FAR = 3  # times the span of a column, from which a number above it is no part of it

_SLIP = re.compile(r"[<>~]|\d+(?![\d/^ ])")  # 4O or <5, but not 1/s or 1000 kg
_YEAR = re.compile(r"(?:19|20)\d\d")


def is_title(row: Row, width: int) -> bool:
    filled = [cell for cell in row.cells if cell]
    wordy = sum(read_number(cell) is None for cell in filled) > len(filled) / 2
    return wordy and (len(row.cells) != width or len(filled) == 1)


def header_rows(rows: list[Row], width: int, name: str) -> list[int]:
    """Which rows at the top hold names or units. `name`, if any, is known to be a column's."""
    sample = {
        n: tuple(map(fold, row.cells))
        for n, row in enumerate(rows[:SAMPLE])
        if len(row.cells) == width and (width == 2 or any(row.cells[1:]))  # not a padded title
    }
    columns = list(zip(*sample.values()))
    counts, copies = list(map(Counter, columns)), Counter(sample.values())
    numeric = {k for k, column in enumerate(columns) if is_mostly(read_number, column)}
    repeating = {k for k, count in enumerate(counts) if 2 * len(count) <= len(sample) + 1} - numeric

    def is_names(cells: tuple[str, ...], line: int) -> bool:
        own = copies[cells] if copies[cells] <= len(sample) / 5 else 1  # a header may come again
        new = [counts[k][cells[k]] == own for k in repeating if cells[k] not in MISSING]
        said = [k for k in numeric if cells[k] not in MISSING_NUMBER]
        numbers = {k: x for k in sorted(said) if (x := _value(cells[k])) is not None}
        words, steps = len(said) - len(numbers), {b - a for a, b in pairwise(numbers.values())}
        is_seen = any(counts[k][cells[k]] > own for k in repeating if cells[k].isalpha())
        if found and (is_seen or any(_SLIP.match(cells[k]) for k in said if k not in numbers)):
            return False  # a row of data with a word in it, and no row of units
        if words > len(said) / 2 or ((words or not numeric) and new and all(new)):
            return True
        years = all(
            _YEAR.fullmatch(cells[k]) and not is_mostly(_YEAR.fullmatch, columns[k])
            for k in numbers
        )
        if years and steps in ({1}, {-1}, {5}, {10}):
            return True
        # Numbers may be names too, as wavelengths are.
        even = len(numbers) > 2 and len(steps) == 1 and steps != {0}
        far = len(numbers) > 1 and all(_is_far(x, columns[k]) for k, x in numbers.items())
        has_name = bool(words or (new and all(new)))
        if found or not (has_name or even) or not (far or (even and has_name)):
            return False
        if not (has_name and even and far):
            raise InputError(
                f"line {line} could be a header or data; give --header {line} or --header 0"
            )
        return True

    # pandas numbers the columns from 0, after an empty cell if it writes an index.
    counting = tuple(map(str, range(width)))
    found: list[int] = []
    data_rows = 0
    for n, cells in sample.items():
        numbered = n == 0 and width > 2 and cells in (counting, ("", *counting[:-1]))
        named = any(cell == name and counts[k][name] == 1 for k, cell in enumerate(cells))
        if (
            numbered
            or (named and name and not read_number(name) and not data_rows)
            or is_names(cells, rows[n].line)
        ):
            found.append(n)
            if not numeric and all(cells):
                break  # among words alone, a row of rare ones looks like another header
        elif sum(map(bool, cells)) > min(2, width - 1):  # more than a padded "Exported,2024"
            data_rows += 1
            if found or width > 2 or data_rows > MOST_TITLES:  # a title can fill two columns
                break
    return found


def is_mostly(test: Callable[[str], object], column: tuple[str, ...]) -> bool:
    """Judged from the later cells, since titles and headers come first."""
    later = [cell for cell in column[len(column) // 3 :] if fold(cell) not in MISSING_NUMBER]
    return sum(bool(test(cell)) for cell in later) > len(later) / 2


def _value(cell: str) -> float | None:
    reading = read_number(cell)
    return min(reading.values.values()) if reading else None


def _is_far(number: float, column: tuple[str, ...]) -> bool:
    others = [x for x in map(_value, column) if x is not None]
    others.remove(number)
    if len(others) <= FAR:
        return False
    least, most = min(others), max(others)
    return max(least - number, number - most) > FAR * (most - least)


def header_names(found: list[Row], name: str) -> Row:
    """Of names, group names and units: the row with the known name, or else the fullest."""

    def merit(row: Row) -> tuple[bool, int]:
        names = set(map(fold, row.cells)) - {""}
        return name in names, len(names)

    best, names, group = max(found, key=merit), [], ""
    if len(found) == 1 or all(best.cells[1:]):
        return best
    for upper, lower in zip(found[0].cells, found[1].cells):
        group = upper or group  # a merged cell is saved in its first column alone
        known = [cell for cell in (upper, lower) if name and fold(cell) == name]
        names.append(known[0] if known else f"{group} {lower}".strip() if lower else upper)
    return Row(best.line, names)


def footer_start(rows: list[Row], width: int) -> int:
    """Where the notes below the data begin."""
    end = len(rows)
    for last in reversed(rows[1:][-MOST_NOTES:]):
        is_note = width > 1 and is_title(last, width) and not any(last.cells[1:])
        if len(last.cells) == width and is_note:  # a category with gaps beside it is data
            is_note = all(row.cells[0] != last.cells[0] for row in rows[: end - 1])
        is_short = len(last.cells) < width
        if not (is_note or (is_short and (is_summary_label(last.cells[0]) or _is_sentence(last)))):
            break
        end -= 1
    return end


def _is_sentence(row: Row) -> bool:
    """Whether it is a note that its commas have cut into cells."""
    words = row.cells[0].split()
    is_wordy = len(words) >= FEWEST_WORDS and not any(map(read_number, row.cells))
    return is_wordy or any(word.endswith(":") for word in words)
