"""Run solutions or a port, and say which part of each is wrong."""

import os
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


def main(arguments: Namespace) -> int:
    from neuralobj.checker.quotes import printable
    from neuralobj.grader import grading
    from neuralobj.grader.languages import SetupError, language_of
    from neuralobj.grader.marks import Grade
    from neuralobj.grader.reports import FORMATS

    with_file, timeout = arguments.with_file, arguments.timeout
    grading.check_request(
        bool(arguments.programs), with_file, arguments.run, arguments.net, timeout
    )
    if with_file:
        with errors_at(with_file):
            read_text(with_file)  # so that a bad one is reported once
    write = FORMATS[arguments.format]
    if arguments.run is not None:
        port = grading.grade(run=arguments.run, net=arguments.net, timeout=timeout)
        return console.finish([port], [], write, arguments.format)

    paths, unreadable, strays, setup_faults = [], [], [], []
    for path in console.expand_wildcards(arguments.programs):
        try:
            language_of(path)
            paths.append(path)
        except InputError as error:
            strays.append(f"{path}: {error}")

    def grade_one(path: str, stop: Event) -> Grade | None:
        try:
            return grading.grade_solution(path, with_file, timeout, stop)
        except (InputError, OSError) as error:
            reason = printable(console.describe(error))
            is_absent = isinstance(error, FileNotFoundError) and not os.path.exists(path)
            if isinstance(error, SetupError | OSError) and not is_absent:
                setup_faults.append(reason)
                return None
            unreadable.append(reason)
            return grading.all_lost(path, "missing", reason)

    grades = [grade for grade in grading.side_by_side(grade_one, paths) if grade is not None]
    left_out = sorted(strays + setup_faults)
    for reason in left_out:
        console.complain(f"not graded: {printable(reason)}")
    # Gradescope's one score is for all the files together.
    if not grades or (setup_faults and arguments.format == "gradescope"):
        return console.BAD_INPUT
    status = console.finish(grades, unreadable, write, arguments.format)
    return console.BAD_INPUT if left_out else status
