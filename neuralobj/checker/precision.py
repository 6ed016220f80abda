"""How closely an output's numbers can be expected to agree, going by how they are printed."""

import math
import re
from collections.abc import Iterable, Sequence

from neuralobj.checker.scanner import Number

SINGLE_ROUNDING = 1e-7  # of a number near 1 that has been through a single float


def _has_exponent(number: Number) -> bool:
    return bool(re.search(r"[\d.][A-Za-z][-+]?\d", number.text))


def roundings(numbers: Sequence[Number], fallback: int) -> list[float]:
    """For each number of one kind, half of the last digit that its program prints.

    A short number such as 0.5 says little, so the last digit is judged from them all. Their format
    has either a fixed count of decimals or of significant digits, and the coarser of those two
    readings is the right one. If all are whole, the program is taken to print `fallback` decimals.
    """
    measured = [number for number in numbers if number.decimals is not None]
    positional = [number for number in measured if not _has_exponent(number)]
    decimals = most_decimals(positional)
    all_digits = max((number.digits for number in measured), default=0)
    positional_digits = max((number.digits for number in positional), default=0)

    def last_decimal(number: Number) -> float:
        if number.decimals is None:
            return math.inf
        first_digit = number.decimals - number.digits  # the decimals before it
        if _has_exponent(number) and number.value:
            return first_digit + all_digits
        if not decimals:
            return fallback
        return min(decimals, first_digit + positional_digits) if number.value else decimals

    return [0.5 * 0.1 ** max(-308, last_decimal(number)) for number in numbers]


def most_decimals(numbers: Iterable[Number]) -> int:
    return max((number.decimals or 0 for number in numbers), default=0)


def shows(number: Number, value: float, slack: float = 0.0) -> bool:
    """Whether the number could be this value, printed to its own length."""
    is_exact = number.is_whole or number.decimals is None
    rounding = 0 if is_exact else 0.5 * 0.1 ** max(1, number.decimals or 0)
    return abs(number.value - value) <= rounding + slack + SINGLE_ROUNDING * max(1, abs(value))


def gap(found: float, expected: float) -> float:
    """How far apart two numbers are, where infinities and NaNs match only their own kind."""
    if found == expected or (math.isnan(found) and math.isnan(expected)):
        return 0.0
    return abs(found - expected) if math.isfinite(found - expected) else math.inf
