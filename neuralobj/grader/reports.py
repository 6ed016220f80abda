"""The results of `neuralobj grade`: as text, JSON, CSV or Gradescope's file, and as feedback."""

import json
import os

from neuralobj.data.tabular import csv_text, lined_up
from neuralobj.data.text_files import write_text
from neuralobj.errors import InputError, one_line
from neuralobj.grader.archives import safe_name
from neuralobj.grader.marks import Grade

FEEDBACK = "Feedback for "  # how each such file starts
HOW_TO_READ = """Each part of the assignment is listed. One that did not pass shows the first case
that went wrong, so start there. A remark costs nothing."""


def _statuses(grades: list[Grade]) -> dict[str, list[str]]:
    """A column for each part."""
    each = [{part.name: part.status for part in grade.parts} for grade in grades]
    names = dict.fromkeys(name for statuses in each for name in statuses)
    return {name: [statuses.get(name, "") for statuses in each] for name in names}


def as_text(grades: list[Grade]) -> str:
    names = [one_line(grade.student or grade.file) for grade in grades]
    columns = {"student" if grades[0].student else "file": names}
    columns |= {"score": [grade.summary for grade in grades], **_statuses(grades)}
    overview = "\n".join(lined_up([list(columns), *zip(*columns.values())]))
    return "\n\n".join([*map(str, grades), overview] if grades[1:] else map(str, grades)) + "\n"


def as_json(grades: list[Grade]) -> str:
    return json.dumps([grade.as_dict() for grade in grades], indent=2) + "\n"


def _reasons(grade: Grade) -> str:
    """The lost parts' first, and then the remarks on the others."""
    parts = [part for part in sorted(grade.parts, key=bool) if part.explanation()]
    reasons = " ".join(f"{part.name}: {' '.join(part.explanation())}" for part in parts)
    return f"not graded: {grade.not_graded}" if grade.not_graded else reasons


def as_csv(grades: list[Grade]) -> str:
    fields = ["student", "student_id"] if any(grade.student for grade in grades) else []
    fields += ["file", "score", "max_score"]
    columns = {field: [getattr(grade, field) for grade in grades] for field in fields}
    columns |= {**_statuses(grades), "reasons": list(map(_reasons, grades))}
    rows = zip(*columns.values())
    return csv_text([columns, *(["" if x is None else x for x in row] for row in rows)])


def as_gradescope(grades: list[Grade]) -> str:
    (grade,) = grades
    tests = [
        {
            "name": part.name,
            "score": part.points if part else 0,
            "max_score": part.points,
            "status": "passed" if part else "failed",
            "output": "\n".join(part.explanation()),
            "output_format": "text",
        }
        for part in grade.parts
    ]
    return json.dumps({"score": grade.score, "tests": tests}, indent=2) + "\n"


FORMATS = {"text": as_text, "json": as_json, "csv": as_csv, "gradescope": as_gradescope}


def write_feedback(grades: list[Grade], folder: str) -> None:
    """A text file for each grade. It replaces earlier feedback, and nothing else."""
    texts: dict[str, tuple[str, str]] = {}
    for grade in grades:
        stem = safe_name(grade.student or os.path.basename(grade.file))
        while stem.casefold() in texts:
            stem += "_"
        text = f"{FEEDBACK}{grade}\n\n{HOW_TO_READ}\n" if grade.parts else f"{FEEDBACK}{grade}\n"
        texts[stem.casefold()] = os.path.join(folder, f"{stem}.txt"), text
    for path, _ in texts.values():
        if os.path.isfile(path):
            with open(path, "rb") as earlier:
                if earlier.read(len(FEEDBACK)) != FEEDBACK.encode():
                    raise InputError(f"{path} is not feedback, so none is written in that folder")
    for path, text in texts.values():
        write_text(path, text)
