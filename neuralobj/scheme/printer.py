"""Numbers and data as Racket displays them."""

import math
from decimal import Decimal
from fractions import Fraction
from typing import Any

from neuralobj.scheme import String, Symbol
from neuralobj.scheme.numbers import from_scheme

SMALLEST_POSITIONAL = 1e-4  # smaller floats print with an exponent
LARGE_EXPONENT = 14  # and so do those from 1e14 up,
MOST_PADDING = 3  # unless their digits need no more zeros than this to reach the point
LARGE = 10.0**LARGE_EXPONENT
COARSE = 2.0**-30  # a float that is no multiple of this never lies halfway between two short forms


def format_number(number: Any) -> str:
    """An exact number as an integer or a ratio, and a float as format_float has it."""
    value = number if type(number) is float else from_scheme(number)
    if isinstance(value, float):
        return format_float(value)
    # Decimal, because str() refuses very long integers.
    above, below = Decimal(value.numerator), Decimal(value.denominator)
    return f"{above}/{below}" if isinstance(value, Fraction) else f"{above}"


def format_float(x: float) -> str:
    """The shortest digits that read back as x, laid out as Racket does."""
    is_positional = SMALLEST_POSITIONAL <= abs(x) < LARGE
    if x == 0 or (is_positional and not (x / COARSE).is_integer()):
        return repr(x)
    if not math.isfinite(x):
        return f"{x:+}.0"  # +inf.0, -inf.0 or +nan.0
    digits, exponent = _shortest_digits(abs(x))
    sign = "-" if x < 0 else ""
    places = exponent + 1  # before the point
    if is_positional and places <= 0:
        return f"{sign}0.{'0' * -places}{digits}"
    if is_positional or (exponent >= LARGE_EXPONENT and places - len(digits) <= MOST_PADDING):
        return f"{sign}{digits[:places].ljust(places, '0')}.{digits[places:] or 0}"
    mantissa = f"{digits[0]}.{digits[1:]}" if digits[1:] else digits
    return f"{sign}{mantissa}e{exponent:+}"


def _shortest_digits(x: float) -> tuple[str, int]:
    """With the first digit's exponent. Halfway between two, Racket rounds up and repr to even."""

    def digits_of(number: Decimal) -> str:
        return "".join(map(str, number.as_tuple().digits)).rstrip("0")

    shortest = Decimal(repr(x))
    digits, exact = digits_of(shortest), digits_of(Decimal(x))
    if exact == digits + "5":
        above = str(int(digits) + 1)
        if float(f"0.{above}e{shortest.adjusted() + 1}") == x:
            digits = above
    return digits, shortest.adjusted()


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
            return str(form) if isinstance(form, Symbol) else f'"{form}"'
    return format_number(form)


def format_displayed(value: Any) -> str:
    """As `display` prints it: like source text, but with no marks around strings or quoted data."""
    match value:
        case tuple() | list():
            opener = "#(" if isinstance(value, tuple) else "("
            return f"{opener}{' '.join(map(format_displayed, value))})"
        case str():
            return value.displayed if isinstance(value, String) else value
        case bool() | int() | float() | Fraction():
            return format_form(value)
    return "#<void>" if value is None else "#<procedure>" if callable(value) else "#<figure>"
