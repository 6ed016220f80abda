"""The results of `check` and of `test`, as text, JSON, CSV or JUnit's XML."""

import json
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from neuralobj.checker.quotes import printable
from neuralobj.checker.result import Difference, Result
from neuralobj.data.spreadsheet import csv_text


def table(rows: Sequence[Sequence[str]]) -> str:
    widths = [max(map(len, column)) for column in zip(*rows)]
    return "\n".join("  ".join(map(str.ljust, row, widths)).rstrip() for row in rows)


def _causes(result: Result) -> str:
    return " or ".join(" + ".join(cause.ids) for cause in result.causes)


def as_text(results: list[Result]) -> str:
    parts = list(map(str, results))
    if len(results) > 1:  # the notes are about the session, so each is given once
        parts = [str(replace(result, notes=[])) for result in results]
        parts += dict.fromkeys(note for result in results for note in result.notes)
        rows = [(result.file, result.verdict, _causes(result)) for result in results]
        counts = Counter(result.verdict for result in results).most_common()
        parts.append(table([("file", "verdict", "causes"), *rows]))
        parts.append(", ".join(f"{count} {verdict}" for verdict, count in counts))
    return "\n\n".join(parts) + "\n"


def as_json(results: list[Result]) -> str:
    return json.dumps([result.as_dict() for result in results], indent=2) + "\n"


def as_csv(results: list[Result]) -> str:
    rows: list[list[object]] = [
        ["file", "verdict", "causes", "reason", *Difference._fields, "explanation"]
    ]
    for result in results:
        explanation = " Or: ".join(cause.explanation for cause in result.causes)
        reason = result.as_dict()["reason"]
        difference = result.first_difference or [""] * len(Difference._fields)
        rows.append(
            [result.file, result.verdict, _causes(result), reason, *difference, explanation]
        )
    return csv_text(rows)


FORMATS = {"text": as_text, "json": as_json, "csv": as_csv}


def _status(result: Result) -> str:
    return "pass" if result else "skip" if result.verdict == "skipped" else "fail"


def outcome(result: Result) -> str:
    """For one session of a suite: a line, and the explanation if it has failed."""
    if _status(result) == "fail":
        return f"FAIL  {result}"
    return f"{_status(result)}  {result.file}: {result.verdict if result else result.reason}"


class SuiteResult:
    """True if every session that was played passes. str() explains the others."""

    def __init__(self, results: list[Result]) -> None:
        self.results = results
        self.counts = Counter(map(_status, results))
        self.is_empty = self.counts["skip"] == len(results)

    def __bool__(self) -> bool:
        return not (self.counts["fail"] or self.is_empty)

    def __repr__(self) -> str:
        failures = [outcome(result) for result in self.results if _status(result) == "fail"]
        return "\n".join([*failures, self.summary()])

    def summary(self) -> str:
        passed, failed, skipped = (self.counts[status] for status in ("pass", "fail", "skip"))
        return f"{passed} passed, {failed} failed, {skipped} skipped"

    def as_json(self) -> str:
        objects = [{"status": _status(result), **result.as_dict()} for result in self.results]
        return json.dumps(objects, indent=2)

    def as_junit(self) -> str:
        """With no declaration and in ASCII, so that it survives a shell's recoding."""
        from xml.etree import ElementTree as xml

        totals = len(self.results), self.counts["fail"], self.counts["skip"]
        attributes = dict(zip(("tests", "failures", "skipped"), map(str, totals)))
        suite = xml.Element("testsuite", attributes, name="neuralobj")
        for result in self.results:
            case = xml.SubElement(suite, "testcase", classname="neuralobj")
            case.set("name", printable(result.file))
            if not result:
                tag = "skipped" if _status(result) == "skip" else "failure"
                detail = xml.SubElement(case, tag, message=printable(result.reason))
                detail.text = "".join(
                    c if c.isprintable() or c == "\n" else "?" for c in str(result)
                )
        xml.indent(suite)
        return str(xml.tostring(suite), "ascii")
