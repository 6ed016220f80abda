"""Run solutions or a port, and say which part of each is wrong."""

import os
from argparse import ArgumentParser, ArgumentTypeError, Namespace

from neuralobj.cli import console
from neuralobj.data.text_files import check_writable, write_text
from neuralobj.errors import InputError, one_line


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("paths", metavar="PATH", nargs="*", help="a solution, or a class as a folder or a zip")
    add("--with", dest="with_file", metavar="FILE", help="load this first, such as a template")
    add("--run", metavar="COMMAND", help="a port in any language, which follows the protocol")
    add("--net", choices=["single", "two"], help="with --run: grade this net alone")
    add("--points", type=_points, default={}, metavar="PART=N,...", help="0 leaves a part out")
    add("--strict", action="store_true", help="demand the Scheme assignment's published numbers")
    add("--timeout", type=float, default=10.0, metavar="S", help="for each part (default: 10)")
    add("--format", choices=["text", "json", "csv", "gradescope"], default="text")
    add("--output", metavar="FILE", help="write the results to this file")
    add("--feedback", metavar="FOLDER", help="write a text file for each student here")


def _points(text: str) -> dict[str, float]:
    points: dict[str, float] = {}
    for item in text.replace(",", " ").split():
        name, _, number = item.partition("=")
        try:
            points[name.lower().replace("_", "-")] = (int if number.isdigit() else float)(number)
        except ValueError:
            raise ArgumentTypeError(f"{item!r} is not PART=N, as in net-build=3") from None
    return points


def main(arguments: Namespace) -> int:
    from neuralobj.grader import gradebook, grading, reports
    from neuralobj.grader.languages import is_source

    if arguments.output:
        check_writable(arguments.output)
    names = "with_file", "run", "net", "timeout", "points", "strict"
    given = {name: getattr(arguments, name) for name in names}
    options = grading.Options(bool(arguments.paths), **given)
    own = list(filter(None, [arguments.with_file, arguments.feedback, arguments.output]))
    paths = console.expand_wildcards(arguments.paths)
    grades = gradebook.grade_all(paths, options, own) if paths else [grading.grade(**given)]
    is_gradescope = arguments.format == "gradescope"
    count = sum(bool(grade.student) or is_source(grade.file) for grade in grades)
    if is_gradescope and count > 1:
        raise InputError(f"Gradescope's format is for one student, and there are {count}")

    unread = [grade.unread for grade in grades if grade.unread and not grade.student]
    for grade in grades:
        name = one_line(grade.student or grade.file)
        if grade.not_graded:
            console.complain(f"not graded: {name}: {grade.not_graded}")
        if grade.needs_review:
            console.complain(f"to review: {name}, whose score leaves out the parts in doubt")
    for reason in unread:
        console.complain(one_line(reason))
    status = console.SUCCESS if all(grades) else console.FAILURE
    if unread or any(grade.not_graded for grade in grades):
        status = console.BAD_INPUT

    # A student has a row even without a score. A stray file has none.
    grades = [g for g in grades if not g.not_graded or (g.student and not is_gradescope)]
    if not grades or (unread and len(grades) == 1 and arguments.format == "text"):
        return status
    text = reports.FORMATS[arguments.format](grades)
    if arguments.output:
        for_excel = arguments.format == "csv" and not text.isascii()
        write_text(arguments.output, "\ufeff" + text if for_excel else text)
    else:
        console.print_result(text, arguments.format)
    if arguments.feedback:
        os.makedirs(arguments.feedback, exist_ok=True)
        reports.write_feedback(grades, arguments.feedback)
    return status
