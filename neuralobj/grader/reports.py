"""The results of `neuralobj grade` as text, JSON, CSV, or Gradescope's results.json."""

import json

from neuralobj.checker.quotes import printable
from neuralobj.data.spreadsheet import csv_text
from neuralobj.grader.marks import Grade


def _table(grades: list[Grade]) -> list[list[object]]:
    """Programs against parts."""
    names = list(dict.fromkeys(part.name for grade in grades for part in grade.parts))
    rows: list[list[object]] = [["file", "score", "max_score", *names]]
    for grade in grades:
        statuses = {part.name: part.status for part in grade.parts}
        rows.append(
            [grade.file, grade.score, grade.max_score, *(statuses.get(n, "") for n in names)]
        )
    return rows


def as_text(grades: list[Grade]) -> str:
    parts = list(map(str, grades))
    if len(grades) > 1:
        rows = [
            [printable(str(file)), f"{a} of {b}", *map(str, rest)]
            for file, a, b, *rest in _table(grades)
        ]
        rows[0][1] = "score"
        widths = [max(map(len, column)) for column in zip(*rows)]
        parts.append("\n".join("  ".join(map(str.ljust, row, widths)).rstrip() for row in rows))
    return "\n\n".join(parts) + "\n"


def as_json(grades: list[Grade]) -> str:
    return json.dumps([grade.as_dict() for grade in grades], indent=2) + "\n"


def _reasons(grade: Grade) -> str:
    """The lost parts' first, and then the remarks on the others."""
    parts = [part for part in sorted(grade.parts, key=bool) if part.explanation()]
    return " ".join(f"{part.name}: {' '.join(part.explanation())}" for part in parts)


def as_csv(grades: list[Grade]) -> str:
    reasons = list(map(_reasons, grades))
    return csv_text([*row, reason] for row, reason in zip(_table(grades), ["reasons", *reasons]))


def as_gradescope(grades: list[Grade]) -> str:
    tests = [
        {
            "name": f"{grade.file}: {part.name}" if len(grades) > 1 else part.name,
            "score": 1 if part else 0,
            "max_score": 1,
            "status": "passed" if part else "failed",
            "output": "\n".join(part.explanation()),
            "output_format": "text",
        }
        for grade in grades
        for part in grade.parts
    ]
    return json.dumps({"score": sum(g.score for g in grades), "tests": tests}, indent=2) + "\n"


FORMATS = {"text": as_text, "json": as_json, "csv": as_csv, "gradescope": as_gradescope}
