"""How closely an output's numbers can be expected to agree, going by how they are printed."""

import math
import re
from collections import defaultdict
from collections.abc import Iterable, Sequence

from neuralobj.checker.scanner import Found

SLACK = 1e-12  # for another order of operations, or another exp
SINGLE_PRECISION = 1e-6


def has_exponent(number: Found) -> bool:
    return bool(re.search(r"[\d.][A-Za-z][-+]?\d", number.text))


def tolerances(numbers: Sequence[Found], kinds: Sequence[str]) -> list[float]:
    """For each number, half of the last digit that its program prints, plus SLACK.

    A short number such as 0.5 says little, so the last digit is judged from all the numbers of
    its kind. Their format has either a fixed count of decimals or of significant digits, and the
    coarser of those two readings is the right one.
    """
    decimals: dict[str, int] = defaultdict(int)
    digits: dict[tuple[str, bool], int] = defaultdict(int)
    for number, kind in zip(numbers, kinds):
        if number.decimals is not None:
            digits[kind, True] = max(digits[kind, True], number.digits)
            if not has_exponent(number):
                digits[kind, False] = max(digits[kind, False], number.digits)
                decimals[kind] = max(decimals[kind], number.decimals)
    overall = most_decimals(numbers)

    def last_decimal(number: Found, kind: str) -> float:
        if number.decimals is None:
            return math.inf
        scientific = has_exponent(number)
        by_digits = number.decimals - number.digits + digits[kind, scientific]
        if scientific and number.value:
            return by_digits
        if not decimals[kind]:  # all 0 or 1: short forms, which show nothing of the format
            return overall
        return min(decimals[kind], by_digits) if number.value else decimals[kind]

    return [0.5 * 0.1 ** max(0, last) + SLACK for last in map(last_decimal, numbers, kinds)]


def most_decimals(numbers: Iterable[Found]) -> int:
    return max((number.decimals or 0 for number in numbers), default=0)


def agree(found: float, expected: float, tolerance: float) -> bool:
    both_nan = found != found and expected != expected
    return found == expected or abs(found - expected) <= tolerance or both_nan
