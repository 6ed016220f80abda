"""Test neuralobj or a port against sessions and their golden transcripts."""

import sys
from argparse import ArgumentParser, Namespace

from neuralobj.cli import console


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("paths", metavar="SESSION|FOLDER", nargs="*", help="by default, the built-in suite")
    port = "a port that follows the protocol, or prints the transcript of the session at {}"
    add("--run", metavar="COMMAND", help=port)
    skipped = "sessions by name, or by what they need: two, seed, trace, exact"
    add("--skip", metavar="WHAT,...", action="append", default=[], help=skipped)
    add("--strict", action="store_true", help="pass identical output only, and show a diff")
    add("--update", action="store_true", help="write each golden from neuralobj")
    add("--list", action="store_true", help="show the sessions, and what each needs")
    add("--timeout", type=float, default=10.0, metavar="S", help="for a session (default: 10)")
    add("--format", choices=["text", "json", "junit"], default="text")


def main(arguments: Namespace) -> int:
    from neuralobj.checker import reports
    from neuralobj.checker.suite import Suite
    from neuralobj.data.tabular import lined_up

    paths = console.expand_wildcards(arguments.paths)
    suite = Suite(paths, arguments.run, arguments.skip, arguments.strict, arguments.timeout)
    if arguments.list:
        rows = [(name, ",".join(needs), title) for name, needs, title, _ in suite.listing()]
        console.print_result("\n".join(lined_up(rows)) + "\n", "text")
        return console.SUCCESS
    if arguments.update:
        for golden, has_changed in suite.update():
            console.print_result(f"{'wrote' if has_changed else 'kept '}  {golden}\n", "text")
        return console.SUCCESS

    results = []
    for result in suite.results():
        results.append(result)
        if arguments.format == "text":
            console.print_result(reports.outcome(result), "text")
            sys.stdout.flush()
    if arguments.format == "text":
        print(reports.summary(results))
    elif arguments.format == "json":
        print(reports.as_json(results, with_status=True), end="")
    else:
        print(reports.as_junit(results), end="")
    if is_empty := all(result.status == "skip" for result in results):
        console.complain("every session was skipped, so there was nothing to test")
    if is_empty or any(result.verdict == "unreadable" for result in results):
        return console.BAD_INPUT
    return console.SUCCESS if reports.SuiteResult(results) else console.FAILURE
