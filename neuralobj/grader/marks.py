"""What `grade` returns, and the ways in which a part can lose its mark."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from neuralobj.checker.result import Cause
from neuralobj.data.tabular import lined_up
from neuralobj.errors import one_line
from neuralobj.programs.process import OverLimit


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


class Review(Fault):
    """What it printed cannot decide, so the teacher must."""

    status = "review"


@dataclass(frozen=True)
class Part:
    name: str
    status: str = "pass"
    reason: str = ""
    remarks: list[str] = field(default_factory=list)
    causes: list[Cause] = field(default_factory=list)
    points: float = 1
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
    student: str | None = None  # in a class
    student_id: str = ""  # as the download gives it
    not_graded: str = ""  # the reason, if there is no score
    unread: str = ""  # the reason, if it scores 0 for having no program to run
    defined: frozenset[str] = frozenset()  # those that it has of the assignments' functions
    loaded: frozenset[Path] = frozenset()  # the other files that it loads

    @property
    def score(self) -> float | None:
        return None if self.not_graded else _total([part for part in self.parts if part])

    @property
    def max_score(self) -> float | None:
        return None if self.not_graded else _total(self.parts)

    @property
    def needs_review(self) -> bool:
        return any(part.status == Review.status for part in self.parts)

    @property
    def summary(self) -> str:
        doubt = ", to review" if self.needs_review else ""
        return "not graded" if self.not_graded else f"{self.score} of {self.max_score}{doubt}"

    def __bool__(self) -> bool:
        return all(self.parts) and not self.not_graded

    def weighed(self, points: Mapping[str, float]) -> "Grade":
        parts = [replace(part, points=points.get(part.name, 1)) for part in self.parts]
        return replace(self, parts=[part for part in parts if part.points])

    def as_dict(self) -> dict[str, Any]:
        """What `--format json` prints."""
        names = ["file", "score", "max_score"]
        if self.student is not None:
            names = ["student", "student_id", *names, "not_graded"]
        fields = {name: getattr(self, name) for name in names}
        return {**fields, "parts": [part.as_dict() for part in self.parts]}

    def __str__(self) -> str:
        title = ", ".join(filter(None, [self.student, self.file]))
        is_weighed = any(part.points != 1 for part in self.parts)
        rows, above = [], None
        for part in self.parts:
            name = f"{part.name} ({part.points})" if is_weighed else part.name
            lines = part.explanation() or [""]
            first, *others = ["The same."] if part.reason and lines == above else lines
            rows += [["", part.status, name, first], *(["", "", "", line] for line in others)]
            above = lines
        body = "\n".join(lined_up(rows or [["", self.not_graded]]))
        return f"{one_line(title)}: {self.summary}\n{body}".rstrip()

    __repr__ = __str__


def _total(parts: list[Part]) -> float:
    total = round(sum(part.points for part in parts), 9)  # so that 0.1 and 0.2 make 0.3
    return int(total) if total == int(total) else total


def judged(name: str, judge: Callable[..., list[str] | None], *arguments: Any) -> Part:
    """The part, by a judge that returns its remarks or raises a Fault."""
    try:
        return Part(name, remarks=list(map(one_line, judge(*arguments) or [])))
    except OverLimit as limit:
        return Part(name, "timed-out", str(limit))
    except Fault as fault:
        return Part(name, fault.status, one_line(str(fault)), causes=fault.causes, fault=fault)
