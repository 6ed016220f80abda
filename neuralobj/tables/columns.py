"""What a column is: numbers, or categories. Its cells decide, and doubt is an error."""

import math
import re
from collections import Counter
from collections.abc import Callable, Iterable
from itertools import pairwise
from typing import Any

from neuralobj.data.examples import check_number, is_number
from neuralobj.errors import InputError, shorten
from neuralobj.tables.cells import BLANK, JOINT, MISSING, Cells, fold, is_gap, read_number
from neuralobj.tables.sheet import Sheet
from neuralobj.tables.table import Column

MOST_GRADES = 10  # different values in a column such as 2, 3, 4, more
RARE = 1 / 20  # the share of a column up to which its words are slips, and no grade
MOST_UNITS = 5  # more endings than this make codes, such as 12A
FEWEST_CODES = 3  # different ones such as PC 17599, from which the numbers beside them are codes

_CODE = re.compile(r"[^\W\d].*\d")
_ALLELES = re.compile(r"[a-z]|(?:([a-z])\1)+")
_HUNDREDS = re.compile(r"\D{0,2}[1-9]\d\d\D{0,7}")
_POINT_CURRENCIES = {"$", "£", "¥", "₹"}  # written with a decimal point
_SHORTENED = ({"y", "yes", "n", "no"}, {"t", "true", "f", "false"}, {"m", "male", "f", "female"})


def is_numeric(cells: Cells) -> bool:
    """Whether the column is meant as numbers, so that any word in it is a slip."""
    if cells.bare:
        return True
    counts = {cell: count for cell, count in cells.counts.items() if not is_gap(cell)}
    units = {cell: reading.unit for cell in counts if (reading := read_number(cell))}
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
    is_regular |= len(kinds) == len(counts) < kinds.total() / 2  # as 1st, 2nd and 3rd are
    is_measured = 1 < len(units) == sum(counts[cell] for cell in units) and bool(cells.mark)
    return len(kinds) == 1 or len(counts) > MOST_GRADES or not is_regular or is_measured


def read_numbers(sheet: Sheet, k: int, name: str, marks: set[str]) -> Column:
    """`marks` are the decimal marks of all the table's columns."""
    cells, unit = text_of(sheet.columns[k]), ""
    if not cells.bare:
        units = Counter(reading.unit for cell in cells if (reading := read_number(cell)))
        unit = max(units, key=units.__getitem__, default="")
    mark = cells.mark or (min(marks) if len(marks) == 1 else "")
    if sheet.kinds[k] == "number" or unit in _POINT_CURRENCIES:
        mark = mark or "."
    elif not mark:
        mark = _unproven_mark(sheet, k, cells, bool(marks))
    elif mark == "," and "." in marks and cells.text.count(",") < len(cells) / 2:
        advice = f"give --categories {k + 1}, or --numbers {k + 1} if it is a number"
        cause = f"may be a list, as other columns have decimal points; {advice}"
        raise sheet.complaint(k, next(cell for cell in cells if "," in cell), cause)
    advice = f"; mend or empty it, or give --categories {k + 1} or --ignore {k + 1}"
    return Column(name, as_numbers(sheet, k, mark, {unit}, advice), unit=unit, decimal_mark=mark)


def _unproven_mark(sheet: Sheet, k: int, cells: Cells, has_both: bool) -> str:
    """In 1.250 a point is the decimal mark, unless whole numbers or other columns cast doubt."""
    points = cells.text.count(".")
    if not points and "," not in cells.text:
        return ""
    if points == len(cells.bare) - cells.bare.count(None) > 0 and not has_both:
        return "."
    marked = [cell for cell in cells.counts if ("." in cell or "," in cell) and read_number(cell)]
    # Whoever writes 95 with no decimals would not write 1.25 as 1.250.
    has_whole = any(re.fullmatch(r"\D*\d+\D*", cell) for cell in cells.counts)
    is_padded = has_whole and any(re.search(r"0\D*$", cell) for cell in marked)
    has_hundreds = any(map(_HUNDREDS.fullmatch, cells.counts))
    if marked and (is_padded or has_both or has_hundreds or "," in marked[0]):
        raise sheet.complaint(
            k, marked[0], "could have a decimal mark or a thousands mark; write it like 1250"
            f" or 1.2500, or give --numbers {k + 1} to take a point as the decimal mark"
        )  # fmt: skip
    return "." if marked else ""


def text_of(values: Iterable[Any]) -> Cells:
    """A file's column itself, or the text among values from Python."""
    if isinstance(values, Cells):
        return values
    return Cells(x.replace(JOINT, " ") for x in values if isinstance(x, str))


def as_numbers(sheet: Sheet, k: int, mark: str, units: set[str], advice: str = "") -> list[Any]:
    """Text must have one of these units, and this decimal mark if it is known.

    Ints from Python stay ints, since they may turn out to be classes.
    """
    cells = sheet.columns[k]
    if isinstance(cells, Cells) and "" in units and cells.is_bare(mark):
        return cells.bare

    def number(cell: Any) -> Any:
        if cell is None or (type(cell) is float and math.isfinite(cell)):
            return cell
        if not isinstance(cell, str):
            try:
                value = float(check_number(cell))
            except InputError:
                raise sheet.complaint(k, cell, "is not a finite number") from None
            return cell if type(cell) is int else value
        if not (reading := read_number(cell)):
            if is_gap(cell):
                return None
            cause = "is not a finite number, though the column holds numbers"
        elif not reading.unit and "" not in units:
            cause = f"lacks the unit of the column's numbers ({max(units)})"
        elif reading.unit not in units:
            cause = f"has another unit than the column's numbers ({max(units) or 'none'})"
        elif (mark or ".") not in reading.values:
            cause = f"does not have the decimal mark {mark or '.'!r}, as the column's numbers do"
        elif not mark and "," in cell:
            cause = "could have a decimal mark or a thousands mark; write it like 1250 or 1.25"
        else:
            return reading.values[mark or "."]
        raise sheet.complaint(k, cell, cause + advice)

    return list(map(number, cells))


def read_typed(sheet: Sheet, k: int, name: str, is_target: bool) -> Column:
    """Numbers if its type is a number's, and otherwise categories, exactly as they are."""
    values, kind = list(sheet.columns[k]), sheet.kinds[k]
    by_type = {type(value): value for value in values if value is not None}.values()
    others = [value for value in by_type if isinstance(value, bool) or not is_number(value)]
    if kind == "number" or (kind == "values" and not others):
        return Column(name, as_numbers(sheet, k, "", {""}), as_given=True)
    if kind == "values" and len(others) < len(by_type) and not is_target:
        cause = f"stands among numbers; mend it, or name {name} in categories or ignore"
        raise sheet.complaint(k, others[0], cause)
    try:
        labels = list(dict.fromkeys(value for value in values if value is not None))
    except TypeError:
        raise sheet.complaint(k, others[0], "is neither a number nor a label") from None
    try:
        labels = sorted(labels)
    except TypeError:
        labels = sorted(labels, key=str)
    return Column(name, values, tuple(labels), as_given=True)


def category_keys(spellings: Iterable[str]) -> Callable[[str], str]:
    """What a category is known by, in a column that has these. Among yes and no, Y is Yes."""
    keys = {_plain(x) for x in spellings if fold(x) not in MISSING}
    words = next((words for words in _SHORTENED if keys <= words), ())
    return lambda cell: key[0] if (key := _plain(cell)) in words else key


def _plain(cell: str) -> str:
    return fold(cell).rstrip(".")


def read_categories(cells: Cells, name: str, as_spelled: bool) -> Column:
    """Each category goes by its commonest spelling."""
    category_key = category_keys(cells.counts)
    spellings: dict[str, list[str]] = {}
    for cell, _ in cells.counts.most_common():
        if fold(cell) not in MISSING:
            spellings.setdefault(category_key(cell), []).append(cell)
    as_given = as_spelled or len(spellings) == 1  # the letter case is all, as in AA, Aa and aa
    if as_given:
        gaps = BLANK if as_spelled else MISSING
        spellings = {cell: [cell] for cell in cells.counts if fold(cell) not in gaps}
    labels = {cell: group[0] for group in spellings.values() for cell in group}
    order = tuple(spellings[key][0] for key in sorted(spellings))
    return Column(name, list(map(labels.get, cells)), order, as_given=as_given)


def check_spellings(sheet: Sheet, k: int, column: Column) -> None:
    """People type red, Red or RED for one thing. Other capitals, as in bId or Aa, may tell."""
    key = category_keys(column.labels)
    labels = {key(label): label for label in column.labels}
    others = [x for x in text_of(sheet.columns[k]).counts if fold(x) not in MISSING]
    merged = {cell: labels[key(cell)] for cell in others if labels[key(cell)] != cell}
    is_short = {_plain(x) for x in column.labels} <= set().union(*_SHORTENED)
    for cell, label in merged.items():
        words = re.findall(r"[^\W\d_]+", f"{cell} {label}")
        is_odd = any(word not in (word.lower(), word.upper(), word.title()) for word in words)
        differs = cell.rstrip(".").split() != label.rstrip(".").split()
        if differs and not is_short and (is_odd or _ALLELES.fullmatch(_plain(cell))):
            cause = f"may differ from {label!r}; spell them alike, or give --categories {k + 1}"
            raise sheet.complaint(k, cell, cause)
    if merged:
        took = ", ".join(f"{cell!r} as {label!r}" for cell, label in merged.items())
        sheet.notes.append(f"In {sheet.column_place(k)}, took {shorten(took, 200)}.")


def check_unmerged(sheet: Sheet, k: int, cells: Cells) -> None:
    """A spreadsheet saves merged cells as one value, and then nothing."""
    if not cells.text.endswith(JOINT) or not cells[0] or any(a and b for a, b in pairwise(cells)):
        return
    filled = list(filter(None, cells))
    if 1 < len(filled) == len(set(filled)):
        units = {reading and reading.unit for reading in map(read_number, filled)}
        option = "numbers" if len(units) == 1 and None not in units else "categories"
        advice = f"fill in the empty ones below, or give --{option} {k + 1} if they are missing"
        raise sheet.complaint(k, cells[0], f"may be a merged cell; {advice}")
