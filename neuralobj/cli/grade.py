"""Run solutions or a port, and say which part of each is wrong."""

from argparse import ArgumentParser, Namespace
from threading import Event

from neuralobj.cli import console
from neuralobj.data.text_files import read_text
from neuralobj.errors import InputError, errors_at


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("programs", metavar="PROGRAM", nargs="*", help="a solution in Lisp, Scheme or Python")
    add("--with", dest="with_file", metavar="FILE", help="load this first, such as a template")
    add("--run", metavar="COMMAND", help="a port in any language, which follows the protocol")
    add("--net", choices=["single", "two"], help="with --run: grade this net alone")
    add("--timeout", type=float, default=10.0, metavar="S", help="for each part (default: 10)")
    add("--format", choices=["text", "json", "csv", "gradescope"], default="text")


def main(options: Namespace) -> int:
    from neuralobj.checker.quotes import printable
    from neuralobj.grader import grading
    from neuralobj.grader.marks import Grade
    from neuralobj.grader.reports import FORMATS

    with_file, timeout = options.with_file, options.timeout
    grading.check_request(bool(options.programs), with_file, options.run, options.net, timeout)
    if with_file:
        with errors_at(with_file):
            read_text(with_file)  # so that a bad one is reported once
    complaints = []

    def grade_one(path: str, stop: Event) -> Grade:
        try:
            return grading.grade_solution(path, with_file, timeout, stop)
        except (InputError, OSError) as error:
            complaints.append(printable(console.describe(error)))
            return grading.all_lost(path, "missing", printable(console.describe(error)))

    if options.run is None:
        grades = grading.side_by_side(grade_one, console.expand_wildcards(options.programs))
    else:
        grades = [grading.grade(run=options.run, net=options.net, timeout=timeout)]
    return console.finish(grades, complaints, FORMATS[options.format], options.format)
