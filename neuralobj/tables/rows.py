"""From a table's lines to rows of cells: the separator, quotation marks and the usual width."""

import csv
import re
from collections import Counter
from collections.abc import Container, Iterator
from contextlib import suppress
from itertools import chain, islice

from neuralobj.errors import InputError, counted
from neuralobj.tables.cells import read_number

Row = tuple[int, list[str]]  # its first line, and its cells

SEPARATORS = ("\t", ";", "|", ",", " ", "  ")  # two spaces: lined-up columns with spaces in cells
SAMPLE = 200  # rows from which a layout is judged
FITTING_SHARE = 0.6  # of the rows, which a mark must fit if the others are to be at fault

_RUN_TOGETHER = re.compile(r"[-+]?[\d.]{1,30}(?: +[-+]?[\d.]{1,30})+ *")


def split(lines: list[str], separator: str, skip: Container[int] = ()) -> Iterator[Row]:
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
        for cells in reader:
            end = reader.line_num  # only an open quote reaches into the line that was added
            if line < end and (end > len(lines) or _holds_rows(cells, separator)):
                raise InputError(f"line {line}: a quotation mark is left open")
            if any(map(str.strip, cells)) and line not in skip:
                yield line, cells
            line = end + 1
    except csv.Error as error:
        raise InputError(f"line {line}: {error}; is a quotation mark left open?") from None


def _holds_rows(cells: list[str], separator: str) -> bool:
    """A cell may have several lines, but one that has whole rows in it has swallowed them."""
    lines = [line.split(separator[0]) for cell in cells for line in cell.split("\n")[1:]]
    numeric = [k for k, cell in enumerate(cells) if read_number(cell)]
    alike = (parts for parts in lines if len(parts) == max(2, len(cells)))
    rows = sum(not numeric or any(read_number(parts[k]) for k in numeric) for parts in alike)
    return rows > (1 if " " in separator or len(cells) < 3 else 0)


def usual_width(rows: list[Row]) -> tuple[int, float]:
    """The commonest number of cells above one, and the share of the rows that have it."""
    widths = Counter(len(cells) for _, cells in reversed(rows) if len(cells) > 1)
    width, count = widths.most_common(1)[0] if widths else (1, 0)
    return width, count / max(1, len(rows))


def find_separator(lines: list[str], skip: Container[int]) -> str:
    samples: dict[str, list[Row]] = {mark: [] for mark in SEPARATORS}
    for mark, rows in samples.items():
        with suppress(InputError):  # the wrong separator can make one cell of half the file
            rows += islice(split(lines, mark, skip), SAMPLE)
    # The later rows count, since titles and notes come first.
    shares = {mark: usual_width(rows[len(rows) // 3 :])[1] for mark, rows in samples.items()}
    if not any(shares.values()):
        raise InputError("found only one column; separate them by commas, semicolons or spaces")
    fitting = (mark for mark in SEPARATORS if " " not in mark and shares[mark] >= FITTING_SHARE)
    best = next(fitting, max(shares, key=shares.__getitem__))
    if best in ";|" and shares[","] == 1:  # the rare mark may be inside cells
        in_quotes = all(',"' in "".join(cells) for _, cells in samples[best][1:] or samples[best])
        fit_better = usual_width(samples[","])[1] == 1 > usual_width(samples[best])[1]
        best = "," if in_quotes or fit_better else best
    if best == "," and shares[" "] >= shares[","]:  # the commas may all be inside numbers
        spaced = all(read_number(x) for _, cells in samples[" "] for x in cells if "," in x)
        return " " if spaced else best
    if best == "\t" and shares[" "] >= FITTING_SHARE:  # it may part only the last column
        starts = [cells[0] for _, cells in samples[best]]
        run_together = [x for x in starts if _RUN_TOGETHER.fullmatch(x) and not read_number(x)]
        return " " if len(run_together) > len(starts) / 2 else best
    return best


def fitted(row: Row, used: int, width: int, separator: str) -> Row:
    """With the usual width, if it differs from that only by empty cells past those `used`."""
    cells = [cell.strip() for cell in row[1]]
    while len(cells) > used and not cells[-1]:
        cells.pop()
    if separator == "\t" and len(cells) > used == sum(map(bool, cells)):
        cells = list(filter(None, cells))  # tabs that only line the columns up
    return row[0], cells + [""] * (width - len(cells)) if len(cells) >= used else cells


def ragged(row: Row, width: int, separator: str) -> InputError:
    advice = {
        ",": "; if the numbers have decimal commas, separate the columns by semicolons",
        " ": "; put quotes round a cell with spaces in it, and ? in an empty one",
    }
    return InputError(
        f"line {row[0]}: has {counted(len(row[1]), 'column')} where most lines have {width}"
        f"{advice.get(separator[0], '')}; give --skip {row[0]} if it is not data"
    )
