"""Finds the errors that net-build prints, each with what its label calls it."""

import re
from itertools import groupby
from typing import NamedTuple

SINGLE_ROUNDING = 1e-6
_ERROR = re.compile(r"(\d?\.\d\d+|\d\.?\d?(?=[edfsl]-))(?:[edfsl]([-+]?\d{1,3}))?", re.IGNORECASE)
_LABEL = re.compile(
    r"""(?<![a-z]) (?: (?P<worst> worst | max(?:imum)? | largest | highest | biggest)
                     | (?P<mean> mean | average | avg | ave) ) (?![a-z] | [-_ ]?(?:iter|epoch))""",
    re.IGNORECASE | re.VERBOSE,
)


class PrintedError(NamedTuple):
    value: float
    rounding: float
    label: str  # "worst", "mean", or empty

    def shows(self, error: float, slack: float = 0.0) -> bool:
        return abs(self.value - error) <= self.rounding + SINGLE_ROUNDING + slack


def errors_in(text: str) -> list[PrintedError]:
    """A line's labels, or else a heading's, go with its numbers in order if they are as many."""
    errors: list[PrintedError] = []
    heading: list[str] = []
    for line in text.split("\n"):
        labels = [name or "" for name, _ in groupby(m.lastgroup for m in _LABEL.finditer(line))]
        numbers = _ERROR.findall(line)
        if not numbers:
            heading = labels or heading
            continue
        labels = labels or heading
        heading = heading if len(heading) > 1 else []  # that of a table holds for all its rows
        if len(labels) != len(numbers):
            labels = [""] * len(numbers)
        for (digits, exponent), label in zip(numbers, labels):
            power, decimals = int(exponent or 0), len(digits.partition(".")[2])
            value, rounding = float(f"{digits}e{power}"), float(f"5e{power - decimals - 1}")
            errors.append(PrintedError(value, rounding, label))
    return errors
