"""What `check` returns."""

import re
from dataclasses import dataclass, field
from typing import NamedTuple


class Difference(NamedTuple):
    what: str
    expected: str
    found: str
    line: int


class Cause(NamedTuple):
    ids: list[str]
    explanation: str

    def lines(self, is_first: bool) -> list[str]:
        title = f"{'Likely cause' if is_first else 'Or'} [{' + '.join(self.ids)}]:"
        return [title, *("  " + part for part in re.split(r" (?=Fix: )", self.explanation))]


@dataclass(frozen=True)
class Result:
    """True if the output passes. str() gives the whole explanation."""

    verdict: str  # identical, equivalent, inconclusive, different, or for a file unreadable
    reason: str
    first_difference: Difference | None = None
    causes: list[Cause] = field(default_factory=list)  # alternatives
    notes: list[str] = field(default_factory=list)
    file: str = "output"
    strict: bool = False

    def __bool__(self) -> bool:
        return self.verdict == "identical" or (self.verdict == "equivalent" and not self.strict)

    def __str__(self) -> str:
        lines = [f"{self.file}: {self.verdict}", self.reason]
        if self.first_difference:
            what, expected, found, line = self.first_difference
            lines += [f"The first is on line {line}: {what}."]
            lines += [f"  expected {expected}", f"  found    {found}"]
        for n, cause in enumerate(self.causes):
            lines += cause.lines(is_first=n == 0)
        return "\n  ".join(lines + self.notes)

    __repr__ = __str__
