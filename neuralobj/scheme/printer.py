"""Numbers and data as Racket displays them."""

import math
from decimal import Decimal
from fractions import Fraction
from typing import Any

from neuralobj.scheme.numbers import plain


def format_number(number: Any) -> str:
    """An exact number as an integer or a ratio, and a float as format_float has it."""
    value = number if type(number) is float else plain(number)
    if isinstance(value, float):
        return format_float(value)
    # Decimal, because str() refuses very long integers.
    above, below = Decimal(value.numerator), Decimal(value.denominator)
    return f"{above}/{below}" if isinstance(value, Fraction) else f"{above}"


def format_float(x: float) -> str:
    """The shortest digits that read back as x, laid out as Racket does."""
    if 1e-4 <= abs(x) < 1e14 or x == 0:
        return repr(x)
    if not math.isfinite(x):
        return f"{x:+}.0"  # +inf.0, -inf.0 or +nan.0
    decimal = Decimal(repr(abs(x)))
    digits, exponent = "".join(map(str, decimal.as_tuple().digits)).rstrip("0"), decimal.adjusted()
    sign = "-" if x < 0 else ""
    if exponent >= 14 and exponent - len(digits) <= 2:
        return f"{sign}{digits[: exponent + 1]:0<{exponent + 1}}.{digits[exponent + 1 :] or 0}"
    return f"{sign}{digits[0]}{'.' * (len(digits) > 1)}{digits[1:]}e{exponent:+}"


def format_vector(numbers: list[Any]) -> str:
    return f"#({' '.join(map(format_number, numbers))})"


def format_form(form: Any) -> str:
    """Anything that the reader gives, as source text."""
    match form:
        case tuple():
            return f"#({' '.join(map(format_form, form))})"
        case ["quote", datum]:
            return "'" + format_form(datum)
        case list():
            return f"({' '.join(map(format_form, form))})"
        case bool():
            return "#t" if form else "#f"
        case str():
            return f'"{form}"' if type(form) is str else str(form)
    return format_number(form)
