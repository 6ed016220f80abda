"""What `grade` returns, and the ways in which a part can lose its mark."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from neuralobj.checker.crashes import ending
from neuralobj.checker.quotes import printable
from neuralobj.checker.result import Cause
from neuralobj.programs.process import Finished, OverLimit


class Fault(Exception):
    """Ends the judging of a part. Its text is the reason."""

    status = "fail"

    def __init__(self, reason: str, causes: list[Cause] | None = None) -> None:
        super().__init__(reason)
        self.causes = causes or []


class Misshapen(Fault):
    """Other arguments than the assignment's, or another shape of result."""


class Crashed(Fault):
    status = "crashed"


class Missing(Fault):
    status = "missing"


def crash(finished: Finished) -> Crashed:
    """For a program that has ended without an answer."""
    return Crashed(ending(finished))


@dataclass(frozen=True)
class Part:
    name: str
    status: str = "pass"
    reason: str = ""
    remarks: list[str] = field(default_factory=list)
    causes: list[Cause] = field(default_factory=list)
    fault: Fault | None = field(default=None, repr=False, compare=False)

    def __bool__(self) -> bool:
        return self.status == "pass"

    def as_dict(self) -> dict[str, Any]:
        fields = {name: getattr(self, name) for name in ("name", "status", "reason", "remarks")}
        return {**fields, "causes": [cause.as_dict() for cause in self.causes]}

    def explanation(self) -> list[str]:
        lines = [self.reason] if self.reason else []
        for n, cause in enumerate(self.causes):
            lines += cause.lines(is_first=n == 0)
        return lines + [f"Remark: {remark}" for remark in self.remarks]


@dataclass(frozen=True)
class Grade:
    """True if every part passes. str() gives the marks and the reasons."""

    file: str
    parts: list[Part]

    @property
    def score(self) -> int:
        return sum(map(bool, self.parts))

    @property
    def max_score(self) -> int:
        return len(self.parts)

    def __bool__(self) -> bool:
        return all(self.parts)

    def as_dict(self) -> dict[str, Any]:
        """What `--format json` prints."""
        parts = [part.as_dict() for part in self.parts]
        return {"file": self.file, "score": self.score, "max_score": self.max_score, "parts": parts}

    def __str__(self) -> str:
        lines = [f"{printable(self.file)}: {self.score} of {self.max_score}"]
        status_width = max(len(part.status) for part in self.parts)
        name_width = max(len(part.name) for part in self.parts)
        for before, part in zip([None, *self.parts], self.parts):
            is_repeated = before is not None and before.explanation() == part.explanation()
            explanation = ["The same."] if is_repeated and part.reason else part.explanation()
            start = f"  {part.status:{status_width}}  {part.name:{name_width}}  "
            for n, line in enumerate(explanation or [""]):
                lines.append(((" " * len(start) if n else start) + line).rstrip())
        return "\n".join(lines)

    __repr__ = __str__


def judged(name: str, judge: Callable[[], list[str] | None]) -> Part:
    """The part, by a judge that returns its remarks or raises a Fault."""
    try:
        return Part(name, remarks=list(map(printable, judge() or [])))
    except OverLimit as limit:
        return Part(name, "timed-out", str(limit))
    except Fault as fault:
        return Part(name, fault.status, printable(str(fault)), causes=fault.causes, fault=fault)
