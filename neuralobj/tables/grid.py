"""From a table's text to rows of cells: finds the separator, and sets the margins aside."""

import csv
import re
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from itertools import chain, islice
from typing import NamedTuple

from neuralobj.errors import InputError, counted
from neuralobj.tables.cells import fold, read_number
from neuralobj.tables.margins import SAMPLE, Row, footer_start, header_rows, is_title

SEPARATORS = ("\t", ";", "|", ",", " ", "  ")  # two spaces: lined-up columns with spaces in cells

_DECORATION = re.compile(r"\s*(?:```.*|sep=.|[-=+|:\s]*[-=]{3}[-=+|:\s]*)", re.IGNORECASE)
_RUN_TOGETHER = re.compile(r"[-+]?[\d.]*\d\.?(?: +[-+]?[\d.]*\d\.?)+")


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
    reader, line = (
        csv.reader(chain(prepared, ["\n"]), delimiter=delimiter, skipinitialspace=True),
        1,
    )
    try:
        for row in reader:
            if any(cells := [cell.strip() for cell in row]):
                # Only a cell whose quote is still open reaches into the line that was added.
                if reader.line_num > len(lines) and "\n" in cells[-1]:
                    raise InputError(f"line {line}: a quotation mark is left open")
                yield Row(line, cells)
            line = reader.line_num + 1
    except csv.Error as error:
        raise InputError(f"line {line}: {error}; is a quotation mark left open?") from None


def _usual_width(rows: list[Row]) -> tuple[int, float]:
    """The commonest number of cells above one, and the share of the rows that have it."""
    widths = Counter(len(row.cells) for row in reversed(rows) if len(row.cells) > 1)
    width, count = widths.most_common(1)[0] if widths else (1, 0)
    return width, count / max(1, len(rows))


def _sample(lines: list[str], separator: str) -> list[Row]:
    rows: list[Row] = []
    with suppress(InputError):  # the wrong separator can make one cell of half the file
        rows += islice(_split(lines, separator), SAMPLE)
    return rows


def _separator(lines: list[str]) -> str:
    samples = {mark: _sample(lines, mark) for mark in SEPARATORS}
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
    if found := header_rows(rows, width, name):
        # Of a header, its group names and its units: the one that names the target, or the fullest.
        def merit(n: int) -> tuple[bool, int]:
            names = set(map(fold, rows[n].cells)) - {""}
            return name in names, len(names)

        return rows[max(found, key=merit)], found[-1] + 1
    start = 0
    while start < len(rows) - 1 and is_title(rows[start], width):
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


def _check_quotes(row: Row, separator: str) -> None:
    """A cell may have several lines, but one that has whole rows in it has swallowed them."""
    for cell in row.cells:
        lines = cell.split("\n")[1:] if "\n" in cell else []
        rows = sum(line.count(separator[0]) >= max(1, len(row.cells) - 1) for line in lines)
        if rows > 1 or (rows and " " not in separator and len(row.cells) > 2):
            raise InputError(f"line {row.line}: a quotation mark is left open")


def read_grid(text: str, name: str = "") -> Grid:
    """`name` is a column that the header is known to hold, folded."""
    lines = ["" if len(x) < 1000 and _DECORATION.fullmatch(x) else x for x in text.split("\n")]
    if not any(map(str.strip, lines)):
        raise InputError("the file is empty")
    separator = _separator(lines)
    rows = list(_split(lines, separator))
    for row in rows:
        _check_quotes(row, separator)
    header, start = _top(rows, lines, separator, name)
    width = len(header.cells) if header else _usual_width(rows[:SAMPLE])[0]
    skipped, body = [row for row in rows[:start] if not header or row.line != header.line], []
    end = start + footer_start(rows[start:], width)
    for row in rows[start:end]:
        cells = row.cells
        while len(cells) > width and not cells[-1]:
            cells.pop()
        is_comment = cells[0][:1] == "#" and len(cells) != width
        if is_comment or (header and cells == header.cells) or {*cells} <= {"-", "", "?"}:
            skipped.append(row)
        elif len(cells) != width:
            raise _ragged(row, width, separator)
        else:
            body.append(row)
    skipped += rows[end:]
    if not body:
        raise InputError("there are no rows of data")
    notes = []
    if skipped:
        numbers = ", ".join(str(row.line) for row in skipped[:10]) + ", ..." * (len(skipped) > 10)
        notes.append(
            f"Skipped as titles, notes or totals: line{'s' * (len(skipped) > 1)} {numbers}."
        )
    if header and any(map(read_number, header.cells)):
        notes.append(f"Took line {header.line} as the header.")
    whole = all(cell.lstrip("-").isdigit() for row in body[:SAMPLE] for cell in row.cells)
    if separator == "," and not header and whole:
        notes.append("Every comma was taken to separate columns, and none as a decimal comma.")
    return Grid(header.cells if header else None, body, notes)
