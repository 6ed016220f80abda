"""What one cell of a table says: a number however it is written, a word, or nothing."""

import math
import re
import unicodedata
from collections.abc import Iterable, Sequence
from contextlib import suppress
from typing import NamedTuple

MISSING = {"", "?", "na", "n/a", "#n/a", "nan", "null", "<na>"}
MISSING_NUMBER = MISSING | {"-", "--", "\u2013", "\u2014", ".", "none"}  # could be categories

_NUMBER = re.compile(
    r"(?P<sign>[-+]?)(?P<before>[$€£¥]?) ?(?P<digits>[-+]?[.,]?\d(?:[\d.,' ]*[\d.])?)"
    r"(?P<exponent>e[-+]?\d+)? ?(?P<after>[%$€£¥]|[a-z°/]{1,6})?"
)
_STYLES = {
    ".": re.compile(r"[-+]?(?:[1-9]\d{0,2}(?:[,' ]\d{3})+|\d*)(?:\.\d*)?"),
    ",": re.compile(r"[-+]?(?:[1-9]\d{0,2}(?:[.' ]\d{3})+|\d*)(?:,\d*)?"),
}
_SURE_POINT = re.compile(r"\.(?!\d{3}\b)")  # one that cannot be marking thousands


class Quantity(NamedTuple):
    """A number. 1,234 has a value for each decimal mark; 12,5 has one for the comma alone."""

    values: dict[str, float]
    unit: str


def fold(cell: str) -> str:
    """The cell without the differences of case, spacing and Unicode form that people make."""
    return " ".join(unicodedata.normalize("NFKC", cell).casefold().split())


def read_number(cell: str) -> Quantity | None:
    found = _NUMBER.fullmatch(fold(cell).replace("\u2212", "-")) if len(cell) < 400 else None
    if not found:
        return None
    digits, values = found["sign"] + found["digits"], {}
    for mark, style in _STYLES.items():
        if style.fullmatch(digits):
            bare = re.sub(rf"[^-+\d{mark}]", "", digits).replace(mark, ".")
            values[mark] = float(bare + (found["exponent"] or ""))
    usable = values and all(map(math.isfinite, values.values()))
    return Quantity(values, found["before"] + (found["after"] or "")) if usable else None


def bare_numbers(cells: Sequence[str]) -> list[float] | None:
    """A column of bare numbers, read at once. read_number would give the same, far slower."""
    text = " ".join(cells)
    if set(text) <= set("0123456789.- ") and ("." not in text or _SURE_POINT.search(text)):
        with suppress(ValueError):
            numbers = list(map(float, cells))
            return numbers if math.isfinite(sum(numbers)) else None
    return None


def decimal_marks(readings: Iterable[Quantity | None]) -> set[str]:
    """The decimal marks that some of these numbers cannot do without."""
    return {next(iter(r.values)) for r in readings if r and len(r.values) == 1}
