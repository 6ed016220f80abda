"""Say whether, and why, other programs' output differs."""

import sys
from argparse import ArgumentParser, Namespace

from neuralobj.cli import console
from neuralobj.cli.run import SESSION_HELP
from neuralobj.data.text_files import read_stream, read_text
from neuralobj.errors import InputError, errors_at
from neuralobj.extras.progress import progress


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("session", metavar="SESSION", help=SESSION_HELP)
    add("outputs", metavar="OUTPUT", nargs="+", help="a file, or - for standard input")
    add("--strict", action="store_true", help="pass identical output only, and show a diff")
    add("--tolerance", type=float, metavar="X", help="numbers agree if they are this close")
    add("--format", choices=["text", "json", "csv"], default="text")


def main(arguments: Namespace) -> int:
    from dataclasses import replace

    from neuralobj.checker.reports import as_csv, as_json, as_text
    from neuralobj.checker.result import Result
    from neuralobj.checker.verdict import checker_for

    checker = checker_for(arguments.session, arguments.tolerance, arguments.strict)
    files = console.expand_wildcards(arguments.outputs)
    results, complaints = [], []
    with progress("Checking", len(files)) as advance:
        for file in files:
            try:
                with errors_at(file):
                    text = read_stream(sys.stdin.buffer) if file == "-" else read_text(file)
                    results.append(replace(checker.check(text), file=file))
            except (InputError, OSError) as error:
                complaints.append(console.describe(error))
                results.append(Result("unreadable", complaints[-1], file=file))
            advance(1)
    for complaint in complaints:
        console.complain(complaint)
    if results[1:] or not complaints or arguments.format != "text":
        write = {"text": as_text, "json": as_json, "csv": as_csv}[arguments.format]
        console.print_result(write(results), arguments.format)
    if complaints:
        return console.BAD_INPUT
    return console.SUCCESS if all(results) else console.FAILURE
