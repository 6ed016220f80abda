"""What a column of text is: numbers, or categories. Its values decide, and doubt is an error."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from functools import lru_cache
from itertools import pairwise

from neuralobj.errors import shorten
from neuralobj.tables.cells import BLANK, MISSING, MISSING_NUMBER, bare_numbers, fold, read_number
from neuralobj.tables.identifiers import names_rows
from neuralobj.tables.sheet import Sheet
from neuralobj.tables.table import Column

MOST_GRADES = 10  # different values in a column such as 2, 3, 4, more
RARE = 1 / 20  # the share of a column up to which its words are slips, and no grade
MOST_UNITS = 5  # more endings than this make codes, such as 12A
FEWEST_CODES = 3  # different ones such as PC 17599, from which the numbers beside them are codes

_CODE = re.compile(r"[^\W\d].*\d")
_ALLELES = re.compile(r"(?:([a-z])\1)+")
_MAYBE_THOUSANDS = re.compile(r"\D{0,3}[1-9]\d{0,2}[.,]\d{3}\D*")
_HUNDREDS = re.compile(r"\D{0,2}[1-9]\d\d\D{0,7}")
_POINT_CURRENCIES = {"$", "£", "¥", "₹"}  # written with a decimal point
_SHORTENED = ({"y", "yes", "n", "no"}, {"t", "true", "f", "false"}, {"m", "male", "f", "female"})

_read = lru_cache(maxsize=2**17)(read_number)


def decimal_mark(cells: Sequence[str]) -> str:
    """The mark that the first of these numbers to need one cannot do without."""
    text = "".join(cells)
    for cell in cells if "." in text or "," in text else ():
        if ("." in cell or "," in cell) and not _MAYBE_THOUSANDS.fullmatch(cell):
            reading = _read(cell)
            if reading and len(reading.values) == 1:
                return next(iter(reading.values))
    return ""


def is_numeric(cells: Sequence[str]) -> bool:
    """Whether the column is meant as numbers, so that any word in it is a slip."""
    if bare_numbers(cells, ".") or bare_numbers(cells, ","):
        return True
    counts = {c: n for c, n in Counter(cells).items() if fold(c) not in MISSING_NUMBER}
    units = {cell: reading.unit for cell in counts if (reading := _read(cell))}
    if len(set(units.values())) > MOST_UNITS:
        units = {cell: unit for cell, unit in units.items() if not unit}
    words = [cell for cell in counts if cell not in units]
    codes = sum(bool(_CODE.match(shorten(word))) for word in words)
    has_codes = codes >= max(FEWEST_CODES, len(counts) * RARE) and all(map(str.isdigit, units))
    if not units or len(words) > len(units) or has_codes:
        return False
    kinds: Counter[str | None] = Counter()
    for cell, count in counts.items():
        kinds[units.get(cell)] += count
    is_regular = min(kinds.values()) > max(1, kinds.total() * RARE) or len(words) == len(units)
    is_measured = all(counts[cell] == 1 for cell in units) and bool(decimal_mark(list(units)))
    return len(kinds) == 1 or len(counts) > MOST_GRADES or not is_regular or is_measured


def read_numbers(sheet: Sheet, k: int, name: str, table_marks: set[str]) -> Column:
    """`table_marks` are the decimal marks of all the table's columns."""
    cells = sheet.columns[k]
    mark = decimal_mark(cells) or (min(table_marks) if len(table_marks) == 1 else "")
    bare, unit = bare_numbers(cells, mark or "."), ""
    if not bare:
        units = Counter(reading.unit for cell in cells if (reading := _read(cell)))
        unit = max(units, key=units.__getitem__, default="")
    if not mark and (unit in _POINT_CURRENCIES or sheet.kinds[k] == "number"):
        mark = "."
    marked = [] if mark else [cell for cell in cells if "." in cell or "," in cell]
    if marked := list(filter(_MAYBE_THOUSANDS.fullmatch, marked)):
        # Whoever writes 95 with no decimals would not write 1.25 as 1.250.
        has_whole = any(re.fullmatch(r"\D*\d+\D*", cell) for cell in cells)
        is_padded = has_whole and any(re.search(r"0\D*$", cell) for cell in marked)
        if is_padded or table_marks or any(map(_HUNDREDS.fullmatch, cells)) or "," in marked[0]:
            raise sheet.complaint(
                k, marked[0], "could have a decimal mark or a thousands mark; write it like 1250"
                f" or 1.2500, or give --numbers {k + 1} to take a point as the decimal mark"
            )  # fmt: skip
        mark = "."
    advice = f"; mend or empty it, or give --categories {k + 1} or --ignore {k + 1}"
    numbers = bare or as_numbers(sheet, k, mark, {unit}, advice)
    return Column(name, numbers, unit=unit, decimal_mark=mark)


def as_numbers(
    sheet: Sheet, k: int, mark: str, units: set[str], advice: str = ""
) -> list[float | None]:
    """Text as numbers with one of these units, and with this decimal mark if it is known."""
    cells = sheet.columns[k]
    mark = mark or decimal_mark(cells)
    if "" in units and (numbers := bare_numbers(cells, mark or ".")):
        return numbers
    values: dict[str, float | None] = {}
    for cell in dict.fromkeys(cells):
        reading, cause = _read(cell), ""
        if reading is None:
            if fold(cell) not in MISSING_NUMBER:
                cause = "is not a finite number, though the column holds numbers"
        elif not reading.unit and "" not in units:
            cause = f"lacks the unit of the column's numbers ({max(units)})"
        elif reading.unit not in units:
            cause = f"has another unit than the column's numbers ({max(units) or 'none'})"
        elif (mark or ".") not in reading.values:
            cause = f"does not have the decimal mark {mark or '.'!r}, as the column's numbers do"
        elif not mark and "," in cell:
            cause = "could have a decimal mark or a thousands mark; write it like 1250 or 1.25"
        if cause:
            raise sheet.complaint(k, cell, cause + advice)
        values[cell] = reading.values[mark or "."] if reading else None
    return list(map(values.__getitem__, cells))


def category_keys(spellings: Iterable[str]) -> Callable[[str], str]:
    """What a category is known by, in a column that has these. Among yes and no, Y is Yes."""
    keys = {_plain(x) for x in spellings if fold(x) not in MISSING}
    words = next((words for words in _SHORTENED if keys <= words), ())
    return lambda cell: key[0] if (key := _plain(cell)) in words else key


def _plain(cell: str) -> str:
    return fold(cell).rstrip(".")


def check_unmerged(sheet: Sheet, k: int) -> None:
    """A spreadsheet saves merged cells as one value, and then nothing."""
    cells = sheet.columns[k]
    if not cells[0] or cells[-1] or any(a and b for a, b in pairwise(cells)):
        return
    filled = list(filter(None, cells))
    if 1 < len(filled) == len(set(filled)):
        units = {reading.unit if (reading := _read(cell)) else None for cell in filled}
        option = "numbers" if len(units) == 1 and None not in units else "categories"
        cause = (
            "may be a merged cell that covers the empty ones below; fill them in, or give"
            f" --{option} {k + 1} if they are missing"
        )
        raise sheet.complaint(k, cells[0], cause)


def read_categories(sheet: Sheet, k: int, name: str) -> Column:
    """Each category goes by its commonest spelling."""
    cells = sheet.columns[k]
    category_key = category_keys(set(cells))
    spellings: dict[str, list[str]] = {}
    for cell, _ in Counter(cells).most_common():
        if fold(cell) not in MISSING:
            spellings.setdefault(category_key(cell), []).append(cell)
    only_case = len(spellings) == 1  # the letter case is all that there is, as in AA, Aa and aa
    if only_case or sheet.kinds[k] == "categories":
        gaps = BLANK if sheet.kinds[k] == "categories" else MISSING
        spelled = [None if fold(cell) in gaps else cell for cell in cells]
        return Column(name, spelled, tuple(sorted(filter(None, set(spelled)))), as_given=True)
    labels = {cell: group[0] for group in spellings.values() for cell in group}
    order = tuple(spellings[key][0] for key in sorted(spellings))
    column = Column(name, list(map(labels.get, cells)), order)
    for key, group in () if names_rows(column) else spellings.items():
        odd = {x.rstrip(".") for x in group if _plain(x) == key}
        odd -= {key, key.upper(), key.title(), key.capitalize()}
        if len(group) > 1 and key.isalpha() and (len(odd) > 1 or _ALLELES.fullmatch(key)):
            cause = f"may differ from {group[0]!r}; spell them alike, or give --categories {k + 1}"
            raise sheet.complaint(k, group[1], cause)
    return column
