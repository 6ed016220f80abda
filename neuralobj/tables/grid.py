"""From a table's text to rows of cells: finds the separator, and sets the margins aside."""

import csv
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import chain, islice

from neuralobj.errors import InputError, counted, shorten
from neuralobj.tables import margins
from neuralobj.tables.cells import ESCAPE, fold, read_number
from neuralobj.tables.margins import SAMPLE
from neuralobj.tables.sheet import NOT_UTF_8, ColumnName, Sheet
from neuralobj.tables.summaries import Row, summary_lines

SEPARATORS = ("\t", ";", "|", ",", " ", "  ")  # two spaces: lined-up columns with spaces in cells

_DECORATION = re.compile(r"\s*(?:```.*|sep=.|[-=+|:\s]*[-=]{3}[-=+|:\s]*)", re.IGNORECASE)
_RUN_TOGETHER = re.compile(r"[-+]?[\d.]*\d\.?(?: +[-+]?[\d.]*\d\.?)+")


def _split(lines: list[str], separator: str) -> Iterator[Row]:
    """The rows that hold anything."""
    prepared = (line + "\n" for line in lines)
    if separator == " ":
        prepared = (line.replace("\t", " ").strip() + "\n" for line in lines)
    elif separator == "  ":
        prepared = ("\t".join(re.split(r"\s{2,}|\t", line.strip())) + "\n" for line in lines)
    delimiter = "\t" if separator == "  " else separator
    reader = csv.reader(chain(prepared, ["\n"]), delimiter=delimiter, skipinitialspace=True)
    line = 1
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
    if best in ";|" and shares[","] == 1:  # the rare mark may be inside cells
        in_quotes = all(',"' in "".join(row.cells) for row in samples[best][1:] or samples[best])
        fit_better = _usual_width(samples[","])[1] == 1 > _usual_width(samples[best])[1]
        best = "," if in_quotes or fit_better else best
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


def _top(
    rows: list[Row], lines: list[str], separator: str, name: str, given: int | None
) -> tuple[Row | None, int]:
    """The header if there is one, and where the data starts."""
    width = _usual_width(rows[:SAMPLE])[0]
    if given:
        if rows[0].line != given:
            raise InputError(f"line {given} is empty, so it is not the header")
        if len(rows[0].cells) >= width:
            return rows[0], 1
    elif given is None and (found := margins.header_rows(rows, width, name)):
        return margins.header_names([rows[n] for n in found], name), found[-1] + 1
    start = 1 if given else 0
    while not given and start < len(rows) - 1 and margins.is_title(rows[start], width):
        if given == 0 and len(rows[start].cells) == width:
            break
        start += 1
    above = rows[start - 1].cells if start and given != 0 else []
    if given or (len(above) > 1 and all(above)):
        line = rows[start - 1].line
        (spaced,) = _split([lines[line - 1].replace('"', "").lstrip("# ") or "#"], "  ")
        if " " in separator and len(spaced.cells) == width:  # names with spaces in them
            return Row(line, spaced.cells), start
        # R leaves its row names unnamed, but a decimal comma too makes one cell more.
        has_points = any(re.search(r"\d\.\d", line) for line in lines[:SAMPLE])
        has_names = has_points and not read_number(rows[-1].cells[0])
        if len(above) == width - 1 and (separator != "," or has_names or given):
            return Row(line, ["", *above]), start
        if given or (" " not in separator and above[0][0] != "#"):
            raise _ragged(rows[start - 1], width, separator)
    return None, start


def _check_quotes(row: Row, separator: str) -> None:
    """A cell may have several lines, but one that has whole rows in it has swallowed them."""
    for cell in row.cells:
        lines = cell.split("\n")[1:] if "\n" in cell else []
        rows = sum(line.count(separator[0]) == max(1, len(row.cells) - 1) for line in lines)
        if rows > 1 or (rows and " " not in separator and len(row.cells) > 2):
            raise InputError(f"line {row.line}: a quotation mark is left open")


def _rows(lines: list[str], separator: str, first_line: int) -> list[Row]:
    """From this line on, and without the empty cells that separators at the end leave."""
    rows = [row for row in _split(lines, separator) if row.line >= first_line]
    if not rows:
        raise InputError("there are no rows of data")
    width = _usual_width(rows[:SAMPLE])[0]
    used = max(next(k for k in range(len(x), 0, -1) if x[k - 1]) for _, x in rows)
    for row in rows:
        _check_quotes(row, separator)
        while len(row.cells) > min(width, used) and not row.cells[-1]:
            row.cells.pop()
        if separator == "\t" and len(row.cells) > width == sum(map(bool, row.cells)):
            row.cells[:] = filter(None, row.cells)  # tabs that only line the columns up
    return rows


def read_grid(
    text: str, name: str = "", header_line: int | None = None, spelled: Iterable[ColumnName] = ()
) -> Sheet:
    """`name` is a column that the header is known to hold. `spelled` columns label no totals."""
    lines = ["" if len(x) < 1000 and _DECORATION.fullmatch(x) else x for x in text.split("\n")]
    if not any(map(str.strip, lines)):
        raise InputError("the file is empty")
    separator = _separator(lines[max(0, (header_line or 0) - 1) :] or lines)
    rows = _rows(lines, separator, header_line or 0)
    header, start = _top(rows, lines, separator, fold(name), header_line)
    width = len(header.cells) if header else _usual_width(rows[:SAMPLE])[0]
    end = start + margins.footer_start(rows[start:], width)
    sample = zip(*(row.cells for row in rows[start:end][:SAMPLE] if len(row.cells) == width))
    has_numbers = any(margins.is_mostly(read_number, column) for column in sample)
    body = []
    for row in rows[start:end]:
        cells = row.cells
        is_comment = cells[0][:1] == "#" and len(cells) != width
        is_rule = has_numbers and cells[0] in "-" and {*cells} <= {"-", ""}
        if is_comment or is_rule or (header and cells == header.cells):
            continue
        if len(cells) != width:
            raise _ragged(row, width, separator)
        body.append(row)
    sheet = Sheet(header.cells if header else None, [()] * width, ["text"] * width)
    summaries = summary_lines(body, set(map(sheet.find, spelled)))
    body = [row for row in body if row.line not in summaries]
    if not body:
        raise InputError("there are no rows of data")
    sheet.columns = list(zip(*(row.cells for row in body)))
    sheet.lines = [row.line for row in body]
    used = {*sheet.lines, header.line if header else 0}
    if skipped := [str(row.line) for row in rows if row.line not in used]:
        where = f"line{'s' * (len(skipped) > 1)} {shorten(', '.join(skipped))}"
        sheet.notes.append(f"Skipped as titles, notes or totals: {where}.")
    if header and any(map(read_number, header.cells)):
        sheet.notes.append(f"Took line {header.line} as the header.")
    if re.search(ESCAPE, text):
        sheet.notes.append(f"{NOT_UTF_8}.")
    whole = all(cell.lstrip("-").isdigit() for row in body[:SAMPLE] for cell in row.cells)
    if separator == "," and not header and whole:
        sheet.notes.append("Every comma was taken to separate columns, none as a decimal comma.")
    return sheet


def read_lone_column(text: str, name: str | None) -> Sheet | None:
    """A file with one column, if it has this name as its header, or else numbers alone."""
    rows = list(_split(text.split("\n"), "\t"))
    if not rows or any(len(row.cells) > 1 for row in rows):
        return None
    cells, lines = [row.cells[0] for row in rows], [row.line for row in rows]
    if name is None:
        is_lone = not any(re.search("[,;| ]", cell) for cell in cells)
        return Sheet(None, [cells], ["text"], lines) if is_lone else None
    is_lone = fold(cells[0]) == fold(name) or not re.search("[,;| ]", text)
    return Sheet(cells[:1], [cells[1:]], ["text"], lines[1:]) if is_lone else None
