"""What `check` returns, and `test` for each session."""

from dataclasses import dataclass, field
from typing import Any, NamedTuple

from neuralobj.checker.port import Mistakes


class Difference(NamedTuple):
    what: str
    expected: str
    found: str
    line: int


@dataclass(frozen=True)
class Cause:
    ids: list[str]
    description: str  # of the port
    fix: str
    mistakes: Mistakes = field(default=(), repr=False, compare=False)

    @property
    def explanation(self) -> str:
        return f"{self.description} Fix: {self.fix}"

    def as_dict(self) -> dict[str, Any]:
        return {"ids": self.ids, "explanation": self.explanation}

    def lines(self, is_first: bool) -> list[str]:
        title = f"{'Likely cause' if is_first else 'Or'} [{' + '.join(self.ids)}]:"
        return [title, f"  {self.description}", f"  Fix: {self.fix}"]


@dataclass
class Result:
    """True if the output passes. str() gives the whole explanation."""

    verdict: str  # identical, equivalent, inconclusive, different, unreadable or skipped
    reason: str
    first_difference: Difference | None = None
    causes: list[Cause] = field(default_factory=list)  # alternatives
    place: str = ""  # of the first difference within its message, with no word of the session
    notes: list[str] = field(default_factory=list)
    diff: list[str] = field(default_factory=list)
    file: str = "output"
    strict: bool = False

    def __bool__(self) -> bool:
        return self.verdict == "identical" or (self.verdict == "equivalent" and not self.strict)

    @property
    def status(self) -> str:
        return "pass" if self else "skip" if self.verdict == "skipped" else "fail"

    def as_dict(self) -> dict[str, Any]:
        return {
            "file": self.file,
            "verdict": self.verdict,
            "reason": " ".join([self.reason, *self.notes]),
            "first_difference": self.first_difference and self.first_difference._asdict(),
            "causes": [cause.as_dict() for cause in self.causes],
        } | ({"diff": "\n".join(self.diff)} if self.diff else {})

    def __str__(self) -> str:
        lines = [f"{self.file}: {self.verdict}", self.reason]
        if self.first_difference:
            what, expected, found, line = self.first_difference
            lines += [f"The first is on line {line}: {what}."]
            lines += [f"  expected {expected}", f"  found    {found}"]
        for n, cause in enumerate(self.causes):
            lines += cause.lines(is_first=n == 0)
        return "\n".join(["\n  ".join(lines + self.notes), *self.diff])

    __repr__ = __str__
