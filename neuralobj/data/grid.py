"""From a table's text to rows of cells: finds the separator, the header, and what is not data."""

import csv
import re
from collections import Counter
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from neuralobj.data.cells import MISSING, MISSING_NUMBER, fold, read_number
from neuralobj.errors import InputError, counted

SAMPLE = 200  # rows from which the layout is judged
SEPARATORS = ("\t", ";", "|", ",", " ", "  ")  # two spaces: lined-up columns with spaces in cells
TOTALS = {"total", "totals", "grand total", "sum", "mean", "average"}

_DECORATION = re.compile(r"\s*(?:```.*|sep=.|[-=+|:\s]*[-=]{3}[-=+|:\s]*)", re.IGNORECASE)
_RUN_TOGETHER = re.compile(r"[-+]?[\d.]*\d\.?(?: +[-+]?[\d.]*\d\.?)+")


class Row(NamedTuple):
    line: int
    cells: list[str]


class Grid(NamedTuple):
    header: list[str] | None
    rows: list[Row]
    notes: list[str]


def _split(lines: list[str], separator: str) -> Iterator[Row]:
    """The rows that hold anything."""
    prepared = (line + "\n" for line in lines)
    if separator == " ":
        prepared = (line.replace("\t", " ").strip() + "\n" for line in lines)
    elif separator == "  ":
        prepared = ("\t".join(re.split(r"\s{2,}|\t", line.strip())) + "\n" for line in lines)
    delimiter = "\t" if separator == "  " else separator
    reader, line = csv.reader(prepared, delimiter=delimiter, skipinitialspace=True), 1
    try:
        for row in reader:
            if any(cells := [cell.strip() for cell in row]):
                yield Row(line, cells)
            line = reader.line_num + 1
    except csv.Error as error:
        raise InputError(f"line {line}: {error}; is a quotation mark left open?") from None


def _usual_width(rows: list[Row]) -> tuple[int, float]:
    """The commonest number of cells above one, and the share of the rows that have it."""
    widths = Counter(len(row.cells) for row in reversed(rows) if len(row.cells) > 1)
    width, count = widths.most_common(1)[0] if widths else (1, 0)
    return width, count / max(1, len(rows))


def _separator(lines: list[str]) -> str:
    samples = {mark: list(islice(_split(lines, mark), SAMPLE)) for mark in SEPARATORS}
    # The later rows count, since titles and notes come first.
    shares = {mark: _usual_width(rows[len(rows) // 3 :])[1] for mark, rows in samples.items()}
    if not any(shares.values()):
        raise InputError("found only one column; separate them by commas, semicolons or spaces")
    # A rare mark that fits most rows is the separator, and the other rows are at fault.
    enough = {mark: max(shares.values()) if " " in mark else 0.6 for mark in SEPARATORS}
    fitting = [mark for mark in SEPARATORS if shares[mark] >= enough[mark]]
    best = fitting[0] if fitting else max(shares, key=shares.__getitem__)
    if best == "," and shares[" "] >= shares[","]:  # the commas may all be inside numbers
        spaced = all(read_number(c) for row in samples[" "] for c in row.cells if "," in c)
    else:  # a tab may part only the last column from numbers that are lined up with spaces
        cells = (cell for row in samples[best] for cell in row.cells if len(cell) < 400)
        run_together = sum(bool(_RUN_TOGETHER.fullmatch(c)) and not read_number(c) for c in cells)
        spaced = best == "\t" and run_together > len(samples[best]) / 2 and shares[" "] >= 0.6
    return " " if spaced else best


def _header_rows(rows: list[Row], width: int, name: str) -> list[int]:
    """Which of the rows at the top hold names or units, and not data."""
    full = [n for n, row in enumerate(rows[:SAMPLE]) if len(row.cells) == width]
    columns = list(zip(*(map(fold, rows[n].cells) for n in full)))
    counts = [Counter(column) for column in columns]
    numeric = []
    for k, column in enumerate(columns):
        later = [cell for cell in column[len(column) // 3 :] if cell not in MISSING_NUMBER]
        if sum(read_number(cell) is not None for cell in later) > len(later) / 2:
            numeric.append(k)
    repeating = [
        k for k in range(width) if k not in numeric and 2 * len(counts[k]) <= len(full) + 1
    ]

    def is_names(cells: list[str]) -> bool:
        said = [cells[k] for k in numeric if cells[k] not in MISSING_NUMBER]
        words = sum(read_number(cell) is None for cell in said)
        new = [counts[k][cells[k]] == 1 for k in repeating if cells[k] not in MISSING]
        if numeric:
            return words > len(said) / 2 or (words > 0 and bool(new) and all(new))
        return sum(new) > len(new) / 2 if repeating else False

    found: list[int] = []
    data_rows = 0
    for n in full:
        cells = list(map(fold, rows[n].cells))
        numbered = n == 0 and width > 2 and cells[1:] in _countings(width - 1, cells[0])
        named = read_number(name) is None and any(
            cell == name and counts[k][name] == 1 for k, cell in enumerate(cells)
        )
        if width > 2 and not any(cells[1:]):
            continue  # a title padded with separators
        if numbered or (name and named and not data_rows) or is_names(cells):
            found.append(n)
            if not numeric and all(cells):
                break  # among words alone, a row of rare ones looks like another header
        elif sum(map(bool, cells)) > min(2, width - 1):  # more than a padded "Exported,2024"
            data_rows += 1
            if found or data_rows > (width == 2) * 3:  # which fills a table of two columns
                break
    return found


def _countings(count: int, first: str) -> list[list[str]]:
    """The column names that pandas makes up, after a first cell of 0 or of nothing."""
    start = {"0": 1, "": 0}.get(first)
    return [] if start is None else [[str(n) for n in range(start, start + count)]]


def _ragged(row: Row, width: int, separator: str) -> InputError:
    advice = {
        ",": "; if the numbers have decimal commas, separate the columns by semicolons",
        " ": "; put quotes round a cell with spaces in it, and ? in an empty one",
    }
    return InputError(
        f"line {row.line}: has {counted(len(row.cells), 'column')} where most lines have {width}"
        + advice.get(separator[0], "")
    )


def _top(rows: list[Row], lines: list[str], separator: str, name: str) -> tuple[Row | None, int]:
    """The header if there is one, and where the data starts."""
    width = _usual_width(rows[:SAMPLE])[0]
    if found := _header_rows(rows, width, name):
        # Of a header, its group names and its units: the one that names the target, or the fullest.
        def merit(n: int) -> tuple[bool, int]:
            names = set(map(fold, rows[n].cells)) - {""}
            return name in names, len(names)

        return rows[max(found, key=merit)], found[-1] + 1
    start = 0
    while start < len(rows) - 1 and _is_title(rows[start], width):
        start += 1
    if start and len(above := rows[start - 1].cells) > 1 and all(above):
        line = rows[start - 1].line
        (spaced,) = _split([lines[line - 1].replace('"', "").lstrip("# ") or "#"], "  ")
        if " " in separator and len(spaced.cells) == width:  # names with spaces in them
            return Row(line, spaced.cells), start
        if separator != "," and len(above) == width - 1:  # R leaves its row names unnamed
            return Row(line, ["", *above]), start
        if " " not in separator and above[0][0] != "#":
            raise _ragged(rows[start - 1], width, separator)
    return None, start


def _is_title(row: Row, width: int) -> bool:
    filled = [cell for cell in row.cells if cell]
    wordy = sum(read_number(cell) is None for cell in filled) > len(filled) / 2
    return wordy and (len(row.cells) != width or len(filled) == 1)


def read_grid(text: str, name: str = "") -> Grid:
    """`name` is a column that the header is known to hold, folded."""
    lines = ["" if len(x) < 1000 and _DECORATION.fullmatch(x) else x for x in text.split("\n")]
    if not any(map(str.strip, lines)):
        raise InputError("the file is empty")
    separator = _separator(lines)
    rows = list(_split(lines, separator))
    header, start = _top(rows, lines, separator, name)
    width = len(header.cells) if header else _usual_width(rows[:SAMPLE])[0]
    skipped, body = [row for row in rows[:start] if not header or row.line != header.line], []
    for row in rows[start:]:
        cells = row.cells
        while len(cells) > width and not cells[-1]:
            cells.pop()
        is_comment = cells[0][:1] == "#" and len(cells) != width
        if is_comment or (header and cells == header.cells) or MISSING_NUMBER.issuperset(cells):
            skipped.append(row)
        elif len(cells) != width:
            raise _ragged(row, width, separator)
        else:
            body.append(row)
    if body and fold(body[-1].cells[0]).rstrip(":") in TOTALS - {
        fold(r.cells[0]) for r in body[:-1]
    }:
        skipped.append(body.pop())
    if not body:
        raise InputError("there are no rows of data")
    notes = []
    if skipped:
        numbers = ", ".join(str(row.line) for row in skipped[:10]) + ", ..." * (len(skipped) > 10)
        notes.append(f"Skipped {counted(len(skipped), 'line')} of titles or notes: {numbers}.")
    whole = all(cell.lstrip("-").isdigit() for row in body[:SAMPLE] for cell in row.cells)
    if separator == "," and not header and whole:
        notes.append("Every comma was taken to separate columns, and none as a decimal comma.")
    return Grid(header.cells if header else None, body, notes)
