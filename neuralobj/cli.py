"""The command line. Each command imports what it needs, so that `run` starts quickly."""

import io
import os
import sys
import warnings
from types import SimpleNamespace
from typing import Any

from neuralobj import __version__
from neuralobj.errors import InputError, at
from neuralobj.files import read_stream, read_text
from neuralobj.messages import MESSAGES
from neuralobj.transcript.session import BUILT_IN, play, read_session

SUCCESS, FAILURE, BAD_INPUT = 0, 1, 2
INTERRUPTED, BROKEN_PIPE = 130, 141  # as a shell reports these signals


def run(options: Any) -> int:
    steps = list(play(read_session(options.session)))
    return SUCCESS if all(step.message in MESSAGES for step in steps) else FAILURE


def check(options: Any) -> int:
    from neuralobj.progress import progress
    from neuralobj.transcript.checking import Checker, Result
    from neuralobj.transcript.reports import FORMATS

    checker = Checker(read_session(options.session), options.tolerance, options.strict)
    results, complaints = [], []
    with progress("Checking", len(options.outputs)) as advance:
        for file in options.outputs:
            try:
                with at(file):
                    text = read_stream(sys.stdin.buffer) if file == "-" else read_text(file)
                    results.append(checker.check(text, file))
            except (InputError, OSError) as error:
                complaints.append(_describe(error))
                results.append(Result(file, "unreadable", complaints[-1]))
            advance(1)
    for complaint in complaints:
        _complain(complaint)
    if len(results) > 1 or not complaints or options.format != "text":
        print(FORMATS[options.format](results), end="")
    return BAD_INPUT if complaints else SUCCESS if all(results) else FAILURE


def evaluate(options: Any) -> int:
    import json

    from neuralobj.study import evaluation, plots

    if options.plot:
        plots.check_picture_path(options.plot)  # before the long work, not after it
    names = "target", "task", "k", "runs", "hidden", "seed", "plain"
    result = evaluation.evaluate(options.data, **{name: getattr(options, name) for name in names})
    print(json.dumps(result.as_dict(), indent=2) if options.format == "json" else result)
    if options.plot:
        result.plot().savefig(options.plot)
    return SUCCESS


def _options(arguments: list[str]) -> Any:
    if len(arguments) == 2 and arguments[0] == "run" and not arguments[1].startswith("-"):
        return SimpleNamespace(command=run, session=arguments[1])  # argparse is slow to load
    import argparse

    parser = argparse.ArgumentParser(
        prog="neuralobj", description="Two classic neural networks, true to the last digit."
    )
    parser.add_argument("--version", action="version", version=f"neuralobj {__version__}")
    commands = parser.add_subparsers(required=True, metavar="COMMAND")
    session = f"a .scm file, or one of {', '.join(BUILT_IN)}"

    def command(function: object, name: str, job: str) -> argparse.ArgumentParser:
        added = commands.add_parser(name, help=job, description=job)
        added.set_defaults(command=function)
        return added

    add = command(run, "run", "Play a session and print its transcript.").add_argument
    add("session", metavar="SESSION", help=session)

    add = command(
        check, "check", "Say whether, and why, other programs' output differs."
    ).add_argument
    add("session", metavar="SESSION", help=session)
    add("outputs", metavar="OUTPUT", nargs="+", help="a file, or - for standard input")
    add("--strict", action="store_true", help="pass identical output only")
    add("--tolerance", type=float, metavar="X", help="numbers agree if they are this close")
    add("--format", choices=["text", "json", "csv"], default="text")

    add = command(evaluate, "evaluate", "Measure generalisation over k-fold runs.").add_argument
    add("data", metavar="DATA", help="a table, a Scheme or Lisp data file, or voting, mpg or wine")
    add("--target", metavar="COLUMN", help="the column to predict: its name, or its number from 1")
    add("--task", choices=["classes", "numbers"], help="how to take the target")
    add("--k", type=int, default=10, help="folds (default: 10)")
    add("--runs", type=int, default=30, metavar="N", help="runs, each on new folds (default: 30)")
    add("--hidden", type=int, metavar="N", help="hidden units")
    add("--seed", type=int, metavar="N", help="repeat an earlier result")
    add("--plain", action="store_true", help="use the assignment's algorithm and settings")
    add("--plot", metavar="FILE", help="draw the result to a .png, .svg or .pdf file")
    add("--format", choices=["text", "json"], default="text")
    return parser.parse_args(arguments)


def _describe(error: Exception) -> str:
    if isinstance(error, OSError) and error.filename is not None:
        return f"{error.filename}: {error.strerror}"
    return str(error)


def _complain(message: object) -> None:
    print(f"neuralobj: {message}", file=sys.stderr)


def main(arguments: list[str] | None = None) -> int:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # labels may be in any script
    try:
        with warnings.catch_warnings():
            warnings.showwarning = lambda message, *_, **__: _complain(f"warning: {message}")
            try:
                options = _options(sys.argv[1:] if arguments is None else arguments)
                return int(options.command(options))
            finally:
                sys.stdout.flush()
    except BrokenPipeError:
        # The reader has gone, as `head` does. Python's own last flush must not fail again.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return BROKEN_PIPE
    except (InputError, OSError, ModuleNotFoundError) as error:
        _complain(_describe(error))
        return BAD_INPUT
    except KeyboardInterrupt:
        os._exit(INTERRUPTED)  # an orderly exit would unload the compiler under a running thread
