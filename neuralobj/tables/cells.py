"""What one cell of a table says: a number however it is written, a word, or nothing."""

import math
import re
import unicodedata
from collections.abc import Sequence
from contextlib import suppress
from typing import NamedTuple

from neuralobj import limits

BLANK = {"", "?"}  # missing even where categories are taken as spelled
MISSING = BLANK | {"na", "n/a", "#n/a", "nan", "null", "<na>"}
# These could be categories, so they are missing only among numbers.
MISSING_NUMBER = MISSING | {"-", "--", "\u2013", "\u2014", ".", "..", "...", "none"}

ESCAPE = r"\\x[89a-f][0-9a-f]"  # how a byte that is not UTF-8 reads, such as Excel's euro sign
_POWER = r"(?:(?<=m)|(?<=[a-z/][a-z]))[23]"  # as in m2 or gCO2, but not in the quarter 2024 Q2
_NUMBER = re.compile(
    rf"(?P<sign>[-+]?)(?P<before>[$€£¥₹]?|{ESCAPE}|(?:us|[acr])\$"
    r"|(?:usd|eur|gbp|chf|cad|aud)(?= )) ?"
    r"(?P<digits>[-+]?[.,]?\d(?:[\d.,' ]*[\d.])?)"
    r"(?P<exponent>e[-+]?\d+)? ?"
    rf"(?P<after>[%$€£¥₹]|(?:[^\W\d_]|[°/]|{ESCAPE}){{1,20}}(?:{_POWER})?|sq\.? \w+"
    r"|/ \d+)?"  # a score, as in 3 / 10
)
_DEBIT = re.compile(r"\(([$€£¥₹]? ?\d{1,3}(?:,?\d{3})*(?:\.\d+)?)\)")  # as accountants write -5
_FEET_AND_INCHES = re.compile(r"(\d)' ?((?:0?\d|1[01])(?:\.\d+)?)(?:[\"\u201d]|'')?")
_STYLES = {
    ".": re.compile(r"[-+]?(?:[1-9]\d{0,2}(?:[,' ]\d{3})+|\d*)(?:\.\d*)?"),
    ",": re.compile(r"[-+]?(?:[1-9]\d{0,2}(?:[.' ]\d{3})+|\d*)(?:,\d*)?"),
}
_BARE = {mark: re.compile(rf"[-+0-9eE\n{mark}]*") for mark in ".,"}
_USUAL_GAPS = {"", "?", "NA", "NaN", "nan"}


class Quantity(NamedTuple):
    """A number. 1,234 has a value for each decimal mark; 12,5 has one for the comma alone."""

    values: dict[str, float]
    unit: str


def fold(cell: str) -> str:
    """The cell without the differences of case, spacing and Unicode form that people make."""
    return " ".join(unicodedata.normalize("NFKC", cell).casefold().split())


def read_number(cell: str) -> Quantity | None:
    text = fold(cell).replace("\u2212", "-").replace("\u2019", "'").replace("\\xa0", " ")
    if debit := _DEBIT.fullmatch(text):
        text = f"-{debit[1]}"
    if height := _FEET_AND_INCHES.fullmatch(text):
        return Quantity({".": 12 * int(height[1]) + float(height[2])}, "in")
    found = _NUMBER.fullmatch(text) if len(text) < limits.DIGITS else None
    if not found:
        return None
    digits, values = found["sign"] + found["digits"], {}
    for mark, style in _STYLES.items():
        if style.fullmatch(digits):
            bare = re.sub(rf"[^-+\d{mark}]", "", digits).replace(mark, ".")
            values[mark] = float(bare + (found["exponent"] or ""))
    unit = re.sub(r"(?<=\w{3})s$", "", found["before"] + (found["after"] or ""))  # day and days
    return Quantity(values, unit) if values and all(map(math.isfinite, values.values())) else None


def bare_numbers(cells: Sequence[str], mark: str) -> list[float | None] | None:
    """Bare numbers with this decimal mark, read at once. read_number is the same, far slower."""
    if _BARE[mark].fullmatch("\n".join(cell for cell in cells if cell not in _USUAL_GAPS)):
        with suppress(ValueError):
            numbers = [None if x in _USUAL_GAPS else float(x.replace(",", ".")) for x in cells]
            return numbers if math.isfinite(sum(filter(None, numbers))) else None
    return None
