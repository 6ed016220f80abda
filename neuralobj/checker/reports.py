"""The results of `check` and of `test`, as text, JSON, CSV or JUnit's XML."""

import json
from collections import Counter
from dataclasses import dataclass, replace

from neuralobj.checker.result import Difference, Result
from neuralobj.data.tabular import csv_text, lined_up
from neuralobj.errors import one_line, visible


def _causes(result: Result) -> str:
    return " or ".join(" + ".join(cause.ids) for cause in result.causes)


def as_text(results: list[Result]) -> str:
    parts = list(map(str, results))
    if len(results) > 1:  # the notes are about the session, so each is given once
        parts = [str(replace(result, notes=[])) for result in results]
        parts += dict.fromkeys(note for result in results for note in result.notes)
        rows = [(result.file, result.verdict, _causes(result)) for result in results]
        counts = Counter(result.verdict for result in results).most_common()
        parts.append("\n".join(lined_up([("file", "verdict", "causes"), *rows])))
        parts.append(", ".join(f"{count} {verdict}" for verdict, count in counts))
    return "\n\n".join(parts) + "\n"


def as_json(results: list[Result], with_status: bool = False) -> str:
    objects = [({"status": r.status} if with_status else {}) | r.as_dict() for r in results]
    return json.dumps(objects, indent=2) + "\n"


def as_csv(results: list[Result]) -> str:
    header = ["file", "verdict", "causes", "reason", *Difference._fields, "explanation"]
    rows: list[list[object]] = [[*header]]
    for each in results:
        explanation = " Or: ".join(cause.explanation for cause in each.causes)
        reason, first = each.as_dict()["reason"], each.first_difference or [""] * 4
        rows.append([each.file, each.verdict, _causes(each), reason, *first, explanation])
    return csv_text(rows)


def as_junit(results: list[Result]) -> str:
    """In ASCII, with no declaration, so that it stays valid if a shell recodes it as UTF-16."""
    from xml.etree import ElementTree as xml

    counts = Counter(result.status for result in results)
    suite = xml.Element("testsuite", name="neuralobj", tests=str(len(results)))
    suite.attrib |= {"failures": str(counts["fail"]), "skipped": str(counts["skip"])}
    for result in results:
        case = xml.SubElement(suite, "testcase", classname="neuralobj", name=one_line(result.file))
        if tag := {"fail": "failure", "skip": "skipped"}.get(result.status):
            detail = xml.SubElement(case, tag, message=one_line(result.reason))
            detail.text = visible(str(result))
    xml.indent(suite)
    return str(xml.tostring(suite), "ascii") + "\n"


def outcome(result: Result) -> str:
    """For one session of a suite: a line, and the explanation if it has failed."""
    if result.status == "fail":
        return f"FAIL  {result}\n"
    return f"{result.status}  {result.file}: {result.verdict if result else result.reason}\n"


def summary(results: list[Result]) -> str:
    counts = Counter(result.status for result in results)
    return f"{counts['pass']} passed, {counts['fail']} failed, {counts['skip']} skipped"


@dataclass
class SuiteResult:
    """True if some session was played, and all that were pass. str() explains the others."""

    results: list[Result]

    def __bool__(self) -> bool:
        return {result.status for result in self.results} - {"skip"} == {"pass"}

    def __repr__(self) -> str:
        failures = [outcome(result) for result in self.results if result.status == "fail"]
        return "".join(failures) + summary(self.results)
