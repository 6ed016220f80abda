"""The command line. Each command imports its tools when it runs, so that all start quickly."""

import argparse
import errno
import io
import os
import sys
import warnings

from neuralobj import __version__
from neuralobj.cli import check, compare, evaluate, grade, predict, run, test, train
from neuralobj.cli.console import BAD_INPUT, BROKEN_PIPE, INTERRUPTED, complain, describe
from neuralobj.errors import InputError

COMMANDS = {
    "run": run,
    "test": test,
    "check": check,
    "grade": grade,
    "evaluate": evaluate,
    "compare": compare,
    "train": train,
    "predict": predict,
}


def main(words: list[str] | None = None) -> int:
    if isinstance(sys.stdout, io.TextIOWrapper):
        # Names and labels may be in any script, and Windows would redirect them as cp1252.
        encoding = None if sys.stdout.isatty() else "utf-8"
        sys.stdout.reconfigure(encoding=encoding, errors="backslashreplace")
    os.environ.setdefault("MPLBACKEND", "agg")  # pictures go to files, so no window is wanted
    try:
        with warnings.catch_warnings():
            warnings.showwarning = lambda message, *_, **__: complain(f"warning: {message}")
            try:
                arguments = _parser().parse_args(words)
                return int(arguments.command(arguments))
            finally:
                sys.stdout.flush()
    except (InputError, OSError, ModuleNotFoundError) as error:
        if _is_closed_pipe(error):
            # The reader has gone, as `head` does. Python's own last flush must not fail again.
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
            return BROKEN_PIPE
        complain(describe(error))
        return BAD_INPUT
    except KeyboardInterrupt:
        os._exit(INTERRUPTED)  # an orderly exit would wait for threads that scale a large table


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="neuralobj", description="Two classic neural networks, true to the last digit."
    )
    parser.add_argument("--version", action="version", version=f"neuralobj {__version__}")
    commands = parser.add_subparsers(required=True, metavar="COMMAND")
    for name, module in COMMANDS.items():
        command = commands.add_parser(name, help=module.__doc__, description=module.__doc__)
        command.set_defaults(command=module.main)
        module.add_arguments(command)
    return parser


def _is_closed_pipe(error: Exception) -> bool:
    """Windows calls one an invalid argument."""
    is_invalid = isinstance(error, OSError) and error.errno == errno.EINVAL and not error.filename
    return isinstance(error, BrokenPipeError) or (os.name == "nt" and is_invalid)
