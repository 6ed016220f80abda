"""Scheme's exact numbers, as a type that the kernel can compute with.

1. `int` and `Fraction` are exact; `float` is inexact.
2. Exact 0 times anything is exact 0. Otherwise an inexact operand gives an inexact result.
3. `exp` of exact 0 is exact 1, so the sigmoid of exact 0 is exact 1/2.

Python's own numbers break the second rule and the third, hence the wrapper.
"""

from __future__ import annotations

import math
import operator
from collections.abc import Callable, Iterable
from fractions import Fraction
from numbers import Integral, Rational
from typing import Any

Number = int | float | Fraction


def inexact(number: Number) -> float:
    """The nearest double, or an infinity for an exact number past the largest."""
    try:
        return float(number)
    except OverflowError:
        return math.inf if number > 0 else -math.inf


def from_scheme(number: Any) -> Number:
    """Any real number, wrapped or NumPy's, as an int, a Fraction or a float."""
    if type(number) is float or type(number) is int:
        return number
    if isinstance(number, Exact):
        return number.value
    if isinstance(number, Integral):
        return int(number)
    if isinstance(number, Rational):
        return int(number.numerator) if number.denominator == 1 else Fraction(number)
    return float(number)


def to_scheme(number: Any) -> Any:
    """A number that follows Scheme's rules: a float as it is, anything exact as an Exact."""
    value = from_scheme(number)
    return value if isinstance(value, float) else Exact(value)


def rows_to_scheme(rows: Iterable[Iterable[Any]]) -> list[list[Any]]:
    return [list(map(to_scheme, row)) for row in rows]


def is_exact_zero(number: Any) -> bool:
    return bool(number == 0) and not isinstance(from_scheme(number), float)


def _combine(operation: Callable[[Any, Any], Any], left: Any, right: Any) -> Any:
    """One operation under the first two rules."""
    a, b = from_scheme(left), from_scheme(right)
    if operation is operator.mul and (is_exact_zero(a) or is_exact_zero(b)):
        return Exact(0)
    if isinstance(a, float) or isinstance(b, float):
        return operation(inexact(a), inexact(b))
    return to_scheme(operation(Fraction(a) if operation is operator.truediv else a, b))


def _both_ways(operation: Callable[[Any, Any], Any]) -> tuple[Any, Any]:
    """The methods for an Exact on the left of an operator, and for one on its right."""
    return (lambda a, b: _combine(operation, a, b)), (lambda b, a: _combine(operation, a, b))


class Exact:
    """An int or a Fraction under Scheme's rules."""

    __slots__ = ("value",)

    def __init__(self, value: int | Fraction) -> None:
        self.value = value

    __add__, __radd__ = _both_ways(operator.add)
    __sub__, __rsub__ = _both_ways(operator.sub)
    __mul__, __rmul__ = _both_ways(operator.mul)
    __truediv__, __rtruediv__ = _both_ways(operator.truediv)

    def __neg__(self) -> Exact:
        return Exact(-self.value)

    def __float__(self) -> float:
        return inexact(self.value)

    def exp(self) -> Exact | float:
        """The third rule."""
        return Exact(1) if self.value == 0 else exp(inexact(self.value))


def exp(x: Any) -> Any:
    """The platform's exp, as Scheme has it: infinite on overflow."""
    if type(x) is not float and hasattr(x, "exp"):  # an Exact, or another number with its own
        return x.exp()
    try:
        return math.exp(x)
    except OverflowError:
        return math.inf
