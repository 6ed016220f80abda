"""A number as another program printed it, and how closely its digits say that it must agree."""

import math
import re
from collections.abc import Iterable, Sequence
from fractions import Fraction
from typing import Literal

from neuralobj.scheme.numbers import inexact

SINGLE_ROUNDING = 1e-7  # of a number near 1 that has been through a single float
SHORT = 2  # decimals, as in a setting or a version

NUMBER = re.compile(
    r"""(?<![\w.]) (?<!\w[-/]) (?P<sign>[-+]?)
        (?: (?P<special> inf(?:inity)? | nan ) (?:\.0)?
          | (?P<ratio> \d+ / 0*[1-9]\d* )
          | (?=\.?\d) (?P<whole>\d*) (?:\.(?P<decimals>\d*))? (?:[edfsl](?P<exponent>[-+]?\d{1,4}))?
            [fd]? )
        (?! \w | [./]\d | [ ]?% | [ ](?:[mn]?s|secs?|seconds)\b )""",
    re.VERBOSE | re.IGNORECASE | re.ASCII,
)

# "Another error" is a total, a root, a worst case or an epoch's, which may be meant as the error.
# An "aside" is a setting, a weight, an inner quantity, or part of a training log.
Role = Literal["output", "error", "another error", "expected", "aside", "unknown"]
ERRORS: tuple[Role, ...] = ("error", "another error")


class Number:
    before = ""  # the text since the number before it on its line
    words: tuple[str, ...] = ()  # of that text, in lower case
    line_words: tuple[str, ...] = ()
    starts_line = False
    role: Role = "unknown"
    quantity: str | None = None  # of a trace, if its label names one

    def __init__(self, text: str, line: int, value: float | None = None) -> None:
        match = NUMBER.fullmatch(text.replace(",", "."))
        sign, special, ratio, whole, decimals, exponent = match.groups("") if match else [""] * 6
        if value is None:
            spelling = special or f"{whole}.{decimals}e{exponent or 0}"
            value = inexact(Fraction(sign + ratio)) if ratio else float(sign + spelling)
        self.text, self.line, self.value = text, line, value
        self.has_last_digit = bool(whole or decimals)  # as a ratio or a special has not
        self.decimals = len(decimals) - int(exponent or 0)
        self.digits = len((whole + decimals).lstrip("0"))  # significant ones
        self.has_exponent = bool(exponent)
        self.is_whole = bool(whole) and not (decimals or exponent)
        self.is_count = self.is_whole and value not in (0, 1)  # which no sigmoid gives
        self.is_short = self.has_last_digit and self.decimals <= SHORT

    def is_called(self, *roles: Role) -> bool:
        """By words of its own, since another kind may follow "target 0.9" with none."""
        return self.role in roles and bool(self.words)

    def shows(self, value: float, slack: float = 0.0) -> bool:
        """Whether it could be this value, printed to its own length."""
        is_rounded = self.has_last_digit and not self.is_whole
        rounding = 0.5 * 0.1 ** max(1, self.decimals) if is_rounded else 0
        return abs(self.value - value) <= rounding + slack + SINGLE_ROUNDING * max(1, abs(value))


def roundings(numbers: Sequence[Number], fallback: int) -> dict[Number, float]:
    """For each number of one kind, half of the last digit that its program prints.

    A short number such as 0.5 says little, so the last digit is judged from them all. Their format
    has either a fixed count of decimals or of significant digits, and the coarser of those two
    readings is the right one. If all are whole, the program is taken to print `fallback` decimals.
    """
    positional = [number for number in numbers if not number.has_exponent]
    decimals = most_decimals(positional)
    all_digits = max((number.digits for number in numbers), default=0)
    positional_digits = max((number.digits for number in positional), default=0)

    def last_decimal(number: Number) -> float:
        first_digit = number.decimals - number.digits  # the decimals before it
        if not number.has_last_digit:
            return math.inf
        if number.has_exponent and number.value:
            return first_digit + all_digits
        if not decimals:
            return fallback
        return min(decimals, first_digit + positional_digits) if number.value else decimals

    return {number: 0.5 * 0.1 ** max(-308, last_decimal(number)) for number in numbers}


def most_decimals(numbers: Iterable[Number]) -> int:
    return max((number.decimals for number in numbers), default=0)


def gap(found: float, expected: float) -> float:
    """How far apart two numbers are, where infinities and NaNs match only their own kind."""
    if found == expected or (math.isnan(found) and math.isnan(expected)):
        return 0.0
    return abs(found - expected) if math.isfinite(found - expected) else math.inf
