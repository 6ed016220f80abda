"""Play a session and print its transcript."""

import io
import sys
from argparse import ArgumentParser, Namespace
from contextlib import redirect_stdout
from typing import TextIO

from neuralobj.cli.console import FAILURE, SUCCESS
from neuralobj.data.text_files import read_stream
from neuralobj.errors import errors_at, visible
from neuralobj.session import parse_session, play, read_session

SESSION_HELP = "a .scm file, or a built-in session such as example-1; `test --list` shows them"


class Shown(io.TextIOBase):
    """A stream that writes out the control codes in a session's strings and names."""

    def __init__(self, stream: TextIO) -> None:
        self.stream = stream

    def write(self, text: str) -> int:
        return self.stream.write(visible(text))


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("session", metavar="SESSION", help=f"- for standard input, {SESSION_HELP}")


def main(arguments: Namespace) -> int:
    if arguments.session == "-":
        with errors_at("-"):
            session = parse_session(read_stream(sys.stdin.buffer), "-")
    else:
        session = read_session(arguments.session)
    with redirect_stdout(Shown(sys.stdout)):
        for _ in play(session):
            pass
    return FAILURE if session.has_bad_operation else SUCCESS
