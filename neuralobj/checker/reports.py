"""The results of `neuralobj check` as text, JSON or CSV."""

import json
from collections import Counter
from dataclasses import replace

from neuralobj.checker.result import Difference, Result
from neuralobj.data.spreadsheet import csv_text


def _causes(result: Result) -> str:
    return " or ".join(" + ".join(cause.ids) for cause in result.causes)


def as_text(results: list[Result]) -> str:
    parts = list(map(str, results))
    if len(results) > 1:  # the notes are about the session, so each is given once
        parts = [str(replace(result, notes=[])) for result in results]
        parts += dict.fromkeys(note for result in results for note in result.notes)
        width = max(len("file"), *(len(result.file) for result in results))
        rows = [("file", "verdict", "causes"), *((r.file, r.verdict, _causes(r)) for r in results)]
        counts = Counter(result.verdict for result in results).most_common()
        parts.append("\n".join(f"{a:{width}}  {b:12}  {c}".rstrip() for a, b, c in rows))
        parts.append(", ".join(f"{count} {verdict}" for verdict, count in counts))
    return "\n\n".join(parts) + "\n"


def as_json(results: list[Result]) -> str:
    objects = [
        {
            "file": result.file,
            "verdict": result.verdict,
            "reason": " ".join([result.reason, *result.notes]),
            "first_difference": result.first_difference and result.first_difference._asdict(),
            "causes": [cause._asdict() for cause in result.causes],
        }
        for result in results
    ]
    return json.dumps(objects, indent=2) + "\n"


def as_csv(results: list[Result]) -> str:
    rows: list[list[object]] = [
        ["file", "verdict", "causes", "reason", *Difference._fields, "explanation"]
    ]
    for result in results:
        explanation = " Or: ".join(cause.explanation for cause in result.causes)
        reason = " ".join([result.reason, *result.notes])
        difference = result.first_difference or [""] * len(Difference._fields)
        rows.append(
            [result.file, result.verdict, _causes(result), reason, *difference, explanation]
        )
    return csv_text(rows)


FORMATS = {"text": as_text, "json": as_json, "csv": as_csv}
