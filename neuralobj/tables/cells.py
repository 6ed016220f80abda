"""What a table's cells say: numbers however they are written, words, or nothing."""

import math
import re
import unicodedata
from collections import Counter, UserList
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import cached_property, lru_cache
from itertools import chain, islice
from typing import NamedTuple, cast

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
# Accountants write -5 as ($5) or $(5), and 0 as $-.
_DEBIT = re.compile(r"([$€£¥₹]?) ?\(([$€£¥₹]? ?\d{1,3}(?:,?\d{3})*(?:\.\d+)?)\)")
_ACCOUNTING_ZERO = re.compile(r"^([$€£¥₹] ?)-$|^-( ?[$€£¥₹])$")
_FEET_AND_INCHES = re.compile(r"(\d)' ?((?:0?\d|1[01])(?:\.\d+)?)(?:[\"\u201d]|'')?")
_STYLES = {
    ".": re.compile(r"[-+]?(?:[1-9]\d{0,2}(?:[,' ]\d{3})+|\d*)(?:\.\d*)?"),
    ",": re.compile(r"[-+]?(?:[1-9]\d{0,2}(?:[.' ]\d{3})+|\d*)(?:,\d*)?"),
}
_USUAL_GAPS = {"", "?", "NA", "NaN", "nan"}

JOINT = "\0"  # between the cells of a column; no text file has it
_MARKED = re.compile(r"(?<![^\0])[^\0.,]*[.,][^\0]*")  # a cell with a point or a comma
_PIECE = re.compile(r"(?s)(.{0,20000}[^\0]*)\0")  # some cells; a few at a time reuse their memory
ENOUGH_POINTS = 100  # bare numbers like 1.250, after which no other is waited for


class Quantity(NamedTuple):
    """A number. 1,234 has a value for each decimal mark; 12,5 has one for the comma alone."""

    values: dict[str, float]
    unit: str


def fold(cell: str) -> str:
    """The cell without the differences of case, spacing and Unicode form that people make."""
    return " ".join(unicodedata.normalize("NFKC", cell).casefold().split())


@lru_cache(maxsize=2**17)
def read_number(cell: str) -> Quantity | None:
    text = fold(cell).replace("\u2212", "-").replace("\u2019", "'").replace("\\xa0", " ")
    text = _ACCOUNTING_ZERO.sub(r"\g<1>0\2", text)
    if debit := _DEBIT.fullmatch(text):
        text = f"-{debit[1]}{debit[2]}"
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


def is_gap(cell: str) -> bool:
    """Whether it is missing, in a column of numbers."""
    return fold(cell) in MISSING_NUMBER


class Cells(UserList[str]):
    """A column of text. It is held as one string, which is small and is searched at C's speed."""

    def __init__(self, cells: Iterable[str]) -> None:
        self.text = JOINT.join(cells)
        if not self.text.isascii() or any(space in self.text for space in " \t\n"):
            self.text = JOINT.join(map(str.strip, self))

    def __iter__(self) -> Iterator[str]:
        pieces = _PIECE.finditer(self.text + JOINT)
        return chain.from_iterable(piece[1].split(JOINT) for piece in pieces)

    @cached_property
    def data(self) -> list[str]:  # type: ignore[override]
        return list(iter(self))

    @cached_property
    def counts(self) -> Counter[str]:
        return Counter(self)

    @cached_property
    def mark(self) -> str:
        """The decimal mark that the first of its numbers to need one cannot do without."""
        marked = _MARKED.finditer(self.text) if "." in self.text or "," in self.text else ()
        for cell in islice(marked, ENOUGH_POINTS if self.is_bare(".") else None):
            if (reading := read_number(cell[0])) and len(reading.values) == 1:
                return next(iter(reading.values))
        return ""

    @cached_property
    def bare(self) -> list[float | None]:
        """Its numbers, if `float` reads them all. read_number is the same, but far slower."""
        if "_" in self.text or ("." in self.text and "," in self.text):
            return []
        cells = self.text.replace(",", ".").split(JOINT)
        with suppress(ValueError):
            if math.isfinite(sum(numbers := list(map(float, cells)))):
                return cast(list[float | None], numbers)
        with suppress(ValueError):
            with_gaps = [None if cell in _USUAL_GAPS else float(cell) for cell in cells]
            if math.isfinite(sum(filter(None, with_gaps))):
                return with_gaps
        return []

    def is_bare(self, mark: str) -> bool:
        """Whether it has bare numbers, with no other decimal mark than this."""
        return bool(self.bare) and ("." if mark == "," else ",") not in self.text

    def numbers(self, mark: str) -> list[float | None]:
        """With a gap for each word, and without their units."""
        if self.is_bare(mark):
            return self.bare
        values = {cell: x.values.get(mark) for cell in self.counts if (x := read_number(cell))}
        return list(map(values.get, self))
